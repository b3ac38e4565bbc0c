"""From a caller's arrays and matrices, of any type or layout, to those that the kernels read."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sygno_fast import _core

_MOST_ENTRIES = 2**31 - 2


def node_places(ends: Any) -> NDArray[np.int32]:
    with suppress(TypeError, ValueError):
        places = np.asarray(ends)
        if (
            not places.size
            or places.dtype == np.int32
            or (places.dtype.kind in "iu" and 0 <= places.min() <= places.max() <= _MOST_ENTRIES)
        ):
            return places.astype(np.int32, copy=False)
    raise ValueError("an edge's ends must be whole numbers: places among the nodes, from 0")


def real_numbers(values: Any) -> NDArray[np.float64]:
    try:
        numbers = np.asarray(values.filled(0) if hasattr(values, "filled") else values)
        if numbers.dtype.kind == "c":
            raise TypeError("they are complex")
        return np.require(numbers, np.float64, "A")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"a graph's weights must be real numbers: {error}") from None


def compile_matrix(matrix: Any) -> tuple[_core.SignedGraph, NDArray[np.float64]]:
    """The checked edges, and the self-loops. The caller's matrix is never changed."""
    weights: Any = matrix if sparse.issparse(matrix) else real_numbers(matrix)
    if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, not of shape {weights.shape}")
    if max(weights.shape[0], getattr(weights, "nnz", 0)) > _MOST_ENTRIES:
        raise ValueError(f"a graph can have at most {_MOST_ENTRIES:,} nodes or matrix entries")
    if isinstance(weights, np.ndarray):
        return _core.SignedGraph(weights), _checked_loops(weights.diagonal().copy())
    rows = weights.tocsr()
    with suppress(ValueError):  # most are already in the form that the kernels read
        return _of_rows(rows), np.zeros(rows.shape[0])
    rows = sparse.csr_array(
        (real_numbers(rows.data), rows.indices, rows.indptr), rows.shape, copy=True
    )
    rows.check_format()
    rows.sum_duplicates()
    loops = _checked_loops(rows.diagonal())
    rows.data[rows.indices == np.repeat(np.arange(len(loops)), np.diff(rows.indptr))] = 0
    rows.eliminate_zeros()
    return _of_rows(rows), loops


def _of_rows(rows: Any) -> _core.SignedGraph:
    offsets, neighbors = (np.asarray(part, np.int32) for part in (rows.indptr, rows.indices))
    return _core.SignedGraph(offsets, neighbors, real_numbers(rows.data))


def _checked_loops(loops: NDArray[np.float64]) -> NDArray[np.float64]:
    if not np.isfinite(loops).all():
        row = np.isfinite(loops).argmin()
        raise ValueError(
            f"the weight in row {row}, column {row} is NaN or infinite; use 0 for none"
        )
    return loops
