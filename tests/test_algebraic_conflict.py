import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings

import sygno_fast as sf
import twins
from examples import five_nodes, matrices, noise_with_a_leaf, random_matrix, ring
from sygno_fast.spectral import problem


def assert_matches_lapack(matrix):
    graph = sf.as_graph(matrix).largest_component()
    laplacian = twins.laplacian(graph.adjacency.toarray())
    result = sf.algebraic_conflict(graph)
    rounding = 1e-13 * laplacian.max()
    assert result.value == pytest.approx(np.linalg.eigvalsh(laplacian)[0], rel=1e-8, abs=rounding)
    residual = np.linalg.norm(laplacian @ result.vector - result.value * result.vector)
    assert result.residual == pytest.approx(residual, abs=rounding)
    assert np.linalg.norm(result.vector) == pytest.approx(1)
    assert result.labels.tolist() == (result.vector < 0).tolist()
    assert result.labels.mean() <= 0.5
    assert 0 <= result.normalized <= 1


@given(matrices(1, 30))
def test_small_graphs(matrix):
    assert_matches_lapack(matrix)


@settings(max_examples=20)
@given(matrices(260, 330))
def test_graphs_that_reach_lobpcg(matrix):
    assert_matches_lapack(matrix)


@pytest.mark.parametrize("weights", ["unit", "real", "extreme"])
@pytest.mark.parametrize("seed", range(4))
def test_sparse_graphs_whose_least_eigenvalues_are_close(weights, seed):
    assert_matches_lapack(random_matrix(600, 0.006, weights, seed))


def test_the_papers_example():
    balanced = sf.algebraic_conflict(five_nodes(-1))
    assert (balanced.value, balanced.normalized) == (0, 1)
    np.testing.assert_allclose(balanced.vector, np.array([1, 1, 1, -1, -1]) * 0.4472, atol=1e-4)
    unbalanced = sf.algebraic_conflict(five_nodes(1))
    assert (unbalanced.value, unbalanced.normalized) == pytest.approx((0.5505, 0.7798), abs=1e-4)
    expected = [0.5411, 0.2979, 0.4865, -0.5411, -0.2979]
    np.testing.assert_allclose(unbalanced.vector, expected, atol=1e-4)


@pytest.mark.parametrize("nodes", [3, 4, 30, 400, 20_000])
def test_rings(nodes):
    value = sf.algebraic_conflict(ring(nodes)).value
    assert value == pytest.approx(4 * np.sin(np.pi / nodes / 2) ** 2, rel=1e-6)


@pytest.mark.parametrize("half", [10, 200])
def test_all_ones_being_an_eigenvector_does_not_mislead(half):
    camps = np.repeat([1.0, -1.0], half)
    matrix = np.outer(camps, camps) - np.eye(2 * half)
    assert sf.algebraic_conflict(matrix).value == 0
    for i, j in ((0, 1), (half, half + 1)):
        matrix[i, j] = matrix[j, i] = -1
    assert_matches_lapack(matrix)


def test_one_negative_edge():
    result = sf.algebraic_conflict([[0, -1], [-1, 0]])
    assert (result.value, result.normalized, result.labels.tolist()) == (0, 1, [0, 1])


def test_normalization_uses_the_weights():
    result = sf.algebraic_conflict([[0, 5, -2], [5, 0, 0.25], [-2, 0.25, 0]])
    assert result.normalized == pytest.approx(1 - result.value / ((5.25 + 2.25) / 2 - 0.25))


def test_a_disconnected_graph_is_refused():
    matrix = np.pad(ring(30).adjacency.toarray(), (0, 1))
    with pytest.raises(ValueError, match=r"disconnected.*Graph\.largest_component\(\)"):
        sf.algebraic_conflict(matrix)


def test_a_leaf_marks_the_result_as_localized():
    noise, with_leaf = map(sf.algebraic_conflict, (random_matrix(100), noise_with_a_leaf()))
    assert (noise.normalized, noise.localized) == (pytest.approx(0.18, abs=0.03), False)
    assert (with_leaf.normalized, with_leaf.localized) == (pytest.approx(0.99, abs=0.01), True)
    assert "localized" in repr(with_leaf)


def test_it_raises_rather_than_stop_early(monkeypatch):
    for stage in ("TRIAL", "FIRST", "MORE", "BLOCK"):
        monkeypatch.setattr(problem, f"_{stage}_ITERATIONS", 1)
    with pytest.raises(sf.ConvergenceError):
        sf.algebraic_conflict(random_matrix(400))


@settings(max_examples=30)
@given(matrices(2, 130))
def test_the_normalized_laplacian(matrix):
    graph = sf.as_graph(matrix).largest_component()
    assume(graph.n_nodes > 1)
    laplacian = twins.laplacian(graph.adjacency.toarray())
    laplacian /= np.sqrt(np.outer(laplacian.diagonal(), laplacian.diagonal()))
    result = sf.algebraic_conflict(graph, laplacian="normalized")
    assert result.value == pytest.approx(np.linalg.eigvalsh(laplacian)[0], rel=1e-8, abs=1e-13)
    np.testing.assert_allclose(laplacian @ result.vector, result.value * result.vector, atol=1e-6)
    assert result.normalized == pytest.approx(1 - result.value)


