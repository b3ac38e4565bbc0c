from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.linalg import block_diag

import sygno_fast as sf
import twins
from examples import CAMPS, five_nodes, matrices, random_matrix, ring
from sygno_fast import _core
from sygno_fast.model.arrays import to_csr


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


@settings(max_examples=150)
@given(matrices(1, 15))
def test_reductions_keep_the_cost_of_every_split(matrix):
    reduction = _core.Reduction(sf.as_graph(matrix).core)
    kernel = to_csr(reduction.kernel).toarray()
    assert reduction.offset + twins.frustration(kernel) == pytest.approx(
        twins.frustration(matrix), rel=1e-11
    )
    camps = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), len(kernel))
    assert twins.frustrated_weight(matrix, reduction.lift(camps)) == pytest.approx(
        reduction.offset + twins.frustrated_weight(kernel, camps), rel=1e-11
    )


def test_the_semidefinite_bound_is_used_where_cycles_say_little():
    assert 0 < sf.frustration(sf.random_signed_graph(200, 0.5)).gap < 0.05


@settings(max_examples=12)
@given(matrices(19, 20))
def test_exact(matrix):
    result, least = sf.frustration(matrix, exact=True), twins.frustration(matrix)
    assert_consistent(result, matrix, least)
    assert (result.value, result.optimal) == (pytest.approx(least, rel=1e-9), True)


def test_exact_out_of_time_gives_a_split_and_a_bound():
    matrix = block_diag(random_matrix(150), random_matrix(20))
    result = sf.frustration(matrix, exact=True, time_limit=0.3)
    assert_consistent(result, matrix, sf.frustration(matrix).value)
    assert 0 < result.lower_bound < result.value


@pytest.mark.parametrize("weights", ["unit", "integer", "real"])
@pytest.mark.parametrize("seed", range(3))
def test_sparse_annealing_and_packing_against_the_exact_solver(weights, seed):
    matrix = random_matrix(90, 0.045, weights, seed)
    padded = np.pad(matrix, (0, 200))
    padded[90:, 90:] = ring(200).adjacency.toarray()
    exact = sf.frustration(matrix, exact=True)
    result = sf.frustration(padded, rng=1)
    assert_consistent(result, padded, exact.value + 1)
    assert result.value == pytest.approx(exact.value + 1)


def frustration_of_band(matrix, width):
    """Keep the least cost for each split of the last `width` nodes, one node at a time."""
    least, splits = np.zeros(2**width), np.arange(2 ** (width + 1))
    for node in range(len(matrix)):
        costs = least.repeat(2)
        for back in range(1, min(width, node) + 1):
            weight, apart = matrix[node, node - back], (splits >> back ^ splits) & 1
            costs += abs(weight) * (apart == (weight > 0))
        least = costs.reshape(2, -1).min(axis=0)
    return least.min()


@pytest.mark.parametrize("seed", range(8))
def test_weights_of_many_scales_reach_the_optimum(seed):
    rng, shape, width = np.random.default_rng(seed), (120, 120), 9
    weights = 10 ** rng.uniform(-12, 12, shape) * rng.choice([-1, 0, 1], shape)
    band = np.triu(np.tril(weights, width), 1)
    matrix = band + band.T
    result, least = sf.frustration(matrix), frustration_of_band(matrix, width)
    assert_consistent(result, matrix, least)
    assert result.value == pytest.approx(least, rel=1e-12)


@pytest.mark.parametrize(("heavier", "expected"), [(2, False), (50, True)])
def test_one_heavy_edge_does_not_make_weights_of_1_and_2_many_scales(heavier, expected):
    weights = np.append(np.tile([1.0, heavier], 500), 150)
    path = sf.Graph.from_arrays(range(1002), np.arange(1001), np.arange(1, 1002), weights)
    assert path.core.has_many_scales() == expected


@pytest.mark.parametrize("seed", range(6))
def test_a_search_that_ends_early_finds_the_optimum(seed):
    band = np.triu(np.tril(random_matrix(60, 0.9, "integer", seed), 9))
    matrix = band + band.T
    assert sf.frustration(matrix, stop_at=0).value == frustration_of_band(matrix, 9)


@pytest.mark.parametrize("seed", range(4))
def test_longer_cycles_prove_a_chamber_with_half_its_votes_missing(seed):
    votes = sf.simulate_votes(200, 300, rng=seed)
    missing = np.random.default_rng(seed + 10).random(votes.shape) < 0.5
    votes = replace(votes, casts=np.where(missing, np.uint8(sf.Cast.ABSENT), votes.casts))
    graph = sf.threshold_network(votes)
    result = sf.frustration(graph, certificate=True)
    assert result.optimal
    assert result.value - 2 < result.certificate.total <= result.value


