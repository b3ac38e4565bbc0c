"""Repeated and restarted runs of Louvain or Leiden."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.runtime import map_in_order

if TYPE_CHECKING:
    from sygno_fast.clustering.levels import Level

_Labels = NDArray[np.uint32]


class Run(NamedTuple):
    """One pass of Louvain or Leiden, from the single nodes up to the communities."""

    steps: Sequence[_Labels]  # Each step maps the nodes of one level to those of the next.
    modularities: Sequence[float]  # The first is for every node alone, then one for each level.
    consensus: _Labels | None = None  # The groups of nodes that all restarts put together.
    first_steps: Sequence[_Labels] = ()  # Those of the first pass, in a single run of Louvain.

    def beats(self, other: "Run", base: "Level") -> bool:
        """Say whether this run's value is above the other's by more than rounding."""
        return self.modularities[-1] > other.modularities[-1] + base.objective.tolerance

    def labels(self, nodes: int, levels: int | None = None) -> _Labels:
        """Return each node's community after the given number of levels, or after all of them."""
        steps = self.steps[:levels]
        labels = steps[-1] if steps else np.arange(nodes, dtype=np.uint32)
        for step in steps[-2::-1]:
            labels = labels[step]
        return labels

    def earlier_pieces(self, nodes: int) -> Iterator[_Labels]:
        """Yield the first pass's finer levels, coarsest first, cut to fit in this pass's finest."""
        if self.first_steps is self.steps or not self.steps:
            return
        first_pass = Run(self.first_steps, ())
        for levels in range(len(self.first_steps) - 1, 0, -1):
            yield _common_groups(self.steps[0], first_pass.labels(nodes, levels))

    def steps_shared_with(self, other: "Run") -> Sequence[_Labels]:
        """Return the steps with which the first passes of both runs began.

        A move's gain is linear in the resolution, so choices that are best at two resolutions are
        best between them, and a run there need not look for them again.
        """
        pairs = zip(self.first_steps, other.first_steps, strict=False)
        return [step for step, _ in takewhile(lambda pair: np.array_equal(*pair), pairs)]


def _common_groups(labels: _Labels, others: _Labels) -> _Labels:
    """Return the groups of nodes that both partitions put together."""
    pairs = labels.astype(np.int64) * len(labels) + others
    return np.unique(pairs, return_inverse=True)[1].astype(np.uint32)


def _iterate(
    base: "Level",
    start: _Labels,
    random: np.random.Generator,
    refine: bool,
    iterations: int,
    threads: int,
    known_steps: Sequence[_Labels] = (),
) -> Run:
    """Run pass after pass, each from the result of the last, while the modularity rises."""
    from sygno_fast.clustering.levels import climb

    alone = base.value()
    best = Run((), [alone])
    # Once communities have formed, a node may do best in one to which it has no edge. Louvain
    # makes one more pass for that, but Leiden cannot, since its communities must be connected.
    unlinked = base.objective.rewards_unlinked_pairs and not refine
    for iteration in range(iterations + 1 if unlinked else iterations):
        steps, values = [], [alone]
        for step, level in climb(base, start, random, known_steps, refine=refine, threads=threads):
            steps.append(step)
            values.append(level.value())
        run = Run(steps, values, first_steps=best.first_steps if iteration or refine else steps)
        if iteration and not run.beats(best, base):
            break
        best, start, known_steps = run, run.labels(len(base)), ()
    return best


def best_run(
    base: "Level",
    random: np.random.Generator,
    refine: bool,
    iterations: int,
    restarts: int,
    threads: int,
    known_steps: Sequence[_Labels],
) -> Run:
    """Return the best of independent runs, combined by Ovelgönne and Geyer-Schulz's core groups.

    Nodes that all runs put together are joined, and the runs start again on that smaller graph.
    A single run takes `known_steps` as its first.
    """
    if restarts == 1:
        return _iterate(base, base.singletons(), random, refine, iterations, threads, known_steps)
    best, cores, level = None, base.singletons(), base
    while True:
        run_afresh = partial(
            _iterate, level, level.singletons(), refine=refine, iterations=iterations, threads=1
        )
        winner, agreed = _best_and_common(
            map_in_order(run_afresh, (random.spawn(1)[0] for _ in range(restarts)), threads),
            len(level),
        )
        if best is None:
            consensus = agreed
        elif not winner.beats(best, base):
            return best._replace(consensus=consensus, first_steps=())
        best = _iterate(base, winner.labels(len(level))[cores], random, refine, iterations, threads)
        cores = agreed[cores]
        level = base.aggregated(cores, int(cores.max()) + 1, threads)


def _best_and_common(runs: Iterator[Run], nodes: int) -> tuple[Run, _Labels]:
    """Return the best run, and the groups of nodes that every run puts together."""
    best = next(runs)
    common = best.labels(nodes)
    for run in runs:
        common = _common_groups(common, run.labels(nodes))
        best = run if run.modularities[-1] > best.modularities[-1] else best
    return best, common
