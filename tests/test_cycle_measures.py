import itertools

import numpy as np
import pytest
from hypothesis import given
from scipy.linalg import expm

import sygno_fast as sf
import twins
from examples import CAMPS, matrices, random_matrix, ring
from sygno_fast.spectral import exponential


@given(matrices(0, 16))
def test_triangles_by_both_methods(matrix):
    expected = np.zeros((len(matrix), 4), int)
    for corners in itertools.combinations(range(len(matrix)), 3):
        weights = np.array([matrix[pair] for pair in itertools.combinations(corners, 2)])
        expected[list(corners), (weights < 0).sum()] += weights.all()
    np.testing.assert_array_equal(sf.triangle_balance(matrix).per_node, expected)
    among_isolated_nodes = sf.triangle_balance(np.pad(matrix, (0, 60)))
    np.testing.assert_array_equal(among_isolated_nodes.per_node[: len(matrix)], expected)


def test_triangles_on_several_threads():
    matrix = sf.random_signed_graph(300, 0.3).adjacency.toarray()
    dense, sparse = (sf.triangle_balance(m, threads=3) for m in (matrix, np.pad(matrix, (0, 900))))
    np.testing.assert_array_equal(dense.per_node, sparse.per_node[:300])


def test_triangle_tables():
    result = sf.triangle_balance(CAMPS)
    assert (result.value, result.counts) == (1, {"+++": 0, "++-": 0, "+--": 4, "---": 0})
    assert result.to_frame()["+--"].tolist() == [3] * 4
    assert np.isnan(sf.triangle_balance(ring(5)).value)


@given(matrices(1, 12))
def test_walks(matrix):
    signed, unsigned = expm(np.sign(matrix)), expm(np.abs(np.sign(matrix)))
    result = sf.walk_balance(matrix)
    assert result.value == pytest.approx(signed.trace() / unsigned.trace())
    np.testing.assert_allclose(
        result.to_frame()["balance"], signed.diagonal() / unsigned.diagonal()
    )


@pytest.mark.parametrize("density", [0.5, 0.9, 1])
def test_walks_where_one_eigenvalue_outweighs_the_rest(density):
    matrix = np.pad(random_matrix(160, density), (0, 2))
    signed, unsigned = (np.log(expm(m).trace()) for m in (matrix, np.abs(matrix)))
    assert sf.walk_balance(matrix).log_value == pytest.approx(signed - unsigned, abs=1e-9)


@pytest.mark.parametrize(
    ("nodes", "density"), [(3, 1), (66, 0.5), (129, 1), (230, 0.03), (251, 0.2)]
)
def test_walks_of_a_large_graph_are_put_together_from_pieces(nodes, density, monkeypatch):
    sizes = {"_MOST_ROWS_FOR_VALUES": 2, "_MOST_ROWS_FOR_VECTORS": 2, "_OVERLAP": 60, "_STRIDE": 70}
    for name, rows in sizes.items():
        monkeypatch.setattr(exponential, name, rows)
    matrix = random_matrix(nodes, density)
    signed, unsigned = expm(matrix), expm(np.abs(matrix))
    result = sf.walk_balance(matrix)
    assert result.log_value == pytest.approx(np.log(signed.trace() / unsigned.trace()), abs=1e-10)
    np.testing.assert_allclose(
        result.to_frame()["balance"], signed.diagonal() / unsigned.diagonal(), rtol=1e-9
    )


def test_walks_do_not_overflow():
    nodes = 900
    result = sf.walk_balance(np.eye(nodes) - 1)
    assert result.log_value == pytest.approx(np.log(nodes - 1) + 1 - (nodes - 1))


def test_too_many_nodes_for_walks():
    with pytest.raises(ValueError, match="limit is 10,000"):
        sf.walk_balance(ring(10_001))


@given(matrices(0, 7))
def test_is_balanced(matrix):
    assert sf.is_balanced(matrix) == (twins.frustration(matrix) == 0)


def test_the_highland_tribes(data):
    tribes = sf.read_graph(data / "graphs/tribes.csv.xz")
    assert sf.triangle_balance(tribes).value == pytest.approx(0.867647, abs=1e-6)
    assert sf.walk_balance(tribes).value == pytest.approx(0.357576, abs=1e-6)


def test_the_papers_random_networks():
    graph = sf.random_signed_graph(200, 0.3, edge_probability=0.2)
    assert graph.n_edges == pytest.approx(0.2 * 199 * 100, rel=0.05)
    flipped = twins.frustrated_weight(graph.adjacency.toarray(), np.arange(200) < 100)
    assert flipped == round(0.3 * graph.n_edges)
    assert sf.is_balanced(sf.random_signed_graph(30, 0))
    with pytest.raises(ValueError, match="flipped is a share"):
        sf.random_signed_graph(10, 30)
