"""How far a signed graph is from two hostile camps."""

from sygno_fast.balance.conflict import AlgebraicConflict, algebraic_conflict
from sygno_fast.balance.eigensolver import ConvergenceError
from sygno_fast.balance.frustration_index import Frustration, frustration

__all__ = [
    "AlgebraicConflict",
    "ConvergenceError",
    "Frustration",
    "algebraic_conflict",
    "frustration",
]
