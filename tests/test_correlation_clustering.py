import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag

import sygno_fast as sf
import twins
from examples import CAMPS, matrices, random_matrix

ORDINARY = ("unit", "integer", "real")


def assert_consistent(result, matrix, k=None):
    assert result.value == pytest.approx(twins.disagreement(matrix, result.labels, result.relaxed))
    sizes = np.bincount(result.labels)
    assert sizes.all()
    assert (np.diff(sizes) <= 0).all()
    assert len(sizes) <= (k or len(matrix))


@given(matrices(1, 7, ORDINARY), st.sampled_from([None, 1, 2, 3]), st.booleans(), st.booleans())
def test_against_every_partition(matrix, k, relaxed, sparse):
    relaxed &= k is not None
    least = min(twins.disagreement(matrix, p, relaxed) for p in twins.partitions(len(matrix), k))
    matrix = np.pad(matrix, (0, 20 * sparse))  # isolated nodes take it to the sparse method
    result = sf.correlation_clustering(matrix, k=k, relaxed=relaxed)
    assert_consistent(result, matrix, k)
    assert result.value == pytest.approx(least)
    assert result.lower_bound <= least * (1 + 1e-11)


@settings(max_examples=25)
@given(matrices(10, 60), st.integers(2, 9), st.booleans())
def test_no_single_move_helps(matrix, k, relaxed):
    result = sf.correlation_clustering(matrix, k=k, relaxed=relaxed)
    assert_consistent(result, matrix, k)
    for node in range(0, len(matrix), 5):
        for group in range(k):
            moved = np.where(np.arange(len(matrix)) == node, group, result.labels)
            assert (
                twins.disagreement(matrix, moved, relaxed)
                >= result.value - 1e-9 * abs(matrix).sum()
            )


@settings(max_examples=15)
@given(st.lists(matrices(2, 6, ("integer",)), min_size=8, max_size=15))
def test_many_components(blocks):
    least = sum(min(twins.disagreement(b, p) for p in twins.partitions(len(b))) for b in blocks)
    assert sf.correlation_clustering(block_diag(*blocks)).value == least


@pytest.mark.parametrize(("k", "value"), [(None, 0), (9, 0), (2, 1), (1, 3)])
def test_the_all_negative_triangle(k, value):
    assert sf.correlation_clustering(np.eye(3) - 1, k=k).value == value


@pytest.mark.parametrize("nodes", [0, 1, 3])
def test_no_edges(nodes):
    result = sf.correlation_clustering(np.zeros((nodes, nodes)))
    assert (result.labels.tolist(), result.relative) == (list(range(nodes)), 0)


def test_srcc_returns_one_group_if_nothing_beats_it():
    assert sf.correlation_clustering(1 - np.eye(6), k=3, relaxed=True).n_groups == 1


def test_srcc_puts_free_nodes_with_the_group_they_agree_with_most():
    matrix = 1 - np.eye(12)
    matrix[0, 1] = matrix[1, 0] = -1
    assert sf.correlation_clustering(matrix, k=4, relaxed=True).labels[2:].tolist() == [0] * 10


@pytest.mark.parametrize("options", [{}, {"k": 4, "relaxed": True}])
@pytest.mark.parametrize("density", [0.04, 0.5])
def test_one_seed_gives_one_answer_at_any_thread_count(options, density):
    matrix = random_matrix(150, density, "real")
    one, other = (sf.correlation_clustering(matrix, threads=t, **options) for t in (1, 3))
    np.testing.assert_array_equal(one.labels, other.labels)


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 2.5}, {"k": "4"}, {"relaxed": True}])
def test_a_bad_k(options):
    with pytest.raises(ValueError, match=r"\bk\b"):
        sf.correlation_clustering(CAMPS, **options)


def test_brazil(brazil, known_srcc):
    for (year, abstention), known in known_srcc.items():
        graph = sf.agreement_network(brazil[year], abstention=abstention)
        assert sf.correlation_clustering(graph, k=4, relaxed=True).value <= known * 1.005, year


def test_known_values(data):
    known = pd.read_csv(data / "graphs/known.csv").query("problem == 'cc' and nodes <= 100")
    for row in known.itertuples():
        result = sf.correlation_clustering(sf.read_graph(data / f"graphs/{row.name}.csv.xz"))
        assert result.lower_bound <= row.value <= result.value <= 1.002 * row.value, row.name
