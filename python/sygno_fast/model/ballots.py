"""Yeas and nays, summed by member or by roll call."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model.casts import YEA_OR_NAY, side_table

_Reals = NDArray[np.float64]


class Tally(NamedTuple):
    """The yeas and the nays of each group (a row) on each roll call (a column)."""

    yeas: _Reals
    nays: _Reals

    @property
    def voters(self) -> _Reals:
        return self.yeas + self.nays

    @property
    def means(self) -> _Reals:
        """The mean vote, from -1 for nay to +1 for yea; 0 where nobody voted."""
        return (self.yeas - self.nays) / np.maximum(self.voters, 1)

    @property
    def majorities(self) -> _Reals:
        """+1 where most voted yea, -1 where most voted nay, and 0 for a tie or no voters."""
        sides: _Reals = np.sign(self.yeas - self.nays)
        return sides

    def of(self, groups: tuple[int, ...]) -> "Tally":
        """Return the tally of these groups alone."""
        return Tally(self.yeas.take(groups, axis=0), self.nays.take(groups, axis=0))

    def pooled(self) -> "Tally":
        """Return the tally of all groups together, with one value for each roll call."""
        return Tally(self.yeas.sum(axis=0), self.nays.sum(axis=0))


class Ballots:
    """A matrix of casts, of which only yeas and nays count. Obstructing is a nay."""

    def __init__(self, casts: NDArray[np.uint8], columns: NDArray[np.intp] | None = None) -> None:
        self._all_casts = casts
        self._columns = np.arange(casts.shape[1]) if columns is None else columns
        self._core = _core.Ballots(casts, side_table(YEA_OR_NAY), self._columns.astype(np.int32))
        self.n_members, self.n_rollcalls = len(casts), len(self._columns)

    @property
    def casts(self) -> NDArray[np.uint8]:
        return self._all_casts.take(self._columns, axis=1)

    @cached_property
    def margins(self) -> Tally:
        """The whole chamber's yeas and nays on each roll call."""
        return self.weigh(np.ones(self.n_members))

    @property
    def contested(self) -> NDArray[np.bool_]:
        """Which roll calls were not unanimous."""
        return (self.margins.yeas > 0) & (self.margins.nays > 0)

    def on(self, rollcalls: NDArray[np.intp]) -> "Ballots":
        """Return the ballots of the roll calls at these places."""
        return Ballots(self._all_casts, self._columns[rollcalls])

    def responses(self, threads: int) -> _core.ResponseTable:
        """Pack the votes for fitting an item-response model."""
        columns = self._columns.astype(np.int32)
        return _core.ResponseTable(self._all_casts, side_table(YEA_OR_NAY), columns, threads)

    def tally(self, groups: NDArray[np.int32], weights: _Reals | None = None) -> Tally:
        """Count each group's votes, or sum its voters' weights. There are at least two rows."""
        weights = np.ones(self.n_members) if weights is None else weights
        sums = self._core.tally(groups, int(groups.max(initial=1)) + 1, weights)
        return Tally(sums.yeas, sums.nays)

    def weigh(self, weights: _Reals) -> Tally:
        """Sum, for each roll call, the weights of its yea voters and of its nay voters."""
        sums = self._core.tally(np.zeros(self.n_members, np.int32), 1, weights)
        return Tally(sums.yeas[0], sums.nays[0])

    def score(self, on_yea: NDArray[np.generic], on_nay: NDArray[np.generic]) -> _Reals:
        """Sum, for each member, `on_yea` over their yeas and `on_nay` over their nays."""
        return self._core.score_members(on_yea.astype(np.float64), on_nay.astype(np.float64))
