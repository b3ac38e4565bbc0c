"""How the compiled core runs here, and the options that it is handed."""

import os
from collections.abc import Callable

from sygno_fast import _core
from sygno_fast.runtime.options import limits, require_choice
from sygno_fast.runtime.seeds import Seed, generator
from sygno_fast.runtime.threads import thread_count

SIMD_VARIABLE = "SYGNO_FAST_SIMD"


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
