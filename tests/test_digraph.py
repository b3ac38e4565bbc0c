"""Directed graphs: making and reading them, their frustration, and what refuses them."""

import itertools
import json
import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import sygno_fast as sf
from forms import save
from sygno_fast.cli.commands import commands

ARCS = [("a", "b", 3), ("b", "a", -1), ("c", "b", -2), ("c", "c", 4)]
MATRIX = np.array([[0, 3, 0], [-1, 0, 0], [0, -2, 4]])
ONE_WAY = {("b", "a", 2), ("b", "c", -1), ("c", "c", 3)}
MIXED = ONE_WAY | {("c", "b", -1)}
BOTH_WAYS = MIXED | {("a", "b", 2)}


def arcs_of(digraph):
    return set(digraph.to_frame().itertuples(index=False, name=None))


def random_arcs(seed):
    rng = np.random.default_rng(seed)
    shape = (2 + seed % 8,) * 2
    weights = rng.normal(size=shape) if seed % 2 else rng.integers(-3, 4, shape)
    return weights * (rng.random(shape) < 0.6)


def test_every_way_in_gives_the_same_arcs():
    network = nx.DiGraph()
    network.add_weighted_edges_from(ARCS)
    labelled = pd.DataFrame(MATRIX, list("abc"), list("abc"))
    graphs = [
        sf.DiGraph.from_edges(ARCS + ARCS[:1]),
        sf.DiGraph.from_adjacency(MATRIX, nodes="abc"),
        sf.DiGraph.from_adjacency(sparse.coo_array(MATRIX), nodes="abc"),
        sf.as_digraph(labelled[list("cab")]),
        sf.as_digraph(network),
        sf.as_digraph(nx.MultiDiGraph(network)),
        sf.as_digraph(igraph.Graph.TupleList(ARCS, directed=True, weights=True)),
        sf.read_graph(pd.DataFrame(ARCS, columns=["source", "target", "weight"]), directed=True),
        sf.as_digraph(sf.DiGraph.from_edges(ARCS).to_networkx()),
        sf.as_digraph(sf.DiGraph.from_edges(ARCS).to_igraph()),
        pickle.loads(pickle.dumps(sf.DiGraph.from_edges(ARCS))),
    ]
    for graph in graphs:
        assert graph.names == ("a", "b", "c")
        assert (graph.adjacency.toarray() == MATRIX).all()
        assert (graph.n_arcs, graph.total_weight, graph.strengths.tolist()) == (4, 6, [4, 6, 2])
        assert not graph.adjacency.data.flags.writeable


def test_an_undirected_edge_is_two_arcs():
    graph = sf.Graph.from_edges(ONE_WAY, attributes={"party": "XYZ"})
    for source in (graph, graph.to_networkx(), graph.to_igraph()):
        digraph = sf.as_digraph(source)
        assert arcs_of(digraph) == BOTH_WAYS
        assert digraph.to_undirected().attributes["party"] == tuple("XYZ")


@given(
    arrays(
        float, (6, 6), elements=st.sampled_from([0, 0, 1, -1, 0.3, -0.1 - 0.2]), fill=st.nothing()
    ),
    st.sampled_from(["sum", "mean", "sign"]),
)
def test_folding_arcs_is_merging_them_as_edges(matrix, combine):
    sources, targets = np.nonzero(matrix)
    arcs = range(6), sources, targets, matrix[sources, targets]
    digraph = sf.DiGraph.from_arrays(*arcs)
    found, expected = (
        digraph.to_undirected(combine=combine),
        sf.Graph.from_arrays(*arcs, combine=combine),
    )
    np.testing.assert_array_equal(found.adjacency.toarray(), expected.adjacency.toarray())
    assert set(found.notes) == {*digraph.notes, *expected.notes}


def test_signs_and_merging():
    digraph = sf.DiGraph.from_edges(ARCS)
    assert (digraph.signs().adjacency.toarray() == np.sign(MATRIX)).all()
    merged = digraph.to_undirected(combine="sum")
    assert merged.adjacency.toarray().tolist() == [[0, 2, 0], [2, 0, -2], [0, -2, 4]]
    assert merged.signs().adjacency.toarray().tolist() == [[0, 1, 0], [1, 0, -1], [0, -1, 1]]
    assert ("a", "b", 4) in arcs_of(sf.DiGraph.from_edges([*ARCS, ("a", "b", 5)], combine="mean"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sf.DiGraph.from_edges(ARCS).to_undirected(), "combine"),
        (lambda: sf.DiGraph.from_edges([*ARCS, ("b", "a", 5)]), "'b' -> 'a'.*combine"),
        (lambda: sf.DiGraph.from_arrays("ab", [2], [0], [1]), "among the 2 nodes"),
        (lambda: sf.as_digraph([[0, 1], [np.nan, 0]]), "row 1, column 0"),
        (lambda: sf.frustration(MATRIX), "as_digraph.*to_undirected"),
    ],
)
def test_errors_name_their_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def graphml(default, first="", second=""):
    edges = [("b", "a", first, 2), ("b", "c", second, -1), ("c", "c", "", 3)]
    return (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        '<key id="w" for="edge" attr.name="weight" attr.type="double"/>'
        f'<graph edgedefault="{default}"><node id="a"/><node id="b"/><node id="c"/>'
        + "".join(
            f'<edge source="{u}" target="{v}" {own}><data key="w">{w}</data></edge>'
            for u, v, own, w in edges
        )
        + "</graph></graphml>"
    )


