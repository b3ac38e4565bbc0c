"""The report on one chamber or one graph."""

import textwrap
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sygno_fast.model import Attributes, Graph
from sygno_fast.model.groupings import group_weights
from sygno_fast.model.records import counted
from sygno_fast.report.blocks import (
    Block,
    Fact,
    Facts,
    Network,
    Picture,
    Report,
    Sentences,
    Sheet,
    on_axes,
)
from sygno_fast.report.explorers import chamber_explorer
from sygno_fast.report.look import DEFAULT_LOOK, Look
from sygno_fast.report.network_picture import network_picture
from sygno_fast.report.significance import shuffle_sentences
from sygno_fast.report.standing import centrality_blocks, polarized_blocks
from sygno_fast.report.wording import (
    against_one_camp,
    first_few,
    frustration_data,
    left_out,
    network_fact,
    separation_facts,
)
from sygno_fast.studies import Analysis, Bootstrap, Polarization, ShuffleTest
from sygno_fast.studies.defection import Rates
from sygno_fast.studies.measures import MEASURES
from sygno_fast.studies.phrases import percent, sentence
from sygno_fast.studies.separation import Verdict

_MOST_NAMED = 5
_LONGEST_DESCRIPTION = 90
_LEAST_CHANCES_TO_NAME = 10
_LOOSE_FIT = 0.85  # Of the excess network. Chambers with three blocs lie below it.
_THRESHOLD_SOURCES = {
    "crossing": "where same-party and cross-party agreement cross",
    "given": "as given",
    "majority": "a simple majority, since agreement does not separate the parties",
}
_CAMPS_FROM = {
    "eigenvector": "the least eigenvector",
    "frustration": "the least frustrated split",
    "votes": "likeness of votes",
}


def chamber_report(
    analysis: Analysis, highlight: Sequence[Hashable] = (), look: Look = DEFAULT_LOOK
) -> Report:
    result = analysis.result if look.color_by is None else _with_all_columns(analysis)
    blocks = [
        _camps(result),
        separation_facts(result.separation, result.verdict, "camps"),
        _balance(result),
        _how_to_test(result, analysis.test),
    ]
    if analysis.intervals:
        blocks.append(_intervals(analysis.intervals))
    if analysis.test:
        caution = ""
        if analysis.result.graph.origin.votes is not None:
            caution = "Against random signs even a network of coin tosses looks balanced."
        blocks.append(shuffle_sentences(analysis.test, caution))
    return Report(
        title=result.graph.title or ("Roll-call votes" if result.separation else "Signed graph"),
        explorer=partial(chamber_explorer, analysis, look),
        findings=list(_findings(result)),
        blocks=[
            *blocks,
            *_members(result),
            *polarized_blocks(analysis.polarized_groups),
            *centrality_blocks(result.graph, analysis.centrality),
            _divisive(result),
            _network(result),
            left_out(result.graph),
        ],
        sheets=[
            Sheet(
                "members", "Members", lambda: analysis.to_frame().rename_axis("id"), on_page=False
            ),
            Sheet("edges", "Edges", lambda: result.edges, on_page=False),
            *_rollcall_sheets(result),
        ],
        networks=[Network("network", result.graph, analysis.to_frame)],
        pictures=partial(_pictures, result, highlight, look),
    )


def _with_all_columns(analysis: Analysis) -> Polarization:
    """Give the nodes the columns that the analysis adds, so that a picture can colour by them."""
    result, table = analysis.result, analysis.to_frame()
    added = {
        name: table[name].tolist() for name in table.columns.difference(result.members.columns)
    }
    attributes = Attributes({**result.graph.attributes, **added})
    return replace(result, graph=replace(result.graph, attributes=attributes))


