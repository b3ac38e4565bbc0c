import os
import random
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sknetwork.clustering import Louvain

import sygno_fast as sf
from peak_memory import peak_megabytes
from sygno_fast.bench.races import median_seconds, timed

REAL = ["email", "power", "PGPgiantcompo", "astro-ph", "email-Enron", "epinions"]
PLANTED = [100_000, 1_000_000, 10_000_000]
SEEDS = range(5)
MOST_EDGES_FOR_SLOW_PEERS = 200_000  # beyond it they are far behind PLM, and take minutes


def planted(edges):
    """Simulated: communities of 200 nodes in random order, with 70% of the edges inside."""
    rng, nodes = np.random.default_rng(0), edges // 10
    first = rng.integers(nodes, size=edges)
    inside = first // 200 * 200 + rng.integers(200, size=edges)
    second = np.where(rng.random(edges) < 0.7, inside, rng.integers(nodes, size=edges))
    order, apart = rng.permutation(nodes), first != second
    return sf.Graph.from_arrays(
        range(nodes), order[first[apart]], order[second[apart]], np.ones(apart.sum())
    )


@pytest.fixture(scope="module")
def load(data):
    def load(name):
        if isinstance(name, int):
            return planted(name)
        return sf.as_graph(abs(sf.read_graph(data / f"graphs/{name}.csv.xz").adjacency))

    return load


def as_igraph(graph):
    """With its weights, or None if all are 1, which peers are faster without."""
    first, second, weights = graph.edge_arrays()
    return igraph.Graph(graph.n_nodes, np.column_stack([first, second])), None if (
        weights == 1
    ).all() else weights


def measure(graph, run, to_labels):
    run(0)
    seconds, results = timed(partial(run, seed) for seed in SEEDS)
    return statistics.median(seconds), np.mean(
        [sf.modularity(graph, np.array(to_labels(r))) for r in results]
    )


def ours(method, graph):
    return measure(graph, lambda seed: method(graph, rng=seed), lambda found: found.labels)


def louvain_peers(graph):
    first, second, weights = graph.edge_arrays()
    for_plm = networkit.Graph(graph.n_nodes, weighted=not (weights == 1).all())
    for_plm.addEdges((weights.copy(), (first.astype(np.uint64), second.astype(np.uint64))))

    def plm(seed):
        networkit.setSeed(seed, False)
        return networkit.community.PLM(for_plm).run().getPartition()

    yield "NetworKit PLM", plm, lambda partition: partition.getVector()
    if graph.n_edges <= MOST_EDGES_FOR_SLOW_PEERS:
        for_igraph, own = as_igraph(graph)
        matrix = sparse.csr_matrix(graph.to_scipy())
        yield (
            "igraph",
            lambda seed: random.seed(seed) or for_igraph.community_multilevel(own),
            lambda found: found.membership,
        )
        yield (
            "scikit-network",
            lambda seed: Louvain(
                modularity="newman", return_probs=False, return_aggregate=False
            ).fit_predict(matrix),
            list,
        )


def test_louvain(load, remark):
    speedups = []
    for name in (*REAL, *PLANTED):
        graph = load(name)
        seconds, quality = ours(sf.louvain, graph)
        peers = {peer: measure(graph, run, labels) for peer, run, labels in louvain_peers(graph)}
        fastest = min(peers, key=peers.get)
        speedups.append(peers[fastest][0] / seconds)
        remark(
            f"louvain, {name}: {seconds * 1e3:,.1f} ms, {speedups[-1]:.1f}x {fastest}, "
            f"modularity {quality - peers[fastest][1]:+.4f}"
        )
    remark(f"louvain: {statistics.geometric_mean(speedups):.1f}x in geometric mean")
    assert min(speedups) > 0


@pytest.mark.parametrize("name", [*REAL, PLANTED[0]])
def test_leiden(load, remark, name):
    graph = load(name)
    peer, weights = as_igraph(graph)
    seconds, quality = ours(sf.leiden, graph)
    theirs = measure(
        graph,
        lambda seed: random.seed(seed) or peer.community_leiden("modularity", weights),
        lambda found: found.membership,
    )
    remark(
        f"leiden, {name}: {seconds * 1e3:,.1f} ms, {theirs[0] / seconds:.1f}x igraph, "
        f"modularity {quality - theirs[1]:+.4f}"
    )
    assert quality > 0


def test_leiden_at_high_effort(data, load, remark):
    for row in pd.read_csv(data / "graphs/known.csv").query("problem == 'modularity'").itertuples():
        graph, began = load(row.name), time.perf_counter()
        found = sf.leiden(graph, iterations=10, restarts=min(1000, 30_000_000 // graph.n_edges))
        remark(
            f"leiden at high effort, {row.name} ({row.status}): "
            f"{found.modularity - row.value:+.6f} in {time.perf_counter() - began:.1f} s"
        )
        assert found.modularity > 0


@pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs are saved")
@pytest.mark.parametrize("backend", ["sygno_fast", "networkx"])
def test_through_networkx(race, backend):
    graph = planted(100_000).to_networkx()
    call = partial(nx.community.louvain_communities, graph, seed=0, backend=backend)
    assert race(
        "`louvain_communities`, 100,000 simulated edges", backend, call, target=20, rounds=3
    )


@pytest.mark.filterwarnings("ignore:Some eigenvector centralities are nearly zero")
@pytest.mark.parametrize("name", [*REAL, PLANTED[1]])
def test_centrality(load, remark, name):
    graph = load(name).largest_component()
    (peer, weights), matrix = as_igraph(graph), graph.to_scipy()
    calls = (
        partial(sf.eigenvector_centrality, graph),
        partial(eigsh, matrix, 1, which="LA", tol=1e-10),
        partial(peer.eigenvector_centrality, weights=weights),
    )
    ours, with_eigsh, with_igraph = (median_seconds(call, 5) for call in calls)
    remark(
        f"eigenvector_centrality, {name}: {ours * 1e3:,.1f} ms, {with_eigsh / ours:.1f}x "
        f"eigsh, {with_igraph / ours:.1f}x igraph"
    )
    np.testing.assert_allclose(calls[0](), np.abs(calls[1]()[1][:, 0]), atol=1e-8)


def test_first_call(tmp_path, remark):
    program = "import numpy, sygno_fast; sygno_fast.leiden(1 - numpy.eye(9))"
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    start = partial(subprocess.check_call, [sys.executable, "-c", program], env=environment)
    (cold, *cached), _ = timed([start] * 4)
    remark(
        f"a new process that calls leiden: {cold:.1f} s with no cache, "
        f"{statistics.median(cached):.2f} s with one"
    )
    assert any(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["louvain", "leiden"])
def test_memory(remark, method):
    setup = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        f"from {__name__} import planted; sf.{method}(planted(10_000)); graph = planted(10**7)"
    )
    peak = peak_megabytes(setup, f"sf.{method}(graph)")
    remark(f"{method}, 10 million simulated edges: peak {peak:,.0f} MB beyond the graph")
    assert peak > 0
