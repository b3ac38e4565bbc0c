"""Null models of a signed graph, which keep its edges and their sizes and draw the signs again.

In a directed graph, each arc has its own sign. Self-loops stay as they are.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import DiGraph, Graph, read_only, tie_arrays
from sygno_fast.nulls.degrees import signed_ties

_Draw = Callable[[], NDArray[np.bool_]]

# The walk between two copies flips each edge of the rarer sign a few times. It needs more steps
# for each node, since it must find its way back to its start, and turns back at sparse nodes.
_STEPS_PER_SIGN, _STEPS_PER_NODE = 3, 20
# It ends sooner once it has changed most of the signs in which two independent copies would differ.
# The deviations keep a small graph's walk from ending by luck, which would favour distant copies.
_SHARE_OF_CHANGES, _DEVIATIONS = 0.8, 5


def shuffled_signs(
    graph: Graph | DiGraph, random: np.random.Generator
) -> Iterator[Graph | DiGraph]:
    """Yield copies with the signs permuted among the edges."""
    negative = tie_arrays(graph)[2] < 0
    return _copies(graph, lambda: random.permutation(negative))


def drawn_signs(
    graph: Graph | DiGraph, chances: NDArray[np.float64], random: np.random.Generator
) -> Iterator[Graph | DiGraph]:
    """Yield copies in which each edge of `tie_arrays` is negative with its own chance."""
    return _copies(graph, lambda: random.random(len(chances)) < chances)


def moved_signs(
    graph: Graph | DiGraph, chances: NDArray[np.float64], random: np.random.Generator
) -> Iterator[Graph | DiGraph]:
    """Yield a Markov chain of copies in which every node has exactly its negative degree.

    `chances` are those of `negative_chances`, which say how far apart independent copies lie.
    """
    ties, free = signed_ties(graph), np.flatnonzero((chances > 0) & (chances < 1))
    nodes, ends, signs = ties.part(free)
    chain, negative = _core.SignLoops(nodes, ends, signs), ties.negative
    steps = _STEPS_PER_SIGN * int(np.bincount(signs, minlength=2).min()) + _STEPS_PER_NODE * nodes
    changes = 2 * float((chances * (1 - chances)).sum())
    enough = int(_SHARE_OF_CHANGES * changes + _DEVIATIONS * changes**0.5)

    def move() -> NDArray[np.bool_]:
        negative[free] = chain.advance(steps, enough, int(random.integers(2**63)))
        return negative

    return _copies(graph, move)


def _copies(graph: Graph | DiGraph, draw_negative: _Draw) -> Iterator[Graph | DiGraph]:
    if isinstance(graph, DiGraph):
        return _directed_copies(graph, draw_negative)
    return _undirected_copies(graph, draw_negative)


def _directed_copies(graph: DiGraph, draw_negative: _Draw) -> Iterator[DiGraph]:
    proper = graph.arc_arrays(loops=True)[0] != graph.targets
    sizes = np.abs(graph.weights[proper])
    while True:
        weights = graph.weights.copy()
        weights[proper] = sizes * (1 - 2 * draw_negative().view(np.int8))
        yield replace(graph, weights=read_only(weights))


def _undirected_copies(graph: Graph, draw_negative: _Draw) -> Iterator[Graph]:
    while True:
        core = graph.core.with_signs(draw_negative().view(np.uint8))
        yield Graph(core=core, loops=graph.loops, nodes=graph.nodes, attributes=graph.attributes)
