"""The least eigenpair of a connected, unbalanced graph's signed Laplacian."""

import threading
import warnings
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_Reals: TypeAlias = NDArray[np.float64]
_Operator: TypeAlias = Callable[[_Reals], _Reals]

_MOST_NODES_FOR_LAPACK = 250  # below this, a dense solve beats LOBPCG's Python loop
# The residual allowed: a share of the eigenvalue, whose own error is about its square, or else
# what rounding leaves of the largest degree.
_RELATIVE_RESIDUAL = 1e-7
_ROUNDING_RESIDUAL = 1e-14
_CHEAP_ITERATIONS = 400  # by then, a graph that scaling alone can solve is solved
_FACTORED_ITERATIONS = 2000
_RESTARTS = 4

# catch_warnings changes global state, so two threads must not be inside it at once.
_warnings_lock = threading.Lock()


class ConvergenceError(RuntimeError):
    """The eigensolver did not reach its tolerance."""


class Eigenpair(NamedTuple):
    value: float
    vector: _Reals
    residual: float


def least_eigenpair(
    adjacency: "sparse.csr_array[np.float64]", degrees: _Reals, random: np.random.Generator
) -> Eigenpair:
    """The least eigenvalue of diag(degrees) - adjacency. It converges or raises."""
    from scipy.linalg import eigh

    scale = float(degrees.max())  # LOBPCG's own tests assume a matrix of about unit size

    def laplacian(block: _Reals) -> _Reals:
        image: _Reals = degrees[:, None] * block - adjacency @ block
        return image / scale

    if len(degrees) <= _MOST_NODES_FOR_LAPACK:
        dense = np.diag(degrees) - adjacency.toarray()
        pair = _measure(laplacian, eigh(dense, subset_by_index=(0, 0), check_finite=False)[1])
    else:
        # Any fixed start could be orthogonal to the answer, and end on another eigenvector.
        pair = _measure(laplacian, random.standard_normal((len(degrees), 1)))
        inverse_degrees = scale / degrees[:, None]
        pair = _refine(laplacian, lambda block: inverse_degrees * block, pair, _CHEAP_ITERATIONS)
        if pair.residual > _tolerance(pair):
            pair = _refine(laplacian, _factor(adjacency, degrees), pair, _FACTORED_ITERATIONS)
        if pair.residual > _tolerance(pair):
            raise ConvergenceError(
                f"the least eigenvalue did not converge: about {pair.value * scale:.6g}, with a "
                f"residual of {pair.residual * scale:.2g}; frustration() needs no eigenvalue"
            )
    return Eigenpair(max(pair.value, 0) * scale, pair.vector[:, 0], pair.residual * scale)


def _tolerance(pair: Eigenpair) -> float:
    return max(_RELATIVE_RESIDUAL * pair.value, _ROUNDING_RESIDUAL)


def _measure(laplacian: _Operator, vector: _Reals) -> Eigenpair:
    vector = vector / np.linalg.norm(vector)
    image = laplacian(vector)
    value = float(np.vdot(vector, image))
    return Eigenpair(value, vector, float(np.linalg.norm(image - value * vector)))


def _factor(adjacency: "sparse.csr_array[np.float64]", degrees: _Reals) -> _Operator:
    """The Laplacian's inverse. Rings, grids and trees defeat scaling, but factor cheaply."""
    from scipy.sparse.linalg import splu

    definite = sparse.diags_array(degrees * (1 + _ROUNDING_RESIDUAL)) - adjacency
    factors = splu(
        (definite / degrees.max()).tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )
    solve: _Operator = factors.solve
    return solve


def _refine(
    laplacian: _Operator, preconditioner: _Operator, pair: Eigenpair, iterations: int
) -> Eigenpair:
    from scipy.sparse.linalg import lobpcg

    # The tolerance depends on the eigenvalue, so it is set again as the estimate falls.
    for _ in range(_RESTARTS):
        tolerance = _tolerance(pair)
        if pair.residual <= tolerance or iterations <= 0:
            break
        with _warnings_lock, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that it stopped early, which the residual shows
            _, vector, history = lobpcg(
                laplacian,
                pair.vector,
                M=preconditioner,
                tol=max(tolerance / 1000, _ROUNDING_RESIDUAL / 2),
                maxiter=iterations,
                largest=False,
                retLambdaHistory=True,
            )
        iterations -= len(history)
        pair = _measure(laplacian, np.asarray(vector, np.float64))
    return pair
