"""One graph, timed by sygno_fast and by its peers."""

import math
import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from sygno_fast.balance import algebraic_conflict, frustration
from sygno_fast.bench.peers import dwave_annealer, eigensolvers
from sygno_fast.model import Graph

_Result = TypeVar("_Result")

_OUR_SEEDS = 7
_REST_SECONDS = 0.1  # BLAS threads spin for a while after a call, and would slow the next contender


class Race(NamedTuple):
    seconds: float
    peer_seconds: float
    peer: str
    peer_value: float

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.seconds


def timed(calls: Iterable[Callable[[], _Result]]) -> tuple[list[float], list[_Result]]:
    seconds, results = [], []
    for call in calls:
        began = time.perf_counter()
        results.append(call())
        seconds.append(time.perf_counter() - began)
    return seconds, results


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    """After a rest, and one call to warm up."""
    time.sleep(_REST_SECONDS)
    return statistics.median(timed([call] * (repeats + 1))[0][1:])


def race_annealer(graph: Graph, sweeps: int, peer_seeds: int) -> Race:
    """Our median time to reach the median value of dwave-samplers' runs, on one thread each."""
    anneal = dwave_annealer(graph)
    peer_seconds, values = timed(partial(anneal, sweeps, seed) for seed in range(peer_seeds))
    target, allowed = statistics.median(values), statistics.median(peer_seconds)
    search = partial(frustration, graph, stop_at=target, time_limit=10 * allowed, threads=1)
    seconds, results = timed(partial(search, rng=seed) for seed in range(_OUR_SEEDS))
    reached = [s if r.value <= target else math.inf for s, r in zip(seconds, results, strict=True)]
    return Race(statistics.median(reached), allowed, "dwave-samplers", target)


def race_eigensolvers(graph: Graph, repeats: int) -> Race:
    """Against the fastest of SciPy's solvers that agrees with our value."""
    value = algebraic_conflict(graph).value
    peers = {
        name: median_seconds(call, repeats) for name, call in eigensolvers(graph, value).items()
    }
    if not peers:
        raise RuntimeError(f"no peer confirms the least eigenvalue {value!r}")
    fastest = min(peers, key=peers.__getitem__)
    return Race(
        median_seconds(partial(algebraic_conflict, graph), repeats), peers[fastest], fastest, value
    )
