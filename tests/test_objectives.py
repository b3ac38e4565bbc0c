"""The objectives of Louvain and Leiden, and the weighted and prescribed blockmodels."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sygno_fast as sf
import twins
from examples import CAMPS, matrices, seeds

ORDINARY = ("unit", "integer", "real")
objectives, methods = (
    st.sampled_from(["asymmetric", "potts"]),
    st.sampled_from([sf.louvain, sf.leiden]),
)
alphas = st.sampled_from([0, 0.25, 0.5, 0.9, 1])


def quality(matrix, labels, objective, resolution):
    together = np.equal.outer(labels, labels)
    matrix = matrix + np.diag(np.diag(matrix))
    if objective == "potts":
        return (matrix[together].sum() - resolution * (together.sum() - len(matrix))) / 2

    def excess(part):
        expected = np.outer(part.sum(0), part.sum(0)) / (part.sum() or 1)
        return (part - resolution * expected)[together].sum()

    positive, negative = np.maximum(matrix, 0), np.maximum(-matrix, 0)
    return excess(positive) / (positive.sum() or 1) - excess(negative) / (abs(matrix).sum() or 1)


def reweighted(matrix, alpha):
    return matrix * np.where(matrix < 0, 2 * alpha, 2 * (1 - alpha))


def block_costs(matrix, blocks, labels):
    signs = blocks[labels[..., :, None], labels[..., None, :]]
    return np.maximum(-signs * matrix, 0).sum(axis=(-1, -2)) / 2


@settings(max_examples=60)
@given(matrices(1, 20, ORDINARY), objectives, methods, st.sampled_from([0, 0.3, 2]), seeds)
def test_values_follow_the_definitions(matrix, objective, method, resolution, seed):
    rng = np.random.default_rng(seed)
    matrix = matrix + np.diag(rng.integers(-1, 2, len(matrix)))
    graph, options = sf.as_graph(matrix), {"objective": objective, "resolution": resolution}
    matrix, labels = graph.adjacency.toarray(), rng.integers(0, 3, len(matrix))
    assert sf.modularity(graph, labels, **options) == pytest.approx(
        quality(matrix, labels, **options), abs=1e-9
    )
    found = method(graph, rng=seed, **options)
    assert found.modularity == pytest.approx(quality(matrix, found.labels, **options), abs=1e-9)
    assert found.modularity >= found.level_modularities[0] - 1e-9


def test_consensus_holds_what_every_restart_agrees_on():
    ring = np.roll(np.eye(12), 1, axis=0)
    matrix = np.pad(ring + ring.T, (0, 4))
    matrix[12:, 12:] = 1 - np.eye(4)
    found = sf.louvain(matrix, objective="potts", resolution=0.2, restarts=50)
    assert found.consensus.tolist() == [*range(1, 13), 0, 0, 0, 0]
    assert sf.louvain(matrix).consensus is None


@settings(max_examples=30)
@given(matrices(1, 6, ORDINARY), alphas, st.integers(1, 4), st.booleans())
def test_alpha_against_every_partition(matrix, alpha, k, relaxed):
    weighted = reweighted(matrix, alpha)
    least = min(twins.disagreement(weighted, p, relaxed) for p in twins.partitions(len(matrix), k))
    found = sf.correlation_clustering(matrix, k=k, alpha=alpha, relaxed=relaxed)
    assert found.value == pytest.approx(least)
    assert twins.disagreement(weighted, found.labels, relaxed) == pytest.approx(least)
    assert found.lower_bound <= least * (1 + 1e-11)
    assert found.relative * abs(weighted).sum() / 2 == pytest.approx(least)


@settings(max_examples=50)
@given(matrices(1, 7, ORDINARY), alphas, st.integers(1, 4), seeds)
def test_blocks_against_every_labelling(matrix, alpha, k, seed):
    blocks = np.triu(np.random.default_rng(seed).choice([-1, 1], (k, k)))
    blocks += np.triu(blocks, 1).T
    weighted = reweighted(matrix, alpha)
    least = block_costs(weighted, blocks, np.array([*product(range(k), repeat=len(matrix))])).min()
    found = sf.correlation_clustering(matrix, blocks=blocks, alpha=alpha)
    assert found.value == pytest.approx(least)
    assert block_costs(weighted, blocks, found.labels) == pytest.approx(least)
    assert found.lower_bound <= least * (1 + 1e-11)


@given(matrices(3, 7, ORDINARY), st.integers(2, 3), seeds)
def test_a_hurried_search_has_a_valid_bound_for_its_blocks(matrix, k, seed):
    blocks = np.triu(np.random.default_rng(seed).choice([-1, 1], (k, k)))
    blocks += np.triu(blocks, 1).T
    least = block_costs(matrix, blocks, np.array([*product(range(k), repeat=len(matrix))])).min()
    found = sf.correlation_clustering(matrix, blocks=blocks, effort=1e-6)
    assert found.lower_bound <= least * (1 + 1e-11)


def test_triangles_that_fit_no_blocks_prove_the_cost():
    # Two negative edges put all three nodes in the periphery, where the third edge is misplaced.
    triangle = [[0, 2, -3], [2, 0, -3], [-3, -3, 0]]
    found = sf.correlation_clustering(np.kron(np.eye(4), triangle), blocks=[[1, 1], [1, -1]])
    assert found.value == found.lower_bound == 8


def test_planted_blocks_keep_their_rows_at_any_thread_count():
    rng = np.random.default_rng(0)
    blocks, planted = np.array([[1, 1, -1], [1, -1, 1], [-1, 1, -1]]), rng.integers(0, 3, 150)
    noise = np.triu(rng.choice([0, 1, -1], (150, 150), p=[0.7, 0.27, 0.03]), 1)
    matrix = blocks[np.ix_(planted, planted)] * (noise + noise.T)
    for threads in (1, 3):
        found = sf.correlation_clustering(matrix, blocks=blocks, threads=threads)
        assert found.labels.tolist() == planted.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 2}, "from 0 to 1"),
        ({"blocks": [[1, 0], [0, 1]]}, "1 or -1"),
        ({"blocks": [[1, 1], [1]]}, "square"),
        ({"blocks": [[1, 1], [-1, 1]]}, "symmetric"),
        ({"blocks": np.ones((101, 101))}, "at most 100"),
        ({"blocks": [[1]], "k": 2}, "leave out k"),
        ({"blocks": [[1]], "relaxed": True}, "with relaxed"),
        ({"blocks": [[1]], "start": [0, 0, 0, 0]}, "with start"),
    ],
)
def test_bad_blockmodels_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        sf.correlation_clustering(CAMPS, **options)


def test_the_tribes(data):
    edges = pd.read_csv(data / "signnet/edges.csv.xz").query("graph == 'tribes'")
    graph = sf.Graph.from_edges(edges[["source", "target", "sign"]].itertuples(index=False))
    for method in (sf.louvain, sf.leiden):
        values = [
            method(graph, objective=objective, resolution=resolution, restarts=10).modularity
            for objective, resolution in [("asymmetric", 1), ("potts", 0.1), ("potts", 0.5)]
        ]
        assert values == pytest.approx([0.693817, 23.3, 10.5], abs=1e-6)
    for alpha, cost in [(0.25, 3), (0.5, 2), (0.75, 1)]:
        assert sf.correlation_clustering(graph, k=3, alpha=alpha).value == cost
        assert sf.correlation_clustering(graph, blocks=2 * np.eye(3) - 1, alpha=alpha).value == cost


@pytest.mark.parametrize("search", [sf.louvain, sf.leiden])
@pytest.mark.parametrize("scale", [1e-3, 1, 50])
def test_potts_by_default_finds_what_is_denser_than_the_whole(search, scale):
    cliques = np.arange(20) // 5
    matrix = (cliques[:, None] == cliques) - np.eye(20)
    matrix[[0, 5, 10, 15], [5, 0, 15, 10]] = 1
    found = search(scale * matrix, objective="potts")
    assert found.labels.tolist() == cliques.tolist()
    assert found.resolution == pytest.approx(scale * matrix.mean())
    value = sf.modularity(found.graph, cliques, objective="potts")
    assert found.modularity == pytest.approx(value)


def test_potts_by_default_keeps_a_clique_whole_and_enemies_apart():
    clique = 1 - np.eye(5)
    assert sf.leiden(clique, objective="potts").n_communities == 1
    apart = sf.leiden(-clique, objective="potts")
    assert (apart.n_communities, apart.resolution) == (5, 0)