def _pictures(result: Polarization, highlight: Sequence[Hashable], look: Look) -> list[Picture]:
    from sygno_fast import plot

    caption = "Each dot is placed by its position. Grey edges fit the split; coloured ones do not."
    draw = partial(plot.balance, result, highlight=highlight, **look.options())
    pictures = [Picture("balance", caption, on_axes(draw), on_page=result.divided)]
    if result.graph.origin.votes is None or not result.divided:
        pictures.append(network_picture(result, look, highlight))
    if result.overlap is not None:
        caption = "How often pairs of members vote alike."
        pictures.append(Picture("densities", caption, on_axes(partial(plot.densities, result))))
    return pictures


def _findings(result: Polarization) -> Iterator[str]:
    graph = result.graph
    yield sentence(result.headline)
    if result.separation:
        if (
            result.divided
            and result.network == "excess"
            and result.frustration.normalized < _LOOSE_FIT
        ):
            yield "Two camps fit these votes loosely; the cluster command looks for more blocs."
        return
    if not graph.n_negative_edges:
        yield "No edge is negative."
    elif result.divided:
        positive = group_weights(graph, np.zeros(graph.n_nodes, np.int32)).positive_inside[0]
        yield against_one_camp(positive / 2 / graph.total_weight)


def _how_to_test(result: Polarization, test: ShuffleTest | None) -> Sentences:
    """Say how a graph's split is tested. Triangles can be balanced without two camps."""
    if result.separation or not result.divided:
        return Sentences([])
    if test and test.measure == "frustration":
        return Sentences(["The test below says whether the split fits better than chance."])
    return Sentences(
        ["To test the split against chance, add --measure frustration --shuffles 199."]
    )


def _camps(result: Polarization) -> Block:
    """Describe the two camps, or the few who stand apart. A split of noise is not shown."""
    camps = []
    for side in (1, -1):
        rows = np.flatnonzero(result.camps == side).tolist()
        known = (_attribute(result.graph, "party", row) for row in rows)
        parties = Counter(str(party) for party in known if party is not None)
        camps.append((side, rows, dict(parties.most_common())))
    frustrated, against = result.frustrated_edges, result.against_party_edges
    data = {
        "headline": result.headline,
        "camps_from": result.camps_from,
        "camps": [
            {"camp": side, "members": len(rows), "parties": mix} for side, rows, mix in camps
        ],
        "frustrated_edges": frustrated._asdict(),
        "against_party_edges": against._asdict() if against else None,
    }
    if result.verdict is Verdict.LOPSIDED:
        apart = result.graph.names_at(np.flatnonzero(result.labels).tolist())
        return Sentences([f"Apart from the rest: {first_few(apart)}"], data=data)
    if not result.divided:
        return Block(data=data)
    facts = []
    for side, rows, mix in camps:
        size = counted(len(rows), "members" if result.separation else "nodes")
        who = first_few([f"{count:,} {party}" for party, count in mix.items()], ", ")
        who = who or first_few(result.graph.names_at(_firmest(result, rows)), most=4)
        facts.append(Fact(f"Camp {side:+}", f"{size}: {who}"))
    for label, counts, groups in (
        ("Frustrated edges", frustrated, "camps"),
        ("Against-party edges", against, "parties"),
    ):
        # Counts of edges say little where edges differ in weight, as the excess network's do.
        if counts and result.network != "excess":
            across = f"{counts.positive:,} positive across {groups}"
            facts.append(Fact(label, f"{across} + {counts.negative:,} negative within"))
    return Facts(f"Camps, by {_CAMPS_FROM[result.camps_from]}", facts, data=data)


def _firmest(result: Polarization, rows: list[int]) -> list[int]:
    """Order a camp's nodes by how much weight ties them to it, so that its core is named."""
    weights = (result.distances * result.graph.strengths)[rows]
    return [rows[place] for place in np.argsort(-weights, kind="stable").tolist()]


