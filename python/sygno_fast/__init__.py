"""Polarization and structural balance in roll-call votes and signed networks."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from sygno_fast._core import version as __version__
from sygno_fast.analysis import Polarization, polarization, subgroup_balance
from sygno_fast.balance import (
    AlgebraicConflict,
    ConvergenceError,
    Frustration,
    TriangleBalance,
    WalkBalance,
    algebraic_conflict,
    frustration,
    is_balanced,
    triangle_balance,
    walk_balance,
)
from sygno_fast.io import (
    fetch_voteview,
    random_signed_graph,
    read_graph,
    read_votes,
    read_voteview,
    read_voteview_all,
    simulate_votes,
    write_graph,
)
from sygno_fast.model import Cast, Graph, Votes, as_graph
from sygno_fast.networks import Agreement, ThresholdNetwork, agreement, threshold_network
from sygno_fast.runtime import build_info

__all__ = [
    "Agreement",
    "AlgebraicConflict",
    "Cast",
    "ConvergenceError",
    "Frustration",
    "Graph",
    "Polarization",
    "ThresholdNetwork",
    "TriangleBalance",
    "Votes",
    "WalkBalance",
    "__version__",
    "agreement",
    "algebraic_conflict",
    "as_graph",
    "build_info",
    "fetch_voteview",
    "frustration",
    "is_balanced",
    "plot",
    "polarization",
    "random_signed_graph",
    "read_graph",
    "read_votes",
    "read_voteview",
    "read_voteview_all",
    "simulate_votes",
    "subgroup_balance",
    "threshold_network",
    "triangle_balance",
    "walk_balance",
    "write_graph",
]

if TYPE_CHECKING:
    from sygno_fast import plot
else:

    def __getattr__(name: str) -> ModuleType:
        # matplotlib takes longer to import than all the rest.
        if name == "plot":
            return importlib.import_module("sygno_fast.plot")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
