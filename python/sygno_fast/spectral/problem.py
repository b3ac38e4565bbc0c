"""One eigenproblem, and the steps from which its solvers are made."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import Graph
from sygno_fast.runtime.threads import one_blas_thread

Reals: TypeAlias = NDArray[np.float64]

# For a tiny eigenvalue, the residual may be as large as the rounding error of the largest degree.
ROUNDING_RESIDUAL = 1e-14
BLOCK_SIZE = 4
LEAST_NODES_FOR_LOBPCG = 5 * BLOCK_SIZE  # SciPy solves anything smaller as a dense matrix.

_TRIAL_ITERATIONS = 24  # These show how small the eigenvalue is.
_FIRST_ITERATIONS = 400  # This is enough for most graphs that need no factorization.
_MORE_ITERATIONS = 20_000
_BLOCK_ITERATIONS = 100
_RESTARTS = 4
# Below these shares of the diagonal, an eigenvalue is worth a factorization: at once, and when the
# first iterations have failed.
_TINY_EIGENVALUE, _SMALL_EIGENVALUE = 0.005, 0.1
_MOST_NODES_WITHOUT_BLAS_THREADS = 10_000  # OpenBLAS shares out only longer vectors.

# Warning filters and BLAS's threads are global, so two threads must not change them at once.
_settings_lock = threading.Lock()


class ConvergenceError(RuntimeError):
    """The error raised when an eigensolver does not reach its tolerance.

    `algebraic_conflict` and `eigenvector_centrality` raise it rather than return an inaccurate
    vector. `frustration` measures balance without an eigenvector.

    Examples
    --------
    >>> from sygno_fast import algebraic_conflict, frustration
    >>> graph = [[0, 1, -1], [1, 0, -1], [-1, -1, 0]]
    >>> try:
    ...     camps = algebraic_conflict(graph)
    ... except ConvergenceError:
    ...     camps = frustration(graph)
    >>> camps.labels.tolist()
    [0, 0, 1]
    """


class Eigenpair(NamedTuple):
    """An eigenvalue, its unit vector, and the length of the residual."""

    value: float
    vector: Reals
    residual: float


def dense_eigenpair(
    graph: Graph, diagonal: Reals, scale: Reals | None, count: int = 1
) -> tuple[Eigenpair, Reals]:
    """Return the least eigenpair and the `count` least eigenvalues, by LAPACK."""
    from scipy.linalg import lapack  # The checks in eigh take longer than the solve.

    matrix = graph.core.to_matrix()
    matrix *= -1 if scale is None else -np.outer(scale, scale)
    matrix.flat[:: len(matrix) + 1] = diagonal
    values, vectors, _, _, failed = lapack.dsyevr(matrix, range="I", il=1, iu=count)
    if failed:
        raise ConvergenceError("LAPACK found no eigenvector; frustration() needs none")
    vector = vectors[:, 0]
    image = matrix @ vector
    value = float(vector @ image)
    image -= value * vector
    return Eigenpair(max(value, 0), vector, float(image @ image) ** 0.5), values[:count]


@contextmanager
def _lobpcg_settings(nodes: int) -> Iterator[None]:
    """Silence LOBPCG's warnings and, on a large graph, keep BLAS to one thread.

    BLAS's threads gain nothing on a few vectors, and they spin on the cores that ours need.
    """
    large = nodes > _MOST_NODES_WITHOUT_BLAS_THREADS
    with (
        _settings_lock,
        warnings.catch_warnings(),
        one_blas_thread if large else nullcontext(),
    ):
        warnings.simplefilter("ignore")  # It warns of stopping early, which the residual shows.
        yield


class Problem:
    """The matrix ``diag(diagonal) - S A S``, whose least eigenpair SciPy's LOBPCG finds.

    S is ``diag(scale)`` or the identity. The matrix is divided by `size`, its largest entry, since
    LOBPCG's own tests assume about unit size. The residual may be `relative` times the eigenvalue.
    """

    def __init__(self, graph: Graph, diagonal: Reals, scale: Reals | None, relative: float) -> None:
        self.size = float(diagonal.max())
        self._graph, self._diagonal, self._scale = graph, diagonal / self.size, scale
        self._relative = relative

    def tolerance(self, pair: Eigenpair) -> float:
        return max(self._relative * pair.value, ROUNDING_RESIDUAL)

    def converged(self, pair: Eigenpair) -> bool:
        return pair.residual <= self.tolerance(pair)

    def answer(self, pair: Eigenpair) -> Eigenpair:
        """Return the pair in the caller's units, or raise ConvergenceError."""
        if not self.converged(pair):
            raise ConvergenceError(
                f"the eigenvector did not converge: its residual is "
                f"{pair.residual * self.size:.2g}; frustration() needs no eigenvector"
            )
        return Eigenpair(max(pair.value, 0) * self.size, pair.vector, pair.residual * self.size)

    def apply(self, vector: Reals) -> Reals:
        return np.asarray(self._matrix @ vector)

    def measure(self, vector: Reals) -> Eigenpair:
        # These sums avoid BLAS, whose threads would go on spinning during the next product.
        vector = vector / np.sqrt((vector * vector).sum())
        image = self.apply(vector)
        value = float((vector * image).sum())
        return Eigenpair(value, vector, float(np.sqrt(((image - value * vector) ** 2).sum())))

    def solve(self, start: Reals) -> Eigenpair:
        """Iterate on one vector."""
        # A ring, whose eigenvalues are the closest of any graph's, takes a few steps for each node.
        iterations = min(_FIRST_ITERATIONS + 10 * len(start), _MORE_ITERATIONS)
        return self.refine(self.measure(start), iterations)

    def solve_block(self, pair: Eigenpair, others: Reals) -> tuple[Eigenpair, float]:
        """Iterate on a pair's vector and the columns of `others` together.

        One vector can settle on the second eigenpair, but those beside it then find the first.
        Return the least pair, and an upper bound on the gap to the next eigenvalue.
        """
        block = np.column_stack([pair.vector, others])
        values, vectors, _ = self._lobpcg(block, self.tolerance(pair), _BLOCK_ITERATIONS)
        return self.solve(vectors[:, 0]), float(values[1] - values[0])

    def refine(self, pair: Eigenpair, iterations: int) -> Eigenpair:
        """Run LOBPCG from a pair's vector."""
        # The tolerance depends on the eigenvalue, so it is set again as the estimate falls.
        for _ in range(_RESTARTS):
            values, vectors, residuals = self._lobpcg(
                pair.vector[:, None], self.tolerance(pair), iterations
            )
            pair = Eigenpair(float(values[0]), vectors[:, 0], float(residuals))
            if self.converged(pair):
                break
        return pair

    def _lobpcg(self, block: Reals, tolerance: float, iterations: int) -> tuple[Reals, Reals, Any]:
        """Return the least eigenvalues in ascending order, their vectors and their residuals."""
        from scipy.sparse.linalg import lobpcg

        with _lobpcg_settings(len(block)):
            values, vectors, residuals = lobpcg(
                self._apply_block,
                np.linalg.qr(block)[0] if block.shape[1] > 1 else block,
                M=self._precondition,
                tol=0.75 * tolerance,
                maxiter=iterations,
                largest=False,
                retResidualNormsHistory=True,
            )
        return np.asarray(values, np.float64), np.asarray(vectors, np.float64), residuals[-1]

    def _apply_block(self, block: Reals) -> Reals:
        return np.array([self.apply(vector) for vector in block.T]).T

    def _precondition(self, block: Reals) -> Reals:
        return block / self._diagonal[:, None]

    @cached_property
    def _matrix(self) -> Any:
        weights: Any = self._graph.adjacency_without_loops / self.size
        if self._scale is not None:
            weights = (
                scipy.sparse.diags_array(self._scale)
                @ weights
                @ scipy.sparse.diags_array(self._scale)
            )
        return scipy.sparse.diags_array(self._diagonal) - weights


