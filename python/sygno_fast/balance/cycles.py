"""Balance by counting cycles: triangles, and closed walks of any length. Both use signs only."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.balance.triad_types import TRANSITIVE_KINDS
from sygno_fast.balance.triads import transitive_triads
from sygno_fast.model import (
    DiGraph,
    Graph,
    GraphLike,
    as_graph,
    as_graph_or_digraph,
    node_frame,
    read_only,
)
from sygno_fast.model.records import Tabular, rows_by_group
from sygno_fast.runtime import simd_level, thread_count
from sygno_fast.spectral import log_diagonal_exp, log_trace_exp

if TYPE_CHECKING:
    import pandas as pd

# Each kind of triangle, and whether it is balanced.
TRIANGLE_KINDS = {"+++": True, "++-": False, "+--": True, "---": False}
MOST_NODES_FOR_WALKS = 10_000
_LEAST_NODES_FOR_ARPACK = 150
_NEGLIGIBLE = 40  # A term whose logarithm is this far below the largest is lost to rounding.


def is_balanced(graph: GraphLike) -> bool:
    """Test whether a graph splits into two camps that no edge contradicts.

    In such a split every positive edge is inside a camp, and every negative edge is between the
    camps. One camp may be empty.

    Parameters
    ----------
    graph : Graph or graph-like
        Anything that `as_graph` takes. A directed graph is refused. Self-loops are ignored.

    Returns
    -------
    bool
        Whether the graph is balanced.

    References
    ----------
    .. [1] Harary (1953). On the notion of balance of a signed graph. Michigan Mathematical Journal
       2(2).

    Examples
    --------
    >>> is_balanced([[0, -1, -1], [-1, 0, 1], [-1, 1, 0]])
    True
    """
    return as_graph(graph).core.is_balanced()


@dataclass(frozen=True, eq=False, repr=False)
class TriangleBalance(Tabular):
    """The signed triangles of a graph, in all and at each node.

    Those of a directed graph are its transitive triads.

    Attributes
    ----------
    per_node : ndarray of int, of shape (nodes, kinds)
        The numbers of each node's triangles with 0, 1, 2 and 3 negative edges, or of its
        transitive triads of each kind.
    nodes : sequence of hashable
        The node of each row of `per_node`.
    kinds : mapping of str to bool
        The name of each column of `per_node`, and whether that kind is balanced.

    Examples
    --------
    >>> triangle_balance([[0, 1, 1], [1, 0, -1], [1, -1, 0]]).counts
    {'+++': 0, '++-': 1, '+--': 0, '---': 0}
    """

    per_node: NDArray[np.int64]
    nodes: Sequence[Hashable]
    kinds: Mapping[str, bool]

    @property
    def counts(self) -> dict[str, int]:
        """The graph's triangles of each kind, such as ``"++-"`` or ``"030T balanced"``."""
        return dict(zip(self.kinds, self._totals, strict=True))

    @property
    def value(self) -> float:
        """The share of triangles that are balanced; NaN if there is none."""
        return self._balanced_share(self._totals)

    def to_frame(self) -> "pd.DataFrame":
        """List each node's triangles in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each node, with its count of each kind of triangle and the share that are
            balanced, as ``balance``.
        """
        columns = dict(zip(self.kinds, self.per_node.T, strict=True))
        shares = list(map(self._balanced_share, self.per_node.tolist()))
        return node_frame(self.nodes, {**columns, "balance": shares})

    def __repr__(self) -> str:
        return f"TriangleBalance(value={self.value:.6g}, counts={self.counts})"

    @cached_property
    def _totals(self) -> list[int]:
        # NumPy sums one long column much faster than many short rows.
        return [int(column.sum()) // 3 for column in self.per_node.T]

    def _balanced_share(self, counts: Sequence[int]) -> float:
        return sum(compress(counts, self.kinds.values())) / sum(counts) if any(counts) else np.nan


def triangle_balance(graph: GraphLike, *, threads: int | None = None) -> TriangleBalance:
    """Count the kinds of signed triangle, in the graph and at each node.

    A triangle is balanced if its signs multiply to +1. In a directed graph only the transitive
    triads count, which are of types 030T, 120D, 120U and 300. One is balanced if each of its paths
    u to v to w has signs that multiply to the sign of the arc u to w.

    Parameters
    ----------
    graph : Graph, DiGraph or graph-like
        Anything that `as_graph` takes, or a directed graph. A matrix of arcs must go through
        `as_digraph` first. Only the signs of the weights count. Self-loops are ignored.
    threads : int, optional
        The number of threads. By default, one for each CPU that the process may use.

    Returns
    -------
    TriangleBalance
        The counts, and as `value` the share of triangles that are balanced.

    References
    ----------
    .. [1] Cartwright and Harary (1956). Structural balance: a generalization of Heider's theory.
       Psychological Review 63(5).
    .. [2] Aref, Dinh, Rezapour and Diesner (2020). Multilevel structural evaluation of signed
       directed social networks based on balance theory. Scientific Reports 10, 15228.

    Examples
    --------
    >>> triangle_balance([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]]).value
    0.0
    >>> arcs = DiGraph.from_edges([("a", "b", -1), ("b", "c", -1), ("a", "c", 1)])
    >>> triangle_balance(arcs).counts["030T balanced"]
    1
    """
    graph, threads = as_graph_or_digraph(graph), thread_count(threads)
    if isinstance(graph, DiGraph):
        counts, kinds = transitive_triads(graph, threads), TRANSITIVE_KINDS
    else:
        counts, kinds = _core.count_triangles(graph.core, simd_level(), threads), TRIANGLE_KINDS
    return TriangleBalance(read_only(counts), graph.nodes, dict(kinds))


@dataclass(frozen=True, eq=False, repr=False)
class WalkBalance:
    """The balance of a graph's closed walks.

    Attributes
    ----------
    log_value : float
        The natural logarithm of `value`. On a dense graph, `value` itself may round to 0.
    graph : Graph
        The graph that was measured.

    Examples
    --------
    >>> round(walk_balance([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]]).log_value, 4)
    -0.3772
    """

    log_value: float
    graph: Graph

    @property
    def value(self) -> float:
        """The ratio ``trace exp(A) / trace exp(|A|)``, which is 1 for a balanced graph."""
        return float(np.exp(self.log_value))

    def to_frame(self) -> "pd.DataFrame":
        """Compute the same ratio for the closed walks from each node.

        This takes longer than `walk_balance`, because it needs the eigenvectors too.

        Returns
        -------
        pandas.DataFrame
            A row for each node, with its ratio as ``balance``.
        """
        _require_few_nodes(self.graph)
        logs = np.zeros(self.graph.n_nodes)
        for nodes in rows_by_group(self.graph.core.components().labels):
            component = self.graph.core.subgraph(nodes)
            if not component.is_balanced():
                signed = log_diagonal_exp(_sign_matrix(component))
                logs[nodes] = signed - log_diagonal_exp(_tie_matrix(component))
        return node_frame(self.graph.nodes, {"balance": np.exp(np.minimum(logs, 0))})

    def __repr__(self) -> str:
        return f"WalkBalance(value={self.value:.6g})"


def _require_few_nodes(graph: Graph) -> None:
    if (nodes := graph.n_nodes) > MOST_NODES_FOR_WALKS:
        raise ValueError(
            f"walk balance needs every eigenvalue, which for {nodes:,} nodes would take "
            f"{8 * nodes**2 / 1e9:,.0f} GB; the limit is {MOST_NODES_FOR_WALKS:,} nodes, "
            "so use triangle_balance or frustration"
        )


def _sign_matrix(graph: _core.SignedGraph) -> NDArray[np.float64]:
    matrix = graph.to_matrix()
    return np.sign(matrix, out=matrix)


def _tie_matrix(graph: _core.SignedGraph) -> NDArray[np.float64]:
    matrix = graph.to_matrix()
    return np.not_equal(matrix, 0, out=matrix)


def _log_traces(component: _core.SignedGraph) -> tuple[float, float]:
    """Return the logarithms of trace exp(A) and trace exp(|A|), where A holds the signs."""
    signed, ties = log_trace_exp(_sign_matrix(component)), _tie_matrix(component)
    degree = component.arcs / len(ties)
    # The largest eigenvalue is at least the mean degree, and all their squares sum to the arcs.
    # That bounds its lead over the rest. With a wide lead, it alone decides the trace.
    lead = degree - (component.arcs - degree**2) ** 0.5
    if len(ties) < _LEAST_NODES_FOR_ARPACK or lead < _NEGLIGIBLE + np.log(len(ties)):
        return signed, log_trace_exp(ties)
    from scipy.sparse.linalg import eigsh

    return signed, eigsh(ties, 1, v0=np.ones(len(ties)), return_eigenvectors=False)[0]


def walk_balance(graph: GraphLike) -> WalkBalance:
    """Measure the balance of all closed walks, with longer walks counting less.

    The measure is ``trace exp(A) / trace exp(|A|)``, where A holds the signs of the edges.

    Parameters
    ----------
    graph : Graph or graph-like
        Anything that `as_graph` takes. A directed graph is refused. Only the signs of the weights
        count. Self-loops are ignored. An unbalanced graph may have at most 10,000 nodes.

    Returns
    -------
    WalkBalance
        The ratio and its logarithm.

    References
    ----------
    .. [1] Estrada and Benzi (2014). Walk-based measure of balance in signed networks: detecting
       lack of balance in social networks. Physical Review E 90, 042802.

    Examples
    --------
    >>> walk_balance([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]])
    WalkBalance(value=0.685788)
    """
    graph = as_graph(graph)
    components = graph.core.components()
    if graph.core.satisfies(components.camps):
        return WalkBalance(0.0, graph)
    _require_few_nodes(graph)
    parts = [graph.core]
    if components.n_components > 1:
        parts = list(map(graph.core.subgraph, rows_by_group(components.labels)))
    signed, unsigned = np.logaddexp.reduce(list(map(_log_traces, parts)))
    return WalkBalance(min(float(signed - unsigned), 0.0), graph)
