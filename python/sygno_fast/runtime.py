"""What is the same everywhere: threads, seeds, checks of options, progress and the SIMD level."""

import math
import numbers
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeAlias, TypeVar

import numpy as np

from sygno_fast import _core

Seed: TypeAlias = "int | np.random.SeedSequence | np.random.Generator | None"

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

DEFAULT_SEED = 0
SIMD_VARIABLE = "SYGNO_FAST_SIMD"
_MOST_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """The threads to use; by default, the CPUs that this process may run on."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    return min(whole_number("threads", threads, least=1), _MOST_THREADS)


def map_in_order(
    function: Callable[[_Task], _Result], tasks: Iterable[_Task], threads: int | None = None
) -> list[_Result]:
    """`map` on threads that end with the call, taking only a few tasks ahead of the results."""
    workers, tasks = thread_count(threads), iter(tasks)
    first = list(islice(tasks, 2))
    if workers == 1 or len(first) < 2:
        return list(map(function, chain(first, tasks)))
    results = []
    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for task in chain(first, tasks):
            pending.append(pool.submit(function, task))
            if len(pending) > 2 * workers:
                results.append(pending.popleft().result())
        return results + [future.result() for future in pending]
    finally:
        pool.shutdown(cancel_futures=True)


def kernel_seed(rng: Seed) -> int:
    """The 64 bits from which a kernel derives its random streams."""
    return int(np.random.default_rng(rng).integers(2**64, dtype=np.uint64))


def whole_number(option: str, value: object, *, least: int) -> int:
    if not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{option} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def share(option: str, value: float, most: float = 1) -> float:
    if not (isinstance(value, numbers.Real) and 0 <= value <= most):
        raise ValueError(f"{option} is a share from 0 to {most}, not {value!r}")
    return float(value)


def amount(option: str, value: float | None) -> float | None:
    if value is not None and not (isinstance(value, numbers.Real) and 0 <= value < math.inf):
        raise ValueError(f"{option} must be a finite number, 0 or more, not {value!r}")
    return None if value is None else float(value)


@contextmanager
def search_progress(
    name: str, seconds: float | None, shown: bool
) -> Iterator[Callable[[float, float], None]]:
    """A function to call with a search's value and bound, which shows them if asked to."""
    if not shown:
        yield lambda value, bound: None
        return
    from tqdm.auto import tqdm

    layout = "{desc}: " + ("{percentage:3.0f}%|{bar}| " if seconds else "") + "{elapsed}{postfix}"
    with tqdm(desc=name, total=seconds, bar_format=layout, leave=False, miniters=0) as bar:

        def show(value: float, bound: float) -> None:
            bar.set_postfix_str(f"best {value:,.10g}, bound {bound:,.7g}", refresh=False)
            bar.update(min(bar.format_dict["elapsed"], seconds or 0) - bar.n)

        yield show


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{option} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def simd_level() -> str:
    """The fastest level that this processor runs, unless ``SYGNO_FAST_SIMD`` names another."""
    levels = _core.simd_levels()
    level = os.environ.get(SIMD_VARIABLE, "").lower() or levels[-1]
    require_choice(f"on this processor, {SIMD_VARIABLE}", level, levels)
    return level


def build_info() -> dict[str, object]:
    """How the compiled core was built, and how it will run here."""
    return {
        "version": _core.version,
        "compiler": _core.compiler,
        "simd": simd_level(),
        "simd_levels": _core.simd_levels(),
        "threads": thread_count(None),
    }
