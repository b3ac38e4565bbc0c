from collections import defaultdict

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import io, sparse

import sygno_fast as sf
from examples import matrices
from forms import FORMS, save

EDGES = "source,target,weight\n101,102,1.5\n101,103,-2\n102,104,-1\n103,104,0.25\n"
MATRIX = [[0, 1.5, -2, 0], [1.5, 0, 0, -1], [-2, 0, 0, 0.25], [0, -1, 0.25, 0]]
LABELLED = ",Zoë,b,c,d\nZoë,0,1.5,-2,0\nb,1.5,0,0,-1\nc,-2,0,0,0.25\nd,0,-1,0.25,0\n"


def matrix_of(path, **options):
    return sf.read_graph(path, **options).adjacency.toarray().tolist()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "text",
    [EDGES, EDGES.partition("\n")[2], EDGES.replace("101", "Ação").replace("10", "n"), LABELLED],
    ids=["header", "no header", "names", "adjacency"],
)
def test_forms_of_the_same_file(tmp_path, text, form):
    if text[0].isdigit() and form == "trailing separator on rows":
        form = "trailing separator"  # with no header, every line is a row
    assert matrix_of(save(tmp_path / "g.csv", FORMS[form](text))) == MATRIX


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", EDGES.replace(",", ";").replace(".", ",")),
        ("g.csv", "Weight,To,From\n1.5,2,1\n-2,3,1\n-1,4,2\n.25,4,3\n"),
        ("g.csv", "ego_id,alter_id,tie\n1,2,1.5\n1,3,\N{MINUS SIGN}2\n2,4,-\n3,4,+0.25\n"),
        ("g.csv", "1,2,1.5,999\n1,3,-2,999\n2,4,-1,999\n3,4,0.25,999\n"),
        ("g.txt", "  1   2  1.5\n  1   3   -2 \n# half\n 2\t4   -1\n  3   4 0.25\n"),
        ("g.txt", "4 4\n1 2 1.5\n1 3 -2\n2 4 -1\n3 4 0.25\n"),
        (
            "g.txt",
            "# Nodes: 4 Edges: 4\n# From\tTo\tSign\n0\t1\t1.5\n0\t2\t-2\n1\t3\t-1\n2\t3\t.25\n",
        ),
        ("out.g", "% sym signed\n% 4 4 4\n1 2 1.5\n1 3 -2\n2 4 -1\n3 4 0.25\n"),
        ("g.csv", "\n".join(",".join(map(str, row)) for row in MATRIX)),
        ("g.csv", pd.DataFrame(MATRIX).to_csv()),
        ("g.csv", pd.DataFrame(MATRIX, columns=list("abcd")).to_csv(index=False)),
        ("g.csv", ",a,b,c,d\nc,,,,0.25\na,,1.5,-2,\nb,,,,-1\nd,,,,\n"),
        (
            "g.net",
            '*Vertices 4\n1 "A a"\n*Arcs\n1 2 1.5 c Red\n2 1 1.5\n'
            "*Edges\n1 3 -2\n3 4 .25\n2 4 -1\n",
        ),
        ("g.net", "*vertices 4\n*matrix\n" + "\n".join(" ".join(map(str, row)) for row in MATRIX)),
    ],
)
def test_formats(tmp_path, name, text):
    assert matrix_of(save(tmp_path / name, text)) == MATRIX


@pytest.mark.parametrize("symmetry", ["symmetric", "general"])
def test_matrix_market(tmp_path, symmetry):
    io.mmwrite(tmp_path / "g.mtx", sparse.coo_array(MATRIX), symmetry=symmetry)
    assert matrix_of(tmp_path / "g.mtx") == MATRIX


def test_a_header_of_counts_keeps_isolated_nodes(tmp_path):
    assert sf.read_graph(save(tmp_path / "g", "5 2\n1 2 1\n2 4 -1\n")).nodes == range(1, 6)
    assert sf.read_graph(save(tmp_path / "g", "5 2\n0 2 1\n2 4 -1\n")).nodes == range(5)


