"""Signed graphs whose edges have a direction."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from sygno_fast.model import export
from sygno_fast.model.arrays import aligned_by_label, matrix_arcs
from sygno_fast.model.correlations import NO_DIAGONAL_NOTE
from sygno_fast.model.edges import OpposedArcs, combine_arcs, describe_changes, fold_arcs
from sygno_fast.model.graph import Graph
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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DiGraph(SignedNetwork):
    """An immutable, directed graph with signed weights and named nodes.

    Make one with `from_edges`, `from_adjacency`, `as_digraph` or ``read_graph(directed=True)``. A
    function that has no meaning for direction refuses it; give that `to_undirected`.

    Attributes
    ----------
    nodes : sequence of hashable
        The nodes, in the order of every array about them.
    attributes : mapping of str to tuple
        Columns about the nodes, such as ``name`` and ``party``.
    origin : Origin
        How the graph was made.
    title : str
        Where the graph comes from.
    notes : tuple of str
        What was assumed or changed while the graph was made.

    Examples
    --------
    >>> ratings = DiGraph.from_edges([("a", "b", 3), ("b", "a", -1), ("b", "c", -2)])
    >>> ratings, ratings.to_undirected(combine="sum")
    (DiGraph(3 nodes, 3 arcs), Graph(3 nodes, 2 edges))
    """

    # The arcs in compressed rows, sorted by source and then by target, with no weight of 0.
    offsets: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: NDArray[np.float64]

    @classmethod
    def from_adjacency(
        cls,
        matrix: Any,
        *,
        nodes: Iterable[Hashable] | None = None,
        attributes: Mapping[str, Iterable[Any]] | None = None,
    ) -> Self:
        """Make a graph with an arc from each row of a square matrix to each column.

        Parameters
        ----------
        matrix : array-like, sparse matrix or DataFrame
            The weights, where 0 or a masked entry is no arc. A DataFrame's columns are matched to
            its rows by their labels. The diagonal holds the self-loops, except in a dense
            correlation matrix, where it is left out.
        nodes : iterable of hashable, optional
            The node of each row. By default, a DataFrame's index or the numbers from 0.
        attributes : mapping of str to iterable, optional
            Columns about the nodes, such as ``name`` and ``party``, each in the order of the nodes.

        Returns
        -------
        DiGraph
            The directed graph.
        """
        if hasattr(matrix, "iloc") and hasattr(matrix, "columns"):
            matrix = aligned_by_label(matrix)
            nodes = matrix.index if nodes is None else nodes
        (offsets, targets, weights), is_correlation = matrix_arcs(matrix)
        n_nodes = len(offsets) - 1
        return cls(
            nodes=unique_names(nodes, n_nodes, "nodes"),
            offsets=read_only(offsets),
            targets=read_only(targets),
            weights=read_only(weights),
            attributes=Attributes.checked(attributes or {}, n_nodes),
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
        """Make a graph from arrays of arcs, whose ends are positions in `nodes`.

        Parameters
        ----------
        nodes : sequence of hashable
            The nodes, which must be distinct.
        sources : array-like of int
            The position of the node that each arc leaves.
        targets : array-like of int
            The position of the node that each arc enters.
        weights : array-like of float
            The weight of each arc.
        combine : {"mean", "sum", "sign"}, optional
            How copies of an arc, in the same direction, become one weight: their mean, their sum,
            or the sign of their sum. By default the copies must agree.

        Returns
        -------
        DiGraph
            The directed graph.
        """
        nodes = nodes if isinstance(nodes, range | tuple) else hashable_values(nodes)
        return cls(nodes=nodes, **combine_arcs(nodes, sources, targets, weights, combine)._asdict())

    @property
    def n_arcs(self) -> int:
        """The number of arcs, self-loops included."""
        return len(self.weights)

    @property
    def n_negative_arcs(self) -> int:
        """The number of negative arcs, self-loops included."""
        return int(np.count_nonzero(self.weights < 0))

    @property
    def strengths(self) -> NDArray[np.float64]:
        """Each node's sum of absolute weights, in and out, without its self-loop."""
        sources, targets, weights = self.arc_arrays()
        ends, sizes = np.append(sources, targets), np.tile(np.abs(weights), 2)
        return np.bincount(ends, sizes, self.n_nodes).astype(np.float64, copy=False)

    @property
    def total_weight(self) -> float:
        """The sum of the arcs' absolute weights, without the self-loops."""
        return float(np.abs(self.arc_arrays()[2]).sum())

    @property
    def adjacency(self) -> "scipy.sparse.csr_array[np.float64]":
        """The weights, from row to column. It shares the graph's memory: copy it to change it."""
        arrays, shape = (self.weights, self.targets, self.offsets), (self.n_nodes, self.n_nodes)
        matrix: scipy.sparse.csr_array[np.float64] = scipy.sparse.csr_array(arrays, shape=shape)
        matrix.has_canonical_format = True
        return matrix

    def arc_arrays(
        self, *, loops: bool = False
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Return the arcs as three arrays, sorted by source and then by target.

        Parameters
        ----------
        loops : bool, default False
            Whether to include the self-loops.

        Returns
        -------
        tuple of ndarray
            The positions in `nodes` of the sources, those of the targets, and the weights.
        """
        sources = np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(self.offsets))
        proper = sources != self.targets
        if loops or proper.all():
            return sources, self.targets, self.weights
        return sources[proper], self.targets[proper], self.weights[proper]

    def signs(self) -> Self:
        """Replace each weight by its sign.

        Returns
        -------
        DiGraph
            The same nodes and arcs, with weights of 1 and -1.
        """
        return replace(self, weights=read_only(np.sign(self.weights)))

    def to_undirected(self, *, combine: str | None = None) -> Graph:
        """Make one edge of the arcs between each pair of nodes.

        Parameters
        ----------
        combine : {"mean", "sum", "sign"}, optional
            How two opposite arcs become one weight: their mean, their sum, or the sign of their
            sum. By default they must agree. A pair whose weight comes to 0 has no edge.

        Returns
        -------
        Graph
            The undirected graph, with the same nodes and attributes.
        """
        return folded(self, combine)[0]

    def to_networkx(self) -> Any:
        """Convert the graph for networkx.

        Returns
        -------
        networkx.DiGraph
            A graph with the nodes' attributes, and a ``weight`` on each arc.
        """
        return export.to_networkx(self, self.arc_arrays(loops=True), directed=True)

    def to_igraph(self) -> Any:
        """Convert the graph for igraph.

        Returns
        -------
        igraph.Graph
            A directed graph with a ``weight`` on each arc. Its vertex attribute ``name`` holds the
            nodes, so the nodes' own ``name`` attribute becomes ``label``.
        """
        return export.to_igraph(self, self.arc_arrays(loops=True), directed=True)

    def to_frame(self) -> "pd.DataFrame":
        """List the arcs in a table, self-loops included.

        Returns
        -------
        pandas.DataFrame
            A row for each arc, with ``source``, ``target`` and ``weight``.
        """
        return export.edge_frame(self.nodes, *self.arc_arrays(loops=True))

    def __repr__(self) -> str:
        return f"DiGraph({counted(self.n_nodes, 'nodes')}, {counted(self.n_arcs, 'arcs')})"


def tie_arrays(
    graph: Graph | DiGraph, *, loops: bool = False
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
    """Return the ends and weights of a graph's edges, or of a directed graph's arcs."""
    if isinstance(graph, DiGraph):
        return graph.arc_arrays(loops=loops)
    return graph.edge_arrays(loops=loops)


def folded(digraph: DiGraph, combine: str | None) -> tuple[Graph, OpposedArcs]:
    """Return the undirected graph, and the pairs whose two arcs differ in sign."""
    combined, opposed = fold_arcs(
        digraph.nodes, digraph.offsets, digraph.targets, digraph.weights, combine
    )
    graph = Graph(
        core=combined.graph,
        loops=read_only(combined.loops),
        nodes=digraph.nodes,
        attributes=digraph.attributes,
        title=digraph.title,
        notes=tuple(dict.fromkeys(digraph.notes + describe_changes(combined))),
        read_as=digraph.read_as,
        origin=digraph.origin,
    )
    return graph, opposed
