import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag

import sygno_fast as sf
import twins
from examples import CAMPS, five_nodes, matrices, random_matrix, ring


def assert_consistent(result, matrix, least):
    assert result.value == pytest.approx(twins.frustrated_weight(matrix, result.labels), rel=1e-12)
    assert result.lower_bound <= least * (1 + 1e-11)
    assert result.optimal == (result.lower_bound == result.value)
    assert 2 * result.labels.sum() <= len(matrix)


@given(matrices(0, 14))
def test_tiny_graphs_are_solved_and_proven(matrix):
    result, least = sf.frustration(matrix), twins.frustration(matrix)
    assert_consistent(result, matrix, least)
    assert result.optimal
    assert result.value == pytest.approx(least, rel=1e-11)


@settings(max_examples=40)
@given(matrices(19, 21, weights=("unit", "integer", "real")))
def test_annealing_finds_the_optimum(matrix):
    result, least = sf.frustration(matrix), twins.frustration(matrix)
    assert_consistent(result, matrix, least)
    assert result.value == pytest.approx(least)


@settings(max_examples=25)
@given(matrices(19, 20), st.sampled_from([None, 0]))
def test_the_bound_holds_around_any_split(matrix, time_limit):
    result = sf.frustration(matrix, time_limit=time_limit)
    assert_consistent(result, matrix, twins.frustration(matrix))


@settings(max_examples=20)
@given(st.lists(matrices(1, 10, weights=("integer",)), min_size=2, max_size=6))
def test_components_add_up(blocks):
    matrix = block_diag(*blocks)
    least = sum(map(twins.frustration, blocks))
    result = sf.frustration(matrix)
    assert_consistent(result, matrix, least)
    assert result.value == least


@pytest.mark.parametrize(
    ("graph", "value"),
    [
        (CAMPS, 0),
        (five_nodes(-1), 0),
        (five_nodes(1), 1),
        (ring(3), 1),
        (ring(400), 1),
        (np.eye(3) - 1, 1),
        ([[0, 5, -2], [5, 0, 0.25], [-2, 0.25, 0]], 0.25),
        ([[0, -1], [-1, 0]], 0),
        ([[-3, 1], [1, 0]], 0),
        *((np.zeros((nodes, nodes)), 0) for nodes in (0, 1, 3)),
    ],
)
def test_known_values(graph, value):
    result = sf.frustration(graph)
    assert (result.value, result.optimal) == (value, True)
    assert (result.normalized == 1) == (value == 0)


def test_normalized():
    assert sf.frustration(five_nodes(1)).normalized == 1 - 1 / 4


def test_one_seed_gives_one_answer_at_any_thread_count():
    matrix = random_matrix(300, 0.1, "real")
    first, *others = (sf.frustration(matrix, rng=7, threads=threads) for threads in (1, 2, 5))
    assert not first.optimal
    for other in others:
        assert (other.value, other.lower_bound) == (first.value, first.lower_bound)
        np.testing.assert_array_equal(other.labels, first.labels)


def test_a_time_limit_ends_at_the_proof():
    assert sf.frustration(ring(100), time_limit=3600).optimal


@pytest.mark.parametrize("time_limit", [-1, np.nan, np.inf, "1"])
def test_bad_time_limit(time_limit):
    with pytest.raises(ValueError, match="time_limit"):
        sf.frustration(CAMPS, time_limit=time_limit)