arcs = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(-2, 2)), min_size=1)


@given(arcs, st.sampled_from(["mean", "sum", "sign"]))
def test_combining(edges, combine):
    copies = defaultdict(list)
    for source, target, weight in edges:
        copies[frozenset((source, target))].append(weight)
    rule = {"mean": np.mean, "sum": sum, "sign": lambda weights: np.sign(sum(weights))}[combine]
    expected = {pair: rule(weights) for pair, weights in copies.items() if rule(weights)}
    graph = sf.read_graph(pd.DataFrame(edges, columns=["u", "v", "w"]), combine=combine)
    assert {frozenset(row[:2]): row[2] for row in graph.to_frame().itertuples(False)} == expected


def test_what_was_merged_and_dropped_is_reported(tmp_path):
    path = save(tmp_path / "g.csv", "a,b,1\nb,a,1\nb,c,0.1\nb,c,0.2\nc,b,-0.3\nc,c,1\n")
    with pytest.raises(ValueError, match=r"g\.csv.*'b' - 'c'.*combine="):
        sf.read_graph(path)
    notes = sf.read_graph(path, combine="sum").notes
    assert [note[:7] for note in notes] == ["3 repea", "1 pair ", "1 self-"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.csv", EDGES + "1,2,\n", "line 6: weight is blank"),
        ("g.csv", EDGES + "1,2,nan\n", "line 6.*finite"),
        ("g.csv", EDGES + ",2,1\n", "line 6: source is blank"),
        ("g.csv", EDGES + "1,2", "line 6.*cut off"),
        ("g.csv", "source;target;weight\n1;2;1,250\n", "decimal="),
        ("g.csv", "source,target,page,tie\n1,2,20,1\n", "weight="),
        ("g.csv", LABELLED.rpartition("d,")[0], "cut off"),
        ("g.txt", "1 2 -0,5\n1 3 0,5\n", "separator="),
        ("g.txt", "4 3\n1 2\n2 3\n3 4\n", "header="),
        ("g.txt", "4 9\n1 2 1\n2 3 1\n", "declares 9 edges but has 2"),
        ("g.txt", "2 2\n1 2 1\n2 3 1\n", "declares 2 nodes"),
        ("g.txt", "5000000000 2\n1 2 1\n2 3 1\n", "5,000,000,000 nodes.*GB"),
        ("out.g", "% bip signed\n1 1 1\n", "bipartite"),
        ("g.net", "*Vertices 5000000000\n*Edges\n", "5,000,000,000 nodes.*GB"),
        ("g.net", "*Vertices 2\n*Edges\n1 3 1\n", "line 3"),
        ("g.net", "*Vertices 2\n1 a\n", "cut off"),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general\n5000000000 5000000000 0\n", "GB"),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n", "Matrix Market"),
        ("g.graphml", "<graphml><graph>", "cut off"),
        ("g.xlsx", "not a zip", "spreadsheet"),
        ("g.parquet", "not Parquet", "Parquet"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_bad_files(tmp_path, name, text, message):
    with pytest.raises(ValueError, match=message):
        sf.read_graph(save(tmp_path / name, text))


def test_the_options_that_the_errors_name(tmp_path):
    path = save(tmp_path / "g.csv", "source;target;weight\n1;2;1,250\n")
    assert [matrix_of(path, decimal=mark)[0][1] for mark in ",."] == [1.25, 1250]
    path = save(tmp_path / "g.txt", "9 3\n1 2\n2 3\n3 4\n")
    assert [sf.read_graph(path, header=header).n_nodes for header in (True, False)] == [9, 5]
    assert matrix_of(save(path, "1 2 -0,5\n1 3 0,5\n"), separator=" ")[0] == [0, -0.5, 0.5]


GRAPH = sf.Graph.from_edges(
    [("=A1", "b", 0.1), ("b", "c, d", -2), ("b", "b", 3)],
    nodes=["=A1", "b", "c, d", "lonely"],
    attributes={"party": ["$X$", "+Y", None, "Z"], "age": [30, 41, 52, 63]},
)


def assert_same(graph, other):
    assert (graph.nodes, dict(graph.attributes)) == (other.nodes, dict(other.attributes))
    np.testing.assert_array_equal(graph.adjacency.toarray(), other.adjacency.toarray())


@pytest.mark.parametrize("suffix", [".csv", ".graphml"])
def test_files_come_back_whole(tmp_path, suffix):
    sf.write_graph(GRAPH, tmp_path / f"g{suffix}")
    assert_same(sf.read_graph(tmp_path / f"g{suffix}"), GRAPH)


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    sf.write_graph(GRAPH, tmp_path / "g.csv")
    assert '"\'=A1","b",0.1' in (tmp_path / "g.csv").read_text()
    assert "b,'+Y,41" in (tmp_path / "g_nodes.csv").read_text()


def test_other_libraries_graphs_come_back_whole():
    assert_same(sf.as_graph(GRAPH.to_networkx()), GRAPH)
    assert_same(sf.as_graph(GRAPH.to_igraph()), GRAPH)
    GRAPH.to_scipy().data[:] = 0
    assert GRAPH.adjacency.data.all()


@given(matrices(2, 9))
def test_any_weights_come_back_exactly(tmp_path, matrix):
    matrix[0, 1] = matrix[1, 0] = 1
    sf.write_graph(matrix, tmp_path / "g.csv")
    graph = sf.read_graph(tmp_path / "g.csv")
    order = np.argsort(graph.nodes)
    np.testing.assert_array_equal(graph.adjacency.toarray()[np.ix_(order, order)], matrix)


def test_directed_graphml(tmp_path):
    nx.write_graphml(
        nx.DiGraph([(1, 2, {"sign": 1}), (2, 1, {"sign": -3})]), tmp_path / "g.graphml"
    )
    graph = sf.read_graph(tmp_path / "g.graphml", combine="sign")
    assert graph.to_frame().to_numpy().tolist() == [[1, 2, -1]]


def test_nodes_named_like_columns_are_not_a_header(tmp_path):
    assert sf.read_graph(save(tmp_path / "g.csv", "of,the,2\nfrom,to,1\nto,the,-1\n")).n_edges == 3


def test_a_skipped_first_line_is_reported(tmp_path):
    assert "'a,b'" in sf.read_graph(save(tmp_path / "g.csv", "a,b\nb,c,1\nc,d,-1\n")).notes[0]


@pytest.mark.parametrize(
    "attributes",
    [
        {"node": ("p", "q", "r"), "party": ("D", "R", None)},
        {"X": (1, 2, 3), "x": (4, 5, 6)},
        {"country": ("NA", "US", None)},
        {"note": (" b", "c\nd", "'e")},
        {"district": (1, "AL", None), "code": ("1", "2", "3")},
        {"a (JSON)": (1, 2, 3)},
    ],
)
def test_attributes_that_text_would_change_are_read_back(tmp_path, attributes):
    graph = sf.Graph.from_edges([(0, 1, 1)], nodes=[0, 1, 2], attributes=attributes)
    sf.write_graph(graph, tmp_path / "g.csv")
    back = sf.read_graph(tmp_path / "g.csv")
    assert (back.nodes, dict(back.attributes)) == ((0, 1, 2), attributes)


def test_columns_of_nodes_that_differ_in_case_are_both_read(tmp_path):
    (tmp_path / "g.csv").write_text("source,target,weight\na,b,1\n")
    (tmp_path / "g_nodes.csv").write_text("node,X,x\na,1,3\nb,2,4\n")
    assert dict(sf.read_graph(tmp_path / "g.csv").attributes) == {"X": (1, 2), "x": (3, 4)}
