import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import sygno_fast as sf
import twins
from forms import save

# a to d face e and f, and g and h get on with everybody.
SIDES = np.array([1, 1, 1, 1, -1, -1, 0, 0])
MATRIX = np.where(np.outer(SIDES, SIDES) < 0, -1.0, 1.0) - np.eye(8)
GRAPH = sf.Graph.from_adjacency(MATRIX, nodes="abcdefgh", attributes={"party": list("PPPQQQ$$")})
BLOCS = sf.blocs(GRAPH, SIDES)


def test_groups():
    groups = BLOCS.groups()
    assert groups["members"].tolist() == [4, 2, 2]
    assert groups["positive_outside"].tolist() == [0.5, 4 / 12, 1]
    assert groups["mediating"].tolist() == [False, False, True]
    assert BLOCS.relative_imbalance() == 0
    assert BLOCS.relative_imbalance(relaxed=False) == twins.disagreement(MATRIX, SIDES) / 28


def test_party_shares():
    assert BLOCS.party_shares().loc["Q"].tolist() == [3, 1 / 3, 2 / 3, 0]
    assert BLOCS.party_shares({"Gov": ["p", "q"]}).loc["No coalition", "$"][2] == 1


@pytest.mark.parametrize("coalitions", [{"Gov": ["P", "Q"]}, {"P": "Gov", "q": "Gov"}])
def test_loyalty(coalitions):
    table = BLOCS.loyalty(coalitions).loc["Gov"]
    assert table["share"].to_dict() == {"P": 1, "Q": 1 / 3}
    assert table["unfaithful"].to_dict() == {"P": False, "Q": True}


def test_leadership():
    table = BLOCS.leadership({"P": "a", "Q": "D"})
    assert (table["share"].tolist(), table["weak"].tolist()) == ([1, 1 / 3], [False, True])
    with pytest.raises(ValueError, match=r"leader of P must be a member.*'zed'"):
        BLOCS.leadership({"P": "zed"})
    with pytest.raises(ValueError, match="party 'Z'"):
        BLOCS.leadership({"Z": "a"})


def test_mediators():
    assert BLOCS.mediators().index.tolist() == ["g", "h"]
    assert BLOCS.mediators(["a", "h"]).index.tolist() == ["h"]


def test_the_sweep_shows_where_gains_end():
    table = sf.sweep_k(GRAPH, range(1, 5))
    assert (table["value"].tolist()[2:], table["gain"][4]) == ([0, 0], 0)


def test_groups_keep_their_lineage_when_their_sizes_swap():
    later = sf.blocs(GRAPH.subgraph("abdefgh"), "xxyyyzz")
    flows = sf.match_groups({1: BLOCS, 2: later})
    assert flows.lineages[2].tolist() == [1, 0, 2]
    assert flows.moves()[["node", "from_lineage", "to_lineage"]].to_numpy().tolist() == [
        ["d", 0, 1]
    ]
    assert flows.to_frame()[2].isna().tolist() == [node == "c" for node in "abcdefgh"]
    bars, _, bands = sf.plot.flows(flows, sf.plot.new_axes(Figure())).collections
    assert (len(bars.get_paths()), len(bands.get_paths())) == (6, 4)


def test_pictures():
    ax = sf.plot.treemap(BLOCS, sf.plot.new_axes(Figure()))
    texts = ["Group 0\nP (3)", "Q (1)", "Group 1\nQ (2)", "Group 2*\n$ (2)"]
    assert [text.get_text() for text in ax.texts] == texts
    areas = [tile.get_width() * tile.get_height() for tile in ax.patches if tile.get_fill()]
    np.testing.assert_allclose(np.array(areas) / sum(areas), np.array([3, 1, 2, 2]) / 8)
    ax = sf.plot.agreement_matrix(BLOCS, sf.plot.new_axes(Figure()))
    rows = [GRAPH.names.index(label.get_text()) for label in ax.get_yticklabels()]
    np.testing.assert_array_equal(ax.images[0].get_array(), np.array(MATRIX)[np.ix_(rows, rows)])
    assert BLOCS.labels[rows].tolist() == sorted(BLOCS.labels)


def test_the_whole_study_from_the_command_line(run, fail, data, tmp_path):
    folder = data / "brazil/dilma2"
    command = [
        "cluster",
        folder / "votos.csv.bz2",
        "-k",
        4,
        "--relaxed",
        "--by",
        "year",
        "--rollcalls",
        folder / "proposicoes.csv.bz2",
        "--date-format",
        "%y%m%d",
    ]
    coalitions = save(tmp_path / "c.csv", "Party;Coalition\nPT;Gov\nPMDB;Gov\nPP;Gov\nPSD;Gov\n")
    leaders = save(tmp_path / "l.csv", "party,leader\nPT,Sibá Machado\n")
    extras = ["--coalitions", coalitions, "--leaders", leaders, "--watch", "Luiza Erundina"]
    found = json.loads(run(*command, *extras, "--json", "--out", tmp_path / "out"))
    assert found["periods"]["2015"]["value"] == pytest.approx(439.8558, rel=0.005)
    assert set(pd.read_csv(tmp_path / "out/loyalty.csv")["period"]) == {2015, 2016}
    assert len(pd.read_csv(tmp_path / "out/moves.csv")) > 0
    assert "must be a member" in fail(
        *command, "--leaders", save(leaders, "party,leader\nPT,Nobody\n")
    )


def test_clustering_a_graph_file(run, fail, tmp_path):
    sf.write_graph(GRAPH, tmp_path / "g.csv")
    assert "Group 2 (mediating)" in run(
        "cluster", tmp_path / "g.csv", "-k", 3, "--relaxed", "--sweep", 3
    )
    assert "give -k" in fail("cluster", tmp_path / "g.csv", "--relaxed")


def test_an_edge_list_is_clustered_by_period(run, fail, tmp_path):
    rows = ["a,b,1,2020", "b,c,-1,2020", "a,b,-1,2021", "b,c,1,2021", "a,c,1,2022"]
    (path := tmp_path / "edges.csv").write_text("\n".join(["source,target,sign,year", *rows]))
    found = json.loads(run("cluster", path, "--by", "year", "--period", "202[01]", "--json"))
    study = sf.cluster(sf.graph_series(path, by="year", periods=[2020, 2021]).graphs)
    assert list(found["periods"]) == ["2020", "2021"]
    assert [own.moved for own in study.periods.values()] == [None, 1]
    assert "undirected" in fail("cluster", path, "--by", "year", "--directed")
    assert "--by" in fail("cluster", path, "--period", "2020")


def test_leaders_of_other_periods_are_refused():
    with pytest.raises(ValueError, match=r"other periods \(2015\)"):
        sf.cluster(GRAPH, leaders={2015: {"P": "a"}})
