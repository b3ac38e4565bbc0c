"""The node-link picture of a signed network."""

import math
import textwrap
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Wedge
from numpy.typing import NDArray

from sygno_fast.balance import Frustration
from sygno_fast.clustering import Communities, PolarizedGroups
from sygno_fast.model import DiGraph, Graph, GraphLike, Partition, Votes, as_graph_or_digraph
from sygno_fast.model.lookup import require_members
from sygno_fast.model.records import Attributes, counted
from sygno_fast.networks import excess_network
from sygno_fast.plot.framing import legend_below
from sygno_fast.plot.marks import draw_edges, draw_nodes, node_key
from sygno_fast.plot.network_labels import name_circles, points_per_unit
from sygno_fast.plot.network_scenes import (
    Disc,
    NetworkScene,
    groups_to_draw,
    largest_groups,
    network_scene,
    node_names,
    rounded,
    undirected,
)
from sygno_fast.plot.palette import EdgeColors, Paint, Palette
from sygno_fast.plot.style import AS_TEXT, TITLE_WIDTH, axes_or_new
from sygno_fast.runtime import as_list, require_type
from sygno_fast.studies import Analysis, Blocs, CommunityStudy, DirectedAnalysis, Polarization

Result = Partition | PolarizedGroups | Analysis | DirectedAnalysis | CommunityStudy

_LEGEND_COLUMNS, _MOST_LEGEND_ROWS = 3, 4
_ARROW_POINTS = 8
_LONGEST_HUB_LIST = 24


class Grouped(NamedTuple):
    """A graph, the groups in which it is drawn, and what such a group is called."""

    graph: Graph | DiGraph
    groups: NDArray[np.integer] | None = None
    noun: str = "Community"
    partition: Partition | None = None

    def name(self, group: int | None) -> str:
        if group is None:
            return "Others"
        return f"Camp {group:+}" if self.noun == "Camp" else f"{self.noun} {group}"


def network(
    graph: GraphLike | Votes | Result,
    ax: Axes | None = None,
    *,
    highlight: Hashable | Iterable[Hashable] = (),
    colors: Mapping[Hashable, Any] | None = None,
    color_by: str | None = None,
    flip: bool = False,
    legend: bool = True,
    title: str | None = None,
) -> Axes:
    """Draw a signed network, with friends near and enemies apart.

    Up to 70 nodes are all named, and of more the hubs. Up to 400 arcs have arrows. Self-loops are
    not drawn. The same input always gives the same picture.

    Over 800 nodes, each of the 12 largest groups is a disc, with its hubs and the weight inside it,
    and the others share one. Lines show the weight between discs, down to the least in the legend.
    A large graph that comes without groups is divided by `louvain`.

    Parameters
    ----------
    graph : graph, Votes or result
        A graph, with or without direction; votes, whose `excess_network` is drawn; or a result
        that divides the nodes, whose groups are kept together and coloured. That is any
        `Partition`, or the result of `analyze`, `communities` or `polarized_groups`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new pyplot figure is made.
    highlight : hashable or iterable, default ()
        Nodes to box and name, each by id, surname or part of the name.
    colors : dict, optional
        A matplotlib colour for any of the values of `color_by`. Without that, its keys are parties
        if the nodes have them, and otherwise the groups' numbers.
    color_by : str, optional
        A node attribute, such as ``"party"``, or a column of the result's table, to colour by. By
        default it is the group, or the party if there are no groups.
    flip : bool, default False
        Mirror the picture from left to right.
    legend : bool, default True
        Whether to add a legend below the axes.
    title : str, optional
        The title, or ``""`` for none. By default it gives the graph's name and size.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    References
    ----------
    .. [1] E. R. Gansner, Y. Koren and S. North, "Graph drawing by stress majorization", Graph
       Drawing, 2004.

    Examples
    --------
    >>> import sygno_fast as sf
    >>> from matplotlib.figure import Figure
    >>> graph = sf.Graph.from_edges([("a", "b", 1), ("b", "c", -1)])
    >>> ax = sf.plot.network(sf.frustration(graph), sf.plot.new_axes(Figure()))
    >>> ax.get_title(), sorted(text.get_text() for text in ax.texts)
    ('3 nodes, 2 edges (1 negative)', ['a', 'b', 'c'])
    """
    require_type("title", title, str | None, "text")
    shown = grouped(graph)
    boxed = [row for key in as_list(highlight) for row in require_members(shown.graph, key)]
    paint, edges = paint_groups(shown, colors, color_by)
    scene = network_scene(shown.graph, shown.groups, flip, edges=edges)
    ax = axes_or_new(ax)
    draw_network(ax, shown, scene, paint, boxed, legend=legend)
    # Without y, matplotlib lays out the hidden ticks to keep the title clear of them.
    ax.set_title(_size(shown.graph) if title is None else title, fontsize=10, y=1, **AS_TEXT)
    return ax


