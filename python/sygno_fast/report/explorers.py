"""What the page lets a reader explore, for each kind of study."""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.balance import Frustration
from sygno_fast.model import DiGraph, Graph
from sygno_fast.model.export import node_frame
from sygno_fast.model.records import Attributes, counted
from sygno_fast.report import methods
from sygno_fast.report.blocks import Explorer, ExplorerPeriod, MemberList
from sygno_fast.report.look import Look
from sygno_fast.report.wording import who_is_in
from sygno_fast.runtime import require_type
from sygno_fast.studies import (
    Analysis,
    Blocs,
    BlocStudy,
    CommunityStudy,
    DirectedAnalysis,
    GraphSeries,
    Polarization,
    Series,
    ties,
)
from sygno_fast.studies.phrases import sentence
from sygno_fast.studies.separation import Verdict, verdict_on

if TYPE_CHECKING:
    import pandas as pd

    from sygno_fast.plot.palette import Palette

# These exist for any split, so they are not shown unless the study found its groups to be real.
_OF_GROUPS = (
    *("camp", "position", "crossing", "dissent", "frustrated_edges", "frustrated_weight"),
    *("group", "community", "lineage", "block", "mediating", "stays"),
    *("low", "high", "camp_changes", "frustrated_share", "ideal_point", "ideal_point_error"),
)
_DISCS = "Each disc is a {}, with the best connected at its centre. Lines sum the ties between two."
_FITTING_ARCS = (
    "An arc is a tie from one node to another. It fits if it is friendly within a camp, or "
    "hostile between the two."
)
_OTHER_GROUPS = "Smaller groups"
_CAMP = "A camp is a set of members who tend to vote together."
_GAP = "The gap is how much more often members vote alike within a camp than across the two."
_BLOC = "A bloc, or group, is a set of members who tend to vote together."
_NO_CAMPS = "Any network has a best split in two. This one's is not shown, as it is not two camps."
_AXIS = "Position: the two sides are the camps, and members near 0 stand between them."


class _Subject(NamedTuple):
    """One period of a study. `labels` is None if it has no groups to speak of."""

    name: str
    summary: str
    graph: Graph | DiGraph
    members: "pd.DataFrame"
    labels: NDArray[np.int32] | None
    chamber: Polarization | None = None  # It is given if members are placed by position.


def chamber_explorer(analysis: Analysis, look: Look) -> Explorer:
    result = analysis.result
    subject = _chamber(result.graph.title, result, analysis.to_frame())
    introduction = [_who_is_in_the_camps(result)] if result.divided else [_NO_CAMPS]
    introduction += _how_many_are_left_out(result.graph)
    return _explorer([subject], "camp", look, methods.of_camps([result]), introduction)


def series_explorer(series: Series, look: Look) -> Explorer:
    results = series.results
    subjects = [_chamber(series.names[period], own, own.members) for period, own in results.items()]
    paragraphs = methods.of_camps(list(results.values()))
    return _explorer(subjects, "camp", look, paragraphs, [f"{_CAMP} {_GAP}"])


def directed_explorer(analysis: DirectedAnalysis, look: Look) -> Explorer:
    subject = _split(analysis.graph.title, analysis.graph, analysis.frustration)
    if analysis.centrality is not None:
        subject = subject._replace(members=subject.members.assign(**analysis.centrality))
    return _explorer([subject], "camp", look, [methods.BEST_SPLIT], [_FITTING_ARCS])


def graph_series_explorer(series: GraphSeries, look: Look) -> Explorer:
    subjects = [
        _split(str(period), graph, series.readings[period]["frustration"].result)
        for period, graph in series.graphs.items()
    ]
    return _explorer(subjects, "camp", look, [methods.BEST_SPLIT, methods.EACH_PERIOD_ALONE])


def bloc_explorer(study: BlocStudy, look: Look) -> Explorer:
    subjects, alone = [], len(study.periods) == 1
    for period, own in study.periods.items():
        found, members = own.blocs, own.members
        if not alone:
            members = members.assign(lineage=study.flows.lineages[period][found.labels])
        if "party" not in found.graph.attributes:
            members = members.drop(columns="party", errors="ignore")
        name = found.graph.title if alone else str(period)
        subjects.append(_grouped(name, found.headline, found, members))
    introduction = _who_is_in_the_groups(found, "Group") if alone else []
    if found.divided and found.graph.origin.votes:
        introduction.insert(0, _BLOC)
    if alone:
        introduction += _how_many_are_left_out(found.graph)
    paragraphs = methods.of_blocs(own.clustering)
    if alone:
        return _explorer(subjects, "group", look, paragraphs, introduction)

    from sygno_fast.plot.flow_picture import lineage_colors

    colors = lineage_colors(study.flows)
    return _explorer(subjects, "lineage", look, paragraphs, introduction, colors)


