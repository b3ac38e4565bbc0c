"""Where nodes and arcs go in the Structural-balance-viz picture (Galimberti et al., 2020)."""

import heapq
import math
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A full stack is about as tall on the page as this much of the x axis is wide.
_STACK_HEIGHT = 0.72
# A dot's width is this over the root of their number, within limits that keep it legible.
_DOT_SCALE, _NARROWEST, _WIDEST = 0.29, 0.013, 0.034
_MOST_DOTS = 1500
# An arc's control point rises this much for each unit of width between its ends.
_RISE = 0.42
# It moves sideways this much for each unit of height between its ends.
_BOW = 0.3
# An arc at least this wide does not bow sideways, and dips below the axis if it is negative.
_LONG_ARC = 0.6
_EDGES_AT_ONCE = 1 << 14


class Stacks(NamedTuple):
    """Each node's point, the room that a dot has, and the most nodes that share a dot."""

    points: NDArray[np.float64]
    dot_width: float
    dot_height: float
    nodes_per_dot: int


def stack(x: NDArray[np.float64], order: NDArray[np.int32]) -> Stacks:
    """Stack nodes from -1 to 1 at heights from 0 to 1, so that no dot touches another.

    Nodes keep their x unless a stack would be too tall. Among nodes with equal x, the one with the
    least `order` is lowest.
    """
    width = float(np.clip(_DOT_SCALE / math.sqrt(len(x)), _NARROWEST, _WIDEST))
    n_levels, per_dot = round(_STACK_HEIGHT / width), math.ceil(len(x) / _MOST_DOTS)
    rounded = x.round(6)
    points = np.column_stack([x, np.zeros(len(x))])
    for sign, side in ((-1, rounded < 0), (1, rounded >= 0)):
        rows = np.flatnonzero(side)
        rows = rows[np.lexsort((order[rows], -np.abs(rounded[rows])))]
        distances = np.abs(rounded[rows])
        levels = _lowest_free_levels(distances, width) if per_dot == 1 else None
        if levels is None or levels.max(initial=0) >= n_levels:
            distances, levels = _columns(distances, order[rows], width, n_levels, per_dot)
            points[rows, 0] = sign * distances
        points[rows, 1] = levels / n_levels
    return Stacks(points, width, 1 / n_levels, per_dot)


def _lowest_free_levels(distances: NDArray[np.float64], width: float) -> NDArray[np.int64]:
    """From the pole inwards, give each node the lowest level at which it touches no other."""
    in_the_way: deque[tuple[float, int]] = deque()
    free: list[int] = []
    levels = []
    for distance in distances.tolist():
        while in_the_way and in_the_way[0][0] - distance > width:
            heapq.heappush(free, in_the_way.popleft()[1])
        levels.append(heapq.heappop(free) if free else len(in_the_way))
        in_the_way.append((distance, levels[-1]))
    return np.array(levels, np.int64)


def _columns(
    distances: NDArray[np.float64],
    order: NDArray[np.int32],
    width: float,
    n_levels: int,
    per_dot: int,
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Fill columns from the pole inwards, each spilling into the next, and none past the centre."""
    n_columns, capacity = int(1 / width + 0.5), n_levels * per_dot
    ranks = np.arange(len(distances))
    own_column = np.rint((1 - distances) / width).astype(np.int64)
    skipped = np.maximum.accumulate(own_column * capacity - ranks)
    columns = (ranks + np.minimum(skipped, n_columns * capacity - len(ranks))) // capacity
    places = np.empty_like(ranks)
    places[np.lexsort((order, columns))] = ranks - np.searchsorted(columns, columns)
    return 1 - columns * width, places // per_dot


def distinct_rows(*columns: NDArray[np.generic]) -> NDArray[np.intp]:
    """Return the first of each set of equal rows. NumPy's own way is one long, slow call."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        keys = keys * len(values) + codes
    return np.unique(keys, return_index=True)[1]


def edge_batches(count: int) -> list[slice]:
    """Cut edges into batches that fit in the cache, and between which Ctrl-C is heard."""
    return [slice(first, first + _EDGES_AT_ONCE) for first in range(0, count, _EDGES_AT_ONCE)]


def arcs(
    start: NDArray[np.float64],
    end: NDArray[np.float64],
    positive: NDArray[np.bool_],
    hoop: float = 0,
) -> NDArray[np.float64]:
    """Return the start, control point and end of a quadratic Bezier curve for each edge.

    Positive edges arc upwards and negative ones dip below the axis. Within a stack, positive
    edges bow outwards and negative ones inwards. A short edge between nodes of one height bends by
    about `hoop`, so that it shows from behind them.
    """
    (x0, y0), (x1, y1) = start.T, end.T
    width, middle_x, middle_y = np.abs(x1 - x0), (x0 + x1) / 2, (y0 + y1) / 2
    reach = np.minimum(width / _LONG_ARC, 1)
    sign = np.where(positive, 1.0, -1.0)
    # A control point at minus the geometric mean of the ends' heights just touches the axis.
    to_axis = np.where(positive, 0, reach * (middle_y + np.sqrt(y0 * y1)))
    rise = _RISE * width + np.where(y0 == y1, 2 * hoop * (1 - reach), 0)
    curves = np.empty((len(start), 3, 2))
    curves[:, 0], curves[:, 2] = start, end
    curves[:, 1, 0] = middle_x + sign * np.sign(middle_x) * _BOW * (1 - reach) * np.abs(y1 - y0)
    curves[:, 1, 1] = middle_y + sign * rise - to_axis
    return curves


def extent(curves: NDArray[np.float64], axis: int) -> tuple[float, float]:
    """Return the least and greatest coordinate that the curves reach."""
    start, control, end = (np.ascontiguousarray(curves[:, point, axis]) for point in range(3))
    turns = (control - start) * (control - end) > 0
    first, second, third = start[turns], control[turns], end[turns]
    reached = np.concatenate(
        [start, end, (first * third - second**2) / (first + third - 2 * second)]
    )
    return float(reached.min()), float(reached.max())
