"""A lower bound on frustration from its semidefinite relaxation.

If diag(y) - A is positive semidefinite, then s'As is at most sum(y) for any camps s, so every split
frustrates (sum|A| - sum(y)) / 4 or more. A good y comes from relaxing each camp to a unit vector.
Lanczos's method estimates how far that y must be raised. Since an iteration could miss the largest
eigenvalue, the raised y counts only once a Cholesky factorisation has succeeded.
"""

import itertools
import math
import time
from collections.abc import Iterator
from typing import TypeAlias, TypeVar

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model.arrays import to_csr
from sygno_fast.runtime.threads import check_stopped, one_blas_thread

_Reals = NDArray[np.float64]
_Singles = NDArray[np.float32]
_Real = TypeVar("_Real", np.float32, np.float64)
_Matrix: TypeAlias = "_Singles | scipy.sparse.csr_array[np.float32]"

# The vectors are improved in stages, and more time only adds stages, so it never lowers the bound.
# Each stage is a number of gradient steps, and then of Lanczos steps.
_STAGES = ((50, 32), (70, 80), (200, 160))
# The first stage ends early once the vectors' step is this small beside the square of the
# frustrated share. The bound on a nearly balanced graph is a small difference, and needs more.
_SETTLED_STEP = 0.005
_RANK = 24
_DENSE_SHARE = 0.1  # Dense products are faster once this share of the pairs have an edge.
# LAPACK factors the nodes that sparse elimination leaves, and ignores Ctrl-C meanwhile.
_PLANNED_DENSE_NODES = 4000  # These take 130 MB and a third of a second.
_MOST_DENSE_NODES = 5000  # This leaves room for an estimate that was too low.
_ATTEMPTS = 3  # Each failed factorisation widens the margin over the estimate fourfold.

_DEFAULT_SECONDS = 0.15  # Without a time limit, the first stage runs if it should take no longer.
_TIMED_SHARE = 0.3  # The bound may take this share of a time limit.


def semidefinite_seconds(graph: _core.SignedGraph, time_limit: float | None) -> float:
    """Return the time to set aside for `semidefinite_bound`, or 0 if it would take too long."""
    costs = _estimated_seconds(graph)
    if time_limit is None:
        costs, allowed = costs[:1], _DEFAULT_SECONDS
    else:
        allowed = max(_TIMED_SHARE * time_limit, min(_DEFAULT_SECONDS, time_limit / 2))
    return max((cost for cost in costs if cost <= allowed), default=0.0)


def semidefinite_bound(
    graph: _core.SignedGraph,
    random: np.random.Generator,
    seconds: float,
    known: float = 0,
    deadline: float = math.inf,
) -> float:
    """Return a weight that every split into two camps frustrates at least.

    `seconds` comes from `semidefinite_seconds`, and fixes the amount of work. The work ends early
    if it cannot beat the bound that is `known`, which is then returned. On a machine that is slower
    than was estimated, no further stage is begun unless it should end by the deadline.
    """
    costs = [cost for cost in _estimated_seconds(graph) if cost <= seconds]
    if not costs:
        return known
    # BLAS's own threads would ignore `threads`, and they are very slow on a busy machine.
    with one_blas_thread:
        return _bound_in_stages(graph, random, costs, known, deadline)


def _bound_in_stages(
    graph: _core.SignedGraph,
    random: np.random.Generator,
    costs: list[float],
    known: float,
    deadline: float,
) -> float:
    """Run one stage for each of the estimated `costs`, and prove the best bound among them."""
    size = 2.0 ** math.frexp(np.abs(graph.weights).max())[1]  # Dividing by this is exact.
    matrix = to_csr(graph)
    matrix.data = matrix.data / size  # The indices stay shared with the graph.
    strengths = np.asarray(abs(matrix).sum(axis=1), np.float64)
    total, nodes = strengths.sum(), len(strengths)

    def bound_from(diagonal: _Reals) -> float:
        # A factor R that is found in floating point has R'R = M + E, where the norm of E is at most
        # about (n + 1) u trace(M) (Demmel 1989; Rump 2006). So s'Ms is at least -n times that. This
        # allows four times as much, and the same share of the total weight for the two sums.
        rounding = 2 * np.finfo(float).eps * nodes * (nodes + 4) * (np.abs(diagonal).sum() + total)
        return float(size * (total - diagonal.sum() - rounding) / 4)

    dense = graph.arcs > _DENSE_SHARE * nodes**2
    rows = matrix.data.astype(np.float32), matrix.indices, matrix.indptr
    rounded: scipy.sparse.csr_array[np.float32] = scipy.sparse.csr_array(rows, matrix.shape)
    single: _Matrix = rounded.toarray() if dense else rounded
    ascent = _ascend(single, strengths + 1e-15, random)
    estimates = []
    for stage, (gradient_steps, lanczos_steps) in enumerate(_STAGES[: len(costs)]):
        if stage and time.monotonic() + costs[stage] - costs[stage - 1] > deadline:
            break
        for _ in range(gradient_steps):
            vectors, settled = next(ascent)
            if settled and stage == 0:
                break
        pulls = np.asarray(single @ vectors, np.float64)
        if bound_from(np.einsum("ij,ij->i", pulls, vectors)) <= known:
            return known  # No y has a smaller sum than these vectors' objective.
        y = _row_norms(pulls)
        start = 0.01 * random.standard_normal(nodes) + vectors[:, 0].astype(np.float64)
        largest, error = _largest_eigenvalue(single, y, start, lanczos_steps)
        estimates.append((y * largest, y * error))
    least, margin = min(estimates, key=lambda estimate: np.sum(estimate))
    for attempt in range(_ATTEMPTS):
        diagonal = least + 4**attempt * margin
        if bound_from(diagonal) <= known:
            break
        if has_cholesky_factor(scipy.sparse.diags_array(diagonal, format="csr") - matrix):
            return bound_from(diagonal)
    return known


