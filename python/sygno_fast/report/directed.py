"""The report on a directed graph."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from sygno_fast.model.records import counted
from sygno_fast.report.blocks import Block, Fact, Facts, Report, Sheet
from sygno_fast.report.explorers import directed_explorer
from sygno_fast.report.look import DEFAULT_LOOK, Look
from sygno_fast.report.network_picture import network_picture
from sygno_fast.report.significance import shuffle_sentences
from sygno_fast.report.standing import centrality_blocks
from sygno_fast.report.wording import against_one_camp, first_few, frustration_data, left_out
from sygno_fast.studies import DirectedAnalysis
from sygno_fast.studies.measures import MEASURES
from sygno_fast.studies.phrases import percent


def directed_report(
    analysis: DirectedAnalysis, highlight: Sequence[Hashable] = (), look: Look = DEFAULT_LOOK
) -> Report:
    graph, split = analysis.graph, analysis.frustration
    blocks: list[Block] = [_camps(analysis), _balance(analysis)]
    if analysis.test:
        caution = ""
        if analysis.n_mutual_pairs:
            caution = "Each arc is drawn alone, so returning a sign in kind counts as balance too."
        blocks.append(shuffle_sentences(analysis.test, caution))
    return Report(
        title=graph.title or "Directed signed graph",
        explorer=partial(directed_explorer, analysis, look),
        findings=list(_findings(analysis)),
        blocks=[
            *blocks,
            *centrality_blocks(graph, analysis.centrality),
            _network(analysis),
            left_out(graph),
        ],
        sheets=[
            Sheet(
                "members", "Members", lambda: analysis.to_frame().rename_axis("id"), on_page=False
            ),
            Sheet("frustrated_arcs", "Frustrated arcs", split.frustrated_edges, on_page=False),
        ],
        pictures=lambda: [network_picture(split, look, highlight)],
    )


def _findings(analysis: DirectedAnalysis) -> Iterator[str]:
    weights, total = analysis.graph.arc_arrays()[2], analysis.graph.total_weight
    if (weights > 0).all():
        yield "No arc between two nodes is negative."
        return
    fit = percent(1 - analysis.frustration.value / total)
    yield f"{fit} of the ties, by weight, fit the best split into two camps that was found."
    yield against_one_camp(weights[weights > 0].sum() / total)


def _camps(analysis: DirectedAnalysis) -> Facts:
    names, labels = analysis.graph.names, analysis.frustration.labels
    strongest_first = np.argsort(-analysis.graph.strengths, kind="stable")
    facts, camps = [], []
    for label, side in enumerate((1, -1)):
        rows = strongest_first[labels[strongest_first] == label].tolist()
        camps.append({"camp": side, "members": len(rows)})
        if rows:
            who = first_few([names[row] for row in rows], most=4)
            facts.append(Fact(f"Camp {side:+}", f"{counted(len(rows), 'nodes')}: {who}"))
    return Facts("Camps, by the least frustrated split", facts, data={"camps": camps})


def _balance(analysis: DirectedAnalysis) -> Facts:
    facts, values = [], {}
    for name, reading in analysis.readings.items():
        values[MEASURES[name].column] = reading.value
        facts.append(Fact(MEASURES[name].label, MEASURES[name].describe(reading)))
    if analysis.n_opposed_pairs:
        cause = "the lighter of two opposite arcs of opposite sign"
        facts.append(Fact("Unavoidable", f"{analysis.unavoidable_weight:,.10g} ({cause})"))
    data = {
        "measures": values,
        "frustration": frustration_data(analysis.frustration),
        "unavoidable_weight": analysis.unavoidable_weight,
    }
    return Facts("Balance (1 if every arc fits the camps)", facts, data=data)


def _network(analysis: DirectedAnalysis) -> Facts:
    graph, negative = analysis.graph, analysis.graph.n_negative_arcs
    signs = f"{graph.n_arcs - negative:,} positive, {negative:,} negative"
    mutual = f"{analysis.n_mutual_pairs:,}, with opposite signs in {analysis.n_opposed_pairs:,}"
    facts = [
        Fact("Size", counted(graph.n_nodes, "nodes")),
        Fact("Arcs", f"{counted(graph.n_arcs, 'arcs')}: {signs}"),
        Fact("Mutual pairs", mutual),
    ]
    data = {
        "title": graph.title,
        "directed": True,
        "nodes": graph.n_nodes,
        "arcs": graph.n_arcs,
        "negative_arcs": negative,
        "mutual_pairs": analysis.n_mutual_pairs,
        "opposed_pairs": analysis.n_opposed_pairs,
    }
    return Facts("Network", facts, data=data)
