"""Signed graphs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from sygno_fast import _core
from sygno_fast.model import export
from sygno_fast.model.arrays import aligned_by_label, compile_matrix, to_csr
from sygno_fast.model.correlations import NO_DIAGONAL_NOTE
from sygno_fast.model.edges import combine_edges, describe_changes
from sygno_fast.model.network import SignedNetwork
from sygno_fast.model.origin import Origin
from sygno_fast.model.records import (
    Attributes,
    counted,
    hashable_values,
    read_only,
    unique_names,
)

if TYPE_CHECKING:
    import pandas as pd


class DisconnectedError(ValueError):
    """A graph is in pieces. Its one argument is the cause, to which the message adds a way out."""

    def __str__(self) -> str:
        advice = "use Graph.largest_component(), as in as_graph(graph).largest_component()"
        return f"{self.args[0]}; {advice}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph(SignedNetwork):
    """An immutable, undirected graph with signed weights and named nodes.

    Make one with `from_edges`, `from_adjacency`, `as_graph` or `read_graph`.

    Attributes
    ----------
    nodes : sequence of hashable
        The nodes, in the order of every array about them.
    attributes : mapping of str to tuple
        Columns about the nodes, such as ``name`` and ``party``.
    loops : ndarray of float
        The weight of each node's self-loop, or 0.
    origin : Origin
        How the graph was made, and from which votes.
    title : str
        Where the graph comes from.
    dropped : tuple of Dropped
        The nodes that were left out, and why.
    notes : tuple of str
        What was assumed or changed while the graph was made.

    Examples
    --------
    >>> graph = Graph.from_edges([("a", "b", 1), ("b", "c", -2)])
    >>> graph.nodes, graph.n_negative_edges, graph.total_weight
    (('a', 'b', 'c'), 1, 3.0)
    """

    core: _core.SignedGraph  # The edges without the self-loops, as the kernels read them.
    loops: NDArray[np.float64]

    @classmethod
    def from_adjacency(
        cls,
        matrix: Any,
        *,
        nodes: Iterable[Hashable] | None = None,
        attributes: Mapping[str, Iterable[Any]] | None = None,
    ) -> Self:
        """Make a graph from a symmetric matrix of weights.

        Parameters
        ----------
        matrix : array-like, sparse matrix or DataFrame
            The weights, where 0 or a masked entry is no edge. An asymmetric matrix is refused.
            A DataFrame's columns are matched to its rows by their labels. The diagonal holds the
            self-loops, except in a dense correlation matrix, where it is left out.
        nodes : iterable of hashable, optional
            The node of each row. By default, a DataFrame's index or the numbers from 0.
        attributes : mapping of str to iterable, optional
            Columns about the nodes, such as ``name`` and ``party``, each in the order of the nodes.

        Returns
        -------
        Graph
            The undirected graph.
        """
        if hasattr(matrix, "iloc") and hasattr(matrix, "columns"):
            matrix = aligned_by_label(matrix)
            nodes = matrix.index if nodes is None else nodes
        core, loops, is_correlation = compile_matrix(matrix)
        return cls(
            core=core,
            loops=read_only(loops),
            nodes=unique_names(nodes, len(loops), "nodes"),
            attributes=Attributes.checked(attributes or {}, len(loops)),
            origin=Origin("correlation" if is_correlation else "given"),
            notes=(NO_DIAGONAL_NOTE,) if is_correlation else (),
        )

    @classmethod
    def from_arrays(
        cls,
        nodes: Sequence[Hashable],
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike,
        *,
        combine: str | None = None,
    ) -> Self:
        """Make a graph from arrays of its edges' ends and weights.

        Parameters
        ----------
        nodes : sequence of hashable
            The nodes, which must be distinct.
        sources : array-like of int
            The position in `nodes` of one end of each edge.
        targets : array-like of int
            The position of the other end. The order of the two does not matter.
        weights : array-like of float
            The weight of each edge.
        combine : {"mean", "sum", "sign"}, optional
            How copies of an edge, in either direction, become one weight: their mean, their sum, or
            the sign of their sum. By default the copies must agree.

        Returns
        -------
        Graph
            The undirected graph.
        """
        nodes = nodes if isinstance(nodes, range | tuple) else hashable_values(nodes)
        combined = combine_edges(nodes, sources, targets, weights, combine)
        loops, notes = read_only(combined.loops), describe_changes(combined)
        return cls(core=combined.graph, loops=loops, nodes=nodes, notes=notes)

    @property
    def n_edges(self) -> int:
        """The number of edges, self-loops included."""
        return self.core.arcs // 2 + int(np.count_nonzero(self.loops))

    @property
    def n_negative_edges(self) -> int:
        """The number of negative edges, self-loops included."""
        return int(np.count_nonzero(self.core.weights < 0) // 2 + np.count_nonzero(self.loops < 0))

    @property
    def n_components(self) -> int:
        """The number of connected components."""
        return int(self.core.component_labels().max(initial=-1)) + 1

    @property
    def degrees(self) -> NDArray[np.int32]:
        """Each node's number of neighbours."""
        return np.diff(self.core.offsets)

    @property
    def strengths(self) -> NDArray[np.float64]:
        """Each node's sum of absolute weights, without its self-loop."""
        return self.core.absolute_degrees()

    @property
    def total_weight(self) -> float:
        """The sum of the edges' absolute weights, without the self-loops."""
        return float(self.strengths.sum()) / 2

    @property
    def adjacency(self) -> "scipy.sparse.csr_array[np.float64]":
        """The symmetric weight matrix. It shares the graph's memory: copy it to change it."""
        if not self.loops.any():
            return self.adjacency_without_loops
        return (self.adjacency_without_loops + scipy.sparse.diags_array(self.loops)).tocsr()

    @property
    def adjacency_without_loops(self) -> "scipy.sparse.csr_array[np.float64]":
        """The weight matrix with an empty diagonal. It shares the graph's memory."""
        return to_csr(self.core)

    def edge_arrays(
        self, *, loops: bool = False
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Return each edge once, as three arrays.

        Parameters
        ----------
        loops : bool, default False
            Whether to include the self-loops.

        Returns
        -------
        tuple of ndarray
            The positions in `nodes` of the lower ends, those of the higher ends, and the weights.
        """
        offsets, columns, weights = self.core.offsets, self.core.neighbors, self.core.weights
        if loops and self.loops.any():
            matrix = self.adjacency
            offsets, columns, weights = matrix.indptr, matrix.indices, matrix.data
        rows = np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(offsets))
        upper = np.flatnonzero(rows <= columns)
        return rows.take(upper), columns.take(upper), weights.take(upper)

    def signs(self) -> Self:
        """Replace each weight by its sign.

        Returns
        -------
        Graph
            The same nodes and edges, with weights of 1 and -1.
        """
        core = _core.SignedGraph(self.core.offsets, self.core.neighbors, np.sign(self.core.weights))
        return replace(self, core=core, loops=read_only(np.sign(self.loops)))

    def keep_nodes(self, keep: NDArray[np.bool_], reason: str) -> Self:
        """Keep the nodes that a mask selects, and record the others in `dropped`.

        Parameters
        ----------
        keep : ndarray of bool
            Whether to keep each node.
        reason : str
            Why the others are left out.

        Returns
        -------
        Graph
            The kept nodes and the edges among them.
        """
        if keep.all():
            return self
        nodes, attributes, dropped = self._keeping(self.nodes, keep, reason)
        core = self.core.subgraph(np.flatnonzero(keep).astype(np.int32))
        loops = read_only(self.loops[keep])
        return replace(
            self, core=core, loops=loops, nodes=nodes, attributes=attributes, dropped=dropped
        )

    def subgraph(self, nodes: Iterable[Hashable]) -> Self:
        """Keep the given nodes and the edges among them.

        Parameters
        ----------
        nodes : iterable of hashable
            The nodes to keep, all of which must be in the graph.

        Returns
        -------
        Graph
            The subgraph, with its nodes in this graph's order.
        """
        wanted = set(hashable_values(nodes))
        keep = np.fromiter(map(wanted.__contains__, self.nodes), bool, self.n_nodes)
        if keep.sum() < len(wanted):
            raise ValueError(f"the graph has no node {min(wanted - set(self.nodes), key=str)!r}")
        return self.keep_nodes(keep, "outside the subgraph")

    def require_connected(self, why: str) -> NDArray[np.int8]:
        """Raise a ValueError if the graph is empty or disconnected.

        Parameters
        ----------
        why : str
            A clause for the error, which says why the caller needs a connected graph.

        Returns
        -------
        ndarray of int8
            Each node's camp, +1 or -1, in a split that satisfies a spanning tree.
        """
        components = self.core.components()
        if components.n_components == 0:
            raise ValueError("the graph has no nodes")
        if components.n_components > 1:
            raise DisconnectedError(
                f"the graph is disconnected ({components.n_components:,} components), and {why}"
            )
        return components.camps

    def largest_component(self) -> Self:
        """Keep the connected component with the most nodes, or on a tie the earliest.

        Returns
        -------
        Graph
            The component, with the other nodes recorded in `dropped`.
        """
        labels = self.core.component_labels()
        if not labels.any():
            return self
        keep = labels == np.bincount(labels).argmax()
        return self.keep_nodes(keep, "outside the largest connected component")

    def to_scipy(self) -> "scipy.sparse.csr_array[np.float64]":
        """Copy the weights into a sparse matrix.

        Returns
        -------
        scipy.sparse.csr_array
            A copy of `adjacency` that may be changed.
        """
        return self.adjacency.copy()

    def to_networkx(self) -> Any:
        """Convert the graph for networkx.

        Returns
        -------
        networkx.Graph
            A graph with the nodes' attributes, and a ``weight`` on each edge.
        """
        return export.to_networkx(self, self.edge_arrays(loops=True), directed=False)

    def to_igraph(self) -> Any:
        """Convert the graph for igraph.

        Returns
        -------
        igraph.Graph
            A graph with a ``weight`` on each edge. Its vertex attribute ``name`` holds the nodes,
            so the nodes' own ``name`` attribute becomes ``label``.
        """
        return export.to_igraph(self, self.edge_arrays(loops=True), directed=False)

    def to_frame(self) -> "pd.DataFrame":
        """List the edges in a table, self-loops included.

        Returns
        -------
        pandas.DataFrame
            A row for each edge, with ``source``, ``target`` and ``weight``.
        """
        return self.edge_frame(*self.edge_arrays(loops=True))

    def edge_frame(
        self, first: NDArray[np.int32], second: NDArray[np.int32], weights: NDArray[np.float64]
    ) -> "pd.DataFrame":
        """List a selection from `edge_arrays` in a table.

        Parameters
        ----------
        first : ndarray of int32
            The position in `nodes` of one end of each edge.
        second : ndarray of int32
            The position of the other end.
        weights : ndarray of float
            The weight of each edge.

        Returns
        -------
        pandas.DataFrame
            A row for each edge, with ``source``, ``target`` and ``weight``.
        """
        return export.edge_frame(self.nodes, first, second, weights)

    def __repr__(self) -> str:
        return f"Graph({counted(self.n_nodes, 'nodes')}, {counted(self.n_edges, 'edges')})"