def _estimated_seconds(graph: _core.SignedGraph) -> list[float]:
    """Estimate the time that the bound takes if it ends after each stage."""
    nodes, arcs = len(graph.offsets) - 1, graph.arcs
    # Elimination leaves about this many nodes of a random graph, and fewer of most others.
    remaining = nodes * arcs / (arcs + 6 * nodes) if arcs else math.inf
    if remaining > _PLANNED_DENSE_NODES:
        return [math.inf] * len(_STAGES)
    # These are nanoseconds on one core of a server of 2023.
    product = min(arcs, _DENSE_SHARE * nodes**2)
    gradient_step, lanczos_step = 5 * product + 40 * nodes + 2e4, product + 5 * nodes + 1e4
    proof = 0.005 * remaining**3 + 8 * remaining**2 + 35 * arcs + 4000 * nodes
    stages = [gradient * gradient_step + lanczos * lanczos_step for gradient, lanczos in _STAGES]
    return [(proof + cost) / 1e9 for cost in itertools.accumulate(stages)]


def _row_norms(rows: NDArray[_Real]) -> NDArray[_Real]:
    """Return each row's length, raised a little so that it is never 0."""
    norms: NDArray[_Real] = np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-30)
    return norms


def _unit_rows(rows: _Singles) -> _Singles:
    rows /= _row_norms(rows)[:, None]
    return rows


def _ascend(
    matrix: _Matrix, strengths: _Reals, random: np.random.Generator
) -> Iterator[tuple[_Singles, bool]]:
    """Yield unit vectors with an ever greater sum of weighted inner products, by Nesterov steps.

    Each comes with whether they have nearly stopped moving.
    """
    nodes, total = len(strengths), strengths.sum()
    # With momentum, a step longer than 4/3 over the least eigenvalue's size would swing for ever.
    swing, _ = _largest_eigenvalue(-matrix, strengths, random.standard_normal(nodes), 12)
    lengths = (1.25 / (max(swing, 1 / nodes) * strengths)).astype(np.float32)[:, None]
    vectors = _unit_rows(random.standard_normal((nodes, _RANK), np.float32))
    change = np.zeros_like(vectors)
    for step in itertools.count():
        check_stopped()
        ahead = vectors + step / (step + 6) * change
        pulls = matrix @ ahead
        frustrated = (1 - np.vdot(pulls, ahead) / total) / 2
        ahead += lengths * pulls
        earlier, vectors = vectors, _unit_rows(ahead)
        change = vectors - earlier
        moved = math.sqrt(np.vdot(change, change) / nodes)
        yield vectors, bool(moved < _SETTLED_STEP * frustrated**2)


def _largest_eigenvalue(
    matrix: _Matrix, y: _Reals, start: _Reals, steps: int
) -> tuple[float, float]:
    """Estimate the least t for which t diag(y) - A is semidefinite, and the estimate's error."""
    scale, vector = y**-0.5, start * y**0.5
    vector /= math.sqrt(np.square(vector).sum())
    earlier, length = vector, 0.0
    tridiagonal = np.zeros((steps + 1, steps + 1))
    for step in range(steps):
        image = scale * (matrix @ (scale * vector).astype(np.float32)) - length * earlier
        tridiagonal[step, step] = (image * vector).sum()
        image -= tridiagonal[step, step] * vector
        tridiagonal[step + 1, step] = length = math.sqrt(np.square(image).sum() + 1e-30)
        earlier, vector = vector, image / length
    halfway, largest = (np.linalg.eigvalsh(tridiagonal[:k, :k])[-1] for k in (steps // 2, steps))
    return largest, 2 * (largest - halfway) + 0.3 * abs(largest - 1) + 1e-5


def has_cholesky_factor(matrix: "scipy.sparse.csr_array[np.float64]") -> bool:
    """Return whether a Cholesky factorisation of the symmetric matrix runs to its end.

    Nodes of low degree are eliminated first, many at a time, which leaves LAPACK a smaller matrix.
    The answer is also False if that one is too large.
    """
    from scipy.linalg.lapack import dpotrf

    # A round of elimination costs more than it saves on a small or a fairly dense matrix.
    while (nodes := matrix.shape[0]) > 500 and matrix.nnz < 0.02 * nodes**2:
        check_stopped()
        diagonal = matrix.diagonal()
        if not (diagonal > 0).all():
            return False
        # The pivots have the least degree among their neighbours, so no two of them are adjacent.
        ranks = np.diff(matrix.indptr) + np.arange(nodes) * (math.sqrt(5) - 1) / 2 % 1
        pivots = np.minimum.reduceat(ranks[matrix.indices], matrix.indptr[:-1]) == ranks
        if pivots.sum() < 0.01 * nodes:
            break
        others = matrix[~pivots]
        factor = others[:, pivots] @ scipy.sparse.diags_array(1 / np.sqrt(diagonal[pivots]))
        matrix = others[:, ~pivots] - factor @ factor.T
    if matrix.shape[0] > _MOST_DENSE_NODES:
        return False
    factor, failed = dpotrf(matrix.toarray().T, lower=True, clean=False, overwrite_a=True)
    return not failed and bool(np.isfinite(factor.diagonal()).all())
