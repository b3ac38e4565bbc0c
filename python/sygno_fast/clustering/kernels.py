"""The Numba kernels that Louvain and Leiden share.

They maximise signed modularity: the net weight inside communities, less what is expected there
from the nodes' positive strengths, plus what is expected from their negative strengths. Indices are
unsigned, which spares Numba a check for negative ones on every access.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

Indices = NDArray[np.uint32]
Reals = NDArray[np.float64]

_ROUNDING = 1e-12  # of a node's strength: smaller gains could make tied moves cycle for ever


def _array(kind: Any, dimensions: int = 1, *, readonly: bool = True) -> Any:
    return types.Array(kind, dimensions, "C", readonly=readonly)


_INDICES, _REALS, _PAIRS = _array(types.uint32), _array(types.float64), _array(types.float64, 2)
_OUT_INDICES = _array(types.uint32, readonly=False)
_ROWS = (_INDICES, _INDICES, _REALS)


def _kernel(*arguments: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compiled for these types alone, and cached where there is somewhere to write."""

    def compile_kernel(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(arguments, nogil=True, cache=True)(function)
        except RuntimeError:
            return numba.njit(arguments, nogil=True)(function)

    return compile_kernel


@_kernel(*_ROWS, _REALS)
def signed_strengths(
    offsets: Indices, neighbors: Indices, weights: Reals, loops: Reals
) -> tuple[Reals, float, float]:
    """Each node's positive and negative weight, and their totals. A self-loop counts twice."""
    strengths, all_positive, all_negative = np.empty((len(loops), 2)), 0.0, 0.0
    for u in range(len(loops)):
        positive, negative = 2 * max(loops[u], 0.0), 2 * max(-loops[u], 0.0)
        for arc in range(offsets[u], offsets[u + 1]):
            positive += max(weights[arc], 0.0)
            negative += max(-weights[arc], 0.0)
        strengths[u, 0], strengths[u, 1] = positive, negative
        all_positive, all_negative = all_positive + positive, all_negative + negative
    return strengths, all_positive, all_negative


@_kernel(types.int64, _REALS)
def shuffled_runs(nodes: int, draws: Reals) -> Indices:
    """The nodes in a run for each draw from 0 to 1, with the runs in random order."""
    runs, order, filled = np.empty(len(draws), np.int64), np.empty(nodes, np.uint32), 0
    for run in range(len(draws)):
        place = int(draws[run] * (run + 1))
        runs[run] = runs[place]
        runs[place] = run
    for chosen in runs:
        for u in range(chosen * nodes // len(runs), (chosen + 1) * nodes // len(runs)):
            order[filled], filled = u, filled + 1
    return order


@_kernel(_PAIRS, _INDICES, types.int64)
def sum_strengths(strengths: Reals, labels: Indices, count: int) -> Reals:
    totals = np.zeros((count, 2))
    for u in range(len(labels)):
        totals[labels[u], 0] += strengths[u, 0]
        totals[labels[u], 1] += strengths[u, 1]
    return totals


@_kernel(
    *_ROWS,
    _PAIRS,
    types.float64,
    types.float64,
    _INDICES,
    _OUT_INDICES,
    _OUT_INDICES,
    *[types.int64] * 3,
)
def move_nodes(
    offsets: Indices,
    neighbors: Indices,
    weights: Reals,
    strengths: Reals,
    per_positive: float,
    per_negative: float,
    parents: Indices,
    labels: Indices,
    queue: Indices,
    head: int,
    n_waiting: int,
    budget: int,
) -> tuple[int, int]:
    """Moves each queued node to its best community, and queues the neighbours that it leaves.

    After `budget` edge visits it returns, for Ctrl-C, the `head` and `n_waiting` to go on from.
    With `parents` it is Leiden's refinement instead: a node that is still alone may join a
    community that it has positive weight to, inside its own parent.
    """
    nodes, refining = len(labels), len(parents) > 0
    totals, sizes = sum_strengths(strengths, labels, nodes), np.zeros(nodes, np.uint32)
    for u in range(nodes):
        sizes[labels[u]] += 1
    free, n_free = np.empty(nodes, np.uint32), 0
    for label in range(nodes):
        free[n_free] = label
        n_free += sizes[label] == 0 and n_free < nodes - 1
    waiting = np.zeros(nodes, np.bool_)
    for place in range(head, head + n_waiting):
        waiting[queue[place if place < nodes else place - nodes]] = True
    nets, met = np.zeros(nodes), np.empty(nodes + 1, np.uint32)

    while n_waiting > 0 and budget > 0:
        u = queue[head]
        head, n_waiting, waiting[u] = head + 1 if head + 1 < nodes else 0, n_waiting - 1, False
        own, first, last = labels[u], offsets[u], offsets[u + 1]
        if refining and sizes[own] > 1:
            continue
        budget -= int(np.int64(last - first)) + 1
        n_met = np.uint64(0)
        for arc in range(first, last):
            label = labels[neighbors[arc]]
            met[n_met] = label
            n_met += np.uint64(nets[label] == 0)
            nets[label] += weights[arc]

        positive, negative = strengths[u, 0], strengths[u, 1]
        pull, push = per_positive * positive, per_negative * negative
        staying = (
            nets[own] - pull * (totals[own, 0] - positive) + push * (totals[own, 1] - negative)
        )
        best, most = own, staying + _ROUNDING * (positive + negative)
        nets[own] = 0
        for place in range(n_met):
            label = met[place]
            net, nets[label] = nets[label], 0
            if net == 0:  # its weights cancelled, and then it may be listed twice
                continue
            gain = net - pull * totals[label, 0] + push * totals[label, 1]
            if gain > most and (not refining or (net > 0 and parents[label] == parents[u])):
                best, most = label, gain
        if most < 0 and sizes[own] > 1 and not refining:
            n_free -= 1
            best = free[n_free]
        if best == own:
            continue

        labels[u] = best
        sizes[best] += 1
        sizes[own] -= 1
        if sizes[own] == 0:
            free[n_free] = own
            n_free += 1
        for sign in range(2):
            totals[best, sign] += strengths[u, sign]
            totals[own, sign] -= strengths[u, sign]
        if not refining:
            tail = head + n_waiting
            for arc in range(first, last):
                v = neighbors[arc]
                if not waiting[v] and (labels[v] == best) == (weights[arc] < 0):
                    queue[tail if tail < nodes else tail - nodes] = v
                    waiting[v], tail, n_waiting = True, tail + 1, n_waiting + 1
    return head, n_waiting


@_kernel(_OUT_INDICES, types.int64)
def renumber(labels: Indices, below: int) -> int:
    """From 0, in the order of their first nodes. Returns how many there are."""
    numbers, count = np.zeros(below, np.uint32), 0
    for u in range(len(labels)):
        if numbers[labels[u]] == 0:
            count += 1
            numbers[labels[u]] = count
        labels[u] = numbers[labels[u]] - 1
    return count


@_kernel(*_ROWS, _INDICES, types.int64, types.int64, types.int64)
def aggregate(
    offsets: Indices,
    neighbors: Indices,
    weights: Reals,
    labels: Indices,
    count: int,
    low: int,
    high: int,
) -> tuple[Indices, Indices, Reals]:
    """The rows of those of the `count` communities from `low` up to `high`, less the weight
    inside them."""
    starts, arcs = np.zeros(high - low + 2, np.uint32), 0
    for u in range(len(labels)):
        if low <= labels[u] < high:
            starts[labels[u] - low + 2] += 1
            arcs += offsets[u + 1] - offsets[u]
    for place in range(2, len(starts)):
        starts[place] += starts[place - 1]
    members = np.empty(starts[-1], np.uint32)
    for u in range(len(labels)):
        if low <= labels[u] < high:
            members[starts[labels[u] - low + 1]] = u
            starts[labels[u] - low + 1] += 1

    room = min(int(np.int64(arcs)), (high - low) * count)
    new_offsets, new_neighbors, new_weights = (
        np.zeros(high - low + 1, np.uint32),
        np.empty(room + 1, np.uint32),
        np.empty(room + 1),
    )
    nets, seen_by, end = np.zeros(count), np.zeros(count, np.uint32), np.uint64(0)
    for row in range(high - low):
        mark, start = np.uint32(row + 1), end
        seen_by[low + row] = mark
        for u in members[starts[row] : starts[row + 1]]:
            for arc in range(offsets[u], offsets[u + 1]):
                label = labels[neighbors[arc]]
                new_neighbors[end] = label
                end += np.uint64(seen_by[label] != mark)
                seen_by[label] = mark
                nets[label] += weights[arc]
        nets[low + row] = 0
        for arc in range(start, end):
            new_weights[arc], nets[new_neighbors[arc]] = nets[new_neighbors[arc]], 0
        new_offsets[row + 1] = end
    return new_offsets, new_neighbors[:end], new_weights[:end]