def _balance(result: Polarization) -> Facts:
    facts = []
    for name, reading in result.readings.items():
        measure = MEASURES[name]
        text = measure.describe(reading)
        if measure.standard and not (result.divided or reading.objection):
            text = measure.detail(reading.result)
        # Without camps, the balance of a network of votes is an artefact of how it was made.
        if result.divided or not (result.separation and measure.standard):
            facts.append(Fact(measure.label, text))
    heading = "Balance (how cleanly the network splits: 1 if every edge fits the camps)"
    if not result.divided:
        heading = "Measures of the network, which do not show polarization here"
    data = {"measures": {column: figure.value for column, figure in result.figures.items()}}
    return Facts(heading, facts, data={**data, **_solver_data(result)})


def _solver_data(result: Polarization) -> dict[str, Any]:
    if not result.graph.n_edges:
        return {"conflict": None, "frustration": None}
    conflict, frustration = result.conflict, result.frustration
    return {
        "conflict": {
            "value": conflict.value,
            "normalized": result.readings["conflict"].value,
            "residual": conflict.residual,
            "localized": conflict.localized,
            "participation": conflict.participation,
        },
        "frustration": frustration_data(frustration),
    }


def _intervals(intervals: Bootstrap) -> Block:
    table, count = intervals.measures(), len(intervals.replicates)
    data = {"bootstrap": {"replicates": count, **table.to_dict("index")}}
    if not intervals.estimate.divided:
        return Sentences(["No intervals are given, since there are no two camps."], data=data)
    figures = intervals.estimate.figures
    return Facts(
        f"{intervals.level:.0%} intervals, from {count:,} resamplings of the roll calls",
        [
            Fact(figures[column].label, _span(column, low, high))
            for column, _, low, high in table.dropna().itertuples()
        ],
        data=data,
    )


def _span(column: str, low: float, high: float) -> str:
    if column == "gap":
        return f"{100 * low:.1f} to {100 * high:.1f} points"
    return (
        f"{low:.1%} to {high:.1%}" if column in ("within", "across") else f"{low:.3f} to {high:.3f}"
    )


def _members(result: Polarization) -> Iterator[Block]:
    graph, defection = result.graph, result.defection
    centrists, mavericks = result.centrist_rows[:_MOST_NAMED], result.maverick_rows[:_MOST_NAMED]
    few = np.flatnonzero(result.few_votes).tolist()

    if defection:
        when = "on roll calls where the camps' majorities"
        yield from _ranking(
            graph, centrists, defection.crossing, "Centrists", f"with the other camp, {when} differ"
        )
        yield from _ranking(
            graph, mavericks, defection.dissent, "Mavericks", f"against both camps, {when} agree"
        )
        if any(defection.crossing.shares[row] > 0.5 for row in centrists):
            yield Sentences(
                ["A centrist can cross on most such roll calls, since camps are set by all votes."]
            )
    else:
        yield Facts(
            "Nearest the centre of this split (positions run from -1 to +1)",
            [Fact(f"{result.positions[row]:+.2f}", _introduced(graph, row)) for row in centrists],
        )
    line = f"Kept, with under {result.min_votes} contested votes: {first_few(graph.names_at(few))}"
    yield Sentences(
        [line] if few else [],
        data={
            "centrists": [_member(result, row) for row in centrists],
            "mavericks": [_member(result, row) for row in mavericks],
            "min_votes": result.min_votes,
            "few_votes": [_member(result, row) for row in few],
        },
    )


def _ranking(
    graph: Graph, rows: list[int], rates: Rates, title: str, meaning: str
) -> Iterator[Block]:
    named = [row for row in rows if rates.chances[row] >= _LEAST_CHANCES_TO_NAME]
    if rows and not named:
        yield Sentences([f"{title}: too few roll calls of the kind that would show them."])
        return
    facts = [
        Fact(
            percent(rates.shares[row]),
            f"{_introduced(graph, row)}, on {rates.times[row]:,.0f} of {rates.chances[row]:,.0f}",
        )
        for row in named
    ]
    yield Facts(f"{title} ({meaning})", facts)
    if named and not rates.beyond_chance(named):
        common = percent(rates.common_rate)
        yield Sentences(
            [f"These {title.lower()} could be chance: the rate among all members is {common}."]
        )


