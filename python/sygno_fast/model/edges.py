"""From lists of edges to the form that the kernels read."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sygno_fast import _core
from sygno_fast.model.arrays import node_places, real_numbers
from sygno_fast.model.records import hashable_values, read_only
from sygno_fast.runtime import InputError, Option, require_choice, require_iterable

COMBINE_RULES = ("mean", "sum", "sign")  # The order is that of Combine in cpp/graph/combine.hpp.
_LOOPS_NOTE = (
    "self-loop is kept, but plays no part in balance",
    "self-loops are kept, but play no part in balance",
)


class NumberedEdges(NamedTuple):
    """Edges whose ends are positions in `nodes`."""

    nodes: tuple[Hashable, ...]
    sources: list[int]
    targets: list[int]
    weights: list[Any]


def number_edges(
    edges: Iterable[tuple[Hashable, Hashable, float]], nodes: Iterable[Hashable]
) -> NumberedEdges:
    """Number the given nodes, and then any others in the order that the edges name them."""
    index = {node: row for row, node in enumerate(dict.fromkeys(hashable_values(nodes)))}
    sources, targets, weights = [], [], []
    for edge in require_iterable("edges", edges):
        try:
            source, target, weight = edge
            sources.append(index.setdefault(source, len(index)))
            targets.append(index.setdefault(target, len(index)))
        except (TypeError, ValueError):
            raise ValueError(f"each edge must be (node, node, weight), not {edge!r}") from None
        weights.append(weight)
    return NumberedEdges(tuple(index), sources, targets, weights)


class CombinedArcs(NamedTuple):
    """Arcs in compressed rows, and notes on how they differ from the list that they came from."""

    offsets: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: NDArray[np.float64]
    notes: tuple[str, ...]


class OpposedArcs(NamedTuple):
    """The ends of each positive arc whose reverse is negative, and the lighter one's size."""

    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: NDArray[np.float64]


def combine_edges(
    nodes: Sequence[Hashable],
    sources: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike,
    combine: str | None,
) -> _core.CombinedEdges:
    """Merge the copies of each edge by the rule `combine`. Without a rule, they must agree."""
    rule, ends = _rule_number(combine), (node_places(sources), node_places(targets))
    return _agreed(_core.combine_edges(len(nodes), *ends, real_numbers(weights), rule), nodes)


def fold_arcs(
    nodes: Sequence[Hashable],
    offsets: NDArray[np.int32],
    targets: NDArray[np.int32],
    weights: NDArray[np.float64],
    combine: str | None,
) -> tuple[_core.CombinedEdges, OpposedArcs]:
    """Merge opposite arcs by the rule `combine`, and list those that differ in sign."""
    folded = _core.fold_arcs(offsets, targets, weights, _rule_number(combine))
    return _agreed(folded[0], nodes), OpposedArcs(*folded[1:])


def _agreed(combined: _core.CombinedEdges, nodes: Sequence[Hashable]) -> _core.CombinedEdges:
    if combined.disagreeing:
        one, other = (nodes[row] for row in combined.disagreeing)
        raise _ask_for_rule(f"the edge {one!r} - {other!r}")
    return combined


def combine_arcs(
    nodes: Sequence[Hashable],
    sources: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike,
    combine: str | None,
) -> CombinedArcs:
    """Merge the copies of each arc by the rule `combine`. Opposite arcs stay apart."""
    rule, n_nodes = _rule_number(combine), len(nodes)
    tails, heads = node_places(sources), node_places(targets)
    if any(ends.size and not 0 <= ends.min() <= ends.max() < n_nodes for ends in (tails, heads)):
        raise ValueError(f"an arc's ends must be positions among the {n_nodes:,} nodes, from 0")
    combined = _core.combine_arcs(n_nodes, tails, heads, real_numbers(weights), rule)
    if combined.disagreeing:
        source, target = (nodes[row] for row in combined.disagreeing)
        raise _ask_for_rule(f"the arc {source!r} -> {target!r}")
    return CombinedArcs(
        read_only(combined.offsets),
        read_only(combined.targets),
        read_only(combined.weights),
        _count_notes(
            {
                ("repeated arc was merged", "repeated arcs were merged"): combined.n_merged,
                (
                    "arc has a weight of 0, and was left out",
                    "arcs have a weight of 0, and were left out",
                ): combined.n_cancelled,
                _LOOPS_NOTE: combined.n_loops,
            }
        ),
    )


def describe_changes(combined: _core.CombinedEdges) -> tuple[str, ...]:
    """Return a note for each way in which the graph differs from a plain list of its edges."""
    return _count_notes(
        {
            (
                "repeated or reversed edge was merged",
                "repeated or reversed edges were merged",
            ): combined.n_merged,
            (
                "pair has a weight of 0, so no edge",
                "pairs have a weight of 0, so no edge",
            ): combined.n_cancelled,
            _LOOPS_NOTE: np.count_nonzero(combined.loops),
        }
    )


def _count_notes(counts: Mapping[tuple[str, str], Any]) -> tuple[str, ...]:
    return tuple(
        f"{count:,} {singular if count == 1 else plural}"
        for (singular, plural), count in counts.items()
        if count
    )


def _rule_number(combine: str | None) -> int:
    if combine is None:
        return 0
    require_choice("combine", combine, COMBINE_RULES)
    return 1 + COMBINE_RULES.index(combine)


def _ask_for_rule(repeated: str) -> InputError:
    return InputError(
        f"{repeated} is given more than once, with different weights; make them one with ",
        Option("combine", "mean"),
        ", ",
        Option("combine", "sum"),
        " or ",
        Option("combine", "sign"),
    )
