"""One run of Louvain or Leiden: moving nodes and aggregating them, level by level."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sygno_fast import _core
from sygno_fast.clustering import kernels, moves
from sygno_fast.clustering.compiler import Indices, Reals, Rows
from sygno_fast.clustering.objective import Definition, Objective
from sygno_fast.model import Graph
from sygno_fast.runtime import check_stopped, run_together, thread_count

_VISITS_BETWEEN_CHECKS = 3_000_000  # This many take a fraction of a second.
_SECONDS_BETWEEN_CHECKS = 0.05
_RUNS = 1024  # Nodes are visited in this many shuffled runs, which keeps memory reads in order.
# One sweep over this many arcs takes about as long as starting and joining a few threads.
_LEAST_ARCS_PER_THREAD = 100_000
# A batch of this many arcs takes some 100 µs, so handing it out costs about a hundredth of that.
_BATCH_ARCS = 32_768
_LEAST_BATCHES = 32  # With this many in a sweep, few of a node's neighbours share its batch.
# Batches cost a lone thread about a tenth more, so graphs that take only milliseconds have none.
_LEAST_BATCHED_ARCS = 400_000
_MOST_THREADS = (
    8  # Beyond this, the steps on one thread set the pace, and each thread costs memory.
)
_DISTANT_COMMUNITIES = 16  # Trying this many costs about as much as a typical node's own arcs.

_NO_INDICES = np.zeros(0, np.uint32)
_NO_BATCHES = _NO_INDICES, np.zeros((0, 2)), np.zeros(0, np.int64)


@dataclass(frozen=True)
class Level:
    """A graph whose nodes are groups of the original graph's nodes."""

    rows: Rows
    objective: Objective
    masses: Reals

    @classmethod
    def of(cls, graph: Graph, objective: Definition, resolution: float) -> "Level":
        """Return the first level, whose nodes are those of the graph."""
        core = graph.core
        rows = core.offsets.view(np.uint32), core.neighbors.view(np.uint32), core.weights
        strengths, positive, negative = kernels.signed_strengths(*rows, graph.loops)
        setup = objective(
            strengths, np.ones(graph.n_nodes, np.intp), positive, negative, float(resolution)
        )
        if setup.negative_factor != 1:
            rows = *rows[:2], np.where(rows[2] < 0, setup.negative_factor * rows[2], rows[2])
        return cls(rows, setup.objective, setup.masses)

    def __len__(self) -> int:
        return len(self.masses)

    def singletons(self) -> Indices:
        return np.arange(len(self), dtype=np.uint32)

    def value(self) -> float:
        """Return the objective's value when each node of this level is its own community."""
        return self.objective.value(float(self.rows[2].sum()), *kernels.sum_squares(self.masses))

    def _graph(self) -> tuple[Indices, Indices, Reals, Reals, tuple[float, ...]]:
        return *self.rows, self.masses, tuple(self.objective.terms)

    def draw_order(self, random: np.random.Generator) -> Indices:
        """Return a random order in which to visit the nodes."""
        return _core.shuffle_in_runs(len(self), random.random(min(len(self), _RUNS)))

    def distant_communities(self, labels: Indices) -> Indices:
        """Return the communities that are most worth joining without an edge to them.

        Signed modularity rewards putting together nodes that have much negative weight.
        """
        if not self.objective.rewards_unlinked_pairs:
            return _NO_INDICES
        first_penalty, second_penalty, _ = self.objective.terms
        totals = kernels.sum_masses(self.masses, labels, len(self))
        rewarding: Indices = totals[:, 1].nonzero()[0].astype(np.uint32)
        penalties = first_penalty * totals[rewarding, 0] + second_penalty * totals[rewarding, 1]
        ranked: Indices = rewarding[penalties.argsort(kind="stable")]
        return ranked[:_DISTANT_COMMUNITIES]

    def move(
        self,
        labels: Indices,
        random: np.random.Generator,
        threads: int,
        distant: Indices = _NO_INDICES,
    ) -> int:
        """Improve the labels in place, number them from 0, and return how many there are."""
        nodes, queue = len(self), self.draw_order(random)
        proposals, proposal_nets, board = _NO_BATCHES
        # Only the graph decides whether there are batches, since they change the answer.
        if batched := len(self.rows[1]) >= _LEAST_BATCHED_ARCS:
            batches = max(len(self.rows[1]) // _BATCH_ARCS, _LEAST_BATCHES)
            proposals = np.empty(nodes // batches + 1, np.uint32)
            proposal_nets = np.empty((len(proposals), 2))
            board = np.zeros(moves.BOARD_SIZE, np.int64)
            board[moves.YIELD_ADDRESS] = _core.yield_address
        communities = labels, np.empty((nodes, 2)), np.empty(nodes, np.uint32)
        shared = *self._graph(), *communities, distant, queue, proposals, proposal_nets, board

        def empty_the_queue() -> None:
            # Each call begins with a pass over the nodes, which its visits must repay.
            visits = max(_VISITS_BETWEEN_CHECKS, nodes)
            head, waiting = 0, nodes
            while waiting:
                check_stopped()
                head, waiting = moves.move_nodes(*shared, head, waiting, visits)

        def take_part(number: int, begun: threading.Event) -> None:
            try:
                # The calling thread makes the moves, since a proposer would not notice Ctrl-C.
                if number == 0:
                    begun.set()
                    empty_the_queue()
                else:
                    # Only the mover can end a proposer's kernel, so it must have begun.
                    while not begun.wait(_SECONDS_BETWEEN_CHECKS):
                        check_stopped()
                    moves.propose_moves(*shared)
            finally:
                board[moves.FINISHED] = 1

        if batched:
            # A proposer waits by spinning, so there is at most one for each CPU.
            threads = min(threads, thread_count(None), _MOST_THREADS)
            run_together(partial(take_part, begun=threading.Event()), threads)
        else:
            empty_the_queue()
        return _core.renumber(labels)

    def _refine_in_order(self, parents: Indices, order: Indices) -> Indices:
        graph, pieces, head = self._graph(), self.singletons(), 0
        while head < len(order):
            check_stopped()
            head = moves.refine_nodes(*graph, parents, order, pieces, head, _VISITS_BETWEEN_CHECKS)
        return pieces

    def refined(
        self, parents: Indices, count: int, random: np.random.Generator, threads: int
    ) -> Indices:
        """Return connected pieces of the `count` communities, each labelled by one of its nodes."""
        order = self.draw_order(random)
        threads = min(threads, len(self.rows[1]) // _LEAST_ARCS_PER_THREAD, _MOST_THREADS)
        if threads < 2:
            return self._refine_in_order(parents, order)
        # No community's refinement affects another's, so threads can take whole communities.
        hands = kernels.deal_communities(self.rows[0], parents, count, threads)

        def refine_hand(hand: int) -> Indices:
            return self._refine_in_order(
                parents, kernels.nodes_of_hand(order, parents, hands, hand)
            )

        pieces, *others = run_together(refine_hand, threads)
        for other in others:
            # Outside its hand, a thread leaves each node's own number, so it adds nothing there.
            pieces += other - self.singletons()
        return pieces

    def aggregated(self, labels: Indices, count: int, threads: int) -> "Level":
        """Return the level that has one node for each of the `count` communities in `labels`."""
        rows = _core.aggregate(*self.rows, labels, count, threads)
        masses = kernels.sum_masses(self.masses, labels, count)
        return Level((rows.offsets, rows.neighbors, rows.weights), self.objective, masses)


def climb(
    level: Level,
    start: Indices,
    random: np.random.Generator,
    known_steps: Sequence[Indices],
    *,
    refine: bool,
    threads: int,
) -> Iterator[tuple[Indices, Level]]:
    """Yield each higher level, after the labels that map the level below onto it.

    With `refine`, a level's nodes are connected pieces of the communities, and its moves start
    from those communities. The last level's nodes are the communities, so these are connected too.
    Without it, nodes may also join communities to which they have no edge. `known_steps` are
    taken in place of the moves of the first levels.
    """
    labels = start.copy()
    for step in known_steps:
        level.draw_order(random)  # The later levels then get the draws that they would have had.
        level = level.aggregated(step, int(step.max()) + 1, threads)
        yield step, level
        labels = level.singletons()
    while True:
        distant = _NO_INDICES if refine else level.distant_communities(labels)
        count, pieces = level.move(labels, random, threads, distant), labels
        if refine and count < len(level):
            pieces = level.refined(labels, count, random, threads)
            count = _core.renumber(pieces)
        if count == len(level):
            return
        level = level.aggregated(pieces, count, threads)
        yield pieces, level
        above = level.singletons()
        if refine:
            above[pieces] = labels
        labels = above
