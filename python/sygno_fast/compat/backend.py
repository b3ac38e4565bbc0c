"""The networkx backend, with networkx's arguments and meanings.

It declines any call that it does not support by raising NotImplementedError.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import sygno_fast as sf
from sygno_fast.model.conversion import from_networkx

# From networkx 3.7 on, Leiden takes a metric, and its default is the constant Potts model.
_METRIC_OPTION = inspect.signature(nx.community.leiden_communities).parameters.get("metric")
_LEIDEN_METRIC = _METRIC_OPTION.default if _METRIC_OPTION else "modularity"


@dataclass(frozen=True)
class BackendGraph:
    """A networkx graph that has not been converted yet.

    Each call converts it afresh with its own `weight`, so networkx's cache never goes stale.
    """

    source: Any
    __networkx_backend__ = "sygno_fast"

    def is_directed(self) -> bool:
        return bool(self.source.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.source.is_multigraph())


def convert_from_nx(graph: Any, *arguments: Any, **options: Any) -> BackendGraph:
    return BackendGraph(graph)


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result.source if isinstance(result, BackendGraph) else result


def _converted(graph: BackendGraph, weight: Any) -> sf.Graph:
    if graph.is_directed() or callable(weight):
        raise NotImplementedError("sygno_fast takes undirected graphs, with a named weight")
    try:
        converted = from_networkx(graph.source, lambda edges: edges.values(weight, 1), "sum")
    except ValueError as error:
        raise NotImplementedError(str(error)) from error
    if converted.n_negative_edges:
        raise NotImplementedError("for negative weights, call sygno_fast's own signed functions")
    return converted


def _node_sets(graph: sf.Graph, labels: NDArray[np.int32]) -> list[set[Any]]:
    groups: list[set[Any]] = [set() for _ in range(labels.max(initial=-1) + 1)]
    for node, label in zip(graph.nodes, labels.tolist(), strict=True):
        groups[label].add(node)
    return groups


def _seed(seed: Any) -> int:
    """Draw a whole number from anything that networkx takes as a seed."""
    return int(nx.utils.create_py_random_state(seed).random() * 2**53)


def _levels(
    search: Any, G: BackendGraph, weight: Any, resolution: float, seed: Any, threshold: float
) -> tuple[sf.Graph, list[NDArray[np.int32]]]:
    """Return the graph and its levels, up to the first that gains no more than `threshold`."""
    graph = _converted(G, weight)
    if resolution < 0:
        raise NotImplementedError("sygno_fast takes no negative resolution")
    found = search(graph, resolution=resolution, rng=_seed(seed))
    small_gains = np.flatnonzero(np.diff(found.level_modularities) <= threshold)
    return graph, list(found.levels[: small_gains[0] + 1 if len(small_gains) else None])


def _last_level(
    graph: sf.Graph, levels: list[NDArray[np.int32]], max_level: int | None
) -> list[set[Any]]:
    if max_level is not None and max_level <= 0:
        raise ValueError("max_level argument must be a positive integer or None")
    return _node_sets(graph, levels[:max_level][-1])


def louvain_partitions(
    G: BackendGraph,
    weight: Any = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    seed: Any = None,
) -> Iterator[list[set[Any]]]:
    graph, levels = _levels(sf.louvain, G, weight, resolution, seed, threshold)
    return (_node_sets(graph, labels) for labels in levels)


def louvain_communities(
    G: BackendGraph,
    weight: Any = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Any = None,
) -> list[set[Any]]:
    return _last_level(*_levels(sf.louvain, G, weight, resolution, seed, threshold), max_level)


def _leiden_levels(
    G: BackendGraph, weight: Any, resolution: float, seed: Any, metric: str
) -> tuple[sf.Graph, list[NDArray[np.int32]]]:
    searches: dict[str, Callable[..., sf.Communities]] = {
        "modularity": sf.leiden,
        "cpm": partial(sf.leiden, objective="potts"),
    }
    if metric not in searches:
        raise NotImplementedError(f"sygno_fast has no metric {metric!r}")
    return _levels(searches[metric], G, weight, resolution, seed, -np.inf)


def leiden_partitions(
    G: BackendGraph,
    weight: Any = "weight",
    resolution: float = 1,
    seed: Any = None,
    metric: str = _LEIDEN_METRIC,
    theta: float = 0.01,
) -> Iterator[list[set[Any]]]:
    """Return Leiden's levels. The refinement is greedy, so `theta` makes no difference."""
    graph, levels = _leiden_levels(G, weight, resolution, seed, metric)
    return (_node_sets(graph, labels) for labels in levels)


def leiden_communities(
    G: BackendGraph,
    weight: Any = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    metric: str = _LEIDEN_METRIC,
    theta: float = 0.01,
) -> list[set[Any]]:
    return _last_level(*_leiden_levels(G, weight, resolution, seed, metric), max_level)


def modularity(
    G: BackendGraph, communities: Any, weight: Any = "weight", resolution: float = 1
) -> float:
    graph, communities = _converted(G, weight), list(communities)
    if not nx.community.is_partition(G.source, communities):
        raise nx.community.quality.NotAPartition(G.source, communities)
    if not graph.n_edges or resolution < 0:
        raise NotImplementedError("sygno_fast needs an edge, and a resolution of 0 or more")
    labels = {node: label for label, nodes in enumerate(communities) for node in nodes}
    return sf.modularity(graph, labels, resolution=resolution)


def eigenvector_centrality(
    G: BackendGraph, max_iter: int = 100, tol: float = 1e-6, nstart: Any = None, weight: Any = None
) -> dict[Any, float]:
    """Solve to full precision, so that `max_iter`, `tol` and a valid `nstart` change nothing."""
    if not len(G.source):
        raise nx.NetworkXPointlessConcept("cannot compute centrality for the null graph")
    if nstart is not None and not any(nstart.values()):
        raise nx.NetworkXError("initial vector cannot have all zero values")
    graph = _converted(G, weight)
    if max_iter < 1 or graph.n_components > 1:
        raise NotImplementedError("sygno_fast takes a connected graph, and at least one iteration")
    return dict(zip(graph.nodes, sf.eigenvector_centrality(graph).tolist(), strict=True))


def eigenvector_centrality_numpy(
    G: BackendGraph, weight: Any = None, max_iter: int = 50, tol: float = 0
) -> dict[Any, float]:
    if len(G.source) and not G.is_directed() and not nx.is_connected(G.source):
        raise nx.AmbiguousSolution("it does not give consistent results for disconnected graphs")
    return eigenvector_centrality(G, weight=weight)
