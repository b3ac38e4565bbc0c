"""Drawing a scene's edges and a palette's nodes with matplotlib, and their keys in a legend."""

from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from sygno_fast.plot.edge_layers import MOST_VECTOR_ARCS, add_arcs
from sygno_fast.plot.layout import distinct_rows
from sygno_fast.plot.palette import Entry, Paint
from sygno_fast.plot.scene import EdgeLayer, Scene
from sygno_fast.plot.style import abridged

FAINT = 0.3
# Each shape is scaled to look about as large as a circle.
_AREAS = {"s": 0.8, "D": 0.65}


def node_key(entry: Entry, *, counted: bool = True, alpha: float = 1) -> Line2D:
    return Line2D(
        [],
        [],
        color=entry.color,
        alpha=alpha,
        marker=entry.marker,
        markersize=6 * _AREAS.get(entry.marker, 1) ** 0.5,
        markeredgewidth=0,
        linestyle="",
        label=entry.text if counted else abridged(entry.label),
    )


def edge_key(layer: EdgeLayer, *, counted: bool = True) -> Line2D:
    label = layer.label if counted else layer.name
    return Line2D([], [], color=layer.color, linewidth=1.2, linestyle=_dashes(layer), label=label)


def _dashes(layer: EdgeLayer) -> Literal["-", "--"]:
    """Dashes cannot be seen in a crowd of lines, which is drawn as an image."""
    return "--" if layer.dashed and len(layer.curves) <= MOST_VECTOR_ARCS else "-"


def draw_edges(ax: Axes, scene: Scene) -> list[Line2D]:
    """Set the limits, draw the edges, and return their keys."""
    ax.set(xlim=scene.x_limits, ylim=scene.y_limits)
    for place, layer in enumerate(scene.layers):
        add_arcs(
            ax,
            layer.curves,
            to_rgba(layer.color, layer.alpha),
            width=layer.width,
            zorder=1 + place / len(scene.layers),
            linestyle=_dashes(layer),
        )
    return [edge_key(layer) for layer in scene.layers]


def draw_nodes(
    ax: Axes,
    points: NDArray[np.float64],
    paint: Paint,
    area: Any,
    faint: NDArray[np.bool_] | None = None,
    *,
    rim: float = 1.5,
) -> list[Line2D]:
    """Draw nodes of this area in square points, or one area each, and return their keys.

    A white `rim`, which adds so many points to their width, sets them off from the edges.
    """
    areas = np.broadcast_to(area, len(points))
    # Of the nodes of one kind at one point, only the first is drawn.
    shown = distinct_rows(paint.kinds, *points.T)
    if rim:
        rims = (np.sqrt(areas[shown] if np.ndim(area) else area) + rim) ** 2
        _add_dots(ax, points[shown], rims, "o", facecolors="white", zorder=4.5)
    for kind, entry in enumerate(paint.entries):
        if entry.count:
            rows = np.sort(shown[paint.kinds[shown] == kind])
            faces = to_rgba_array(entry.color)
            if faint is not None and faint[rows].any():
                faces = to_rgba_array([entry.color] * len(rows), np.where(faint[rows], FAINT, 1))
            sizes = (areas[rows] if np.ndim(area) else area) * _AREAS.get(entry.marker, 1)
            # Squares that are snapped to whole pixels run together.
            _add_dots(ax, points[rows], sizes, entry.marker, facecolors=faces, snap=False, zorder=5)
    return [node_key(entry) for entry in paint.legend]


def _add_dots(ax: Axes, points: NDArray[np.float64], areas: Any, marker: str, **style: Any) -> None:
    """Add what `Axes.scatter` would, without its slow guessing at the arguments."""
    shape = MarkerStyle(marker)
    dots = PathCollection(
        [shape.get_path().transformed(shape.get_transform())],
        np.atleast_1d(areas),
        offsets=points,
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        linewidths=0,
        **style,
    )
    ax.add_collection(dots, autolim=False)
    ax.update_datalim(points)
