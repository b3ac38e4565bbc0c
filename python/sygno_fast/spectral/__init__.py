"""Eigenvectors and matrix exponentials of signed graphs."""

from sygno_fast.spectral.eigensolver import SOLVERS, least_eigenpair
from sygno_fast.spectral.exponential import log_diagonal_exp, log_trace_exp
from sygno_fast.spectral.leading import TiedEigenvalueError, leading_vector
from sygno_fast.spectral.problem import ConvergenceError, Eigenpair

__all__ = [
    "SOLVERS",
    "ConvergenceError",
    "Eigenpair",
    "TiedEigenvalueError",
    "leading_vector",
    "least_eigenpair",
    "log_diagonal_exp",
    "log_trace_exp",
]
