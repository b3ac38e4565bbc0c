"""Whom each member agrees and disagrees with most, and where they leave their own group."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model import DiGraph, Graph
from sygno_fast.model.ballots import Ballots
from sygno_fast.model.casts import signs_of
from sygno_fast.model.digraph import tie_arrays
from sygno_fast.model.groupings import contradicts
from sygno_fast.model.votes import numbered_votes
from sygno_fast.networks import agreement
from sygno_fast.networks.attendance import least_votes

MOST_LISTED = 5
_LEAST_SHARED = 0.25  # Of a member's own votes. Those who sat briefly would top every list.

_Rows = NDArray[np.integer[Any]]


class Listing(NamedTuple):
    """A list for each member, laid end to end in the order of the members."""

    counts: _Rows  # The length of each member's list.
    targets: _Rows  # The other members' rows, or the roll calls' places.
    values: NDArray[Any]


class Extremes(NamedTuple):
    """Each member's closest and furthest few, the most extreme first."""

    allies: Listing
    opponents: Listing


def voting_extremes(casts: NDArray[np.uint8]) -> tuple[Extremes, int]:
    """Rank the others by the share of votes cast alike, and give the fewest shared votes counted.

    The others must also have shared a quarter of the member's votes.
    In a small chamber, the upper half of a ranking are allies and the lower half opponents.
    """
    counts = agreement(numbered_votes(casts))
    others = ~np.eye(len(casts), dtype=bool)
    least = max(least_votes(counts.shared[others], None), 1)
    compared = others & (counts.shared >= least)
    compared &= counts.shared >= _LEAST_SHARED * counts.shared.diagonal()[:, None]
    shares = np.where(compared, counts.agree / np.maximum(counts.shared, 1), np.nan)
    order = np.argsort(-shares, axis=1, kind="stable")  # NaN sorts last.
    totals, steps = compared.sum(axis=1), np.arange(MOST_LISTED)

    def listing(lengths: _Rows, from_the_end: bool) -> Listing:
        rows, places = np.nonzero(steps < lengths[:, None])
        targets = order[rows, totals[rows] - 1 - places if from_the_end else places]
        return Listing(np.minimum(lengths, MOST_LISTED), targets, shares[rows, targets])

    return Extremes(listing((totals + 1) // 2, False), listing(totals // 2, True)), least


def heaviest_ties(graph: Graph | DiGraph, *, arriving: bool = False) -> Extremes:
    """List each node's heaviest positive and negative edges; of arcs, those that leave it."""
    ends, others, weights = _ranked_ties(graph, arriving)

    def listing(chosen: NDArray[np.bool_]) -> Listing:
        own = ends[chosen]
        counts = np.bincount(own, minlength=graph.n_nodes)
        first_few = np.arange(len(own)) - (counts.cumsum() - counts)[own] < MOST_LISTED
        return Listing(
            np.minimum(counts, MOST_LISTED), others[chosen][first_few], weights[chosen][first_few]
        )

    return Extremes(listing(weights > 0), listing(weights < 0))


def frustrated_ties(
    graph: Graph | DiGraph, labels: NDArray[np.int32], *, arriving: bool = False
) -> Listing:
    """List each node's positive ties to other groups and negative ties in its own."""
    ends, others, weights = _ranked_ties(graph, arriving, labels)
    return Listing(np.bincount(ends, minlength=graph.n_nodes), others, weights)


def _ranked_ties(
    graph: Graph | DiGraph, arriving: bool, against: NDArray[np.int32] | None = None
) -> tuple[_Rows, _Rows, NDArray[np.float64]]:
    """Order the ties by node, then the heaviest first, then those to the strongest node first."""
    ends, others, weights = tie_arrays(graph)
    if against is not None:
        chosen = contradicts(against, ends, others, weights)
        ends, others, weights = ends[chosen], others[chosen], weights[chosen]
    if isinstance(graph, Graph):
        ends, others, weights = np.r_[ends, others], np.r_[others, ends], np.r_[weights, weights]
    elif arriving:
        ends, others = others, ends
    order = np.lexsort((-graph.strengths[others], -np.abs(weights), ends))
    return ends[order], others[order], weights[order]


def crossing_votes(casts: NDArray[np.uint8], labels: NDArray[np.int32]) -> Listing:
    """List each member's votes against their group's majority and with another group's.

    A value is +1 for a yea and -1 for a nay. With two camps, these are the votes that
    `Polarization.defections` calls crossings.
    """
    majorities = Ballots(casts).tally(labels).majorities.astype(np.int8)
    split = (majorities > 0).any(axis=0) & (majorities < 0).any(axis=0)
    sides = signs_of(casts)
    rows, places = np.nonzero((sides * majorities[labels] < 0) & split)
    return Listing(np.bincount(rows, minlength=len(casts)), places, sides[rows, places])
