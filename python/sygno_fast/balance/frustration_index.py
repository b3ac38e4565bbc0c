"""The frustration index, with a lower bound."""

import math
import numbers
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model import GraphLike, as_graph, node_frame, read_only
from sygno_fast.runtime import DEFAULT_SEED, Seed, kernel_seed, thread_count

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Frustration:
    """The best split into two camps that was found, and how good it is known to be.

    Attributes
    ----------
    value : the total |weight| of the edges that contradict `labels`
    lower_bound : no split has a lower value
    normalized : 1 - value / (half the total |weight|); 1 for a balanced graph
    labels : 0 for the larger camp and 1 for the other
    """

    value: float
    lower_bound: float
    normalized: float
    labels: NDArray[np.int32]
    nodes: Sequence[Hashable]

    @property
    def optimal(self) -> bool:
        """Whether the bound proves that no split is better."""
        return self.lower_bound >= self.value

    @property
    def gap(self) -> float:
        """The most, as a share of `value`, by which a better split could lower it."""
        return 0.0 if self.optimal else 1 - self.lower_bound / self.value

    def to_frame(self) -> "pd.DataFrame":
        return node_frame(self.nodes, {"label": self.labels})

    def __repr__(self) -> str:
        proof = "optimal" if self.optimal else f"lower_bound={self.lower_bound:.10g}"
        return f"Frustration(value={self.value:.10g}, {proof}, normalized={self.normalized:.4f})"


def frustration(
    graph: GraphLike,
    *,
    time_limit: float | None = None,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
) -> Frustration:
    """The least total |weight| of edges that contradict a split into two camps.

    Simulated annealing finds the split, and a packing of negative cycles bounds it from below.
    Without a time limit, one seed gives one answer at any thread count.

    Parameters
    ----------
    graph : connected or not; self-loops are ignored
    time_limit : seconds; search until then or until the split is proven, in place of the
        default work budget
    rng : a seed or generator, as for `numpy.random.default_rng`
    threads : by default, the CPUs allowed to the process

    Examples
    --------
    >>> frustration([[0, 5, -2], [5, 0, 0.25], [-2, 0.25, 0]])
    Frustration(value=0.25, optimal, normalized=0.9310)
    """
    if time_limit is not None and not (
        isinstance(time_limit, numbers.Real) and 0 <= time_limit < math.inf
    ):
        raise ValueError(f"time_limit must be a number of seconds, not {time_limit!r}")
    graph = as_graph(graph)
    camps, value, bound = graph.core.minimize_frustration(
        kernel_seed(rng), time_limit, thread_count(threads)
    )
    half_weight = float(graph.core.absolute_degrees().sum()) / 4
    return Frustration(
        value=value,
        lower_bound=bound,
        normalized=1 - value / half_weight if value else 1.0,
        labels=read_only((camps < 0).astype(np.int32)),
        nodes=graph.nodes,
    )