GEXF = """<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2"><graph>
<nodes><node id="a"/><node id="b"/><node id="c"/></nodes><edges>
<edge id="0" source="b" target="a" weight="2" type="directed"/>
<edge id="1" source="b" target="c" weight="-1"/><edge id="2" source="c" target="c" weight="3"/>
</edges></graph></gexf>"""
GML = """graph [ %s node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "c" ]
edge [ source 1 target 0 weight 2 ] edge [ source 1 target 2 weight -1 ]
edge [ source 2 target 2 weight 3 ] ]"""
ROWS = "b a 2\nb c -1\nc c 3\n"
GEPHI = "Source,Target,Type,Weight\nb,a,Directed,2\nb,c,Undirected,-1\nc,c,Undirected,3\n"
FILES = [
    ("g.txt", ROWS, ONE_WAY),
    ("g.txt", "% asym signed\n" + ROWS, ONE_WAY),
    ("g.txt", "% sym signed\n" + ROWS, BOTH_WAYS),
    ("g.txt", "# Undirected graph: g.txt\n" + ROWS, BOTH_WAYS),
    ("g.csv", GEPHI, MIXED),
    ("g.csv", ",a,b,c\nc,0,0,3\na,0,0,0\nb,2,0,-1\n", ONE_WAY),
    ("g.net", "*Vertices 3\n1 a\n2 b\n3 c\n*Arcs\n2 1 2\n*Edges\n2 3 -1\n3 3 3\n", MIXED),
    ("g.sif", "b 2 a\nb -1 c\nc 3 c\n", ONE_WAY),
    ("g.edgelist", "b a {'weight': 2}\nb c {'weight': -1}\nc c {'weight': 3}\n", ONE_WAY),
    ("g.graphml", graphml("directed"), ONE_WAY),
    ("g.graphml", graphml("undirected"), BOTH_WAYS),
    ("g.graphml", graphml("undirected", first='directed="true"'), MIXED),
    ("g.graphml", graphml("directed", second='directed="false"'), MIXED),
    ("g.gexf", GEXF, MIXED),
    ("g.gml", GML % "directed 1", ONE_WAY),
    ("g.gml", GML % "", BOTH_WAYS),
]


@pytest.mark.parametrize(("name", "text", "arcs"), FILES, ids=range(len(FILES)))
def test_files_keep_their_direction(tmp_path, name, text, arcs):
    digraph = sf.read_graph(save(tmp_path / name, text), directed=True, combine="sum")
    assert arcs_of(digraph) == arcs
    assert any("each direction" in note for note in digraph.notes) == (arcs != ONE_WAY)


@pytest.mark.parametrize(("symmetry", "mirror"), [("general", 0), ("symmetric", -2)])
def test_matrix_market(tmp_path, symmetry, mirror):
    text = f"%%MatrixMarket matrix coordinate real {symmetry}\n2 2 2\n2 1 -2\n2 2 1\n"
    digraph = sf.read_graph(save(tmp_path / "g.mtx", text), directed=True)
    assert digraph.adjacency.toarray().tolist() == [[0, mirror], [-2, 1]]


def test_rows_that_codes_leave_out_keep_the_others_direction(tmp_path):
    path = save(tmp_path / "g.csv", GEPHI)
    digraph = sf.read_graph(path, directed=True, codes={2: None, -1: -1, 3: 3})
    assert arcs_of(digraph) == MIXED - {("b", "a", 2)}


@pytest.mark.parametrize("seed", range(40))
def test_frustration_against_every_split(seed):
    matrix = random_arcs(seed)
    found = sf.frustration(sf.as_digraph(matrix), certificate=True)
    np.fill_diagonal(matrix, 0)

    def cost(camps):
        return np.abs(matrix)[matrix * np.outer(camps, camps) < 0].sum()

    least = min(map(cost, itertools.product((1, -1), repeat=len(matrix))))
    assert found.optimal
    for value in (found.value, cost(1 - 2 * found.labels), found.frustrated_weights.sum() / 2):
        assert value == pytest.approx(least)
    assert found.normalized == pytest.approx(1 - 2 * least / (np.abs(matrix).sum() or 1))
    load = np.zeros(matrix.shape)
    for cycle, amount in zip(found.certificate.cycles, found.certificate.amounts, strict=True):
        load[cycle, np.roll(cycle, 1)] += amount
    assert (load + load.T <= np.abs(matrix) + np.abs(matrix.T) + 1e-9).all()
    assert found.certificate.total <= least + 1e-9


