"""Balance by counting cycles: triangles, and closed walks of any length. Both use signs only."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import Cast, Graph, GraphLike, Votes, as_graph, node_frame, read_only
from sygno_fast.model.records import Tabular
from sygno_fast.networks.pair_counts import MOST_MEMBERS, count_sides
from sygno_fast.runtime import thread_count

if TYPE_CHECKING:
    import pandas as pd

TRIANGLE_KINDS = ("+++", "++-", "+--", "---")
MOST_NODES_FOR_WALKS = 10_000
_DENSE_SHARE = 0.15  # of pairs with an edge, from which comparing whole rows is faster


def is_balanced(graph: GraphLike) -> bool:
    """Whether two camps exist with every positive edge inside one, and every negative between.

    Examples
    --------
    >>> is_balanced([[0, -1, -1], [-1, 0, 1], [-1, 1, 0]])
    True
    """
    return as_graph(graph).core.is_balanced()


@dataclass(frozen=True, eq=False, repr=False)
class TriangleBalance(Tabular):
    """
    Attributes
    ----------
    per_node : nodes x 4; each node's triangles with 0, 1, 2 and 3 negative edges
    """

    per_node: NDArray[np.int64]
    nodes: Sequence[Hashable]

    @property
    def counts(self) -> dict[str, int]:
        """The graph's triangles of each kind, from ``"+++"`` to ``"---"``."""
        return dict(zip(TRIANGLE_KINDS, (self.per_node.sum(axis=0) // 3).tolist(), strict=True))

    @property
    def value(self) -> float:
        """The share of triangles whose signs multiply to +1; NaN if there is none."""
        return float(_balanced_share(self.per_node.sum(axis=0)))

    def to_frame(self) -> "pd.DataFrame":
        columns = dict(zip(TRIANGLE_KINDS, self.per_node.T, strict=True))
        return node_frame(self.nodes, {**columns, "balance": _balanced_share(self.per_node.T)})

    def __repr__(self) -> str:
        return f"TriangleBalance(value={self.value:.6g}, counts={self.counts})"


def _balanced_share(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    with np.errstate(invalid="ignore"):
        share: NDArray[np.float64] = (counts[0] + counts[2]) / counts.sum(axis=0)
    return share


def triangle_balance(graph: GraphLike, *, threads: int | None = None) -> TriangleBalance:
    """Count the four kinds of signed triangle, in the graph and at each node.

    Examples
    --------
    >>> triangle_balance([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]]).value
    0.0
    """
    graph = as_graph(graph)
    if graph.n_nodes <= MOST_MEMBERS and len(graph.core.weights) > _DENSE_SHARE * graph.n_nodes**2:
        counts = _dense_triangles(graph, threads)
    else:
        counts = _core.count_triangles(graph.core, thread_count(threads))
    return TriangleBalance(read_only(counts), graph.nodes)


def _dense_triangles(graph: Graph, threads: int | None) -> NDArray[np.int64]:
    """Read as votes, two rows agree on a node that closes two paths of the same sign."""
    signs: Any = graph.adjacency_without_loops
    signs.data = np.where(signs.data > 0, np.uint8(Cast.YEA), np.uint8(Cast.NAY))
    rows = Votes(casts=signs.toarray(), members=graph.nodes, rollcalls=graph.nodes)
    both = count_sides(rows, {Cast.YEA: 1, Cast.NAY: -1}, threads)
    friends = count_sides(rows, {Cast.YEA: 1}, threads).shared
    twice = np.zeros((graph.n_nodes, 4), np.int64)
    for own, cast in enumerate((Cast.YEA, Cast.NAY)):
        edges = rows.casts == int(cast)
        friendly, alike, common = (
            (n * edges).sum(axis=1) for n in (friends, both.agree, both.shared)
        )
        twice[:, own : own + 3] += np.column_stack([friendly, common - alike, alike - friendly])
    return twice // 2


@dataclass(frozen=True, eq=False, repr=False)
class WalkBalance:
    """
    Attributes
    ----------
    log_value : the natural logarithm of `value`, which on a dense graph may be too small to hold
    """

    log_value: float
    graph: Graph

    @property
    def value(self) -> float:
        """trace exp(A) / trace exp(|A|); 1 for a balanced graph."""
        return float(np.exp(self.log_value))

    def to_frame(self) -> "pd.DataFrame":
        """The same ratio for the walks from each node. This needs the eigenvectors too."""
        from scipy.special import logsumexp

        spectra = map(np.linalg.eigh, _sign_matrices(self.graph))
        signed, unsigned = (logsumexp(values, b=vectors**2, axis=1) for values, vectors in spectra)
        return node_frame(self.graph.nodes, {"balance": np.exp(np.minimum(signed - unsigned, 0))})

    def __repr__(self) -> str:
        return f"WalkBalance(value={self.value:.6g})"


def _sign_matrices(graph: Graph) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    if graph.n_nodes > MOST_NODES_FOR_WALKS:
        raise ValueError(
            f"walk balance needs every eigenvalue, which for {graph.n_nodes:,} nodes would take "
            f"{24 * graph.n_nodes**2 / 1e9:,.0f} GB; the limit is {MOST_NODES_FOR_WALKS:,} nodes, "
            "so use triangle_balance or frustration"
        )
    signs = np.sign(graph.adjacency_without_loops.toarray())
    return signs, np.abs(signs)


def walk_balance(graph: GraphLike) -> WalkBalance:
    """The balance of all closed walks, the longer counting less (Estrada and Benzi, 2014).

    Examples
    --------
    >>> walk_balance([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]])
    WalkBalance(value=0.685788)
    """
    graph = as_graph(graph)
    if graph.core.is_balanced():
        return WalkBalance(0.0, graph)
    signed, unsigned = (np.logaddexp.reduce(np.linalg.eigvalsh(m)) for m in _sign_matrices(graph))
    return WalkBalance(min(float(signed - unsigned), 0.0), graph)
