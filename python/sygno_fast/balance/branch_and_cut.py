"""The exact frustration index of a connected graph, by branch and cut.

Flipping a set of a cycle's edges so that the cycle becomes negative gives an inequality: some
flipped edge is not frustrated, or some other edge is. These are added to a linear program only when
they are violated. Where they do not close the gap, the search branches on an edge.
"""

import heapq
import itertools
import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from sygno_fast import _core
from sygno_fast.balance.cycle_relaxation import (
    LEAST_VIOLATION,
    AscentRelaxation,
    Cuts,
    Relaxation,
    SimplexRelaxation,
    Solution,
    floors_of,
)
from sygno_fast.model import Graph
from sygno_fast.model.groupings import contradicts

_Reals = NDArray[np.float64]
_Camps = NDArray[np.int8]
_Indices = NDArray[np.integer]
_Flags = NDArray[np.bool_]

_ARCS_PER_ROOT = 400  # The search for cuts looks this far from each node, and further if need be.
_CUTS_PER_ROOT = 8
_CUTS_PER_EDGE = 0.5  # A round adds at most this many cuts for each edge, the deepest first.
# Cuts have stalled when this many rounds have closed less than this share of the gap.
_STALLED_ROUNDS = 1
_STALLED_ROUNDS_AT_ROOT = 20  # On a grid the bound is flat for many rounds before a split emerges.
_STALLED_SHARE = 0.2
_NARROW_GAP = 1e-4  # The ascent is too rough for a gap below this share of the value.
_TIE = 1e-13  # Two sums of real weights that differ by less than this share count as equal.
# Each open branch keeps about 60 bytes for each edge, so this many edges in all take about 120 MB.
_MOST_WAITING_EDGES = 2e6


class _Branch(NamedTuple):
    """A part of the search that is still open."""

    bound: float
    order: int  # Of two branches with one bound, the newer is taken first.
    fixed: _Indices  # These edges are decided,
    frustrated: _Flags  # and this says how.
    start: Solution


