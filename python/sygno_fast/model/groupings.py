"""How a grouping of a graph's nodes meets its edges."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model.graph import Graph
from sygno_fast.model.records import hashable_values, in_order_of, number_groups

Contradictions: TypeAlias = _core.Contradictions


class GroupWeights(NamedTuple):
    """The absolute weight at each group's nodes. An edge inside a group counts at both ends."""

    positive_inside: NDArray[np.float64]
    negative_inside: NDArray[np.float64]
    positive_outside: NDArray[np.float64]
    negative_outside: NDArray[np.float64]


def group_numbers(
    graph: Graph, labels: Iterable[Hashable] | Mapping[Hashable, Hashable]
) -> NDArray[np.int32]:
    """Turn labels of any type, in the nodes' order or keyed by node, into group numbers.

    The numbers are from 0 and less than the number of nodes, and some may be skipped.
    """
    given = in_order_of(graph.nodes, labels)
    if isinstance(given, np.ndarray) and given.dtype.kind in "iu" and given.ndim == 1:
        in_range = len(given) and given.min() >= 0 and given.max() < len(given)
        numbers = given if in_range else np.unique(given, return_inverse=True)[1]
        numbers = numbers.astype(np.int32)
    else:
        numbers = number_groups(hashable_values(given))
    if len(numbers) != graph.n_nodes or (numbers < 0).any():
        raise ValueError(f"each of the graph's {graph.n_nodes:,} nodes needs a label")
    return numbers


def group_weights(graph: Graph, groups: NDArray[np.int32]) -> GroupWeights:
    """Sum the absolute weight inside and around each group, without the self-loops."""
    return GroupWeights(*graph.core.group_weights(groups, int(groups.max(initial=0)) + 1).T)


def count_contradictions(graph: Graph, groups: NDArray[np.int32]) -> Contradictions:
    """Count each node's positive edges across groups, and its negative edges within its own.

    A negative group leaves the node and its edges out.
    """
    return graph.core.count_contradictions(groups)


def contradicts(
    groups: NDArray[np.integer],
    first: NDArray[np.int32],
    second: NDArray[np.int32],
    weights: NDArray[np.float64],
) -> NDArray[np.bool_]:
    """Return which edges are positive across groups, or negative within one."""
    contrary: NDArray[np.bool_] = (groups.take(first) == groups.take(second)) != (weights > 0)
    return contrary
