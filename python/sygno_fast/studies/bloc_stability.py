"""How sure the blocs are, from resampling the roll calls."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.clustering import correlation_clustering
from sygno_fast.model import Votes, read_only
from sygno_fast.model.votes import numbered_votes
from sygno_fast.runtime import Seed
from sygno_fast.studies.batches import repeated
from sygno_fast.studies.blocs import Blocs, blocs
from sygno_fast.studies.grouping_network import network_for_groups
from sygno_fast.studies.real_groups import supported

if TYPE_CHECKING:
    import pandas as pd

_EFFORT = 0.1  # Of a full search. Networks of votes are easy, and there are many replicates.


@dataclass(frozen=True)
class BlocMethod:
    """The options of `cluster` that a replicate repeats."""

    network: str
    abstention: str | None
    k: int | None
    relaxed: bool
    alpha: float
    blocks: NDArray[np.int32] | None


class Stability(NamedTuple):
    stays: NDArray[np.float64]  # The share of replicates in which each member is with their bloc.
    counts: "pd.DataFrame"  # How often each number of blocs came out.


class _Replicate(NamedTuple):
    n_blocs: int
    rows: NDArray[np.intp]  # A member is missing if the roll calls that were drawn give no edge.
    stayed: NDArray[np.bool_]


def resample_blocs(
    estimate: Blocs,
    method: BlocMethod,
    replicates: int,
    *,
    rng: Seed,
    threads: int | None,
    executor: Executor | None,
    progress: bool | None,
) -> Stability:
    """Find the blocs again in each of many resamplings. Without distinct blocs, `stays` is NaN."""
    import pandas as pd

    casts = estimate.graph.origin.casts_of(estimate.graph.nodes)
    assert casts is not None
    draw = partial(_replicates, casts, estimate.labels, method)
    sat, stayed = np.zeros((2, len(casts)))
    counts: Counter[int] = Counter()
    for found in repeated(
        draw,
        replicates,
        "replicates",
        rng=rng,
        threads=threads,
        executor=executor,
        progress=progress,
    ):
        counts[found.n_blocs] += 1
        sat[found.rows] += 1
        stayed[found.rows] += found.stayed
    stays = stayed / np.where((sat > 0) & _are_distinct(estimate), sat, np.nan)
    table = pd.DataFrame(sorted(counts.items()), columns=["blocs", "replicates"]).set_index("blocs")
    return Stability(stays, table.assign(share=table["replicates"] / replicates))


def _are_distinct(found: Blocs) -> bool:
    return found.n_groups > 1 and found.separation is not None and found.separation.distinct


def _on_rollcalls(casts: NDArray[np.uint8], columns: NDArray[np.int64]) -> Votes:
    return numbered_votes(read_only(casts.take(columns, axis=1)))


def _replicates(
    casts: NDArray[np.uint8],
    estimate: NDArray[np.int32],
    method: BlocMethod,
    random: np.random.Generator,
) -> Iterator[_Replicate]:
    rollcalls = casts.shape[1]
    while True:
        drawn = np.sort(random.integers(rollcalls, size=rollcalls))
        graph = network_for_groups(
            _on_rollcalls(casts, drawn),
            method.network,
            min_votes=0 if method.network == "excess" else None,
            threads=1,
            abstention=method.abstention,
        ).graph
        if not graph.n_edges:
            yield _Replicate(1, np.empty(0, np.intp), np.empty(0, bool))
            continue
        # A repeated roll call would confirm the groups that were fitted to its copy, even in noise.
        # So the network has the repeats, but the tests see each roll call that was drawn once.
        origin = replace(graph.origin, votes=_on_rollcalls(casts, np.unique(drawn)))
        graph = replace(graph, origin=origin).keep_nodes(graph.degrees > 0, "no edge")
        clustering = correlation_clustering(
            graph,
            k=method.k,
            relaxed=method.relaxed,
            alpha=method.alpha,
            blocks=method.blocks,
            effort=_EFFORT,
            stop_at=0,
            rng=random,
            threads=1,
        )
        found, rows = blocs(supported(clustering, method.k)), np.array(graph.nodes)
        if _are_distinct(found):
            yield _Replicate(found.n_groups, rows, _stayed(estimate[rows], found.labels))
        else:
            yield _Replicate(1, rows, np.zeros(len(rows), bool))


def _stayed(before: NDArray[np.int32], after: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Match the groups one to one so that most members stay, and say which members do."""
    from scipy.optimize import linear_sum_assignment

    shared = np.zeros((before.max() + 1, after.max() + 1))
    np.add.at(shared, (before, after), 1)
    matched = np.zeros(shared.shape, bool)
    matched[linear_sum_assignment(shared, maximize=True)] = True
    return matched[before, after]