def test_only_noise_gets_a_brief_search_without_a_bound():
    noise = sf.Votes.from_matrix(np.random.default_rng(0).choice([-1, 1], (60, 200)))
    brief = sf.polarization(noise)
    assert brief.frustration.lower_bound == 0
    assert brief.frustration.value == pytest.approx(sf.frustration(brief.graph).value, rel=1e-3)
    assert sf.polarization(noise, time_limit=0.1).frustration.lower_bound > 0
    assert sf.polarization(sf.simulate_votes()).frustration.optimal


def test_a_planted_split_of_a_sparse_graph_with_a_huge_hub():
    graph = sf.random_signed_graph(20_000, 0.02, edge_probability=0.0005)
    planted = np.array(graph.attributes["party"]) == "A"
    hub = sparse.coo_array(np.where(planted, 1.0, -1.0)[None])
    matrix = sparse.block_array([[graph.adjacency, hub.T], [hub, None]])
    assert sf.frustration(matrix).value <= round(0.02 * graph.n_edges)


@pytest.mark.parametrize("density", [0.03, 0.5])
def test_every_simd_level_gives_one_answer(simd, monkeypatch, density):
    matrix = random_matrix(200, density, "integer")
    labels = sf.frustration(matrix).labels
    monkeypatch.setenv("SYGNO_FAST_SIMD", "portable")
    np.testing.assert_array_equal(labels, sf.frustration(matrix).labels)


def test_one_split_of_a_large_random_graph_is_cooled_as_well_as_replicas_are(simd, monkeypatch):
    def search(nodes):
        graph = sf.random_signed_graph(nodes, 0.5, edge_probability=10 / nodes)
        return sf.frustration(graph, effort=0.02, stop_at=0)

    one_split, replicas = search(5501), search(4501)
    assert one_split.normalized == pytest.approx(replicas.normalized, abs=0.01)
    assert (one_split.to_frame()["frustrated_share"] <= 0.5).all()
    monkeypatch.setenv("SYGNO_FAST_SIMD", "portable")
    np.testing.assert_array_equal(one_split.labels, search(5501).labels)


@pytest.mark.parametrize("slack", [0, 3, 10])
def test_stop_at_gives_one_answer_at_any_thread_count(slack):
    matrix = random_matrix(600, 0.03)
    target = sf.frustration(matrix, stop_at=0, effort=0.1).value + slack
    first, *others = (sf.frustration(matrix, stop_at=target, threads=n) for n in (1, 2, 5))
    assert first.value <= target
    for other in others:
        np.testing.assert_array_equal(other.labels, first.labels)


def test_stop_at_ends_a_long_search():
    matrix = random_matrix(200, 0.05)
    target = sf.frustration(matrix).value + 5
    assert sf.frustration(matrix, stop_at=target, time_limit=3600).value <= target


def test_progress(capsys):
    sf.frustration(random_matrix(60), time_limit=0.3, progress=True)
    assert "bound" in capsys.readouterr().err


def test_who_is_responsible():
    result = sf.frustration(sf.Graph.from_edges([("a", "b", 5), ("b", "c", 0.25), ("a", "c", -2)]))
    assert result.frustrated_edges().to_numpy().tolist() == [["b", "c", 0.25]]
    table = result.to_frame()
    assert table["frustrated_weight"].to_dict() == {"a": 0, "b": 0.25, "c": 0.25}
    assert table.loc["c", "frustrated_share"] == 0.25 / 2.25


def test_subgroups():
    graph = sf.random_signed_graph(24, 0.3)
    table = sf.subgroup_balance(graph, "party")
    assert table.loc["A", "frustration"] == twins.frustration(graph.adjacency.toarray()[:12, :12])
    assert table["share_of_whole"].sum() == pytest.approx(1)
    with pytest.raises(ValueError, match="no node 99"):
        sf.subgroup_balance(graph, {"some": [0, 99]})


def test_proven_values_at_default_effort(data):
    known = pd.read_csv(data / "graphs/known.csv").query(
        "problem == 'frustration' and status == 'proven' and edges < 100_000"
    )
    for row in known.itertuples():
        graph = sf.read_graph(data / f"graphs/{row.name}.csv.xz")
        results = [sf.frustration(graph, rng=seed) for seed in range(10)]
        assert sum(result.value == row.value for result in results) >= 9, row.name
        assert max(result.lower_bound for result in results) <= row.value


@pytest.mark.parametrize(
    ("name", "value"), [("tribes", 7), ("yeast", 40), ("EGFR", 193), ("macrophage", 332)]
)
def test_exact_on_real_networks(data, name, value):
    result = sf.frustration(sf.read_graph(data / f"graphs/{name}.csv.xz"), exact=True)
    assert (result.value, result.optimal) == (value, True)