def test_bitcoin_alpha(data):
    ratings = sf.read_graph(data / "graph-files/soc-sign-bitcoinalpha.csv.gz", directed=True)
    found = sf.frustration(ratings.signs(), exact=True)
    assert (ratings.n_arcs, found.value, found.optimal) == (24_186, 1098, True)
    assert len(found.frustrated_edges()) == 1098


@pytest.mark.parametrize(
    "name",
    "as_graph algebraic_conflict walk_balance louvain leiden correlation_clustering cluster "  # noqa: SIM905
    "communities eigenvector_centrality polarization get_nodes_position".split(),
)
def test_what_has_no_meaning_for_direction_refuses(name):
    for graph in (sf.DiGraph.from_edges(ARCS), nx.DiGraph([(0, 1)])):
        with pytest.raises(ValueError, match="to_undirected"):
            getattr(sf, name)(graph)


def test_the_commands(tmp_path):
    path = save(tmp_path / "g.csv", "source,target,weight\na,b,3\nb,a,-1\nc,b,-2\nc,c,4\n")

    def run(command, *options):
        return CliRunner().invoke(commands, [command, str(path), "--directed", *options])

    found = json.loads(run("analyze", "--json", "--out", str(tmp_path / "out")).stdout)
    assert found["frustration"]["value"] == found["unavoidable_weight"] == 1
    assert (found["arcs"], found["mutual_pairs"], found["opposed_pairs"]) == (4, 1, 1)
    assert "b,a,-1" in (tmp_path / "out/frustrated_arcs.csv").read_text()
    assert "4 arcs" in run("inspect").stdout
    assert "--combine" in run("cluster").output


def test_a_note_about_one_arc_is_in_the_singular():
    digraph = sf.DiGraph.from_edges([*ARCS, ARCS[0], ("a", "c", 0)])
    assert digraph.notes == (
        "1 repeated arc was merged",
        "1 arc has a weight of 0, and was left out",
        "1 self-loop is kept, but plays no part in balance",
    )


@pytest.mark.parametrize("name", ["g.csv", "g.graphml"])
@pytest.mark.parametrize("nodes", [(), ("alone", "c")])
def test_a_written_digraph_is_read_back(tmp_path, name, nodes):
    digraph = sf.DiGraph.from_edges(ARCS, nodes=nodes)
    for source in (digraph, digraph.to_networkx()):
        sf.write_graph(source, tmp_path / name)
        back = sf.read_graph(tmp_path / name, directed=True)
        assert back.nodes == digraph.nodes
        assert back.to_frame().equals(digraph.to_frame())


def test_the_command_tests_arcs_against_a_null(tmp_path):
    matrix = np.random.default_rng(0).choice([0, 1, 1, -1], (12, 12))
    sf.write_graph(sf.as_digraph(matrix), tmp_path / "g.csv")
    arguments = ["analyze", str(tmp_path / "g.csv"), "--directed", "--shuffles", "19", "--json"]
    found = json.loads(CliRunner().invoke(commands, arguments).stdout)["shuffle_test"]
    assert (found["null"], found["p"]) == (
        "degrees",
        sf.shuffle_test(sf.as_digraph(matrix), shuffles=19).p,
    )


@pytest.mark.parametrize("seed", range(200))
def test_rows_with_repeats_zeros_or_no_order_are_tidied(seed):
    random = np.random.default_rng(seed)
    offsets = np.append(0, random.integers(3, size=4).cumsum())
    weights = random.choice([0.0, 1, 2, 3, -1, -2, -3], offsets[-1])
    matrix = sparse.csr_array((weights, random.integers(4, size=offsets[-1]), offsets), (4, 4))
    digraph, expected = sf.as_digraph(matrix), sparse.csr_array(matrix.toarray())
    assert digraph.offsets.tolist() == expected.indptr.tolist()
    assert digraph.targets.tolist() == expected.indices.tolist()
    assert digraph.weights.tolist() == expected.data.tolist()
    assert not np.shares_memory(digraph.weights, matrix.data)


def test_large_whole_weights_do_not_cancel_by_rounding():
    digraph = sf.DiGraph.from_edges([(0, 1, 1e12), (1, 0, -1e12 - 1)])
    assert digraph.to_undirected(combine="sum").adjacency[0, 1] == -1
    assert sf.frustration(digraph).labels.sum() == 1
