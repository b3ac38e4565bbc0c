"""Signed graphs, and the one place where other libraries' graphs become ours."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sygno_fast import _core
from sygno_fast.model.records import Attributes, Roster, read_only, unique_names
from sygno_fast.model.votes import Votes

if TYPE_CHECKING:
    import pandas as pd

# A Graph, a SciPy or NumPy adjacency matrix, or a networkx or igraph graph.
GraphLike: TypeAlias = Any

_MOST_ENTRIES = 2**31 - 2


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph(Roster):
    """An undirected graph with signed weights and named nodes. Immutable.

    Make one with `from_edges`, `from_adjacency` or `as_graph`.

    Attributes
    ----------
    nodes : the nodes' names, in the order of every array about them
    attributes : columns about the nodes, such as ``name`` and ``party``
    title, dropped, notes : where the graph comes from, and what was left out
    """

    nodes: Sequence[Hashable]
    core: _core.SignedGraph  # the edges, less the self-loops, as the kernels read them
    loops: NDArray[np.float64]

    @classmethod
    def from_adjacency(
        cls,
        matrix: Any,
        *,
        nodes: Iterable[Hashable] | None = None,
        attributes: Mapping[str, Iterable[Any]] | None = None,
    ) -> Self:
        """A graph from a symmetric SciPy, NumPy or pandas matrix, where 0 is no edge."""
        if nodes is None and hasattr(matrix, "iloc"):
            nodes = matrix.index
        core, loops = _compile(matrix)
        return cls(
            core=core,
            loops=read_only(loops),
            nodes=unique_names(nodes, len(loops), "nodes"),
            attributes=Attributes.checked(attributes or {}, len(loops)),
        )

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[tuple[Hashable, Hashable, float]],
        *,
        nodes: Iterable[Hashable] = (),
        attributes: Mapping[str, Iterable[Any]] | None = None,
    ) -> Self:
        """A graph from (node, node, weight) triples. Copies of an edge must agree.

        Nodes come in the order of `nodes`, and then as the edges name them.

        Examples
        --------
        >>> Graph.from_edges([("a", "b", 1), ("b", "c", -1)])
        Graph(3 nodes, 2 edges)
        """
        index = {node: row for row, node in enumerate(dict.fromkeys(nodes))}
        weights: dict[tuple[int, int], float] = {}
        for u, v, weight in edges:
            i, j = index.setdefault(u, len(index)), index.setdefault(v, len(index))
            earlier = weights.setdefault((min(i, j), max(i, j)), weight)
            if earlier is not weight and earlier != weight:
                raise ValueError(
                    f"the edge {u!r} - {v!r} is given as both {earlier!r} and {weight!r}; "
                    "combine its copies into one weight"
                )
        ends = np.array(list(weights), np.int64).reshape(-1, 2).T
        once = sparse.coo_array(
            (_real_numbers(list(weights.values())), (ends[0], ends[1])), shape=(len(index),) * 2
        )
        return cls.from_adjacency(once + sparse.triu(once, 1).T, nodes=index, attributes=attributes)

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        return len(self.core.weights) // 2 + int(np.count_nonzero(self.loops))

    @property
    def names(self) -> tuple[str, ...]:
        """What to call each node: its ``name`` attribute if it has one."""
        return self._names(self.nodes, range(self.n_nodes))

    @property
    def adjacency(self) -> "sparse.csr_array[np.float64]":
        """The symmetric weight matrix. It shares the graph's memory: copy it to change it."""
        if not self.loops.any():
            return self.adjacency_without_loops
        return (self.adjacency_without_loops + sparse.diags_array(self.loops)).tocsr()

    @property
    def adjacency_without_loops(self) -> "sparse.csr_array[np.float64]":
        arrays = (self.core.weights, self.core.neighbors, self.core.offsets)
        matrix: sparse.csr_array[np.float64] = sparse.csr_array(arrays, shape=(self.n_nodes,) * 2)
        matrix.has_canonical_format = True
        return matrix

    def edge_arrays(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Each edge between two nodes, once: the places of its ends in `nodes`, and its weight."""
        rows = np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(self.core.offsets))
        upper = rows < self.core.neighbors
        return rows[upper], self.core.neighbors[upper], self.core.weights[upper]

    def keep_nodes(self, keep: NDArray[np.bool_], reason: str) -> Self:
        """Only the nodes where `keep` is true; the others go into `dropped`."""
        if keep.all():
            return self
        nodes, attributes, dropped = self._keeping(self.nodes, keep, reason)
        core, loops = _compile(self.adjacency[keep][:, keep])
        loops = read_only(loops)
        return replace(
            self, core=core, loops=loops, nodes=nodes, attributes=attributes, dropped=dropped
        )

    def largest_component(self) -> Self:
        """The connected component with the most nodes; the earliest of them on a tie."""
        count, component, _ = self.core.components()
        if count <= 1:
            return self
        largest = np.bincount(component).argmax()
        return self.keep_nodes(component == largest, "outside the largest connected component")

    def __repr__(self) -> str:
        return f"Graph({self.n_nodes:,} nodes, {self.n_edges:,} edges)"


def node_frame(nodes: Sequence[Hashable], columns: Mapping[Any, Any]) -> "pd.DataFrame":
    """A table keyed by node."""
    import pandas as pd

    return pd.DataFrame(
        dict(columns), index=pd.Index(list(nodes), name="node", tupleize_cols=False)
    )


def as_graph(graph: GraphLike) -> Graph:
    """A `Graph` from a SciPy or NumPy adjacency matrix, or a networkx or igraph graph.

    An edge's weight is its ``weight``, else its ``sign``, else 1. Nodes keep their order and
    their attributes. Directed graphs and asymmetric matrices are refused.
    """
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, Votes):
        raise ValueError("these are votes, not a graph; make one with threshold_network(votes)")
    if not hasattr(graph, "is_directed"):
        return Graph.from_adjacency(graph)
    if graph.is_directed():
        raise ValueError("the graph is directed; make it undirected first, with one weight a pair")
    if hasattr(graph, "vs"):
        return _from_igraph(graph)
    details = [data for _, data in graph.nodes(data=True)]
    keys = dict.fromkeys(key for data in details for key in data)
    return Graph.from_edges(
        ((u, v, data.get("weight", data.get("sign", 1))) for u, v, data in graph.edges(data=True)),
        nodes=graph,
        attributes={key: [data.get(key) for data in details] for key in keys},
    )


def _from_igraph(graph: Any) -> Graph:
    attributes = {key: graph.vs[key] for key in graph.vs.attributes()}
    nodes = unique_names(attributes.pop("name", None), graph.vcount(), "nodes")
    key = next((key for key in ("weight", "sign") if key in graph.es.attributes()), None)
    weights = graph.es[key] if key else [1] * graph.ecount()
    edges = zip(graph.get_edgelist(), weights, strict=True)
    return Graph.from_edges(
        ((nodes[i], nodes[j], weight) for (i, j), weight in edges),
        nodes=nodes,
        attributes=attributes,
    )


def _real_numbers(values: Any) -> Any:
    try:
        numbers: Any = values if sparse.issparse(values) else np.asarray(values)
        if numbers.dtype.kind == "c":
            raise TypeError("they are complex")
        return numbers.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"a graph's weights must be real numbers: {error}") from None


def _compile(matrix: Any) -> tuple[_core.SignedGraph, NDArray[np.float64]]:
    """The checked edges, and the self-loops. The caller's matrix is never changed."""
    weights = _real_numbers(matrix)
    if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, not of shape {weights.shape}")
    if max(weights.shape[0], weights.size) > _MOST_ENTRIES:
        raise ValueError(f"a graph can have at most {_MOST_ENTRIES:,} nodes or matrix entries")
    rows = sparse.csr_array(weights)
    rows.check_format()
    loops = rows.diagonal()
    if not np.isfinite(loops).all():
        row = np.isfinite(loops).argmin()
        raise ValueError(
            f"the weight in row {row}, column {row} is NaN or infinite; use 0 for none"
        )
    if loops.any() or not rows.has_canonical_format or not rows.data.all():
        rows = rows.copy()
        rows.sum_duplicates()
        rows.data[rows.indices == np.repeat(np.arange(len(loops)), np.diff(rows.indptr))] = 0
        rows.eliminate_zeros()
    offsets, neighbors = (np.asarray(part, np.int32) for part in (rows.indptr, rows.indices))
    return _core.SignedGraph(offsets, neighbors, rows.data), loops