def community_explorer(study: CommunityStudy, look: Look) -> Explorer:
    found = study.blocs
    subject = _grouped(found.graph.title, study.headline, found, study.to_frame())
    introduction = _who_is_in_the_groups(found, "Community")
    return _explorer([subject], "community", look, methods.of_communities(study), introduction)


def _chamber(name: str, result: Polarization, members: "pd.DataFrame") -> _Subject:
    labels = result.labels if result.divided else None
    placed = result if result.divided and result.separation else None
    return _Subject(name, sentence(result.headline), result.graph, members, labels, placed)


def _grouped(name: str, headline: str, found: Blocs, members: "pd.DataFrame") -> _Subject:
    labels = found.labels if found.divided else None
    return _Subject(name, sentence(headline), found.graph, members, labels)


def _split(name: str, graph: Graph | DiGraph, split: Frustration | None) -> _Subject:
    size = counted(graph.n_nodes, "nodes")
    if split is None:
        members = node_frame(graph.nodes, {**graph.attributes})
        return _Subject(name, f"There are {size}, and no ties.", graph, members, None)
    members = split.to_frame().drop(columns="label").assign(camp=1 - 2 * split.labels)
    if verdict_on(split.sizes, None) is not Verdict.DIVIDED:
        return _Subject(name, f"The {size} do not form two camps.", graph, members, None)
    larger = int(split.sizes.max())
    summary = (
        f"The best split of the {size} has sides of {larger:,} and {graph.n_nodes - larger:,}."
    )
    return _Subject(name, summary, graph, members, split.labels)


def _who_is_in_the_camps(result: Polarization) -> str:
    noun, meaning = ("members", f"{_CAMP} ") if result.separation else ("nodes", "")
    larger, smaller = (
        f"{counted(result.sizes[camp], noun)} ({who_is_in(result, camp, most=4)})"
        for camp in (0, 1)
    )
    return f"{meaning}One camp has {larger}. The other has {smaller}."


def _how_many_are_left_out(graph: Graph) -> list[str]:
    """Warn the reader if the findings leave out a tenth of the members or more."""
    absent = sum(len(group.members) for group in graph.dropped)
    total = graph.n_nodes + absent
    if absent < total / 10:
        return []
    reasons = "; ".join(dict.fromkeys(group.reason for group in graph.dropped))
    everyone = counted(total, "members" if graph.origin.votes else "nodes")
    return [f"These findings leave out {absent:,} of the {everyone} ({reasons})."]


def _who_is_in_the_groups(found: Blocs, kind: str) -> list[str]:
    if not found.divided:
        return []
    largest = [
        f"{kind} {group} has {who_is_in(found, group, most=3)}."
        for group in range(min(found.n_groups, 3))
    ]
    return [" ".join(largest)]


def _explorer(
    subjects: Sequence[_Subject],
    column: str,
    look: Look,
    paragraphs: Iterable[str],
    introduction: Sequence[str] = (),
    group_colors: Mapping[int, str] | None = None,
) -> Explorer:
    """Make the explorer of a study whose groups are in this column of its members' table.

    With `group_colors`, which the figures on the page use, all other groups share one grey.
    """
    from sygno_fast.plot.palette import NO_VALUE, Palette

    require_type("color_by", look.color_by, str | None, "the name of an attribute or a column")
    require_type("colors", look.colors, Mapping | None, "a dict by party")
    has_parties = any("party" in subject.graph.attributes for subject in subjects)
    has_groups = any(subject.labels is not None for subject in subjects)
    by_party = has_parties and (column == "camp" or look.colors)
    if look.color_by or by_party or not has_groups:
        painted = [_painted(own, look.color_by, own.members.get(look.color_by)) for own in subjects]
        palette = Palette.of(painted, look.colors, look.color_by)
    else:
        names = [_group_names(subject, column, group_colors) for subject in subjects]
        painted = [
            _painted(subject, column, own) for subject, own in zip(subjects, names, strict=True)
        ]
        given = [*(group_colors or {}).items(), *(look.colors or {}).items()]
        colors: dict[Hashable, Any] = {_group_name(column, group): color for group, color in given}
        if look.colors is None:
            colors[_OTHER_GROUPS] = NO_VALUE
            in_use = {name for own in names for name in own or ()}
            colors = {name: color for name, color in colors.items() if name in in_use}
        palette = Palette.of(painted, colors, column)
    kind = "group" if column == "lineage" else column
    periods = [
        _period(subject, graph, palette, kind, look.flip)
        for subject, graph in zip(subjects, painted, strict=True)
    ]
    graph = subjects[0].graph
    paragraphs = [*methods.of_network(graph), *paragraphs, *methods.credit(graph)]
    return Explorer("member" if graph.origin.votes else "node", periods, introduction, paragraphs)


