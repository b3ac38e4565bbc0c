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


@pytest.mark.parametrize("seed", range(12))
def test_weights_of_many_scales_come_close_to_the_bound(seed):
    rng, shape = np.random.default_rng(seed), (80, 80)
    sizes = 10 ** rng.uniform(0, 9, shape)
    upper = np.triu(sizes * rng.choice([-1, 0, 1], shape, p=[0.04, 0.9, 0.06]), 1)
    result = sf.correlation_clustering(upper + upper.T)
    assert result.lower_bound <= result.value <= 1.005 * result.lower_bound


def test_known_values(data):
    known = pd.read_csv(data / "graphs/known.csv").query("problem == 'cc' and nodes <= 2000")
    for row in known.itertuples():
        result = sf.correlation_clustering(sf.read_graph(data / f"graphs/{row.name}.csv.xz"))
        assert result.lower_bound <= min(row.value, result.value), row.name
        assert result.value <= 1.002 * row.value, row.name


def test_a_search_that_ends_early_finishes_a_near_proof(data):
    result = sf.correlation_clustering(sf.read_graph(data / "graphs/slashdot1000.csv.xz"))
    assert result.value == result.lower_bound == 600


def test_known_relaxed_values(data):
    for row in pd.read_csv(data / "graphs/known.csv").query("problem == 'srcc'").itertuples():
        graph = sf.read_graph(data / f"graphs/{row.name}.csv.xz")
        assert sf.correlation_clustering(graph, k=int(row.k), relaxed=True).value <= row.value


def test_a_large_graph_is_nearly_proven(data):
    result = sf.correlation_clustering(sf.read_graph(data / "graphs/wikirfa.csv.xz"))
    assert 0.997 * result.value <= result.lower_bound <= result.value <= 26447


@pytest.mark.parametrize("nodes", [31, 32, 33, 97])
@pytest.mark.parametrize(("weights", "k"), [("unit", None), ("integer", 3), ("real", None)])
def test_one_seed_gives_one_answer_at_every_simd_level(monkeypatch, nodes, weights, k):
    matrix, found = random_matrix(nodes, 0.9, weights), set()
    for level in sf.build_info()["simd_levels"]:
        monkeypatch.setenv("SYGNO_FAST_SIMD", level)
        result = sf.correlation_clustering(matrix, k=k, effort=0.05)
        assert_consistent(result, matrix, k)
        found.add(tuple(result.labels))
    assert len(found) == 1


def least_cost(matrix):
    """Find the optimum by a dynamic program over the subsets of the nodes, in whole numbers."""
    members = (np.arange(1 << len(matrix))[:, None] >> np.arange(len(matrix))) & 1
    inside = ((members @ matrix) * members).sum(axis=1) // 2
    sets, most = np.arange(len(inside)), inside.copy()
    for whole in sets[1:]:
        parts = sets[1 : whole + 1][sets[1 : whole + 1] & ~whole == 0]
        most[whole] = (inside[parts] + most[whole ^ parts]).max()
    return matrix.clip(0).sum() // 2 - most[-1]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("density", [0.5, 1])
def test_a_search_that_ends_once_its_episodes_agree_finds_the_optimum(density, seed):
    matrix = random_matrix(12, density, "integer", seed).astype(int)
    # With `stop_at` there is no bound, so no proof can end the search.
    assert sf.correlation_clustering(matrix, stop_at=0).value == least_cost(matrix)


@pytest.mark.parametrize("huge", [10**2, 10**3, 10**6, 10**13])
def test_a_few_huge_weights_do_not_hide_the_light_ones(huge):
    rng = np.random.default_rng(huge)
    for _ in range(6):
        upper = np.triu(rng.integers(-3, 4, (12, 12)) * rng.choice([1] * 7 + [huge], (12, 12)), 1)
        result = sf.correlation_clustering(upper + upper.T)
        assert result.lower_bound <= least_cost(upper + upper.T) == result.value


