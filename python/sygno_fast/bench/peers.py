"""The peers, each set up as well as its users could."""

import itertools
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import ArpackNoConvergence, eigsh, lobpcg

from sygno_fast.balance.eigensolver import RELATIVE_RESIDUAL
from sygno_fast.model import Graph

ACCURACY = 1e-8  # relative, of the eigenvalue
_MOST_NODES_FOR_EIGH = 2000
_MOST_ARPACK_PRODUCTS = 3e9  # in matrix entries: by then it is far behind the others


def dwave_annealer(graph: Graph) -> Callable[[int, int], float]:
    """A function of the sweeps and the seed, which gives one run's frustration."""
    try:
        import dimod
        from dwave.samplers import SimulatedAnnealingSampler
    except ImportError:
        raise ImportError("the peers are missing: pip install dwave-samplers") from None

    first, second, weights = graph.edge_arrays()
    model = dimod.BQM.from_numpy_vectors(
        np.zeros(graph.n_nodes), (first, second, -weights), 0, "SPIN"
    )
    sampler = SimulatedAnnealingSampler()
    # Its own choice of temperatures, which takes a Python loop over the edges, is made once here.
    temperatures = sampler.sample(model, num_sweeps=1).info["beta_range"]

    def run(sweeps: int, seed: int) -> float:
        found = sampler.sample(model, num_sweeps=sweeps, seed=seed, beta_range=temperatures)
        return float(np.abs(weights).sum() + found.record.energy.min()) / 2

    return run


def eigensolvers(graph: Graph, truth: float) -> dict[str, Callable[[], float]]:
    """Those of SciPy's solvers that reach `truth` from the adjacency matrix, sparse or made dense,
    each stopping at the residual that we do."""
    weights = graph.to_scipy()
    weights.setdiag(0)
    weights.eliminate_zeros()
    start = np.random.default_rng(0).standard_normal((graph.n_nodes, 1))

    def laplacian(dense: bool) -> tuple[Any, Any]:
        degrees: Any = abs(weights).sum(axis=1)
        if not dense:
            return (sparse.diags_array(degrees) - weights).tocsr(), degrees
        matrix = (-weights).toarray()
        np.fill_diagonal(matrix, degrees)
        return matrix, degrees

    def with_eigh() -> float:
        return float(
            linalg.eigh(laplacian(True)[0], subset_by_index=(0, 0), check_finite=False)[0][0]
        )

    def with_eigsh(dense: bool) -> float:
        restarts = int(_MOST_ARPACK_PRODUCTS / 20 / (weights.nnz + 40 * graph.n_nodes))
        try:
            matrix, _ = laplacian(dense)
            return float(
                eigsh(
                    matrix, 1, which="SA", v0=start[:, 0], tol=RELATIVE_RESIDUAL, maxiter=restarts
                )[0][0]
            )
        except ArpackNoConvergence:
            return np.nan

    def with_lobpcg(dense: bool) -> float:
        matrix, degrees = laplacian(dense)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            values, _ = lobpcg(
                matrix,
                start.copy(),
                M=lambda block: block / degrees[:, None],
                tol=RELATIVE_RESIDUAL * truth,
                maxiter=5000,
                largest=False,
            )
        return float(values[0].real)

    small = graph.n_nodes <= _MOST_NODES_FOR_EIGH
    solvers: dict[str, Callable[[], float]] = {"eigh": with_eigh} if small else {}
    forms = (False, True) if weights.nnz > graph.n_nodes**2 / 10 else (False,)
    for solve, dense in itertools.product((with_eigsh, with_lobpcg), forms):
        name = solve.__name__.removeprefix("with_") + ", dense" * dense
        if abs(solve(dense) - truth) <= ACCURACY * truth:
            solvers[name] = partial(solve, dense)
    return solvers