def grouped(source: GraphLike | Votes | Result) -> Grouped:
    """Find the graph in anything that `network` takes, and the groups to draw it in."""
    match source:
        case Analysis():
            return grouped(source.result)
        case DirectedAnalysis():
            return grouped(source.frustration)
        case CommunityStudy():
            return grouped(source.communities)
        case Polarization() | Blocs() if not source.divided:
            # Any network has a best split, and drawing it apart would suggest that it is real.
            return grouped(source.graph)._replace(partition=source)
        case Polarization():
            return Grouped(source.graph, source.camps, "Camp", source)
        case Frustration():
            return Grouped(source.digraph or source.graph, 1 - 2 * source.labels, "Camp", source)
        case Communities():
            return Grouped(source.graph, source.labels, "Community", source)
        case Partition():
            return Grouped(source.graph, source.labels, "Group", source)
        case PolarizedGroups():
            return Grouped(source.graph, source.labels, "Group")
    graph = excess_network(source) if isinstance(source, Votes) else as_graph_or_digraph(source)
    if not graph.n_nodes:
        raise ValueError("the graph has no nodes")
    return Grouped(graph, groups_to_draw(graph, None))


def paint_groups(
    shown: Grouped, colors: Mapping[Hashable, Any] | None = None, color_by: str | None = None
) -> tuple[Paint, EdgeColors]:
    """Colour the nodes by group, unless there are none or the user asks for something else."""
    graph = shown.partition.graph if shown.partition else undirected(shown.graph)
    if shown.groups is None or color_by is not None or (colors and "party" in graph.attributes):
        palette = Palette.of([shown.partition or graph], colors, color_by)
        return palette.paint(shown.partition or graph), palette.edges
    numbers, places = largest_groups(shown.groups)
    column = np.array([*numbers, None])[places].tolist()
    graph = replace(graph, attributes=Attributes.checked({"group": column}, graph.n_nodes))
    palette = Palette.of([graph], colors, "group")
    paint, groups = palette.paint(graph), [*palette.kind_of, None]
    entries = (
        entry._replace(label=shown.name(group))  # type: ignore[arg-type]
        for entry, group in zip(paint.entries, groups, strict=True)
    )
    return replace(paint, entries=tuple(entries)), palette.edges


def draw_network(
    ax: Axes,
    shown: Grouped,
    scene: NetworkScene,
    paint: Paint,
    boxed: Sequence[int] = (),
    *,
    legend: bool = True,
) -> None:
    """Draw a scene's edges, its nodes or discs, their names and the legend."""
    edge_keys = draw_edges(ax, _filling(ax, scene))
    ax.set_axis_off()
    names = node_names(shown.graph, list(boxed))
    if scene.discs:
        node_keys = _draw_discs(ax, shown, scene, paint, names)
        for key, layer in zip(edge_keys, scene.layers, strict=True):
            key.set(label=layer.name, linewidth=layer.width, alpha=layer.alpha)
    else:
        node_keys = draw_nodes(
            ax, scene.points, paint, (2 * scene.radii * points_per_unit(ax)) ** 2
        )
        radii = scene.radii.copy()
        radii[list(boxed)] = _box_radii(ax, scene, boxed)
        name_circles(ax, scene.points, radii, {**names, **scene.named}, boxed)
        for key, layer in zip(edge_keys, scene.layers, strict=True):
            key.set_linewidth(1.2 * layer.width / scene.layers[0].width)
    if scene.arrows:
        _draw_arrowheads(ax, scene)
    if boxed:
        sides = 2 * _box_radii(ax, scene, boxed) * points_per_unit(ax)
        x, y = scene.points[list(boxed)].T
        ax.scatter(x, y, s=sides**2, marker="s", c="none", edgecolors="black", zorder=6)
    keys = [*node_keys, *edge_keys]
    if legend and keys:
        rows = min(math.ceil(len(keys) / _LEGEND_COLUMNS), _MOST_LEGEND_ROWS)
        legend_below(ax, keys, inches=0, least_rows=rows, note=scene.note)