class BranchAndCut:
    """A search that improves a connected graph's camps until they are proven optimal."""

    def __init__(self, graph: Graph, camps: _Camps, unit: float) -> None:
        self.camps, self.value = camps, graph.core.frustrated_weight(camps)
        self._graph = graph
        self._unit = unit if self.value < 2**53 else 0  # Greater sums of whole weights are rounded.
        self._first, self._second, self._weights = graph.edge_arrays()
        self._costs = np.abs(self._weights)
        # Edges count from 1 in this matrix, since 0 is no entry. It has the graph's order of arcs.
        upper = self._upper_triangle(np.arange(1, len(self._costs) + 1, dtype=np.float64))
        self._edge_at = (upper + upper.T).tocsr().astype(np.int32)
        self._roots = np.argsort(-graph.degrees, kind="stable").astype(np.int32)
        self._orders = itertools.count(-1, -1)

    def run(
        self,
        bound: float,
        deadline: float,
        report: Callable[[float, float], None],
        cycles: _core.Cycles,
    ) -> float:
        """Improve `camps` and `value`, and return the lower bound that was reached.

        The first cuts are the negative cycles of a packing, and `bound` is its total.
        """
        # The branch with the least bound comes first, until too many are waiting. Each is then
        # searched depth first, on the stack, which keeps the memory in check.
        heap = [_Branch(bound, 0, np.zeros(0, int), np.zeros(0, bool), self._packed(cycles))]
        stack: list[_Branch] = []

        def least_open() -> float:
            return min([self.value, *(branch.bound for branch in heap[:1] + stack[:1])])

        while (stack or heap) and time.monotonic() < deadline:
            children = self._explore(
                stack.pop() if stack else heapq.heappop(heap),
                deadline,
                lambda bound: report(self.value, min(bound, least_open())),
            )
            if stack or len(heap) * len(self._costs) > _MOST_WAITING_EDGES:
                stack += children
            else:
                for child in children:
                    heapq.heappush(heap, child)
        return self.value if self._closes(least_open()) else least_open()

    def _explore(
        self, branch: _Branch, deadline: float, report: Callable[[float], None]
    ) -> list[_Branch]:
        """Bound a branch, and return its two halves unless that closes it."""
        if self._closes(branch.bound):
            return []
        # The fixed edges tie nodes into blocks, and that decides every edge inside a block.
        blocks = self._flipped(branch.fixed, branch.frustrated).components()
        implied = contradicts(blocks.camps, self._first, self._second, self._weights)
        if (implied[branch.fixed] != branch.frustrated).any():
            return []
        free = blocks.labels[self._first] != blocks.labels[self._second]
        if not free.any():
            self._offer(blocks.camps)
            return []
        ranges = (implied & ~free).astype(np.float64), (implied | free).astype(np.float64)

        at_root = not len(branch.fixed)
        patience = _STALLED_ROUNDS_AT_ROOT if at_root else _STALLED_ROUNDS
        ascent = AscentRelaxation(self._costs, *ranges, branch.start)
        bound, solution = self._tighten(ascent, branch.bound, patience, deadline, report)
        narrow = self._cutoff() - bound < _NARROW_GAP * self.value
        if (at_root or narrow) and not self._closes(bound) and time.monotonic() < deadline:
            simplex = SimplexRelaxation(self._costs, *ranges, solution.cuts[solution.duals > 0])
            bound, solution = self._tighten(simplex, bound, patience, deadline, report)
        if self._closes(bound):
            return []

        edge = self._branching_edge(solution, blocks.labels, free)
        # An edge is forced if its other state alone would close the branch.
        forced = free & (solution.bound + np.abs(solution.penalties) > self._cutoff())
        forced[edge] = False
        fixed = np.concatenate([branch.fixed, np.flatnonzero(forced), [edge]])
        decided = np.concatenate([branch.frustrated, solution.penalties[forced] < 0])
        return [
            _Branch(bound, next(self._orders), fixed, np.append(decided, state), solution)
            for state in (True, False)
        ]

    def _closes(self, bound: float) -> bool:
        """Return whether a branch with this bound can hold no better split."""
        return bound > self.value - self._unit if self._unit else bound >= self.value * (1 - _TIE)

    def _cutoff(self) -> float:
        """Return a bound that closes a branch with room to spare for rounding."""
        return self.value * (1 + 1e-14) - 0.999 * self._unit

    def _tighten(
        self,
        relaxation: Relaxation,
        bound: float,
        patience: int,
        deadline: float,
        report: Callable[[float], None],
    ) -> tuple[float, Solution]:
        """Add cuts until none is violated or they stop helping. Return the bound and solution."""
        reached = [-math.inf] * patience
        while True:
            solution = relaxation.solve(self._cutoff(), deadline)
            bound = max(bound, solution.bound)
            report(bound)
            if self._closes(bound):
                return bound, solution
            gain, gap = solution.bound - reached[-patience], self._cutoff() - solution.bound
            reached.append(solution.bound)
            stalled = gain <= _STALLED_SHARE * gap
            cuts = None if stalled else self._separate(solution.frustrated, deadline)
            if cuts is None:
                self._round(solution)
                return bound, solution
            relaxation.add(cuts)

    def _branching_edge(self, solution: Solution, blocks: _Indices, free: _Flags) -> int:
        """Choose a heavy, fractional edge whose two blocks both have much undecided weight."""
        ends, weights = (blocks[self._first], blocks[self._second]), self._costs * free
        strengths = np.bincount(np.concatenate(ends), np.tile(weights, 2))
        weaker = np.minimum(strengths[ends[0]], strengths[ends[1]])
        return int(np.argmax((_doubts(solution) + 1e-7) * weights * weaker))

    def _packed(self, cycles: _core.Cycles) -> Solution:
        """Return the camps as a point of the relaxation, with the packing as its duals."""
        following = np.roll(cycles.nodes, -1)
        following[cycles.offsets[1:] - 1] = cycles.nodes[cycles.offsets[:-1]]
        edges = self._edge_at[cycles.nodes, following] - 1 if len(following) else following
        shape = len(cycles.amounts), len(self._costs)
        cuts = sparse.csr_array((np.ones(len(edges)), edges, cycles.offsets), shape)
        frustrated = contradicts(self.camps, self._first, self._second, self._weights)
        return Solution(frustrated.astype(np.float64), cuts, cycles.amounts, 0, self._costs)

    def _upper_triangle(self, values: _Reals) -> "sparse.csr_array[np.float64]":
        return sparse.csr_array((values, (self._first, self._second)), (self._graph.n_nodes,) * 2)

    def _flipped(self, edges: _Indices, frustrated: _Flags) -> _core.SignedGraph:
        """Return the graph of these edges, with the signs of the frustrated ones flipped."""
        signs = np.where((self._weights[edges] < 0) != frustrated, -1.0, 1.0)
        ends = self._first[edges], self._second[edges]
        return Graph.from_arrays(self._graph.nodes, *ends, signs).core

    def _round(self, solution: Solution) -> None:
        """Offer the split along a spanning tree of the least fractional edges."""
        tree = csgraph.minimum_spanning_tree(self._upper_triangle(1 + _doubts(solution))).tocoo()
        edges = self._edge_at[tree.row, tree.col] - 1
        self._offer(self._flipped(edges, solution.frustrated[edges] > 0.5).components().camps)

    def _offer(self, camps: _Camps) -> None:
        if (value := self._graph.core.frustrated_weight(camps)) < self.value:
            self.camps, self.value = camps, value

    def _separate(self, frustrated: _Reals, deadline: float) -> "Cuts | None":
        """Return the most violated cycle inequalities, or None if there are none or no time."""
        reach = _ARCS_PER_ROOT
        while (seconds := deadline - time.monotonic()) > 0:
            found = _core.separate_cycles(
                self._graph.core,
                self._edge_at.data - 1,
                frustrated,
                self._roots,
                arcs_per_root=reach,
                cuts_per_root=_CUTS_PER_ROOT,
                least_violation=LEAST_VIOLATION,
                seconds=seconds,
            )
            if len(found.edges):
                shape = len(found.offsets) - 1, len(frustrated)
                cuts = sparse.csr_array((found.signs, found.edges, found.offsets), shape)
                depths = (floors_of(cuts) - cuts @ frustrated) / np.sqrt(np.diff(cuts.indptr))
                most = math.ceil(_CUTS_PER_EDGE * len(frustrated))
                return cuts[np.argsort(-depths, kind="stable")[:most]]
            if reach >= self._graph.core.arcs:
                break
            reach *= 8
        return None


def _doubts(solution: Solution) -> _Reals:
    """Return how far each edge is from being either frustrated or satisfied."""
    return np.minimum(solution.frustrated, 1 - solution.frustrated)
