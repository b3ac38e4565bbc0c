import dataclasses

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import sygno_fast as sf
from examples import CAMPS, random_matrix
from sygno_fast import Cast


def test_from_matrix():
    matrix = np.array([[1, -1, 0], [np.nan, 1, -1]])
    votes = sf.Votes.from_matrix(matrix, members=["NA", "b"], parties=np.array(["X", "Y"]))
    assert votes.casts.tolist() == [
        [Cast.YEA, Cast.NAY, Cast.ABSENT],
        [Cast.ABSENT, Cast.YEA, Cast.NAY],
    ]
    assert (votes.members, votes.parties) == (("NA", "b"), ("X", "Y"))
    assert votes.votes_cast.tolist() == [2, 2]
    assert matrix.flags.writeable


@pytest.mark.parametrize("parties", [{"b": "Y", "a": "X"}, pd.Series({"b": "Y", "a": "X"})])
def test_parties_by_id_follow_a_frames_index(parties):
    votes = sf.Votes.from_matrix(pd.DataFrame([[1], [-1]], index=["a", "b"]), parties=parties)
    assert (votes.members, votes.parties) == (("a", "b"), ("X", "Y"))


@pytest.mark.parametrize(
    ("codes", "zero"),
    [
        ("1/0", Cast.NAY),
        ("signed", Cast.ABSENT),
        ("voteview", Cast.NOT_MEMBER),
        ({1: "yea", 0: "abstain"}, Cast.ABSTAIN),
    ],
)
def test_zeros_and_ones_need_a_coding(codes, zero):
    with pytest.raises(ValueError, match="codes='1/0'"):
        sf.Votes.from_matrix([[1, 0]])
    assert sf.Votes.from_matrix([[1, 0]], codes=codes).casts.tolist() == [[Cast.YEA, zero]]


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[1, -1], [1, 6]], {}, "row 1, column 1 is 6"),
        (np.array([[1, 255]], np.uint8), {}, "is 255"),
        ([1, -1], {}, "members x roll calls"),
        ([["yes"]], {}, "numbers"),
        ([[1], [-1]], {"members": ["a", "a"]}, "two members are named 'a'"),
        ([[1], [-1]], {"members": ["a", None]}, "blank"),
        ([[1], [-1]], {"members": ["a"]}, "1 names were given for 2"),
        ([[1], [-1]], {"parties": ["X"]}, "1 values of 'party'"),
        ([[1]], {"codes": {1: "maybe"}}, "maybe"),
    ],
)
def test_bad_matrices(matrix, options, message):
    with pytest.raises(ValueError, match=message):
        sf.Votes.from_matrix(matrix, **options)


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda matrix: matrix.astype(np.int8),
        sparse.csr_array,
        sparse.coo_matrix,
        sparse.lil_array,
        pd.DataFrame,
        nx.from_numpy_array,
    ],
)
def test_every_form_gives_the_same_graph(convert):
    matrix = random_matrix(9, 0.5, "integer") + np.diag([2, 0, 0, 0, 0, 0, 0, 0, -1])
    graph = sf.as_graph(convert(matrix))
    np.testing.assert_array_equal(graph.adjacency.toarray(), matrix)
    assert graph.n_edges == np.count_nonzero(np.triu(matrix))


def test_networkx_order_signs_and_attributes():
    source = nx.Graph()
    source.add_nodes_from([("z", {"party": "X"}), (("a", 1), {}), ("m", {})])
    source.add_edges_from([("m", "z", {"sign": -1}), ("m", ("a", 1), {"weight": 2, "sign": -1})])
    graph = sf.as_graph(source)
    assert graph.adjacency.toarray()[2].tolist() == [-1, -2, 0]
    assert graph.attributes["party"] == ("X", None, None)
    assert list(sf.frustration(source).to_frame()["label"].items()) == [
        ("z", 0),
        (("a", 1), 0),
        ("m", 1),
    ]


