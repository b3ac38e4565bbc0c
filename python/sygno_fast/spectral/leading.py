"""The eigenvector of the largest eigenvalue of a connected graph's weight matrix A.

It is the least eigenvector of ``shift * I - A``, which is positive definite.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model import Graph
from sygno_fast.runtime import DEFAULT_SEED, generator
from sygno_fast.spectral.problem import Eigenpair, NativeProblem, Reals, dense_eigenpair

_MOST_NODES_FOR_LAPACK = 60  # Up to this size a dense solve beats an iteration.
_MOST_ARCS_PER_TREE_NODE = 2.1
_RELATIVE_RESIDUAL = 2e-12  # The vector is the result, and its error is the residual over the gap.
# Gaps are shares of the largest degree. Below the first, LAPACK's vector has an error over 1e-10.
# Below the second, the iteration's has one over 1e-3, and the eigenvalues count as tied.
_NARROW_GAP, _TIED_GAP = 1e-6, 1e-9
# If the eigenvalue is repeated, about one pair of random starts in 1,500 ends this close together.
_SAME_VECTOR = 1e-3
_LEAST_PART = 1e-4  # A part with less of the vector's squared length is only its fringe.
_ROUGH_RESIDUALS = (1e-5, 1e-8, _RELATIVE_RESIDUAL)


class TiedEigenvalueError(ValueError):
    """The error raised when the largest eigenvalue has more than one eigenvector."""


def leading_vector(graph: Graph, camps: NDArray[np.int8], threads: int) -> Reals:
    """Return the unit leading eigenvector, of either sign. `camps` must satisfy a spanning tree."""
    strengths = graph.strengths
    shift = (1 + 1e-9) * (strengths + np.abs(graph.loops)).max()
    diagonal = shift - graph.loops
    if graph.core.satisfies(camps):
        return np.copysign(_perron_vector(graph, diagonal, camps * strengths, threads), camps)
    if graph.n_nodes <= _MOST_NODES_FOR_LAPACK:
        pair, values = dense_eigenpair(graph, diagonal, None, 2)
        gap = (values[1] - values[0]) / diagonal.max()
    else:
        # The diagonal is only a shift, so a spanning tree helps only if it is most of the graph.
        by_tree = graph.core.arcs < _MOST_ARCS_PER_TREE_NODE * graph.n_nodes
        problem = NativeProblem(
            graph, diagonal, None, _RELATIVE_RESIDUAL, by_tree=by_tree, threads=threads
        )
        random = generator(DEFAULT_SEED)
        pair, gap = problem.solve(strengths * random.uniform(0.5, 1, graph.n_nodes)), np.inf
        if not (problem.converged(pair) and _dominates(graph, shift - pair.value * problem.size)):
            start = random.standard_normal(graph.n_nodes)
            if by_tree or problem.is_factored:
                # A preconditioner leads every start to much the same vector of a tied pair.
                pair, gap = problem.solve_block(pair, start[:, None])
            else:
                pair, gap = _look_for_tie(problem, pair, start)
        if gap >= _TIED_GAP:
            pair = problem.answer(pair)
    if gap < _TIED_GAP:
        raise TiedEigenvalueError(
            "the two largest eigenvalues are tied, so no one eigenvector gives the centralities; "
            "rank the nodes by Graph.strengths instead"
        )
    return pair.vector


def _perron_vector(graph: Graph, diagonal: Reals, start: Reals, threads: int) -> Reals:
    """Return the vector of a balanced graph, whose largest eigenvalue is never repeated.

    The next one may still be too close to tell apart. An iteration then keeps the mixture of the
    two that it started with, so a start that has the graph's symmetries gives mirror nodes one
    value, where LAPACK or a random start would not.
    """
    if graph.n_nodes <= _MOST_NODES_FOR_LAPACK:
        pair, values = dense_eigenpair(graph, diagonal, None, 2)
        if values[1] - values[0] > _NARROW_GAP * diagonal.max():
            return pair.vector
    # A spanning tree that leaves out edges would treat mirror nodes differently.
    is_tree = graph.core.arcs == 2 * (graph.n_nodes - 1)
    new_problem = partial(
        NativeProblem, graph, diagonal, None, _RELATIVE_RESIDUAL, by_tree=is_tree, threads=threads
    )
    problem = new_problem()
    pair = problem.solve(start)
    # So do the random factors, which matters only if the vector has parts that hardly touch.
    if problem.is_factored and _has_bottleneck(graph, pair.vector, problem.size):
        symmetric = new_problem().persevere(start)
        if problem.converged(symmetric):
            pair = symmetric
    return problem.answer(pair).vector


def _has_bottleneck(graph: Graph, vector: Reals, size: float) -> bool:
    """Tell whether shifting a vector between two of its parts would hardly change its residual."""
    from scipy.sparse.csgraph import connected_components

    couplings = abs(graph.adjacency_without_loops)
    couplings.data *= np.repeat(vector, np.diff(couplings.indptr)) * vector[couplings.indices]
    firm = (abs(couplings) > _TIED_GAP * size).astype(np.float64)
    parts = connected_components(firm, connection="strong")[1]
    return bool(np.count_nonzero(np.bincount(parts, vector**2) > _LEAST_PART) > 1)


def _dominates(graph: Graph, eigenvalue: float) -> bool:
    """Tell whether an eigenvalue's square is well over half of the sum of all their squares."""
    squares = sum(part @ part for part in (graph.core.weights, graph.loops))
    return bool(eigenvalue**2 > 0.51 * squares)


def _look_for_tie(problem: NativeProblem, pair: Eigenpair, start: Reals) -> tuple[Eigenpair, float]:
    """Return the pair and the gap, which is infinite if another start leads to the same vector."""
    for relative in _ROUGH_RESIDUALS:
        other = problem.approach(start, relative)
        start = other.vector
        if problem.converged(pair) and 1 - (start * pair.vector).sum() ** 2 < _SAME_VECTOR**2:
            return pair, np.inf
    return problem.solve_block(pair, start[:, None])
