import math
import random
import statistics
import time
from functools import partial

import chszlablib
import igraph
import numpy as np
import pandas as pd
import pytest
from bioimage_cpp import graph as bioimage
from bioimage_cpp.graph import multicut

import sygno_fast as sf
from peak_memory import peak_megabytes
from sygno_fast.bench.races import timed

SECONDS = {"proven": 2, "best-known": 10, "peer": 10}
SLOW_PEER_SECONDS = 0.01
MOST_EDGES_FOR_KERNIGHAN_LIN = 200_000  # beyond it, one run takes many minutes


@pytest.fixture(scope="module")
def known(data):
    table = pd.read_csv(data / "graphs/known.csv").query("problem in ('cc', 'srcc')")
    return [(row, sf.read_graph(data / f"graphs/{row.name}.csv.xz")) for row in table.itertuples()]


def test_brazil(brazil, known_srcc, remark):
    for (year, abstention), best in known_srcc.items():
        search = partial(
            sf.correlation_clustering,
            sf.agreement_network(brazil[year], abstention=abstention),
            k=4,
            relaxed=True,
        )
        seconds, results = timed(partial(search, rng=seed) for seed in range(10))
        [took], [reached] = timed([partial(search, time_limit=5, stop_at=best + 5e-5)])
        remark(
            f"SRCC, {year} {abstention}: {sum(r.value <= 1.005 * best for r in results)} of "
            "10 within 0.5% "
            f"in {statistics.median(seconds):.2f} s, best {min(r.value for r in results):.4f}; "
            f"known {best}, {'reached' if reached.value <= best + 5e-5 else 'MISSED'} in "
            f"{took:.2f} s"
        )
        assert reached.value < 1.05 * best


def test_known_values(known, remark):
    for row, graph in known:
        options = {"k": int(row.k), "relaxed": True} if row.problem == "srcc" else {}
        limit = 5 if options else 20 if row.name == "lecturers" else SECONDS[row.status]
        began = time.perf_counter()
        found = sf.correlation_clustering(graph, time_limit=limit, stop_at=row.value, **options)
        remark(
            f"{row.problem} {row.name}, {row.status} {row.value:,.0f}: "
            f"{found.value - row.value:+.0f} in {time.perf_counter() - began:.3f} s"
        )
        assert row.status != "proven" or found.value >= row.value


def peers(graph):
    """Each peer's name, how many runs, and a function from a seed to labels. All use one thread."""
    first, second, weights = graph.edge_arrays()
    ends = np.column_stack([first, second])
    for_igraph, matrix = igraph.Graph(graph.n_nodes, ends), graph.adjacency
    for_scc = chszlablib.Graph.from_csr(
        matrix.indptr.copy(), matrix.indices.copy(), edge_weights=matrix.data.astype(np.int64)
    )
    for_multicut = bioimage.UndirectedGraph.from_edges(graph.n_nodes, ends.astype(np.uint64))
    scc = chszlablib.Decomposition

    def leiden(seed):
        random.seed(seed)
        return for_igraph.community_leiden("CPM", weights, resolution=0).membership

    def kernighan_lin(seed):
        steps = [multicut.GreedyAdditiveMulticut(), multicut.KernighanLinMulticut()]
        return multicut.ChainedMulticutSolvers(steps).optimize(
            multicut.MulticutObjective(for_multicut, weights.copy())
        )

    yield "igraph Leiden", 3, leiden
    yield "SCC, one pass", 3, lambda seed: scc.correlation_clustering(for_scc, seed).assignment
    yield "SCC, 5 s", 1, lambda seed: scc.correlation_clustering(for_scc, seed, 5).assignment
    if graph.n_edges <= MOST_EDGES_FOR_KERNIGHAN_LIN:
        yield "greedy contraction and Kernighan-Lin", 1, kernighan_lin


def cost(graph, labels):
    share = sf.blocs(graph, np.array(labels)).relative_imbalance(relaxed=False)
    return round(share * graph.total_weight)


def test_default_effort(known, remark):
    excess = {
        row.name: sf.correlation_clustering(graph).value
        - min(cost(graph, run(0)) for peer, _, run in peers(graph) if peer != "SCC, 5 s")
        for row, graph in known
        if row.problem == "cc"
    }
    worse = {name: more for name, more in excess.items() if more > 0}
    remark(f"default effort, of {len(excess)} graphs, is worse than a peer's one pass on: {worse}")
    assert excess


def test_time_to_the_peers_values(known, remark):
    speedups, slow = {}, {}
    for row, graph in known:
        for peer, runs, run in peers(graph) if row.problem == "cc" else ():
            seconds, found = timed(partial(run, seed) for seed in range(runs))
            target = statistics.median(cost(graph, labels) for labels in found)
            allowed = statistics.median(seconds)
            search = partial(
                sf.correlation_clustering,
                graph,
                stop_at=target,
                time_limit=max(2, 2 * allowed),
                threads=1,
            )
            ours, results = timed(partial(search, rng=seed) for seed in range(3))
            took = statistics.median(
                s if r.value <= target else math.inf for s, r in zip(ours, results, strict=True)
            )
            speedups.setdefault(peer, {})[row.name] = allowed / took
            if allowed > SLOW_PEER_SECONDS:
                slow.setdefault(peer, {})[row.name] = allowed / took
    for peer, ratios in speedups.items():
        reached = [ratio for ratio in ratios.values() if ratio]
        worst = sorted(slow[peer].items(), key=lambda item: item[1])[:3]
        remark(
            f"to the value of {peer}: {statistics.geometric_mean(reached):.1f}x in "
            f"geometric mean on {len(reached)} of "
            f"{len(ratios)} graphs; worst where it takes over 10 ms: "
            + ", ".join(f"{name} {ratio:.1f}" for name, ratio in worst)
        )
        assert reached


def test_memory(remark):
    setup = "graph = sf.random_signed_graph(500_000, 0.5, edge_probability=1.6e-5)"
    peak = peak_megabytes(setup, "assert sf.correlation_clustering(graph).n_groups > 10_000")
    remark(
        "correlation_clustering, 2 million simulated edges in over 10,000 groups: peak "
        f"{peak:,.0f} MB"
    )
    assert peak > 0