def test_unsorted_repeated_and_zero_entries_leave_the_callers_matrix_alone():
    arrays = ([0.0, 1, 2, 3, 0], [2, 1, 1, 0, 0], [0, 3, 4, 5])
    matrix = sparse.csr_array(arrays, shape=(3, 3))
    assert sf.as_graph(matrix).adjacency.toarray().tolist() == [[0, 3, 0], [3, 0, 0], [0, 0, 0]]
    assert (matrix.data.tolist(), matrix.indices.tolist()) == arrays[:2]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([[0, 1], [-1, 0]], "row 0, column 1.*symmetric"),
        ([[0, 0], [1, 0]], "row 1, column 0.*symmetric"),
        ([[0, 0, 0], [0, 0, 1], [1, 1, 0]], "row 2, column 0.*symmetric"),
        ([[0, np.nan], [np.nan, 0]], "NaN"),
        ([[np.inf]], "infinite"),
        ([[0, 1j], [1j, 0]], "real numbers"),
        (np.ones((2, 3)), "square"),
        ("graph.csv", "read_graph"),
        (nx.DiGraph([(0, 1)]), "directed"),
        (nx.MultiGraph([(0, 1, {"weight": 1}), (1, 0, {"weight": -1})]), "0 - 1.*combine="),
        (sf.simulate_votes(3, 3), "threshold_network"),
    ],
)
def test_bad_graphs(graph, message):
    with pytest.raises(ValueError, match=message):
        sf.as_graph(graph)


def test_a_matrix_that_is_symmetric_but_for_rounding():
    matrix = sf.as_graph([[0, 0.1 + 0.2], [0.3, 0]]).adjacency.toarray()
    assert matrix[0, 1] == matrix[1, 0]


@pytest.mark.parametrize("seed", range(40))
def test_components_match_scipys(seed):
    random = np.random.default_rng(seed)
    first, second = random.integers(300, size=(2, 15 * seed))
    graph = sf.Graph.from_arrays(range(300), first, second, np.ones(len(first)))
    count, labels = csgraph.connected_components(graph.adjacency)
    assert graph.n_components == count
    largest = np.flatnonzero(labels == np.bincount(labels).argmax())
    assert list(graph.largest_component().nodes) == largest.tolist()


def test_edge_attributes_may_be_missing_or_in_any_order():
    source = nx.path_graph(200)
    for node in range(0, 199, 3):
        extra = {"color": "red"} if node % 2 else {}
        source.edges[node, node + 1].update(extra, weight=-2 - node)
    expected = nx.to_numpy_array(source)
    np.testing.assert_array_equal(sf.as_graph(source).adjacency.toarray(), expected)


def test_largest_component():
    graph = sf.Graph.from_edges(
        [("a", "b", 1), ("c", "d", -1), ("d", "e", 2)], attributes={"party": "VWXYZ"}
    ).largest_component()
    assert (graph.nodes, graph.attributes["party"]) == (("c", "d", "e"), ("X", "Y", "Z"))
    assert graph.adjacency.toarray()[1].tolist() == [-1, 0, 2]
    assert graph.dropped[0].members == ("a", "b")


def test_graphs_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        CAMPS.adjacency.data[0] = 5
    with pytest.raises(ValueError, match="WRITEABLE"):
        CAMPS.core.neighbors.setflags(write=True)
    with pytest.raises(dataclasses.FrozenInstanceError):
        CAMPS.nodes = ()


def test_a_result_is_not_taken_for_a_matrix():
    with pytest.raises(ValueError, match="expected a graph, not Frustration"):
        sf.as_graph(sf.frustration([[0, 1], [1, 0]]))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("nodes", [range(6), [5, 3, 4, 0, 1, 2], [0, 1, 2, 2**70, -1, "a"]])
def test_networkx_graphs_and_their_views_give_the_matrix_that_networkx_does(kind, nodes):
    source = kind()
    source.add_nodes_from(nodes)
    # NumPy's integers and floats are the same nodes as Python's integers.
    source.add_weighted_edges_from([(np.int64(1), 2.0, -2), (nodes[5], nodes[0], 3)])
    source.add_edge(nodes[2], nodes[3])
    for graph in (source, nx.restricted_view(source, [nodes[0]], [])):
        converted = sf.as_digraph(graph)
        assert list(converted.nodes) == list(graph)
        assert (converted.adjacency.toarray() == nx.to_numpy_array(graph)).all()
