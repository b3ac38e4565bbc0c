"""Computed layouts, from which both the pictures and the page are drawn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model import number_groups
from sygno_fast.model.groupings import contradicts
from sygno_fast.plot.layout import arcs, edge_batches, extent, stack
from sygno_fast.plot.member_labels import short_name
from sygno_fast.plot.palette import EDGE_COLORS, EdgeColors
from sygno_fast.studies import Polarization

_IN_CAMP = 0.9  # A member further than this from the centre is not labelled as a centrist.
_NEAR_CENTRE = 0.5
_FADING = 0.33  # Coloured edges fade faster than grey ones, or they would outshine the members.
_AXIS_LABELS = {
    "eigenvector": "Position in the least eigenvector, whose sign is the side",
    "frustration": "Pull towards either side of the least frustrated split",
    "votes": "Position by likeness to either side's votes",
}


class EdgeLayer(NamedTuple):
    """Edges of one style. `curves` is m x 3 x 2: each edge's start, control point and end."""

    name: str
    color: str
    alpha: float
    width: float
    dashed: bool
    curves: NDArray[np.float64]

    @property
    def label(self) -> str:
        return f"{self.name} ({len(self.curves):,})"


@dataclass(frozen=True)
class Scene:
    """Where the nodes and edges go, with the lowest layer of edges first.

    `x_limits` are the left end and the right, so they fall in a flipped picture. `named` has the
    text for each row that is worth naming. `dot_width` and `dot_height` are the room that each node
    has, in units of x and y, if the layout knows it.
    """

    points: NDArray[np.float64]
    layers: tuple[EdgeLayer, ...]
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]
    axis_label: str | None = None
    named: Mapping[int, str] = field(default_factory=dict)
    dot_width: float | None = None
    dot_height: float | None = None
    nodes_per_dot: int = 1


def edge_layer(
    name: str,
    color: str,
    curves: NDArray[np.float64],
    *,
    width: float = 1.2,
    dashed: bool = False,
    fading: float = 0.13,
) -> EdgeLayer:
    """Make a layer whose lines are finer and fainter the more there are, so ink grows slowly.

    Opacity falls with the number of lines to the power `fading`.
    """
    crowding = max(len(curves) / 8, 1)
    return EdgeLayer(name, color, 0.9 * crowding**-fading, width * crowding**-0.27, dashed, curves)


def balance_scene(
    result: Polarization,
    flip: bool = False,
    *,
    edges: EdgeColors = EDGE_COLORS,
    label_centre: int = 4,
) -> Scene:
    """Lay members out by position. Pass a palette's `edges`, which keep clear of its colours."""
    parties = number_groups(result.graph.attributes.get("party", (None,) * result.graph.n_nodes))
    stacks = stack(result.positions, parties)
    points = stacks.points

    first, second, weights = result.graph.edge_arrays()
    positive = weights > 0
    frustrated = contradicts(result.camps, first, second, weights)

    def curves_of(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        numbers = np.flatnonzero(chosen)
        curves = np.empty((len(numbers), 3, 2))
        for batch in edge_batches(len(numbers)):
            own = numbers[batch]
            start, end = (points.take(ends.take(own), axis=0) for ends in (first, second))
            curves[batch] = arcs(start, end, positive.take(own))
        return curves

    balanced, across, within = map(
        curves_of, (~frustrated, frustrated & positive, frustrated & ~positive)
    )
    layers = (
        edge_layer("Balanced edges", edges.neutral, balanced, width=1.6),
        edge_layer("Frustrated positive edges", edges.positive, across, fading=_FADING),
        edge_layer(
            "Frustrated negative edges", edges.negative, within, dashed=True, fading=_FADING
        ),
    )

    # A network with no edge is framed by its nodes.
    drawn = [layer.curves[batch] for layer in layers for batch in edge_batches(len(layer.curves))]
    drawn = drawn or [np.repeat(points[:, None], 3, axis=1)]
    sideways, upright = ([extent(curves, axis) for curves in drawn] for axis in (0, 1))
    reach = max(1, float(np.abs(sideways).max())) + 0.05
    low, high = float(np.min(upright)), float(np.max(upright))
    margin = 0.05 * max(high - low, 1)
    label = _AXIS_LABELS[result.camps_from]
    if result.separation and not result.separation.distinct:
        label += ". Even noise falls on two sides of its best split"
    if caveat := stacking_caveat([stacks.nodes_per_dot], [largest_shift(result, points)]):
        label += f". {caveat}"
    return Scene(
        points,
        layers,
        x_limits=(reach, -reach) if flip else (-reach, reach),
        y_limits=(min(low, 0) - margin, high + 1.5 * margin),
        axis_label=label,
        named=_near_the_centre(result, label_centre),
        dot_width=stacks.dot_width,
        dot_height=stacks.dot_height,
        nodes_per_dot=stacks.nodes_per_dot,
    )


def largest_shift(result: Polarization, points: NDArray[np.float64]) -> float:
    return float(np.abs(points[:, 0] - result.positions).max())


def stacking_caveat(nodes_per_dot: Sequence[int], shifts: Sequence[float]) -> str:
    """Say how the dots of one or more panels depart from one for each node at its position."""
    clauses = []
    if max(nodes_per_dot) > 1:
        clauses.append(f"A dot stands for up to {max(nodes_per_dot):,} nodes")
    if max(shifts) > 0:
        clauses.append(f"Crowded dots are moved by up to {math.ceil(max(shifts) * 100) / 100}")
    return ". ".join(clauses)


def _near_the_centre(result: Polarization, most: int) -> dict[int, str]:
    graph, central = result.graph, result.centrist_rows[:most]
    if result.separation is None:
        central = [row for row in central if result.distances[row] < _IN_CAMP]
    named = {row: short_name(graph, row, graph.names[row]) for row in central}
    # A reader would take a maverick near the centre for a centrist.
    for row in result.maverick_rows[:most]:
        if result.distances[row] < _NEAR_CENTRE:
            named[row] = f"{short_name(graph, row, graph.names[row])}, maverick"
    return named
