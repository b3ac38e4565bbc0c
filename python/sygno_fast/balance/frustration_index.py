"""The frustration index, with a lower bound."""

import math
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.balance.certificate import Certificate, certificate_of
from sygno_fast.balance.semidefinite import semidefinite_bound, semidefinite_seconds
from sygno_fast.model import DiGraph, Graph, GraphLike, Partition, as_graph_or_digraph, read_only
from sygno_fast.model.digraph import folded
from sygno_fast.model.edges import OpposedArcs
from sygno_fast.model.groupings import contradicts
from sygno_fast.model.partition import start_groups
from sygno_fast.model.records import rows_by_group
from sygno_fast.runtime import (
    DEFAULT_SEED,
    InputError,
    Option,
    Seed,
    generator,
    limits,
    search_options,
    search_progress,
)

if TYPE_CHECKING:
    import pandas as pd

_Camps = NDArray[np.int8]
_Report = Callable[[float, float], None]

_WIDE_GAP = 0.05  # Without a time limit, only a wider gap is worth the semidefinite bound.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Frustration(Partition):
    """The best split into two camps that was found, with a bound on any better split.

    `to_frame` has the columns ``label``, ``frustrated_weight`` and ``frustrated_share``. The last
    is the share of a node's absolute weight that is frustrated.

    Attributes
    ----------
    value : float
        The total absolute weight of the edges that contradict `labels`.
    lower_bound : float
        A value that no split can beat.
    labels : ndarray of int
        0 for the larger camp and 1 for the other.
    graph : Graph
        The graph that was split. For a directed graph, each edge is the sum of its two arcs.
    digraph : DiGraph or None
        The directed graph, if one was given. All weights and tables are then those of its arcs.
    certificate : Certificate or None
        The cycles behind the packing's bound, if they were asked for.

    Examples
    --------
    >>> split = frustration([[0, 5, -2], [5, 0, 0.25], [-2, 0.25, 0]])
    >>> split.labels.tolist(), split.frustrated_weights.tolist()
    ([0, 0, 1], [0.0, 0.25, 0.25])
    """

    value: float
    lower_bound: float
    certificate: Certificate | None = None
    digraph: DiGraph | None = None

    @property
    def normalized(self) -> float:
        """1 minus `value` over half the total absolute weight. It is 1 for a balanced graph."""
        return 1 - 2 * self.value / (self.digraph or self.graph).total_weight if self.value else 1.0

    @property
    def optimal(self) -> bool:
        """Whether the bound proves that no split is better."""
        return self.lower_bound >= self.value

    @property
    def gap(self) -> float:
        """The largest share of `value` that a better split could save."""
        return 0.0 if self.optimal else 1 - self.lower_bound / self.value

    @property
    def frustrated_weights(self) -> NDArray[np.float64]:
        """The absolute weight of each node's frustrated edges."""
        first, second, weights = self._frustrated()
        sizes, totals = np.abs(weights), np.zeros(self.graph.n_nodes)
        for ends in (first, second):
            totals += np.bincount(ends, sizes, len(totals))
        return totals

    def frustrated_edges(self) -> "pd.DataFrame":
        """List the edges that contradict the split.

        Returns
        -------
        pandas.DataFrame
            A row for each such edge, with ``source``, ``target`` and ``weight``.
        """
        return self.graph.edge_frame(*self._frustrated())

    def _columns(self) -> Mapping[str, Any]:
        weights, strengths = self.frustrated_weights, (self.digraph or self.graph).strengths
        shares = weights / np.where(strengths > 0, strengths, 1)
        return {"label": self.labels, "frustrated_weight": weights, "frustrated_share": shares}

    def _frustrated(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        first, second, weights = self._ties()
        chosen = contradicts(self.labels, first, second, weights)
        return first[chosen], second[chosen], weights[chosen]

    def _ties(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        return self.digraph.arc_arrays() if self.digraph else self.graph.edge_arrays()

    def __repr__(self) -> str:
        proof = "optimal" if self.optimal else f"lower_bound={self.lower_bound:.10g}"
        return f"Frustration(value={self.value:.10g}, {proof}, normalized={self.normalized:.4f})"


def frustration(
    graph: GraphLike,
    *,
    exact: bool = False,
    certificate: bool = False,
    start: Partition | Iterable[Hashable] | Mapping[Hashable, Hashable] | None = None,
    effort: float = 1.0,
    time_limit: float | None = None,
    stop_at: float | None = None,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
    progress: bool | None = False,
) -> Frustration:
    """Find the split into two camps that contradicts the least weight.

    An edge is frustrated if it is positive between the camps or negative inside one. The
    frustration index is the least total absolute weight of such edges. Simulated annealing finds
    the split. A packing of negative cycles, or a semidefinite relaxation, bounds the index from
    below.

    Parameters
    ----------
    graph : Graph, DiGraph or graph-like
        Anything that `as_graph` takes, or a directed graph. Every arc counts, so two opposite arcs
        of opposite sign cost the lighter one whatever the split. The graph need not be connected.
        Self-loops are ignored.
    exact : bool, default False
        Whether to pack cycles for as long as that narrows the gap, and close the rest by branch
        and cut. This needs highspy, and can take very long.
    certificate : bool, default False
        Whether to return the packed cycles, so that their bound can be checked. `lower_bound` can
        be greater than their total, by rounding to a possible value or by another method.
    start : Partition, iterable or mapping, optional
        At most two camps to start from: a result, or each node's label in the nodes' order or by
        node. The result is never worse.
    effort : float, default 1
        A multiple of the default amount of work. It cannot be given with `time_limit`.
    time_limit : float, optional
        Search for this many seconds, or until the result is proven optimal. By default the search
        does a fixed amount of work, and one seed gives one answer at any thread count.
    stop_at : float, optional
        Return as soon as the value is this low, and spend no time on a lower bound. The search
        still ends with its work or its `time_limit`, and its random choices are not those of the
        default search. It cannot be used with `exact` or `certificate`.
    rng : int, numpy.random.Generator or None, default 0
        The seed or generator of the random choices. None draws a fresh seed.
    threads : int, optional
        The number of threads. By default, one for each CPU that the process may use.
    progress : bool or None, default False
        Whether to show the value and the bound as they change. None shows them only in a terminal
        or a notebook.

    Returns
    -------
    Frustration
        The camps, their frustrated weight, and a lower bound.

    References
    ----------
    .. [1] Harary (1959). On the measurement of structural balance. Behavioral Science 4(4).
    .. [2] Aref and Wilson (2018). Measuring partial balance in signed networks. Journal of Complex
       Networks 6(4).

    Examples
    --------
    >>> frustration([[0, 5, -2], [5, 0, 0.25], [-2, 0.25, 0]])
    Frustration(value=0.25, optimal, normalized=0.9310)
    """
    time_limit, stop_at = limits(time_limit, stop_at)
    if exact:
        from sygno_fast.balance.cycle_relaxation import require_highs

        require_highs()
    if stop_at is not None and (exact or certificate):
        raise InputError(
            Option("stop_at"),
            " skips the bound that ",
            Option("exact" if exact else "certificate", True),
            " is for; give only one",
        )
    deadline = time.monotonic() + (math.inf if time_limit is None else time_limit)
    graph, random = as_graph_or_digraph(graph), generator(rng)
    digraph, opposed, unavoidable = None, None, 0.0
    if isinstance(graph, DiGraph):
        # Two arcs cost what their sum does as one edge, plus the lighter if their signs differ.
        digraph = graph
        graph, opposed = folded(digraph, "sum")
        unavoidable = float(opposed.costs.sum())
    # The search runs on the kernel that is left after exact reductions, which cost `offset`.
    reduction = _core.Reduction(graph.core)
    unit = _core.parity_unit(graph.core, graph.core.weight_unit())
    first_camps = None if start is None else reduction.restrict(_start_camps(graph, start))
    kernel, offset = reduction.kernel, reduction.offset

    reserved = semidefinite_seconds(kernel, time_limit) if stop_at is None else 0
    seconds = None
    if time_limit is not None:
        seconds = max(deadline - time.monotonic() - reserved, 0)
    with search_progress("frustration", time_limit, progress) as show:

        def report(value: float, bound: float) -> None:
            show(unavoidable + offset + value, unavoidable + offset + bound)

        target = None if stop_at is None else max(stop_at - unavoidable - offset, 0)
        options = search_options(seconds, target, unit, random, threads, report, effort)
        split = _core.minimize_frustration(
            kernel,
            options,
            start=first_camps,
            exact=bool(exact),
            keeps_cycles=bool(certificate or exact),
        )
        camps, value, bound = split.camps, split.value, split.lower_bound
        if reserved and bound < value * (1 - _WIDE_GAP if time_limit is None else 1):
            bound = semidefinite_bound(kernel, random, reserved, bound, deadline)
            bound = _core.round_bound(bound, value, unit)
        if exact and bound < value and time.monotonic() < deadline:
            camps, value, exact_bound = _solve_exactly(kernel, split, unit, deadline, report)
            bound = max(bound, exact_bound)

    camps = _core.larger_camps_first(graph.core, reduction.lift(camps))
    total = graph.core.frustrated_weight(camps)
    proof = None
    if certificate:
        proof = certificate_of(graph, _core.lift_cycles(reduction, *split.cycles))
        if opposed is not None:
            proof = _with_opposed_arcs(proof, graph, opposed)
    bound = total if bound >= value else _core.round_bound(offset + bound, total, unit)
    return Frustration(
        certificate=proof,
        value=unavoidable + total,
        lower_bound=unavoidable + bound,
        labels=read_only((camps < 0).astype(np.int32)),
        graph=graph,
        digraph=digraph,
    )


def _with_opposed_arcs(proof: Certificate, graph: Graph, opposed: OpposedArcs) -> Certificate:
    """Add each pair of opposed arcs as a negative cycle of two nodes."""
    ends = zip(opposed.sources.tolist(), opposed.targets.tolist(), strict=True)
    pairs = [[graph.nodes[source], graph.nodes[target]] for source, target in ends]
    return Certificate(proof.cycles + pairs, read_only(np.append(proof.amounts, opposed.costs)))


def _start_camps(
    graph: Graph, start: Partition | Iterable[Hashable] | Mapping[Hashable, Hashable]
) -> _Camps:
    labels = start_groups(graph, start)
    if (groups := len(np.unique(labels))) > 2:
        raise InputError(Option("start"), f" has {groups} groups; merge them into two camps")
    return np.where(labels == labels[:1], 1, -1).astype(np.int8)


def _solve_exactly(
    kernel: _core.SignedGraph, split: _core.Split, unit: float, deadline: float, report: _Report
) -> tuple[_Camps, float, float]:
    """Run branch and cut on each component, smallest first. Return the camps, value and bound."""
    from sygno_fast.balance.branch_and_cut import BranchAndCut

    camps, pieces = split.camps, rows_by_group(kernel.components().labels)
    value, bound, proven = kernel.frustrated_weight(camps), 0.0, True
    for nodes in sorted((nodes for nodes in pieces if len(nodes) > 2), key=len):
        piece = Graph(
            core=kernel.subgraph(nodes), nodes=range(len(nodes)), loops=np.zeros(len(nodes))
        )
        solver = BranchAndCut(piece, camps[nodes], unit)
        others = value - solver.value
        cycles = _cycles_among(nodes, split.cycles)
        packed = math.fsum(cycles.amounts)
        reached = solver.run(packed, deadline, lambda v, b: report(others + v, bound + b), cycles)  # noqa: B023
        camps[nodes], value, bound = solver.camps, others + solver.value, bound + reached
        proven &= reached >= solver.value
    return camps, value, value if proven else bound


def _cycles_among(nodes: NDArray[np.integer], cycles: _core.Cycles) -> _core.Cycles:
    """Return the cycles of one component, whose sorted nodes are numbered again from 0."""
    lengths = np.diff(cycles.offsets)
    inside = np.isin(cycles.nodes[cycles.offsets[:-1]], nodes)
    members = np.searchsorted(nodes, cycles.nodes[np.repeat(inside, lengths)])
    offsets = np.append(0, np.cumsum(lengths[inside]))
    fields = offsets.astype(np.int32), members.astype(np.int32), cycles.amounts[inside]
    return _core.Cycles(fields)  # type: ignore[arg-type, call-arg]  # It takes one tuple.
