"""Time axes, missing values, and the pictures of groups over many periods."""

import datetime
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure

import sygno_fast as sf
from sygno_fast.plot.matrix_picture import similarity_order
from sygno_fast.plot.period_line import period_line
from sygno_fast.report import Look
from sygno_fast.report.bloc_study import bloc_report
from sygno_fast.studies.timeline import timeline

PAIRS = sf.Graph.from_edges([("a", "b", 1), ("c", "d", 1), ("a", "c", -1), ("b", "d", -1)])


def axes():
    return sf.plot.new_axes(Figure())


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def dated(year, **columns):
    table = {"member": list("abab"), "rollcall": [1, 1, 2, 2], "vote": ["yea", "nay"] * 2}
    columns = {name: [value] * 4 for name, value in columns.items()}
    votes = sf.read_votes(table | columns | {"date": [datetime.date(year, 5, 1)] * 4})
    return sf.agreement_network(votes)


@pytest.mark.parametrize(
    ("graphs", "unit", "lines"),
    [
        ({1: replace(PAIRS, title="1st House")}, "Congress", ("1", "1789")),
        ({116: dated(2020, congress=116, chamber="Senate")}, "Congress", ("116", "2019")),
        ({18: dated(2020, congress=18, chamber="Senate")}, "Period", ("18", "2020")),
        ({2015: PAIRS}, "Year", ("2015",)),
        ({"2015-03": PAIRS}, "Month", ("2015-03",)),
        ({116: PAIRS}, "Period", ("116",)),
    ],
)
def test_a_period_has_a_year_only_if_it_is_known(graphs, unit, lines):
    line = timeline(graphs)
    assert (line.unit, [moment.lines for moment in line.moments.values()]) == (unit, [lines])


def test_gaps_between_months_show():
    line = timeline(dict.fromkeys(["2015-11", "2015-12", "2016-03"], PAIRS))
    assert np.diff([moment.x for moment in line.moments.values()]).tolist() == [1, 3]


def test_missing_values_are_explained():
    noise = sf.Votes.from_matrix(np.random.default_rng(0).choice([-1, 1], (30, 99)))
    series = sf.series({1: sf.simulate_votes(30, 99), 2: noise, 3: sf.simulate_votes(30, 99)})
    ax = sf.plot.measures_over_time(series, axes(), title="$Mine")
    assert np.isnan(ax.lines[0].get_ydata()).tolist() == [False, True, False]
    assert "No value: no distinct camps were found" in legend(ax)
    assert ax.get_title() == "$Mine"

    ax = sf.plot.member_paths(series, "Member 007", axes(), flip=True)
    path = np.array(ax.lines[-1].get_ydata())
    assert np.isnan(path[1])
    np.testing.assert_array_equal(path[[0, 2]], -series.follow("Member 007")["position"])
    assert any("did not sit" in text for text in legend(ax))

    apart = sf.Graph.from_edges([("a", "b", 1), ("c", "d", -1)])
    ax = period_line(sf.graph_series({2020: PAIRS, 2021: apart}), "conflict", axes())
    assert legend(ax)[0].startswith("Withheld where not valid. In 2021, the graph is disconnected")
    assert "largest_component" not in legend(ax)[0]


def test_many_periods_stay_legible_and_get_few_pictures():
    study = sf.cluster({f"period {number}": PAIRS for number in range(51)})
    ax = sf.plot.flows(study.flows, axes())
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) > 3
    assert not any(left.overlaps(right) for left, right in pairwise(boxes))
    assert (legend(ax), len(ax.texts)) == (["a; b", "c; d"], 0)
    names = [picture.name for picture in bloc_report(study).pictures()]
    assert names == ["flows", "treemap_1", "matrix_1", "treemap_51", "matrix_51"]


def test_a_party_keeps_its_colour_in_a_period_that_lacks_another():
    def period(parties):
        return sf.Graph.from_adjacency(PAIRS.adjacency, attributes={"party": list(parties)})

    study = sf.cluster({1: period("PPPQ"), 2: period("QQRR")})
    seen = []
    for picture in bloc_report(study, Look(colors={"P": "navy"})).pictures():
        if picture.name.startswith("matrix"):
            key = picture.draw(Figure()).get_legend()
            fills = (handle.get_facecolor() for handle in key.legend_handles)
            seen.append({t.get_text()[0]: fill for t, fill in zip(key.texts, fills, strict=True)})
    assert seen[0]["Q"] == seen[1]["Q"] != seen[1]["R"]


def test_the_matrix_recovers_an_order_within_a_group():
    places = np.random.default_rng(1).permutation(20)
    weights = 1 - np.abs(places[:, None] - places) / 20 - np.eye(20)
    order = places[similarity_order(sf.blocs(weights, [0] * 20))]
    assert abs(np.corrcoef(order, np.arange(20))[0, 1]) > 0.95


@pytest.mark.parametrize("draw", [sf.plot.treemap, sf.plot.agreement_matrix])
def test_a_graph_without_parties_names_its_nodes_instead(draw):
    ax = draw(sf.correlation_clustering(PAIRS), axes())
    texts = [text.get_text() for text in ax.figure.findobj(lambda a: hasattr(a, "get_text"))]
    assert "party" not in " ".join(texts).lower()
    assert {"a", "d"} <= set(" ".join(texts).replace(";", "").split())