@pytest.mark.parametrize("options", [{}, {"k": 2}, {"k": 4, "relaxed": True}])
@pytest.mark.parametrize("density", [0.04, 0.5])
def test_the_result_is_no_worse_than_its_start(options, density):
    matrix = random_matrix(150, density, "real")
    good = sf.correlation_clustering(matrix, **options)
    for start in good, [f"group {label}" for label in good.labels]:
        again = sf.correlation_clustering(matrix, start=start, effort=1e-3, rng=1, **options)
        assert_consistent(again, matrix, options.get("k"))
        assert again.value <= good.value * (1 + 1e-12)


def test_more_effort_finds_more():
    matrix = random_matrix(300, 0.05, "real")
    brief, long = (sf.correlation_clustering(matrix, effort=effort) for effort in (0.01, 2))
    assert long.value < brief.value
    assert long.lower_bound > brief.lower_bound


@pytest.mark.parametrize("options", [{}, {"k": 4, "relaxed": True}])
@pytest.mark.parametrize("density", [0.04, 0.5])
def test_a_time_limit_that_has_passed_still_gives_a_partition(options, density):
    matrix = random_matrix(150, density, "real")
    result = sf.correlation_clustering(matrix, time_limit=1e-9, **options)
    assert_consistent(result, matrix, options.get("k"))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"start": "abcd", "k": 3}, "start.* has 4 groups"), ({"start": [0, 1]}, "node")],
)
def test_a_bad_start(options, message):
    with pytest.raises(ValueError, match=message):
        sf.correlation_clustering(CAMPS, **options)


@pytest.mark.parametrize("relaxed", [False, True])
def test_blocs_keep_the_objective_of_their_clustering(relaxed):
    result = sf.correlation_clustering(np.eye(4) - 1, k=2, relaxed=relaxed)
    assert sf.blocs(result).relative_imbalance() == result.relative == (0 if relaxed else 1 / 3)


@pytest.mark.parametrize("weights", ORDINARY)
@pytest.mark.parametrize("seed", range(4))
def test_triangles_bound_a_large_dense_graph_as_a_plain_greedy_packing_does(weights, seed):
    matrix = random_matrix(160 + seed, 0.95, weights, seed)
    unspent, packed = np.abs(matrix), 0
    for u, v in np.argwhere(np.triu(matrix) < 0):
        for w in np.flatnonzero((matrix[[u, v]] > 0).all(axis=0) & unspent[[u, v]].all(axis=0)):
            share = min(unspent[u, v], unspent[u, w], unspent[v, w])
            unspent[[u, u, w, v, w], [v, w, u, w, v]] -= share
            packed += share
    result = sf.correlation_clustering(matrix, effort=0.05)
    assert packed * (1 - 1e-12) <= result.lower_bound < result.value


@pytest.mark.parametrize("options", [{}, {"k": 4, "relaxed": True}, {"blocks": [[1, 1], [1, -1]]}])
@pytest.mark.parametrize("density", [0.02, 0.5])
def test_a_value_to_stop_at_gives_one_answer_at_any_thread_count(options, density):
    matrix = random_matrix(300, density, "real")
    least = sf.correlation_clustering(matrix, **options).value
    for target in 1.03 * least, 1.3 * least:
        one, other = (
            sf.correlation_clustering(matrix, stop_at=target, threads=t, **options) for t in (1, 4)
        )
        assert one.value <= target
        np.testing.assert_array_equal(one.labels, other.labels)


def test_a_noisy_grid_comes_close_to_its_bound():
    rng, line = np.random.default_rng(0), np.eye(50, k=1)
    upper = np.kron(line, np.eye(50)) + np.kron(np.eye(50), line)
    camps = rng.choice([-1, 1], len(upper))
    upper *= np.outer(camps, camps) * rng.choice([-1, 1], upper.shape, p=[0.15, 0.85])
    result = sf.correlation_clustering(upper + upper.T)
    assert result.lower_bound <= result.value <= 1.01 * result.lower_bound
