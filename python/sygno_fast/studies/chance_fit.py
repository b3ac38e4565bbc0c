"""Whether groups fit a graph better than they would if its signs were shuffled.

Every graph has a best split, and one with random signs has a fairly good one.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from sygno_fast.balance import frustration
from sygno_fast.clustering import Clustering, correlation_clustering
from sygno_fast.model import Graph
from sygno_fast.runtime import check_stopped
from sygno_fast.studies.separation import LEVEL, Verdict, verdict_on

_Cost = Callable[[Graph], float]

_EFFORT = 0.01  # The graph is searched as briefly as its copies, so that the contest is fair.
_MOST_COPIES, _FEWEST_COPIES = 299, 5
_EDGES_IN_ALL_COPIES = 500_000
_DECISIVE = 3  # In standard deviations, at the largest that they can be.
_COPIES_TO_TRUST = 10  # After so many, twice their own spread may stand in for the largest.
_ROUNDING = 1e-9  # Of the heaviest weight.
_HUBS = 500
_LARGE = 4 * _HUBS  # In nodes. A larger graph's hubs are tried first.


def verdict_on_split(graph: Graph, sizes: NDArray[np.intp]) -> Verdict:
    """Judge two camps of these sizes, in a graph without votes."""

    def cost(copy: Graph) -> float:
        return frustration(copy, effort=_EFFORT, stop_at=0, threads=1).value

    return _verdict(graph, sizes, cost)


def verdict_on_clustering(found: Clustering) -> Verdict:
    """Judge the groups of a graph without votes, by the cost that they were found with."""

    def cost(copy: Graph) -> float:
        return correlation_clustering(
            copy,
            k=found.n_groups if found.relaxed else None,
            relaxed=found.relaxed,
            alpha=found.alpha,
            blocks=found.blocks,
            effort=_EFFORT,
            stop_at=0,
            threads=1,
        ).value

    graph = found.graph
    # Without a negative edge, the groups are the graph's components, which need no test.
    if not graph.n_negative_edges:
        return verdict_on(found.sizes, None)
    if found.relaxed or found.blocks is not None:
        return _verdict(graph, found.sizes, cost)
    # Many groups fit sparse noise so well that two real camps are easier to tell from it.
    verdict = verdict_on_split(graph, found.sizes)
    # Where every edge is negative, leaving each node alone costs nothing and shows nothing.
    if verdict is Verdict.NOT_DISTINCT and graph.n_negative_edges < graph.n_edges:
        return _verdict(graph, found.sizes, cost)
    return verdict


def _verdict(graph: Graph, sizes: NDArray[np.intp], cost: _Cost) -> Verdict:
    by_size = verdict_on(sizes, None)
    if by_size is not Verdict.DIVIDED:
        return by_size
    if graph.n_nodes > _LARGE and _beats_copies(_among_hubs(graph), cost, 1):
        return Verdict.DIVIDED
    copies = min(max(_EDGES_IN_ALL_COPIES // max(graph.n_edges, 1), _FEWEST_COPIES), _MOST_COPIES)
    return Verdict.DIVIDED if _beats_copies(graph, cost, copies) else Verdict.NOT_DISTINCT


def _among_hubs(graph: Graph) -> Graph:
    """Return the subgraph of the nodes with most edges. No sign has a say in choosing them."""
    hubs = np.sort(np.argsort(graph.degrees, kind="stable")[-_HUBS:])
    return Graph.from_adjacency(graph.adjacency_without_loops[hubs][:, hubs])


def _beats_copies(graph: Graph, cost: _Cost, most: int) -> bool:
    """Say whether the graph costs less than up to `most` copies do, by more than chance."""
    from scipy.special import stdtrit

    first, second, weights = graph.edge_arrays()
    if not len(weights):
        return False

    def cost_with(own_weights: NDArray[np.float64]) -> float:
        check_stopped()
        return cost(Graph.from_arrays(range(graph.n_nodes), first, second, own_weights))

    if (weights < 0).all():
        # There is nothing to shuffle, so the copies' signs are even.
        shuffled = _shuffled(weights * (-1.0) ** np.arange(len(weights)))
    else:
        shuffled = _shuffled(weights)
    own, unit, leads = cost_with(weights), np.abs(weights).max(), []
    # The graph must rank in the best hundredth of itself and its copies, which is so many places.
    places, as_good = int(LEVEL * (most + 1)), 0
    for copy in islice(shuffled, most):
        leads.append((cost_with(copy) - own) / unit)
        as_good += leads[-1] <= _ROUNDING
        if as_good >= max(places, 1):
            return False
        # Changing one weight moves the least cost by at most half as much, and so this bounds the
        # cost's standard deviation (Efron and Stein, 1981).
        widest = np.sqrt(len(copy)) * (copy / unit).std() / 2
        if len(leads) >= _COPIES_TO_TRUST:
            widest = np.clip(2 * np.std(leads), widest / 2, widest)
        if np.mean(leads) > _DECISIVE * widest * np.sqrt(1 + 1 / len(leads)):
            return True
    if places or most == 1:
        return places > 0
    # The copies are too few to rank among, but a large graph's cost is nearly normal.
    spread = np.std(leads, ddof=1) * np.sqrt(1 + 1 / most)
    return bool(np.mean(leads) > stdtrit(most - 1, 1 - LEVEL) * spread)


def _shuffled(weights: NDArray[np.float64]) -> Iterator[NDArray[np.float64]]:
    """Yield the weights with their signs shuffled, and heavy edges still the heavy ones.

    Each sign keeps its own sizes, or light negative edges would seem to fit any split well.
    """
    random = np.random.default_rng(0)
    mixed = random.permutation(len(weights))
    lightest_first = mixed[np.argsort(np.abs(weights[mixed]), kind="stable")]
    ranked = weights[lightest_first]
    negative = ranked < 0
    while True:
        drawn, copy = random.permutation(negative), np.empty_like(weights)
        copy[lightest_first[drawn]] = ranked[negative]
        copy[lightest_first[~drawn]] = ranked[~negative]
        yield copy
