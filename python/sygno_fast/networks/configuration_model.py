"""The bipartite configuration model, and how many items two members share under it.

Member i has item k with probability expit(a_i + b_k), where a and b make each expected degree the
observed one. Equal degrees get equal parameters, so all work is on the distinct degrees.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.runtime import check_stopped

_Reals = NDArray[np.float64]
_Places = NDArray[np.intp]

_TOLERANCE = 1e-8  # The error that is allowed in an expected degree.
_MOST_STEPS = 200  # Newton's method takes about 6, or 30 if the degrees force some entries.
_RIDGE = 1e-11  # Adding to every a what is taken from every b changes nothing, so Newton needs it.
_LEAST_VARIANCE = 1e-12
_CELLS_AT_ONCE = 2**16


class ConfigurationModel:
    """`chances` has a row for each distinct degree of members, and a column for each of items."""

    def __init__(self, member_degrees: NDArray[Any], item_degrees: NDArray[Any]) -> None:
        rows, self._row_of, members = np.unique(
            member_degrees, return_inverse=True, return_counts=True
        )
        columns, items = np.unique(item_degrees, return_counts=True)
        self._items = items.astype(float)
        self.chances = _fit(rows.astype(float), members, columns.astype(float), items)

    @cached_property
    def _cumulants(self) -> tuple[_Reals, _Reals, _Reals]:
        """The mean, deviation and skewness of the shared items, for every two distinct degrees."""
        powers = (self.chances, self.chances**2, self.chances**3)
        first, second, third = ((power * self._items) @ power.T for power in powers)
        deviation = np.sqrt(np.maximum(first - second, _LEAST_VARIANCE))
        return first, deviation, (first - 3 * second + 2 * third) / deviation**3

    def refined_normal_tails(
        self, first: _Places, second: _Places, shared: NDArray[Any]
    ) -> tuple[_Reals, _Reals]:
        """Return each pair's chances of sharing so few items, and so many (Volkova, 1996)."""
        pair = self._row_of[first] * len(self.chances) + self._row_of[second]
        mean, deviation, skewness = (values.take(pair) for values in self._cumulants)

        def tail(side: int) -> _Reals:
            z = (shared - mean - side / 2) / deviation
            skew = skewness * (z * z - 1) * np.exp(-z * z / 2) / (6 * np.sqrt(2 * np.pi))
            chance: _Reals = _core.normal_cdf(-side * z) + side * skew
            return chance.clip(0, 1)

        return tail(-1), tail(1)

    def saddlepoint_tail(
        self, first: _Places, second: _Places, shared: NDArray[Any], sides: NDArray[Any]
    ) -> _Reals:
        """Return each pair's chance of sharing so many items (side +1), or so few (side -1).

        Its relative error stays small far into the tails, where a correction for multiple tests
        looks. The refined normal approximation is too low there by orders of magnitude.
        """
        rows, columns, edges = self._row_of[first], self._row_of[second], shared - sides / 2
        pairs = np.minimum(rows, columns) * len(self.chances) + np.maximum(rows, columns)
        _, distinct, copies = np.unique(pairs + 1j * edges, return_index=True, return_inverse=True)
        scores, step = np.empty(len(distinct)), max(_CELLS_AT_ONCE // len(self._items), 1)
        for start in range(0, len(distinct), step):
            check_stopped()
            own = distinct[start : start + step]
            both = self.chances[rows[own]] * self.chances[columns[own]]
            scores[start : start + step] = _saddlepoint_scores(both, self._items, edges[own])
        tails: _Reals = _core.normal_cdf(-sides * scores[copies])
        return tails


def _saddlepoint_scores(chances: _Reals, repeats: _Reals, edges: _Reals) -> _Reals:
    """Return the normal score of each edge, in a sum of trials with that row's chances.

    This is Barndorff-Nielsen's r*, with Daniels's correction for a sum of whole numbers.
    """
    tilt = np.zeros(len(edges))
    for _ in range(_MOST_STEPS):
        raised = chances * np.exp(tilt)[:, None]
        scale = 1 - chances + raised
        tilted = raised / scale
        variance = np.maximum((tilted * (1 - tilted)) @ repeats, _LEAST_VARIANCE)
        step = (edges - tilted @ repeats) / variance
        if np.abs(step).max() < 1e-7:
            break
        # The variance changes by at most a factor of e in a step of 1, so this cannot cycle.
        tilt += step.clip(-1, 1)
    root = np.sign(tilt) * np.sqrt(2 * np.maximum(tilt * edges - np.log(scale) @ repeats, 0))
    score = 2 * np.sinh(tilt / 2) * np.sqrt(variance)
    with np.errstate(all="ignore"):  # At the mean this is 0 / 0, and the root alone will do.
        scores: _Reals = np.where(np.abs(root) > 1e-3, root + np.log(score / root) / root, root)
    return scores


def _fit(rows: _Reals, members: _Places, columns: _Reals, items: _Places) -> _Reals:
    """Maximise the likelihood by Newton's method. `members` and `items` count each degree."""
    if len(rows) > len(columns):  # The system that is solved has the size of the first side.
        return np.ascontiguousarray(_fit(columns, items, rows, members).T)
    cells = np.outer(members, items)
    density = (rows @ members + 0.5) / (cells.sum() + 1)
    odds = np.add.outer(
        np.log((rows + 0.5) / (items.sum() - rows + 0.5)) - np.log(density / (1 - density)),
        np.log((columns + 0.5) / (members.sum() - columns + 0.5)),
    )
    for _ in range(_MOST_STEPS):
        check_stopped()
        with np.errstate(over="ignore"):
            chances: _Reals = 1 / (1 + np.exp(-odds))
        row_gaps, column_gaps = rows - chances @ items, columns - members @ chances
        if max(np.abs(row_gaps).max(), np.abs(column_gaps).max()) < _TOLERANCE:
            break
        row_slopes, column_slopes = row_gaps * members, column_gaps * items
        curvature = cells * chances * (1 - chances)
        row_totals, column_totals = (
            curvature.sum(axis=axis) * (1 + _RIDGE) + _RIDGE for axis in (1, 0)
        )
        scaled = curvature / column_totals
        row_steps = np.linalg.solve(
            np.diag(row_totals) - scaled @ curvature.T, row_slopes - scaled @ column_slopes
        )
        step = np.add.outer(row_steps, (column_slopes - row_steps @ curvature) / column_totals)
        # Curvature grows only where log odds move towards 0, and by at most e^d over a distance d.
        # So a step that is shortened from d to log(1 + d) always raises the likelihood.
        distance = np.abs(step[step * odds < 0]).max(initial=_TOLERANCE)
        odds += step * (np.log1p(distance) / distance)
    return chances