def _group_name(column: str, group: object) -> str:
    """As text, the numbers of many groups are not taken for a quantity."""
    return f"{column.capitalize()} {group}"


def _group_names(subject: _Subject, column: str, named: Container[int] | None) -> list[str] | None:
    """Name each member's group, if the groups are real. By default every group has its own name."""
    if subject.labels is None:
        return None
    return [
        _group_name(column, group) if named is None or group in named else _OTHER_GROUPS
        for group in subject.members[column].tolist()
    ]


def _painted(subject: _Subject, column: str | None, values: Iterable[Any] | None) -> Graph:
    """Return a graph for the palette, with the column to colour by among its attributes."""
    graph = subject.graph
    if isinstance(graph, DiGraph):
        graph = graph.to_undirected(combine="sum")
    if values is None:
        return graph
    return replace(graph, attributes=Attributes({**graph.attributes, column: values}))


def _period(
    subject: _Subject, drawn: Graph, palette: "Palette", kind: str, flip: bool
) -> ExplorerPeriod:
    from sygno_fast.plot.network_scenes import network_scene
    from sygno_fast.plot.scene import balance_scene

    graph, members = subject.graph, subject.members.assign(name=subject.graph.names)
    if subject.chamber:
        scene, axis = balance_scene(subject.chamber, flip, edges=palette.edges), _AXIS
        plain = ("Ties that fit the camps", "Friendly across camps", "Hostile within a camp")
        layers = (own._replace(name=name) for own, name in zip(scene.layers, plain, strict=True))
        scene = replace(scene, layers=tuple(layers))
    else:
        groups = subject.labels
        if groups is None and graph.origin.votes:  # A large scene would look for groups itself.
            groups = np.zeros(graph.n_nodes, np.int32)
        elif groups is not None and kind == "camp":  # The figures' numbers give the same layout.
            groups = members["camp"].to_numpy(np.int32)
        scene = network = network_scene(graph, groups, flip, edges=palette.edges)
        axis = "Friends are drawn near each other, and opponents apart."
        if network.discs:
            axis = _DISCS.format("community" if groups is None else kind)
    if subject.labels is None:
        members = members.drop(
            columns=list(set(_OF_GROUPS) - set(graph.attributes)), errors="ignore"
        )
    if graph.origin.votes is None and "strength" not in members:
        members = members.assign(strength=graph.strengths)
    lists = list(_lists(graph, subject.labels, kind))
    paint = palette.paint(drawn)
    return ExplorerPeriod(subject.name, subject.summary, graph, scene, axis, paint, members, lists)


def _lists(
    graph: Graph | DiGraph, labels: NDArray[np.int32] | None, kind: str
) -> Iterator[MemberList]:
    casts = graph.origin.casts_of(graph.nodes)
    if casts is not None:
        (allies, opponents), least = ties.voting_extremes(casts)
        note = (
            f"The share of votes cast alike, among those who shared at least {least:,} of this "
            "member's votes, and a quarter of them."
        )
        yield MemberList("Agrees most with", note, "shares", allies, "solid")
        yield MemberList("Agrees least with", "", "shares", opponents, "dashed")
        if labels is not None:
            note = f"Votes against most of their own {kind}, and with most of another."
            yield MemberList("Crossings", note, "rollcalls", ties.crossing_votes(casts, labels))
        return
    directions = {" given": False, " received": True} if isinstance(graph, DiGraph) else {"": False}
    for way, arriving in directions.items():
        allies, opponents = ties.heaviest_ties(graph, arriving=arriving)
        note = f"The {ties.MOST_LISTED} heaviest at most, with their weights."
        yield MemberList(f"Friendly ties{way}", note, "weights", allies, "solid")
        if len(opponents.targets):
            yield MemberList(f"Hostile ties{way}", note, "weights", opponents, "dashed")
        if labels is not None:
            note = f"Friendly ties outside their {kind}, and hostile ties inside it."
            crossings = ties.frustrated_ties(graph, labels, arriving=arriving)
            yield MemberList(f"Crossings{way}", note, "weights", crossings)
