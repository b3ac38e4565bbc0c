"""The trace and the diagonal of a symmetric matrix's exponential, as logarithms.

Ctrl-C cannot stop a call to LAPACK, so a large matrix is solved in pieces. Householder's
reflections make it tridiagonal, a panel at a time. A walk on a tridiagonal matrix moves one row at
each step, so its exponential can then be put together from those of overlapping windows.

Both functions may overwrite their matrix.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sygno_fast.runtime import check_stopped
from sygno_fast.spectral.problem import Reals

# LAPACK takes about a third of a second for the eigenvalues, or the vectors too, of this many rows.
_MOST_ROWS_FOR_VALUES, _MOST_ROWS_FOR_VECTORS = 1800, 1300
_PANEL, _MOST_CARRIED_ROWS = 32, 64
_REFLECTIONS_AT_ONCE = 64
# For eigenvalues up to 10,000 in size, exp(T / 2) is a polynomial of this degree within rounding.
_OVERLAP = 620
_STRIDE = 1000


class _Reflections(NamedTuple):
    """Column k reflects the rows after k, and has LAPACK's form with the first row left out."""

    vectors: Reals
    scales: Reals


class _Tridiagonal(NamedTuple):
    diagonal: Reals
    beside: Reals

    def windows(self) -> Iterator[tuple[slice, int, "_Tridiagonal"]]:
        """Yield each window's rows, a sign and its matrix. A row in two is subtracted once."""
        size = len(self.diagonal)
        for first in range(0, max(size - _OVERLAP, 1), _STRIDE):
            ends = {1: min(first + _STRIDE + _OVERLAP, size)}
            if first > 0:
                ends[-1] = first + _OVERLAP
            for sign, end in ends.items():
                check_stopped()
                window = _Tridiagonal(self.diagonal[first:end], self.beside[first : end - 1])
                yield slice(first, end), sign, window


def log_trace_exp(matrix: Reals) -> float:
    """Return the logarithm of the trace of exp(matrix)."""
    if len(matrix) <= _MOST_ROWS_FOR_VALUES:
        return float(np.logaddexp.reduce(np.linalg.eigvalsh(matrix)))
    from scipy.linalg import eigvalsh_tridiagonal

    signs, logs = [], []
    for _, sign, window in _reduce(matrix).windows():
        signs.append(sign)
        logs.append(np.logaddexp.reduce(eigvalsh_tridiagonal(*window, lapack_driver="sterf")))
    return float(max(logs) + np.log(signs @ np.exp(np.subtract(logs, max(logs)))))


def log_diagonal_exp(matrix: Reals) -> Reals:
    """Return the logarithms of the diagonal of exp(matrix), whose own diagonal must be 0."""
    if len(matrix) <= _MOST_ROWS_FOR_VECTORS:
        values, vectors = np.linalg.eigh(matrix)
        shift = values[-1]
        root = (vectors * np.exp((values - shift) / 2)).T
    else:
        shift, root = _root_in_pieces(matrix)
    with np.errstate(divide="ignore"):
        logs = shift + np.log(np.einsum("ij,ij->j", root, root))
    return np.asarray(np.maximum(logs, 0))  # No entry is under 1, though its share may underflow.


def _root_in_pieces(matrix: Reals) -> tuple[float, Reals]:
    """Return the largest eigenvalue s, and R such that R'R is exp(matrix - s I)."""
    from scipy.linalg import blas, eigh_tridiagonal, eigvalsh_tridiagonal, lapack

    size = len(matrix)
    reflections = _Reflections(np.zeros((size - 1, size - 1), order="F"), np.zeros(size - 1))
    reduced = _reduce(matrix, reflections)
    shift = float(eigvalsh_tridiagonal(*reduced, select="i", select_range=(size - 1, size - 1))[0])
    root = np.zeros((size, size), order="F")
    for rows, sign, window in reduced.windows():
        values, vectors = eigh_tridiagonal(*window)
        weighted = vectors * np.exp((values - shift) / 2)
        root[rows, rows] += blas.dgemm(sign, weighted, vectors, trans_b=True)
    workspace = (size + 65) * 64  # This is the most that dormqr can use.
    for first in reversed(range(0, size - 1, _REFLECTIONS_AT_ONCE)):
        check_stopped()
        batch = slice(first, first + _REFLECTIONS_AT_ONCE)
        vectors, scales = reflections.vectors[first:, batch], reflections.scales[batch]
        lapack.dormqr("R", "T", vectors, scales, root[:, first + 1 :], workspace, overwrite_c=1)
    return shift, root


def _reduce(matrix: Reals, reflections: _Reflections | None = None) -> _Tridiagonal:
    """Make a matrix tridiagonal as LAPACK's dsytrd does, and fill in `reflections`.

    Every product is SciPy's, since the idle threads of NumPy's BLAS would compete with its own.
    """
    from scipy.linalg import blas, lapack

    diagonal, beside = np.empty(len(matrix)), np.empty(len(matrix))
    # Only the lower triangle is kept up to date. BLAS takes no part of an array, so the finished
    # rows are carried along until there are enough of them to be worth a copy.
    rest, carried = np.asfortranarray(matrix.T), 0
    for done in range(0, len(matrix) - 1, _PANEL):
        if carried >= _MOST_CARRIED_ROWS:
            rest, carried = _without_first_rows(rest, carried), 0
        size = len(rest)
        width = min(_PANEL, size - carried - 1)
        # The panel subtracts v w' + w v' for each reflection. Here the v and w alternate.
        pairs, scales = np.zeros((size, 2 * width), order="F"), np.empty(width)
        swapped = np.arange(2 * width) ^ 1
        for k, row in enumerate(range(carried, carried + width)):
            check_stopped()
            # This column's pair is still 0, and is included so that the first is not empty.
            earlier, partners = pairs[:, : 2 * k + 2], swapped[: 2 * k + 2]
            column = blas.dgemv(-1, earlier, earlier[row, partners], 1, rest[:, row])
            diagonal[done + k], v = column[row], np.zeros(size)
            beside[done + k], v[row + 2 :], scales[k] = lapack.dlarfg(
                size - row - 1, column[row + 1], column[row + 2 :]
            )
            v[row + 1] = 1
            overlaps = blas.dgemv(1, earlier, v, trans=1)[partners]
            w = blas.dsymv(scales[k], rest, v, lower=1)
            w = blas.dgemv(-scales[k], earlier, overlaps, 1, w)
            pairs[:, 2 * k], pairs[:, 2 * k + 1] = v, w - scales[k] / 2 * (w * v).sum() * v
        if reflections is not None:
            reflections.vectors[done:, done : done + width] = pairs[carried + 1 :, ::2]
            reflections.scales[done : done + width] = scales
        rest = blas.dsyr2k(-1, pairs[:, ::2], pairs[:, 1::2], 1, rest, lower=1, overwrite_c=1)
        carried += width
    diagonal[-1] = rest[-1, -1]
    return _Tridiagonal(diagonal, beside[:-1])


def _without_first_rows(matrix: Reals, count: int) -> Reals:
    """Drop rows and columns of a lower triangle in Fortran's order, reusing its memory."""
    kept = matrix[count:, count:]
    moved = matrix.reshape(-1, order="F")[: kept.size].reshape(kept.shape, order="F")
    for first in range(0, len(kept), _PANEL):
        columns = slice(first, first + _PANEL)
        moved[first:, columns] = kept[first:, columns]
    return moved
