"""From a caller's arrays and matrices, of any type or layout, to those that the kernels read."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model.correlations import correlation_weights

_MOST_ENTRIES = 2**31 - 2
_Rows = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]


def node_places(ends: Any) -> NDArray[np.int32]:
    """Return edges' ends as 32-bit positions among the nodes."""
    with suppress(TypeError, ValueError):
        places = np.asarray(ends)
        if (
            not places.size
            or places.dtype == np.int32
            or (places.dtype.kind in "iu" and 0 <= places.min() <= places.max() <= _MOST_ENTRIES)
        ):
            return places.astype(np.int32, copy=False)
    raise ValueError("an edge's ends must be whole numbers: positions among the nodes, from 0")


def real_numbers(values: Any) -> NDArray[np.float64]:
    """Return weights as 64-bit floats, with 0 for any masked entry."""
    try:
        numbers = np.asarray(values.filled(0) if hasattr(values, "filled") else values)
        if numbers.dtype.kind == "c":
            raise TypeError("they are complex")
        return np.require(numbers, np.float64, "A")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"a graph's weights must be real numbers: {error}") from None


def aligned_by_label(frame: Any) -> Any:
    """Return a square DataFrame with its columns in the order of its rows.

    Labels are compared as text too, since pandas reads a header as text and an index as numbers.
    An axis that only counts from 0 has no labels, and takes those of the other.
    """
    if frame.shape[0] != frame.shape[1] or frame.index.equals(frame.columns):
        return frame
    for spell in (lambda label: label, str):
        rows, columns = (list(map(spell, axis)) for axis in frame.axes)
        places = {label: place for place, label in enumerate(columns)}
        if len(places) == len(rows) and places.keys() == set(rows):
            return frame.iloc[:, [places[label] for label in rows]]
    counting = list(map(str, range(len(frame))))
    if columns == counting:
        return frame
    if rows == counting:
        return frame.set_axis(frame.columns)
    raise ValueError(
        f"an adjacency matrix needs the same labels, each once, on its rows ({rows[:5]}) and its "
        f"columns ({columns[:5]}); to match them by position, give frame.to_numpy()"
    )


class CompiledMatrix(NamedTuple):
    core: _core.SignedGraph
    loops: NDArray[np.float64]
    is_correlation: bool = False


def _square_weights(matrix: Any) -> tuple[Any, bool]:
    """Return a square matrix's weights, and whether it is a correlation matrix."""
    weights: Any = matrix if scipy.sparse.issparse(matrix) else real_numbers(matrix)
    if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, not of shape {weights.shape}")
    if max(weights.shape[0], getattr(weights, "nnz", 0)) > _MOST_ENTRIES:
        raise ValueError(f"a graph can have at most {_MOST_ENTRIES:,} nodes or matrix entries")
    if isinstance(weights, np.ndarray) and weights.diagonal().any():
        correlations = correlation_weights(weights, np.asarray(matrix).dtype)
        if correlations is not None:
            return correlations, True
    return weights, False


def _tidy_rows(rows: Any) -> "scipy.sparse.csr_array[np.float64]":
    """Return a checked copy of a CSR matrix, with each entry once."""
    tidy: scipy.sparse.csr_array[np.float64] = scipy.sparse.csr_array(
        (real_numbers(rows.data), rows.indices, rows.indptr), rows.shape, copy=True
    )
    tidy.check_format()
    tidy.sum_duplicates()
    return tidy


def matrix_arcs(matrix: Any) -> tuple[_Rows, bool]:
    """Return a checked copy of a square matrix's rows, and whether it is a correlation matrix."""
    weights, is_correlation = _square_weights(matrix)
    if isinstance(weights, np.ndarray):
        places = np.flatnonzero(weights != 0)
        offsets = places.searchsorted(np.arange(len(weights) + 1) * len(weights)).astype(np.int32)
        targets, values = (places % len(weights)).astype(np.int32), weights.take(places)
    else:
        rows = weights.tocsr()
        if tidy := _core.copy_tidy_rows(*_row_arrays(rows)):  # Most matrices need no tidying.
            return tidy, is_correlation
        rows = _tidy_rows(rows)
        rows.eliminate_zeros()
        offsets, targets, values = _row_arrays(rows)
    if not np.isfinite(values).all():
        place = np.isfinite(values).argmin()
        raise _not_finite(offsets.searchsorted(place, "right") - 1, targets[place])
    return (offsets, targets, values), is_correlation


def compile_matrix(matrix: Any) -> CompiledMatrix:
    """Return a matrix's checked edges and its self-loops, without changing the matrix."""
    weights, is_correlation = _square_weights(matrix)
    if isinstance(weights, np.ndarray):
        core = _core.SignedGraph(weights)
        return CompiledMatrix(core, _checked_loops(weights.diagonal().copy()), is_correlation)
    rows = weights.tocsr()
    with suppress(ValueError):  # Most matrices need no tidying, so they are tried as they are.
        return CompiledMatrix(_core.SignedGraph(*_row_arrays(rows)), np.zeros(rows.shape[0]))
    rows = _tidy_rows(rows)
    loops = _checked_loops(rows.diagonal())
    rows.data[rows.indices == np.repeat(np.arange(len(loops)), np.diff(rows.indptr))] = 0
    rows.eliminate_zeros()
    return CompiledMatrix(_core.SignedGraph(*_row_arrays(rows)), loops)


def to_csr(core: _core.SignedGraph) -> "scipy.sparse.csr_array[np.float64]":
    """Return the weight matrix, which shares the memory of `core`."""
    arrays, nodes = (core.weights, core.neighbors, core.offsets), len(core.offsets) - 1
    matrix: scipy.sparse.csr_array[np.float64] = scipy.sparse.csr_array(
        arrays, shape=(nodes, nodes)
    )
    matrix.has_canonical_format = True
    return matrix


def summed_matrix(
    values: NDArray[Any], rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]
) -> "scipy.sparse.csr_array[Any]":
    """Return the matrix of these entries, in which those with one row and column are summed."""
    entries = scipy.sparse.coo_array((values, (rows, columns)), shape=shape)
    # SciPy would sort each row to find the repeats. Going by way of the columns puts the rows in
    # order several times as fast, so it is told that there are none until then.
    entries.has_canonical_format = True
    matrix: scipy.sparse.csr_array[Any] = entries.tocsc().tocsr()
    matrix.sum_duplicates()
    return matrix


def _row_arrays(rows: Any) -> _Rows:
    offsets, neighbors = (np.asarray(part, np.int32) for part in (rows.indptr, rows.indices))
    return offsets, neighbors, real_numbers(rows.data)


def _checked_loops(loops: NDArray[np.float64]) -> NDArray[np.float64]:
    if not np.isfinite(loops).all():
        row = np.isfinite(loops).argmin()
        raise _not_finite(row, row)
    return loops


def _not_finite(row: object, column: object) -> ValueError:
    return ValueError(
        f"the weight in row {row}, column {column} is NaN or infinite; use 0 for none"
    )
