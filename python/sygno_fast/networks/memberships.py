"""The signed backbone of shared memberships, such as co-sponsorship."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.io.memberships import Memberships, read_memberships
from sygno_fast.model import Attributes, Graph
from sygno_fast.model.arrays import summed_matrix
from sygno_fast.networks.configuration_model import ConfigurationModel
from sygno_fast.networks.pair_counts import MOST_MEMBERS
from sygno_fast.runtime import check_stopped, require_choice, share, simd_level

_Reals = NDArray[np.float64]

_PAIRS_AT_ONCE = 2**20
_PACKED_SPEEDUP = 1000  # About this many pairs of bits are compared in one sparse product's time.
_MOST_DENSE_CELLS = 2**29
_HELD = [0, 1, *[0] * 14]  # The side of each value of a cell, for the kernel that counts votes.


def _holm(rising: _Reals, tests: int) -> _Reals:
    return np.maximum.accumulate(rising * (tests - np.arange(len(rising))))


def _benjamini_hochberg(rising: _Reals, tests: int) -> _Reals:
    return np.minimum.accumulate((rising * tests / np.arange(1, len(rising) + 1))[::-1])[::-1]


# Each adjusts the smallest p-values, in rising order, of so many tests.
CORRECTIONS: Mapping[str, Callable[[_Reals, int], _Reals]] = {
    "bonferroni": lambda rising, tests: rising * tests,
    "holm": _holm,
    "fdr": _benjamini_hochberg,
}


def backbone(
    table: Any,
    member: str | None = None,
    item: str | None = None,
    alpha: float = 0.05,
    *,
    correction: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header: bool | int | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    short_rows: str | None = None,
) -> Graph:
    """Join members who share significantly more items than chance by +1, and fewer by -1.

    This is Neal's stochastic degree sequence model. Chance is the bipartite configuration model,
    which allows for how many items each member has, and how many members each item has.

    Parameters
    ----------
    table : path, list of paths, frame, dict of columns or matrix
        A row for each member and item, such as a sponsor and a bill, in any file or frame that
        `read_votes` takes. Repeated rows count once, and a column ``party`` is kept. Or a matrix of
        0 and 1 with a row for each member: dense, sparse, a frame, or a file whose first column
        names the members. There may be at most 20,000 members.
    member : str, optional
        The column of members, if its name is not a usual one.
    item : str, optional
        The column of items, if its name is not a usual one.
    alpha : float, default 0.05
        The level of each pair's two-tailed test. Without a `correction`, up to this share of the
        pairs get an edge by chance alone.
    correction : {"bonferroni", "holm", "fdr"}, optional
        Allow for testing every pair. The first two hold the chance of any false edge to `alpha`,
        and ``"fdr"`` (Benjamini and Hochberg) the expected share of edges that are false.
    encoding : str, optional
        The encoding of a text file that is not UTF-8, UTF-16 or Windows-1252.
    separator : str, optional
        The character between the columns of a text file. By default it is told from the rows.
    sheet : str, optional
        The sheet of a spreadsheet, or the object in an R file, if there are several.
    header : bool or int, optional
        Whether the table has a header, or how many rows it has. With none, the columns are named
        ``"column 1"`` and so on.
    skip_rows : int, optional
        How many lines are above the header. By default, titles and comments are skipped.
    skip_footer : int, optional
        How many rows to leave out at the end, not counting blank ones.
    short_rows : {"error", "fill"}, optional
        Whether a row with too few fields is an error, which is the default, or ends in blanks.

    Returns
    -------
    Graph
        Every member, with edges of +1 and -1. The attribute ``items`` counts each one's items.

    References
    ----------
    .. [1] Neal (2014). The backbone of bipartite projections: inferring relationships from
       co-authorship, co-sponsorship, co-attendance and other co-behaviors. Social Networks 39.

    Examples
    --------
    >>> two_sides = np.kron(np.eye(2), np.ones((2, 30)))
    >>> backbone(two_sides).adjacency.toarray()[0].tolist()
    [0.0, 1.0, -1.0, -1.0]
    """
    alpha = share("alpha", alpha)
    if correction is not None:
        require_choice("correction", correction, CORRECTIONS)
    options: dict[str, Any] = {"encoding": encoding, "separator": separator, "sheet": sheet}
    options |= {"header": header, "skip_rows": skip_rows, "skip_footer": skip_footer}
    found = read_memberships(table, member, item, options | {"short_rows": short_rows})
    size = len(found.members)
    if size > MOST_MEMBERS:
        raise ValueError(
            f"{size:,} members are past the limit of {MOST_MEMBERS:,} for work on all pairs"
        )
    matrix = _incidence(found)
    items, holders = (matrix.sum(axis=axis, dtype=np.int32) for axis in (1, 0))
    model = ConfigurationModel(items, holders)
    blocks = [_significant(model, *pairs, alpha) for pairs in _shared_items(matrix)]
    first, second, shared, signs = map(np.concatenate, zip(*blocks, strict=True))
    if correction:
        p = 2 * model.saddlepoint_tail(first, second, shared, signs)
        order = np.argsort(p)
        kept = np.sort(order[CORRECTIONS[correction](p[order], size * (size - 1) // 2) < alpha])
        first, second, signs = first[kept], second[kept], signs[kept]
    return replace(
        Graph.from_arrays(found.members, first, second, signs),
        attributes=Attributes({**found.attributes, "items": items.tolist()}),
        title=found.title,
        read_as=found.read_as,
    )


def _incidence(found: Memberships) -> Any:
    """Return the matrix of members by items, dense or sparse as its product will be faster."""
    size, width = shape = len(found.members), found.n_items
    sparse_work = _PACKED_SPEEDUP * np.square(np.bincount(found.items), dtype=float).sum()
    if size * size * width < sparse_work and size * width <= _MOST_DENSE_CELLS:
        cells = np.zeros(shape, np.uint8)
        cells[found.holders, found.items] = 1
        return cells
    matrix = summed_matrix(np.ones(len(found.items), np.int32), found.holders, found.items, shape)
    matrix.data[:] = 1  # A repeated row is one membership.
    return matrix


def _shared_items(matrix: Any) -> Iterator[tuple[NDArray[Any], NDArray[Any], NDArray[Any]]]:
    """Yield every pair of members and the number of items that they share, a block at a time."""
    size, dense = matrix.shape[0], isinstance(matrix, np.ndarray)
    packed = _core.PackedSides(matrix, _HELD, simd_level(), 1) if dense else None
    step = max(_PAIRS_AT_ONCE // size, 1)
    for start in range(0, size, step):
        check_stopped()
        stop = min(start + step, size)
        if packed:
            counts = packed.count_shared(start, stop)
        else:
            counts = (matrix[start:stop] @ matrix[start:].T).toarray()
        first, second = np.triu_indices(stop - start, 1, size - start)
        yield first + start, second + start, counts[first, second].astype(np.float64)


def _significant(
    model: ConfigurationModel,
    first: NDArray[np.intp],
    second: NDArray[np.intp],
    shared: _Reals,
    alpha: float,
) -> tuple[NDArray[Any], ...]:
    """Return the pairs that pass the uncorrected test, with their shared items and their signs."""
    so_few, so_many = model.refined_normal_tails(first, second, shared)
    kept = np.flatnonzero(np.minimum(so_few, so_many) < alpha / 2)
    return first[kept], second[kept], shared[kept], np.where(so_many[kept] < so_few[kept], 1, -1)
