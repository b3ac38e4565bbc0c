"""The Structural-balance-viz picture of a chamber or a signed graph."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sygno_fast.model import GraphLike
from sygno_fast.model.lookup import require_members
from sygno_fast.plot.framing import legend_below
from sygno_fast.plot.marks import FAINT, draw_edges, draw_nodes, edge_key, node_key
from sygno_fast.plot.member_labels import add_labels, short_name
from sygno_fast.plot.palette import NO_VALUE, EdgeColors, Entry, Paint, Palette, hex_color
from sygno_fast.plot.scene import Scene, balance_scene
from sygno_fast.plot.style import AS_TEXT, axes_or_new, wrapped
from sygno_fast.runtime import InputError, Option, as_list, require_type, whole_number
from sygno_fast.studies import Polarization, polarization
from sygno_fast.studies.phrases import sentence

_INK = "#222222"
_DOT_SHARE = 0.9  # Of the room that a dot has. The rest keeps it apart from its neighbours.


def balance(
    graph: Polarization | GraphLike,
    ax: Axes | None = None,
    *,
    highlight: Hashable | Iterable[Hashable] = (),
    label_centre: int = 4,
    colors: Mapping[Hashable, Any] | None = None,
    color_by: str | None = None,
    edge_colors: Sequence[Any] | None = None,
    flip: bool = False,
    legend: bool = True,
    title: str | None = None,
) -> Axes:
    """Draw members by their position between the camps, with the frustrated edges in colour.

    Positive edges arc upwards and negative ones downwards. Members with nearly the same position
    are stacked, and those who cast few votes are faint. A stack that is too tall spills inwards,
    and over 1,500 nodes share dots; the axis's label then says by how much.

    Parameters
    ----------
    graph : Polarization, Votes or graph
        The result of `polarization`, or anything that it takes.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new pyplot figure is made.
    highlight : hashable or iterable, default ()
        Members to box and name, each by id, surname or part of the name.
    label_centre : int, default 4
        How many of the centrists to name. In a graph without votes, those further than 0.9 from the
        centre are not named.
    colors : dict, optional
        A matplotlib colour for any of the parties, or of the values of `color_by`. By default
        Democrats are blue, Republicans are red, and others take colours in order of size.
    color_by : str, optional
        A node attribute or a column of the members' table, such as ``"camp"``, to colour by in
        place of party. Numbers are cut into ranges, unless they are up to 12 whole numbers.
    edge_colors : pair of colours, optional
        The colours of frustrated positive and negative edges. By default they are teal and brown,
        or others if a node's colour is near those. The papers' are ``("blue", "red")``.
    flip : bool, default False
        Run the axis from right to left. The positions keep their values.
    legend : bool, default True
        Whether to add a legend below the axes.
    title : str, optional
        The title, or ``""`` for none. By default it gives the main finding, and counts the
        frustrated edges that are drawn.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    References
    ----------
    .. [1] E. Galimberti, C. Madeddu, F. Bonchi and G. Ruffo, "Visualizing structural balance in
       signed networks", Complex Networks and Their Applications VIII, 2020.
    .. [2] A. Capozzi, A. Semeraro and G. Ruffo, "Analyzing and visualizing polarization and
       balance with signed networks: the U.S. Congress case study", Journal of Complex Networks,
       2023.

    Examples
    --------
    >>> import sygno_fast as sf
    >>> from matplotlib.figure import Figure
    >>> votes = sf.simulate_votes(30, 100)
    >>> ax = sf.plot.balance(votes, sf.plot.new_axes(Figure()), highlight="Member 007")
    >>> ax.texts[0].get_text()
    'Member 007'
    """
    require_type("title", title, str | None, "text")
    result = graph if isinstance(graph, Polarization) else polarization(graph)
    boxed = [row for key in as_list(highlight) for row in require_members(result.graph, key)]
    label_centre = whole_number("label_centre", label_centre, least=0)
    palette = with_edge_colors(Palette.of([result], colors, color_by), edge_colors)
    scene = balance_scene(result, flip, edges=palette.edges, label_centre=label_centre)
    ax = axes_or_new(ax)

    paint = palette.paint(result)
    # The legend may take some of the room, so the dots are sized after it.
    if legend:
        note = "Those nearest the centre are named." if scene.named else ""
        legend_below(ax, _keys(result, scene, paint), inches=0.42, least_rows=3, note=note)
    draw_balance(ax, result, scene, paint, boxed)
    ax.set_xlabel(scene.axis_label or "", fontsize=8.5)
    lines = _findings(result) if title is None else [title]
    ax.set_title(wrapped(*lines), fontsize=10, y=1, **AS_TEXT)
    return ax


def _keys(result: Polarization, scene: Scene, paint: Paint) -> list[Line2D]:
    keys = [*map(edge_key, scene.layers), *map(node_key, paint.legend)]
    if result.few_votes.any():
        faint = Entry(f"Faint: under {result.min_votes} votes", NO_VALUE, "o")
        keys.append(node_key(faint, counted=False, alpha=FAINT))
    return keys


def with_edge_colors(palette: Palette, edge_colors: Sequence[Any] | None) -> Palette:
    if edge_colors is None:
        return palette
    require_type("edge_colors", edge_colors, Sequence | np.ndarray, "a pair of colours")
    pair = [hex_color("edge_colors", color) for color in as_list(edge_colors)]
    if len(pair) != 2:
        raise InputError(Option("edge_colors"), " needs two colours: positive, then negative")
    return replace(palette, edges=EdgeColors(*pair))


def draw_balance(
    ax: Axes, result: Polarization, scene: Scene, paint: Paint, boxed: Sequence[int]
) -> None:
    """Draw the edges, members, names and axis."""
    draw_edges(ax, scene)
    room = ax.transData.transform([(0, 0), (scene.dot_width or 0, scene.dot_height or 0)])
    area = (_DOT_SHARE * np.ptp(room, axis=0).min() * 72 / ax.figure.dpi) ** 2
    draw_nodes(ax, scene.points, paint, area, result.few_votes)
    if boxed:
        x, y = scene.points[list(boxed)].T
        ax.scatter(x, y, s=130, marker="s", c="none", edgecolors=_INK, zorder=6)

    style: dict[str, Any] = {"color": "#555555", "linewidth": 0.6, "zorder": 4}
    ax.add_artist(Line2D([0, 1], [0, 0], transform=ax.get_yaxis_transform(), **style))
    ax.add_artist(Line2D([0, 0], [0, 1], transform=ax.get_xaxis_transform(), **style))
    ax.spines[:].set_visible(False)
    ax.tick_params("x", labelsize=8, length=3, color="#555555")
    ax.set_yticks([])
    ax.set_xticks([-1, -0.5, 0, 0.5, 1])

    names = {row: short_name(result.graph, row, result.graph.names[row]) for row in boxed}
    add_labels(ax, scene.points, {**names, **scene.named}, bold=boxed)


def _findings(result: Polarization) -> list[str]:
    lines = [result.graph.title]
    # A graph's headline describes the least frustrated split, which may not be the one drawn.
    if result.separation or not result.divided or result.camps_from == "frustration":
        lines.append(sentence(result.headline))
    if result.divided:
        count = f"{sum(result.frustrated_edges):,} of the {result.graph.n_edges:,} edges"
        network = f" of the {result.network} network" if result.network else ""
        lines.append(f"These camps frustrate {count}{network}.")
    return lines
