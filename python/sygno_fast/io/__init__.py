"""From files, downloads and simulation to `Votes`."""

from sygno_fast.io.download import fetch_voteview
from sygno_fast.io.simulation import simulate_votes
from sygno_fast.io.voteview import read_voteview

__all__ = ["fetch_voteview", "read_voteview", "simulate_votes"]