def _filling(ax: Axes, scene: NetworkScene) -> NetworkScene:
    """Widen the limits until both axes have one scale. set_aspect would act too late for labels."""
    limits = np.array([scene.x_limits, scene.y_limits])
    middles = limits.mean(axis=1, keepdims=True)
    scales = np.ptp(limits, axis=1) / ax.bbox.size
    x, y = middles + (limits - middles) * (scales.max() / scales)[:, None]
    return replace(scene, x_limits=(x[0], x[1]), y_limits=(y[0], y[1]))


def _box_radii(ax: Axes, scene: NetworkScene, boxed: Sequence[int]) -> NDArray[np.float64]:
    return scene.radii[list(boxed)] + 3 / points_per_unit(ax)


def _draw_arrowheads(ax: Axes, scene: NetworkScene) -> None:
    """Put a head on each arc, two thirds of the way along, where no node or other head hides it."""
    length = _ARROW_POINTS / points_per_unit(ax)
    for layer in scene.layers:
        start, control, end = layer.curves.transpose(1, 0, 2)
        middle = (start + 4 * control + 4 * end) / 9
        along = 2 * end - control - start
        along *= length / 2 / np.linalg.norm(along, axis=1, keepdims=True)
        across = along[:, ::-1] * (0.7, -0.7)
        heads = np.stack([middle + along, middle - along + across, middle - along - across], axis=1)
        ax.add_collection(
            PolyCollection(list(heads), facecolors=layer.color, linewidths=0, zorder=3),
            autolim=False,
        )


def _draw_discs(
    ax: Axes, shown: Grouped, scene: NetworkScene, paint: Paint, boxed: Mapping[int, str]
) -> list[Line2D]:
    """Draw each group as a pie of its members' colours, and caption it."""
    slices: list[Circle | Wedge] = []
    for disc in scene.discs:
        centre, counts = tuple(disc.centre), np.bincount(paint.kinds[disc.rows])
        slices.append(Circle(centre, disc.radius + 1.5 / points_per_unit(ax), facecolor="white"))
        angles = 90 + 360 * np.append(0, counts.cumsum()) / len(disc.rows)
        for kind in np.flatnonzero(counts).tolist():
            color = paint.entries[kind].color
            slices.append(Wedge(centre, disc.radius, *angles[kind : kind + 2], facecolor=color))
    pies = PatchCollection(slices, match_original=True, zorder=5)
    pies.set_linewidth(0)
    ax.add_collection(pies, autolim=False)
    rows = list(boxed)
    name_circles(
        ax,
        np.vstack([scene.points[rows], *(disc.centre for disc in scene.discs)]),
        np.append(_box_radii(ax, scene, rows), [disc.radius for disc in scene.discs]),
        dict(enumerate([*boxed.values(), *(_caption(shown, disc) for disc in scene.discs)])),
        bold=range(len(rows)),
    )
    captioned = {shown.name(disc.group) for disc in scene.discs}
    return [node_key(e._replace(marker="o")) for e in paint.legend if e.label not in captioned]


def _caption(shown: Grouped, disc: Disc) -> str:
    hubs = list(node_names(shown.graph, disc.rows[:2].tolist()).values())
    if len(", ".join(hubs)) > _LONGEST_HUB_LIST:
        del hubs[1:]
    inside = f"+{rounded(disc.positive)}"
    if disc.negative:
        inside += f", \N{MINUS SIGN}{rounded(disc.negative)}"
    heading = f"{shown.name(disc.group)} ({len(disc.rows):,})"
    return f"{heading}\nHubs: {', '.join(hubs)}\nInside: {inside}"


def _size(graph: Graph | DiGraph) -> str:
    if isinstance(graph, DiGraph):
        ties, negative = counted(graph.n_arcs, "arcs"), graph.n_negative_arcs
    else:
        ties, negative = counted(graph.n_edges, "edges"), graph.n_negative_edges
    size = f"{counted(graph.n_nodes, 'nodes')}, {ties}"
    if negative:
        size += f" ({negative:,} negative)"
    return f"{textwrap.fill(graph.title, TITLE_WIDTH)}\n{size}".strip()
