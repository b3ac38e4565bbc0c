"""The one place where other libraries' graphs become ours."""

import gc
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from operator import itemgetter
from os import PathLike
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model.arrays import real_numbers
from sygno_fast.model.digraph import DiGraph
from sygno_fast.model.graph import Graph
from sygno_fast.model.records import Attributes, Roster, unique_names
from sygno_fast.model.votes import Votes
from sygno_fast.model.weights import SIGN_WORDS, choose_weight, with_signs
from sygno_fast.runtime import InputError, Option, refuse_options

# A Graph, a SciPy or NumPy adjacency matrix, or a networkx or igraph graph.
GraphLike: TypeAlias = Any
_Kind = TypeVar("_Kind", Graph, DiGraph)
_Weigh: TypeAlias = Callable[[_core.Columns], Any]


def as_graph(graph: GraphLike, *, weight: str | Literal[False] | None = None) -> Graph:
    """Convert a matrix or another library's graph to a `Graph`.

    Nodes keep their order and their attributes. A DataFrame's columns are matched to its rows by
    their labels.

    Parameters
    ----------
    graph : Graph, matrix, networkx.Graph or igraph.Graph
        A matrix may be a SciPy sparse matrix, a NumPy array, a DataFrame or nested lists. Directed
        graphs and asymmetric matrices are refused: use `as_digraph`, and then
        `DiGraph.to_undirected`.
    weight : str or False, optional
        The edge attribute that holds the weights, or False for weights of 1. By default it is one
        named like ``weight``, ``sign`` or ``rating``, or else the only one with negative numbers.
        An edge with both a weight and a sign gets the weight's size times the sign.

    Returns
    -------
    Graph
        The converted graph, or the same object if it is a `Graph` already.

    Examples
    --------
    >>> as_graph([[0, 1, -1], [1, 0, 0], [-1, 0, 0]])
    Graph(3 nodes, 2 edges)
    """
    _check_convertible(graph, weight)
    if isinstance(graph, Graph):
        return graph
    if is_directed(graph):
        converted = "graph" if isinstance(graph, DiGraph) else "as_digraph(graph)"
        raise ValueError(
            "the graph is directed, and this needs an undirected one; say how opposite arcs "
            f'become one edge, as in {converted}.to_undirected(combine="sum")'
        )
    return _convert(Graph, graph, weight)


def as_digraph(graph: GraphLike, *, weight: str | Literal[False] | None = None) -> DiGraph:
    """Convert a matrix or another library's graph to a `DiGraph`.

    Nodes keep their order and their attributes. Each edge of an undirected graph becomes two
    opposite arcs.

    Parameters
    ----------
    graph : DiGraph, Graph, matrix, or a graph of networkx or igraph
        A matrix may be a SciPy sparse matrix, a NumPy array, a DataFrame or nested lists. Its arcs
        run from row to column.
    weight : str or False, optional
        The edge attribute that holds the weights, or False for weights of 1. By default it is one
        named like ``weight``, ``sign`` or ``rating``, or else the only one with negative numbers.
        An edge with both a weight and a sign gets the weight's size times the sign.

    Returns
    -------
    DiGraph
        The converted graph, or the same object if it is a `DiGraph` already.

    Examples
    --------
    >>> as_digraph([[0, 1, -1], [1, 0, 0], [0, 0, 0]])
    DiGraph(3 nodes, 3 arcs)
    """
    _check_convertible(graph, weight)
    if isinstance(graph, DiGraph):
        return graph
    if is_directed(graph) or not (isinstance(graph, Graph) or hasattr(graph, "is_directed")):
        return _convert(DiGraph, graph, weight)
    undirected = as_graph(graph, weight=weight)
    return replace(
        DiGraph.from_adjacency(undirected.adjacency),
        nodes=undirected.nodes,
        origin=undirected.origin,
        **{field.name: getattr(undirected, field.name) for field in fields(Roster)},
    )


def is_directed(graph: GraphLike) -> bool:
    """Tell whether this is a `DiGraph`, or a directed graph of networkx or igraph."""
    return isinstance(graph, DiGraph) or (hasattr(graph, "is_directed") and graph.is_directed())


def as_graph_or_digraph(graph: GraphLike) -> Graph | DiGraph:
    """Convert a graph and keep its direction if it has one. A matrix must be symmetric."""
    return as_digraph(graph) if is_directed(graph) else as_graph(graph)


