"""What Louvain and Leiden maximise.

Every objective is the net weight inside communities, less a penalty for each pair of nodes inside
one. A node has two masses, and a pair's penalty is a weighted sum of the products of their masses.
A community's masses are the sums of its nodes', so the same form holds at every level.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model import Graph
from sygno_fast.runtime import amount, require_choice

# A move must gain this share of the node's strength, or tied moves could cycle for ever.
_ROUNDING = 1e-12


class Terms(NamedTuple):
    """The part of an objective that a move needs."""

    first_penalty: float  # For each unit of the product of two nodes' first masses.
    second_penalty: float  # The same for their second masses. It rewards the pair if negative.
    least_gain: float  # What a move must gain, for each unit of the node's masses.


class Objective(NamedTuple):
    """An objective on one graph. In all its sums, an edge or a pair counts at both ends."""

    terms: Terms
    net_weight: float  # The positive weight of the graph less its negative weight.
    scale: float  # What the value is divided by.
    tolerance: float = _ROUNDING  # Values that are this close count as equal.
    unpaired_squares: float = 0.0  # The part of the squared first masses that pays no penalty.

    @property
    def rewards_unlinked_pairs(self) -> bool:
        """Whether two nodes with no edge between them can gain by sharing a community."""
        return self.terms.second_penalty < 0

    def value(self, net_between: float, first_squares: float, second_squares: float) -> float:
        """Return the value, from the weight between communities and their squared masses."""
        first_squares -= self.unpaired_squares
        penalty = (
            self.terms.first_penalty * first_squares + self.terms.second_penalty * second_squares
        )
        return self.scale and (self.net_weight - net_between - penalty) / self.scale


class Setup(NamedTuple):
    """What an objective makes of one graph."""

    objective: Objective
    masses: NDArray[np.float64]
    negative_factor: float = 1.0  # The negative weights are multiplied by this.


# A definition takes the positive and negative strengths of some groups of nodes, the groups' sizes,
# the two sums of strengths and the resolution.
Definition = Callable[[NDArray[np.float64], NDArray[np.intp], float, float, float], Setup]


def signed_modularity(
    strengths: NDArray[np.float64],
    sizes: NDArray[np.intp],
    positive: float,
    negative: float,
    resolution: float,
) -> Setup:
    """Return signed modularity and its masses, which are the positive and negative strengths."""
    penalties = positive and resolution / positive, negative and -resolution / negative
    terms = Terms(*penalties, _ROUNDING)
    return Setup(Objective(terms, positive - negative, positive + negative), strengths)


def asymmetric_modularity(
    strengths: NDArray[np.float64],
    sizes: NDArray[np.intp],
    positive: float,
    negative: float,
    resolution: float,
) -> Setup:
    """Return Rubinov and Sporns's modularity, which is signed modularity with lighter negatives."""
    factor = positive / (positive + negative) if positive else 1.0
    lighter = signed_modularity(
        strengths * [1, factor], sizes, positive, factor * negative, resolution
    )
    return Setup(lighter.objective._replace(scale=positive or negative), lighter.masses, factor)


def constant_potts(
    strengths: NDArray[np.float64],
    sizes: NDArray[np.intp],
    positive: float,
    negative: float,
    resolution: float,
) -> Setup:
    """Return the constant Potts model, and its masses, which are the sizes and 0."""
    objective = Objective(
        Terms(resolution, 0.0, _ROUNDING * float(strengths.max(initial=0))),
        positive - negative,
        scale=2.0,
        tolerance=_ROUNDING * (positive + negative) / 2,
        unpaired_squares=float(sizes.sum()),  # A node makes no pair with itself.
    )
    return Setup(objective, np.outer(sizes, [1.0, 0.0]))


def _mean_weight(graph: Graph) -> float:
    """Return the mean entry of the adjacency matrix without self-loops, or 0 if it is negative.

    The empty diagonal counts, so that a clique of equal weights is one community.
    """
    return max(float(graph.core.weights.sum()), 0.0) / max(graph.n_nodes, 1) ** 2


class Declaration(NamedTuple):
    title: str
    definition: Definition
    default_resolution: Callable[[Graph], float] = lambda graph: 1.0


OBJECTIVES = {
    "modularity": Declaration("modularity", signed_modularity),
    "asymmetric": Declaration("asymmetric modularity", asymmetric_modularity),
    "potts": Declaration("Potts quality", constant_potts, _mean_weight),
}


def definition_of(objective: str) -> Definition:
    """Return the definition of the objective that a user has named."""
    require_choice("objective", objective, OBJECTIVES)
    return OBJECTIVES[objective].definition


def resolution_for(graph: Graph, objective: str, resolution: float | None) -> float:
    """Return the resolution that a user has given, or else the objective's default."""
    if resolution is not None:
        return amount("resolution", resolution)
    require_choice("objective", objective, OBJECTIVES)
    return OBJECTIVES[objective].default_resolution(graph)