class NativeProblem(Problem):
    """The same problem, with a native product and iteration, and a factorization where that helps.

    With `by_tree`, the iteration is preconditioned by a spanning tree.
    """

    def __init__(
        self,
        graph: Graph,
        diagonal: Reals,
        scale: Reals | None,
        relative: float,
        *,
        by_tree: bool,
        threads: int,
    ) -> None:
        super().__init__(graph, diagonal, scale, relative)
        self.is_factored = False
        self._laplacian = _core.Laplacian(
            graph.core,
            self._diagonal,
            np.zeros(0) if scale is None else scale,
            factor=1 / self.size,
            preconditioned=by_tree,
            threads=threads,
        )

    def apply(self, vector: Reals) -> Reals:
        return self._laplacian.apply(vector)

    def approach(self, start: Reals, relative: float, iterations: int | None = None) -> Eigenpair:
        """Iterate natively, until the residual is `relative` times the eigenvalue."""
        tolerances = 0.7 * relative, 0.7 * ROUNDING_RESIDUAL
        iterations = iterations or _FIRST_ITERATIONS
        return self.measure(self._laplacian.approach_least_vector(start, *tolerances, iterations))

    def solve(self, start: Reals) -> Eigenpair:
        """Iterate on one vector, and factor the matrix once that promises to be faster."""
        pair = self.approach(start, self._relative, _TRIAL_ITERATIONS)
        if not self.converged(pair):
            # The factors save more steps the smaller the eigenvalue is beside the diagonal.
            if pair.value < _TINY_EIGENVALUE * (self._diagonal * pair.vector**2).sum():
                self._factor()
            else:
                self._laplacian.shift_tree(pair.value)
            pair = self.approach(pair.vector, self._relative)
        if not self.converged(pair):
            if pair.value < _SMALL_EIGENVALUE:
                self._factor()
            pair = self.persevere(pair.vector)
        return pair

    def persevere(self, start: Reals) -> Eigenpair:
        """Iterate for as long as any graph may need, without starting a factorization."""
        return self.approach(start, self._relative, _MORE_ITERATIONS)

    def solve_block(self, pair: Eigenpair, others: Reals) -> tuple[Eigenpair, float]:
        if pair.value < _SMALL_EIGENVALUE:
            self._factor()
        return super().solve_block(pair, self._precondition(others))

    def _factor(self) -> None:
        self._laplacian.eliminate()
        self.is_factored = True

    def _precondition(self, block: Reals) -> Reals:
        if not self.is_factored:
            return super()._precondition(block)
        return np.array([self._laplacian.precondition(vector) for vector in block.T]).T
