"""What is the same everywhere: threads, seeds, checks of options, progress and the SIMD level."""

import math
import numbers
import os
import reprlib
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from sygno_fast import _core

Seed: TypeAlias = "int | np.random.SeedSequence | np.random.Generator | None"

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

DEFAULT_SEED = 0
MOST_REPEATS = 10_000_000  # of replicates, shuffles or restarts
SIMD_VARIABLE = "SYGNO_FAST_SIMD"
_TASKS_AHEAD_OF_A_CLUSTER = 128
_MOST_THREADS = 1024

_worker = threading.local()  # on our own threads, `stop` is set once their results are not wanted


def check_stopped() -> None:
    """Ctrl-C reaches only the main thread, so long work on the others asks here."""
    if hasattr(_worker, "stop") and _worker.stop.is_set():
        raise CancelledError


_core.poll = check_stopped


def thread_count(threads: int | None) -> int:
    """The threads to use; by default, the CPUs that this process may run on."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    return min(whole_number("threads", threads, least=1), _MOST_THREADS)


def map_in_order(
    function: Callable[[_Task], _Result],
    tasks: Iterable[_Task],
    threads: int | None = None,
    executor: Executor | None = None,
) -> Iterator[_Result]:
    """`map` on the executor, or else on threads that end with it. Only a few tasks are taken ahead
    of the results, so that memory does not grow with their number."""
    if executor is not None and not hasattr(executor, "submit"):
        require_type("executor", executor, Executor, "an Executor, such as client.get_executor()")
    workers, tasks = thread_count(threads), iter(tasks)
    first = list(islice(tasks, 2))
    nested = hasattr(_worker, "stop")  # the cores are taken
    if executor is None and (workers == 1 or len(first) < 2 or nested):
        yield from map(function, chain(first, tasks))
        return
    ahead = 2 * workers if executor is None else _TASKS_AHEAD_OF_A_CLUSTER
    pending: deque[Future[_Result]] = deque()
    stop = threading.Event()
    own_threads = partial(
        ThreadPoolExecutor, workers, initializer=lambda: setattr(_worker, "stop", stop)
    )
    with nullcontext(executor) if executor else own_threads() as pool:
        try:
            for task in chain(first, tasks):
                pending.append(pool.submit(function, task))
                if len(pending) > ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            stop.set()
            for future in pending:
                future.cancel()


def with_progress(
    items: Iterable[_Task], name: str, total: int, shown: bool | None
) -> Iterable[_Task]:
    """By default a bar shows on a terminal or in a notebook, once the work has taken a second."""
    if shown is False or (
        shown is None and not sys.stderr.isatty() and "ipykernel" not in sys.modules
    ):
        return items
    from tqdm.auto import tqdm

    return tqdm(items, name, total, leave=False, delay=0 if shown else 1)


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a whole number, 0 or more, or a Generator, not {rng!r}"
        ) from None


def checked_seed(rng: Seed) -> Seed:
    """For a generator that may not be needed, since making one takes as long as a small job."""
    return rng if isinstance(rng, int) and rng >= 0 else generator(rng)


def fixed_seed(rng: Seed) -> int:
    """A seed that gives the same stream each time that it is used."""
    seed = checked_seed(rng)
    return seed if isinstance(seed, int) else int(generator(seed).integers(2**63))


def search_options(
    time_limit: float | None,
    stop_at: float | None,
    unit: float,
    rng: Seed,
    threads: int | None,
    report: Callable[[float, float], None],
) -> _core.SearchOptions:
    seed = int(generator(rng).bit_generator.random_raw())
    return _core.SearchOptions(
        seed, *limits(time_limit, stop_at), unit, thread_count(threads), simd_level(), report
    )


def whole_number(option: str, value: object, *, least: int, most: float = math.inf) -> int:
    if not isinstance(value, int | numbers.Integral) or int(value) < least:
        raise ValueError(f"{option} must be a whole number, {least} or more, not {value!r}")
    if int(value) > most:
        raise ValueError(f"{option} can be at most {most:,}, not {value!r}")
    return int(value)


def share(option: str, value: float, most: float = 1) -> float:
    if not (isinstance(value, numbers.Real) and 0 <= value <= most):
        raise ValueError(f"{option} is a share from 0 to {most}, not {value!r}")
    return float(value)


def amount(option: str, value: float) -> float:
    if not (isinstance(value, numbers.Real) and 0 <= value < math.inf):
        raise ValueError(f"{option} must be a finite number, 0 or more, not {value!r}")
    return float(value)


def limits(time_limit: float | None, stop_at: float | None) -> tuple[float | None, float | None]:
    return (
        None if time_limit is None else amount("time_limit", time_limit),
        None if stop_at is None else amount("stop_at", stop_at),
    )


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


def require_type(option: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{option} must be {wanted}, not {reprlib.repr(value)}")


def listed(option: str, values: Any) -> Iterable[Any]:
    try:
        iter(values)
    except TypeError:
        require_type(option, values, list, "a list")
    return cast(Iterable[Any], values)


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
