"""The chances of a negative sign that keep each node's expected negative degree.

An edge is negative with probability a_u a_v / (1 + a_u a_v), which is expit(x_u + x_v) for
x = log a (Hao and Kovács, 2024). The degrees are kept where the likelihood of x is greatest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import DiGraph, Graph, tie_arrays

_MOST_PASSES = 10  # The fit finds any fixed signs that these leave, though it takes longer.


class SignedTies(NamedTuple):
    """Edges or arcs, with their two nodes and whether they are negative."""

    n_nodes: int
    first: NDArray[np.int32]
    second: NDArray[np.int32]
    negative: NDArray[np.bool_]

    def part(self, places: NDArray[np.intp]) -> tuple[int, NDArray[np.int32], NDArray[np.uint8]]:
        """Return what the kernels take of these ties: the nodes, each tie's ends, and the signs."""
        ends = np.column_stack([self.first.take(places), self.second.take(places)]).ravel()
        is_end = np.zeros(self.n_nodes, bool)
        is_end[ends] = True
        numbers = np.cumsum(is_end, dtype=np.int32) - 1
        return int(is_end.sum()), numbers.take(ends), self.negative.take(places).view(np.uint8)


def signed_ties(graph: Graph | DiGraph) -> SignedTies:
    """Return the ties in the order of `tie_arrays`."""
    first, second, weights = tie_arrays(graph)
    if isinstance(graph, DiGraph):
        # Arcs enter a second copy of each node, so in-degrees and out-degrees are kept apart.
        return SignedTies(2 * graph.n_nodes, first, second + graph.n_nodes, weights < 0)
    return SignedTies(graph.n_nodes, first, second, weights < 0)


def negative_chances(graph: Graph | DiGraph) -> NDArray[np.float64]:
    """Return the chance that each edge or arc of `tie_arrays` is negative."""
    ties = signed_ties(graph)
    free = _free_places(ties)
    fitted = _core.fit_negative_chances(*ties.part(free))
    if fitted is None:
        raise ValueError(
            "the nodes' negative degrees could not be fitted; use the null model 'signs'"
        )
    chances = ties.negative.astype(np.float64)
    chances[free] = fitted
    return chances


def _free_places(ties: SignedTies) -> NDArray[np.intp]:
    """Find the ties whose signs the degrees leave open.

    The degree of a node with only one sign fixes its ties, which may leave a neighbour with one.
    """
    # Each node has two counters, for its positive and its negative free ties.
    counters = [2 * ends.astype(np.intp) + ties.negative for ends in (ties.first, ties.second)]
    degrees = np.add(*(np.bincount(side, minlength=2 * ties.n_nodes) for side in counters))
    free = np.ones(len(ties.negative), bool)
    for _ in range(_MOST_PASSES):
        has_one_sign = np.repeat((degrees[::2] == 0) | (degrees[1::2] == 0), 2)
        fixed = np.flatnonzero(free & (has_one_sign[counters[0]] | has_one_sign[counters[1]]))
        if not len(fixed):
            break
        free[fixed] = False
        for side in counters:
            np.subtract.at(degrees, side[fixed], 1)
    return np.flatnonzero(free)