def test_normalizing_frees_the_vector_from_a_leaf():
    assert not sf.algebraic_conflict(noise_with_a_leaf(), laplacian="normalized").localized


@pytest.mark.parametrize("flipped", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("seed", range(8))
def test_the_papers_random_networks(flipped, seed):
    assert_matches_lapack(sf.random_signed_graph(120 + 37 * seed, flipped, rng=seed))


def test_a_lattice_with_one_negative_edge_is_solved_by_factoring(monkeypatch):
    monkeypatch.setattr(problem, "_FIRST_ITERATIONS", 3)
    matrix = nx.to_numpy_array(nx.grid_2d_graph(25, 25))
    matrix[312, 313] = matrix[313, 312] = -1
    assert_matches_lapack(matrix)


def factored_spectrum(matrix, scaled):
    """Return the eigenvalues of the Laplacian times its approximate inverse."""
    graph, laplacian = sf.as_graph(matrix), twins.laplacian(matrix)
    scale = graph.strengths**-0.5 if scaled else np.ones(len(matrix))
    laplacian = laplacian * np.outer(scale, scale)
    native = problem._core.Laplacian(
        graph.core, laplacian.diagonal().copy(), scale, factor=1, preconditioned=False, threads=1
    )
    native.eliminate()
    return np.linalg.eigvals([native.precondition(row) for row in laplacian]).real


@pytest.mark.parametrize("scaled", [False, True])
def test_elimination_is_exact_on_a_ring_and_close_elsewhere(scaled):
    assert factored_spectrum(ring(50).adjacency.toarray(), scaled) == pytest.approx(1)
    for matrix in (ill_scaled_grid(15, 0, 1), ill_scaled_grid(15, 8, 2), random_matrix(80)):
        spectrum = factored_spectrum(matrix, scaled)
        assert 0.3 < spectrum.min() < spectrum.max() < 3


def ill_scaled_grid(side, decades, seed):
    random = np.random.default_rng(seed)
    upper = np.triu(nx.to_numpy_array(nx.grid_2d_graph(side, side)))
    upper *= random.choice([-1, 1], upper.shape) * 10 ** random.uniform(0, decades, upper.shape)
    return upper + upper.T


def least_by_inverse(matrix):
    """Return the least eigenvalue of the Laplacian, without the rounding of its heaviest edges."""
    return 1 / np.linalg.eigvalsh(np.linalg.inv(twins.laplacian(matrix)))[-1]


@pytest.mark.parametrize(("side", "decades"), [(11, 8), (11, 15), (9, 15)])
def test_ill_scaled_weights_give_the_least_eigenpair(side, decades):
    for seed in [*range(40, 65), 567]:  # One vector alone ends on the second pair of four of these.
        matrix = ill_scaled_grid(side, decades, seed)
        value = sf.algebraic_conflict(matrix).value
        assert value == pytest.approx(least_by_inverse(matrix), rel=1e-3)


@pytest.mark.parametrize("factored", [True, False])
def test_a_block_leaves_the_second_eigenpair(factored, monkeypatch):
    monkeypatch.setattr(problem, "_SMALL_EIGENVALUE", int(factored))
    monkeypatch.setattr(problem, "_TINY_EIGENVALUE", 0)
    matrix = ill_scaled_grid(11, 4, 0)
    graph, (values, vectors) = sf.as_graph(matrix), np.linalg.eigh(twins.laplacian(matrix))
    solver = problem.NativeProblem(graph, graph.strengths, None, 1e-6, by_tree=True, threads=1)
    second = solver.solve(vectors[:, 1])
    assert solver.answer(second).value == pytest.approx(values[1])
    least, _ = solver.solve_block(second, np.random.default_rng(0).standard_normal((121, 3)))
    assert solver.answer(least).value == pytest.approx(values[0])


@pytest.mark.parametrize("laplacian", ["plain", "normalized"])
@pytest.mark.parametrize("graph", [five_nodes(1), ring(400), random_matrix(40), random_matrix(200)])
def test_scipys_solver_alone(graph, laplacian, monkeypatch):
    expected = sf.algebraic_conflict(graph, laplacian=laplacian).value
    monkeypatch.delattr(problem._core, "Laplacian")
    result = sf.algebraic_conflict(graph, laplacian=laplacian, solver="scipy")
    assert result.value == pytest.approx(expected, rel=1e-8)


def test_an_unknown_solver():
    with pytest.raises(ValueError, match=r"solver.*scipy"):
        sf.algebraic_conflict(ring(3), solver="arpack")
