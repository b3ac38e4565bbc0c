"""Any parliament's votes, from long or wide tables."""

from sygno_fast.io.votes.reader import read_votes

__all__ = ["read_votes"]
