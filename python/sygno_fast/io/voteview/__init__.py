"""Voteview's files of the US Congress."""

from sygno_fast.io.voteview.download import fetch_voteview
from sygno_fast.io.voteview.reader import read_voteview, read_voteview_all

__all__ = ["fetch_voteview", "read_voteview", "read_voteview_all"]
