"""Repeating a random draw many times, on threads or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from itertools import islice
from typing import TypeVar

import numpy as np

from sygno_fast.runtime import Seed, check_stopped, generator, map_in_order, with_progress

_Outcome = TypeVar("_Outcome")
_Draw = Callable[[np.random.Generator], Iterator[_Outcome]]

_BATCH = 20  # The draws in one task. It is fixed, so that one seed gives one answer anywhere.


def repeated(
    draw: _Draw[_Outcome],
    count: int,
    name: str,
    *,
    chains: Iterable[tuple[_Draw[_Outcome], int]] = (),
    rng: Seed,
    threads: int | None,
    executor: Executor | None,
    progress: bool | None,
) -> Iterable[_Outcome]:
    """Yield `count` outcomes in order, from endless streams of them that `draw` makes.

    Before those come the outcomes of `chains`: other draws, each with its count, which cannot be
    cut into batches because an outcome depends on the last.
    """
    random = generator(rng)
    tasks = [*chains, *((draw, min(_BATCH, count - done)) for done in range(0, count, _BATCH))]
    # The function does not come first, since an old Dask would take the tuple for a call of it.
    batches = ((random.spawn(1)[0], *task) for task in tasks)
    finished = map_in_order(_run_batch, batches, threads, executor)
    total = sum(size for _, size in tasks)
    return with_progress((one for batch in finished for one in batch), name, total, progress)


def _run_batch(batch: tuple[np.random.Generator, _Draw[_Outcome], int]) -> list[_Outcome]:
    random, draw, count = batch
    outcomes = []
    for outcome in islice(draw(random), count):
        check_stopped()
        outcomes.append(outcome)
    return outcomes
