"""What every graph format is read into, before the copies of each pair are combined."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import ArrayLike

MOST_NODES = 50_000_000
_BYTES_PER_NODE = 100  # over reading the graph and measuring its balance


@dataclass(frozen=True)
class Arcs:
    nodes: Sequence[Hashable]
    sources: ArrayLike
    targets: ArrayLike
    weights: ArrayLike
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def check_declared_nodes(label: object, nodes: int) -> None:
    if nodes > MOST_NODES:
        raise ValueError(
            f"{label} declares {nodes:,} nodes, which would need "
            f"{nodes * _BYTES_PER_NODE // 10**9:,} GB; the limit is {MOST_NODES:,}"
        )