def _rollcall_sheets(result: Polarization) -> list[Sheet]:
    votes = result.camp_votes
    return [Sheet("rollcalls", "Roll calls", votes.table, on_page=False)] if votes else []


def _divisive(result: Polarization) -> Block:
    """Name the roll calls that divide the camps most. Any split of noise has some that fit it."""
    votes = result.camp_votes
    if not (votes and result.divided):
        return Block(data={"divisive_rollcalls": []})
    places, facts, records = votes.divisive_places(), [], []
    for place in places[:_MOST_NAMED].tolist():
        record = votes.record(place)
        shares = f"{percent(record['yea_share_plus'])} : {percent(record['yea_share_minus'])}"
        text = f"roll call {record['rollcall']}"
        if record["date"]:
            text += f" ({record['date']})"
        if record["description"]:
            words = textwrap.shorten(record["description"], _LONGEST_DESCRIPTION, placeholder="...")
            text += f" {words}"
        facts.append(Fact(shares, text))
        records.append(record)
    heading = (
        f"Most divisive roll calls, of {len(places):,} where the camps' majorities differ "
        "(yeas in camp +1 : camp -1)"
    )
    return Facts(heading, facts, data={"divisive_rollcalls": records})


def _network(result: Polarization) -> Facts:
    graph, votes, fit = result.graph, result.graph.origin.votes, result.graph.origin.threshold
    negative = graph.n_negative_edges
    data: dict[str, Any] = {
        "title": graph.title,
        "network": result.network,
        "network_reason": result.network_reason,
        "nodes": graph.n_nodes,
        "edges": graph.n_edges,
        "negative_edges": negative,
    }
    size = counted(graph.n_nodes, "nodes")
    if votes:
        size = f"{counted(graph.n_nodes, 'members')}, {counted(votes.shape[1], 'roll calls')}"
        if camp_votes := result.camp_votes:
            size += f" ({camp_votes.n_contested:,} contested among these members)"
        data |= {
            "rollcalls": votes.shape[1],
            "threshold": result.threshold,
            "overlap": result.overlap,
        }
        data |= {"threshold_source": fit and fit.source, "rule": fit and fit.rule}
        data["absent"] = fit.absent if fit else "skip"
    signs = f"{graph.n_edges - negative:,} positive, {negative:,} negative"
    facts = [
        *network_fact(graph, result.network_reason),
        Fact("Size", size),
        Fact("Edges", f"{counted(graph.n_edges, 'edges')}: {signs}"),
    ]
    if fit:
        facts.append(Fact("Threshold", f"{fit.value:.4f}, {_THRESHOLD_SOURCES[fit.source]}"))
    if result.overlap is not None:
        meaning = "0 if party tells who agrees, 1 if it does not"
        facts.append(Fact("Overlap", f"{result.overlap:.3f} ({meaning})"))
    return Facts("Network", facts, data=data)


def _attribute(graph: Graph, name: str, row: int) -> Any:
    return graph.attributes[name][row] if name in graph.attributes else None


def _introduced(graph: Graph, row: int) -> str:
    [name], party = graph.names_at([row]), _attribute(graph, "party", row)
    return name if party is None else f"{name} ({party})"


def _member(result: Polarization, row: int) -> dict[str, Any]:
    graph, defection = result.graph, result.defection
    return {
        "id": graph.nodes[row],
        "name": graph.names_at([row])[0],
        "party": _attribute(graph, "party", row),
        "votes_cast": _attribute(graph, "votes_cast", row),
        "position": result.positions[row],
        "crossing": defection and defection.crossing.shares[row],
        "dissent": defection and defection.dissent.shares[row],
    }