def _check_convertible(graph: GraphLike, weight: Any) -> None:
    if not hasattr(graph, "is_directed"):
        refuse_options("networkx and igraph graphs", {"weight": weight})
    if isinstance(graph, Votes):
        raise ValueError("these are votes, not a graph; make one with threshold_network(votes)")
    if is_dataclass(graph) and not isinstance(graph, Graph | DiGraph):
        raise ValueError(f"expected a graph, not {type(graph).__name__}; give the data itself")
    if isinstance(graph, str | PathLike):
        raise ValueError(
            f"{str(graph)!r} is not a graph; read a file with read_graph or read_votes"
        )
    if hasattr(graph, "columns") and graph.shape[0] != graph.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square, not of shape {graph.shape}; read a table of "
            "edges with read_graph"
        )


def _convert(kind: type[_Kind], graph: GraphLike, weight: Any) -> _Kind:
    if not hasattr(graph, "is_directed"):
        return kind.from_adjacency(graph)
    if hasattr(graph, "vs"):
        return _from_igraph(kind, graph, weight)
    edges = _networkx_edges(graph, lambda edges: _networkx_weights(edges, weight))
    converted = kind.from_arrays(*edges)
    columns = attribute_columns(map(itemgetter(1), graph.nodes(data=True)))
    return replace(converted, attributes=Attributes.checked(columns, converted.n_nodes))


def from_networkx(graph: Any, weigh: _Weigh, combine: str | None = None) -> Graph:
    """Convert a networkx graph's edges, to which `weigh` gives weights from their attributes."""
    return Graph.from_arrays(*_networkx_edges(graph, weigh), combine=combine)


def _networkx_edges(
    graph: Any, weigh: _Weigh
) -> tuple[tuple[Any, ...], NDArray[np.int32], NDArray[np.int32], Any]:
    """Return the nodes, and each edge's source, target and weight."""
    nodes = tuple(graph)
    if graph.is_multigraph():
        index, edges = {node: row for row, node in enumerate(nodes)}, list(graph.edges(data=True))
        sources, targets = _core.take_pairs([(index[u], index[v]) for u, v, _ in edges])
        attributes = _core.Columns(record for _, _, record in edges)
    else:
        sources, targets, attributes = _core.adjacent_edges(
            nodes, graph.adjacency(), graph.is_directed()
        )
    return nodes, sources, targets, weigh(attributes)


def attribute_columns(records: Iterable[Mapping[Any, Any]]) -> dict[Any, list[Any]]:
    """Turn the attributes of each node or edge into columns, with None where one is missing."""
    columns = _core.Columns(records)
    return {name: columns.values(name) for name in columns.names}


def _networkx_weights(edges: _core.Columns, weight: Any) -> NDArray[np.float64]:
    return _weights(sorted(edges.names, key=str), edges.values, len(edges), weight)


def _weights(
    names: Sequence[Any], values_of: Callable[[Any], list[Any]], n_edges: int, weight: Any
) -> NDArray[np.float64]:
    """Return the edges' weights from their attributes. An edge that has none weighs 1."""

    def numbers(name: Any, missing: NDArray[np.float64]) -> NDArray[np.float64]:
        values = values_of(name)
        with suppress(TypeError, OverflowError):  # Plain numbers need no second look.
            return _core.plain_numbers(values)
        return real_numbers(
            [
                default if value is None else SIGN_WORDS.get(str(value).lower(), value)
                for value, default in zip(values, missing, strict=True)
            ]
        )

    weights, sign = np.ones(n_edges), None
    if weight is False or not n_edges:
        return weights
    if weight is None:
        try:
            weight, sign = choose_weight(names, values_of)
        except InputError as error:
            raise InputError(error, ", in a call to as_graph or as_digraph") from None
    elif weight not in names:
        raise InputError(Option("weight", weight), f" is none of the edges' attributes, {names}")
    if weight is not None:
        weights = numbers(weight, weights)
    if sign is None:
        return weights
    return numbers(sign, weights) if weight is None else with_signs(weights, numbers(sign, weights))


def _igraph_ends(graph: Any) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """igraph makes a tuple for each edge, which the garbage collector would search in vain."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _core.take_pairs(graph.get_edgelist())
    finally:
        if collecting:
            gc.enable()


def _from_igraph(kind: type[_Kind], graph: Any, weight: Any) -> _Kind:
    sources, targets = _igraph_ends(graph)
    attributes = {key: graph.vs[key] for key in graph.vs.attributes()}
    nodes: Sequence[Hashable] = range(graph.vcount())
    if "name" in attributes:
        nodes = names = tuple(attributes.pop("name"))
        if not _core.count_from_zero(names):
            nodes = unique_names(names, len(names), "nodes")
    if "label" in attributes:
        attributes["name"] = attributes.pop("label")
    weights = _weights(graph.es.attributes(), graph.es.__getitem__, graph.ecount(), weight)
    converted = kind.from_arrays(nodes, sources, targets, weights)
    return replace(converted, attributes=Attributes.checked(attributes, len(nodes)))
