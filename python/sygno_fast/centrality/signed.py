"""Centralities that tell friends from enemies: signed degrees and PN centrality."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import DiGraph, Graph, GraphLike, node_index
from sygno_fast.model.conversion import as_graph_or_digraph
from sygno_fast.runtime import require_choice, thread_count
from sygno_fast.runtime.threads import one_blas_thread
from sygno_fast.spectral import ConvergenceError

if TYPE_CHECKING:
    import pandas as pd

_MODES = ("out", "in")
_RELATIVE_RESIDUAL = 1e-13  # On a large graph all values are near 1, so late digits rank the nodes.


def signed_degree(graph: GraphLike, *, mode: str = "out") -> "pd.DataFrame":
    """Count each node's positive and negative ties.

    Parameters
    ----------
    graph : Graph, DiGraph or graph-like
        Anything that `as_graph` takes, or a directed graph. Only the signs count, and self-loops
        do not.
    mode : {"out", "in"}, default "out"
        Whether to count the arcs that leave a node or those that reach it. On an undirected graph
        they are the same.

    Returns
    -------
    pandas.DataFrame
        A row for each node, with the counts ``positive`` and ``negative``, their difference
        ``net``, and ``ratio``, the share that is positive. A node without ties has a ratio of NaN.

    Examples
    --------
    >>> signed_degree([[0, 1, -1], [1, 0, 0], [-1, 0, 0]]).loc[0].to_dict()
    {'positive': 1.0, 'negative': 1.0, 'net': 0.0, 'ratio': 0.5}
    """
    import pandas as pd

    require_choice("mode", mode, _MODES)
    graph = as_graph_or_digraph(graph)
    if isinstance(graph, Graph):
        ties, negative = graph.degrees, _core.negative_degrees(graph.core)
    else:
        sources, targets, weights = graph.arc_arrays()
        ends = sources if mode == "out" else targets
        ties = np.bincount(ends, minlength=graph.n_nodes).astype(np.int32)
        negative = np.bincount(ends[weights < 0], minlength=graph.n_nodes).astype(np.int32)
    positive = np.subtract(ties, negative, dtype=np.int64)
    columns = {
        "positive": positive,
        "negative": ties - positive,
        "net": positive - negative,
        "ratio": positive / np.where(ties > 0, ties, np.nan),
    }
    return pd.DataFrame(columns, node_index(graph.nodes), copy=False)


def pn_centrality(
    graph: GraphLike, *, mode: str = "out", threads: int | None = None
) -> "pd.Series[float]":
    """Compute Everett and Borgatti's PN centrality.

    A node scores high if its friends score high and its enemies score low, and one without ties
    scores 1. Let P and N be the positive and negative ties among n nodes, and B be
    (P - 2N) / (2n - 2). The scores are (I - B)^-1 1. For arcs they are (I - BB')^-1 (I + B) 1,
    which is the same where every arc is returned with its sign.

    Parameters
    ----------
    graph : Graph, DiGraph or graph-like
        Anything that `as_graph` takes, or a directed graph. It may be disconnected. Only the signs
        count, and self-loops do not.
    mode : {"out", "in"}, default "out"
        Whether to score the arcs that leave a node or those that reach it. On an undirected graph
        they are the same.
    threads : int, optional
        The number of threads for an undirected graph. By default, one for each CPU that the process
        may use.

    Returns
    -------
    pandas.Series
        The centralities, indexed by node.

    Raises
    ------
    ValueError
        If the matrix has no inverse: for two nodes with a negative tie, or for a directed graph
        with a negative arc from every node to every other.
    ConvergenceError
        If the solve does not converge.

    References
    ----------
    .. [1] Everett and Borgatti (2014). Networks containing negative ties. Social Networks 38.

    Examples
    --------
    >>> pn_centrality([[0, 1, -1], [1, 0, 0], [-1, 0, 0]]).round(4).tolist()
    [1.0909, 1.2727, 0.4545]
    """
    import pandas as pd

    require_choice("mode", mode, _MODES)
    graph, threads = as_graph_or_digraph(graph), thread_count(threads)
    _refuse_singular(graph)
    if isinstance(graph, DiGraph):
        ones = np.ones(graph.n_nodes)
        arcs = _influence(graph.adjacency - scipy.sparse.diags_array(graph.adjacency.diagonal()))
        forward, back = (arcs, arcs.T) if mode == "out" else (arcs.T, arcs)
        scores = _solve(lambda vector: forward @ (back @ vector), ones + forward @ ones)
    else:
        scores = _core.pn_scores(graph.core, _RELATIVE_RESIDUAL, threads)
    return pd.Series(scores, node_index(graph.nodes), name="pn_centrality", copy=False)


def _refuse_singular(graph: Graph | DiGraph) -> None:
    """Refuse the two kinds of graph for which the system has no single solution."""
    nodes, directed = graph.n_nodes, isinstance(graph, DiGraph)
    if nodes != 2 and not directed:
        return
    weights = graph.arc_arrays()[2] if isinstance(graph, DiGraph) else graph.core.weights
    negative = np.count_nonzero(weights < 0)
    # No row or column of B sums to over 1 in size, so its norm reaches 1 only in these cases.
    if negative > 0 and (nodes == 2 or negative == nodes * (nodes - 1)):
        raise ValueError(
            "PN centrality is not defined where every pair of nodes is hostile; "
            "use signed_degree instead"
        )


def _influence(ties: Any) -> Any:
    """Return B for a sparse matrix of weights that has no self-loops."""
    signs = (ties.data > 0).view(np.int8) - 2 * (ties.data < 0).view(np.int8)
    entries = signs * (1 / max(2 * ties.shape[0] - 2, 1))
    return scipy.sparse.csr_array((entries, ties.indices, ties.indptr), ties.shape)


def _solve(
    multiply: Callable[[NDArray[np.float64]], NDArray[np.float64]], right: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Solve x - multiply(x) = right, which must be positive definite, by conjugate gradients."""
    from scipy.sparse.linalg import LinearOperator, cg

    system: Any = LinearOperator((len(right),) * 2, lambda x: x - multiply(x), dtype=np.float64)
    with one_blas_thread:  # Its threads gain nothing on single vectors.
        solution, failed = cg(system, right, rtol=_RELATIVE_RESIDUAL)
    if failed:
        raise ConvergenceError("PN centrality did not converge; use signed_degree instead")
    return np.asarray(solution, np.float64)
