"""The signed network of the US Congress paper."""

import math
from dataclasses import dataclass

import numpy as np

from sygno_fast.model import Graph, Votes, number_groups
from sygno_fast.networks.densities import Densities, fit_densities
from sygno_fast.networks.pair_counts import SIDES, count_sides, graph_fields
from sygno_fast.runtime import require_choice, share

RULES = ("crossing", "clear")
_MAJORITY = 0.5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ThresholdNetwork(Graph):
    """A `Graph` of members, with how it was made from their votes.

    Attributes
    ----------
    threshold : the share of agreement that divides positive edges from negative ones
    threshold_source : ``"crossing"``, ``"given"``, or ``"majority"`` if the densities have no
        crossing that separates the parties, so that 1/2 was used
    densities : agreement within and across parties; None without two parties
    rule, absent : the options used
    rollcalls : how many roll calls there were
    """

    threshold: float
    threshold_source: str
    densities: Densities | None
    rule: str
    absent: str
    rollcalls: int

    @property
    def overlap(self) -> float | None:
        """The overlap of the two densities: 1 if party says nothing about agreement."""
        return self.densities.overlap if self.densities else None


def threshold_network(
    votes: Votes,
    *,
    threshold: float | None = None,
    rule: str = "crossing",
    absent: str = "skip",
    threads: int | None = None,
) -> ThresholdNetwork:
    """Join members by +1 if they agree often, and by -1 if they do not.

    Pairs that share no vote get no edge, and members left with no edge go into ``.dropped``.

    Parameters
    ----------
    votes : with at least two parties, unless `threshold` is given
    threshold : the share t of agreement that divides the signs. By default, where the densities
        of same-party and cross-party agreement cross.
    rule : ``"crossing"`` is +1 above t and else -1; ``"clear"`` is +1 above max(t, 1/2), -1 below
        min(t, 1/2), and no edge between
    absent, threads : as in `agreement`

    Examples
    --------
    >>> votes = Votes.from_matrix([[1, 1], [1, 1], [-1, -1]], parties=["X", "X", "Y"])
    >>> threshold_network(votes).adjacency.toarray()[0]
    array([ 0.,  1., -1.])
    """
    require_choice("rule", rule, RULES)
    threshold = None if threshold is None else share("threshold", threshold)
    require_choice("absent", absent, SIDES)
    counts = count_sides(votes, SIDES[absent], threads)
    densities = fit_densities(counts, number_groups(votes.parties or [None] * len(votes.members)))

    if threshold is not None:
        source = "given"
    elif densities is None:
        needed = (
            "the threshold needs pairs who share a vote both within a party and across parties, "
            "so give the members' parties or pass threshold="
        )
        raise ValueError("; ".join((*votes.notes, needed)))
    elif densities.crossing is None:
        threshold, source = _MAJORITY, "majority"
    else:
        threshold, source = densities.crossing, "crossing"

    if rule == "clear":
        lower, upper = sorted((threshold, _MAJORITY))
    else:
        lower, upper = math.nextafter(threshold, math.inf), threshold
    core = counts.threshold_graph(lower, upper)
    votes_cast = counts.shared.diagonal() if absent == "skip" else votes.votes_cast
    network = ThresholdNetwork(
        core=core,
        **graph_fields(votes, votes_cast),
        threshold=threshold,
        threshold_source=source,
        densities=densities,
        rule=rule,
        absent=absent,
        rollcalls=len(votes.rollcalls),
    )
    has_edge = np.diff(core.offsets) > 0
    took_part = has_edge | (votes_cast > 0)
    network = network.keep_nodes(took_part, "cast no yea or nay vote")
    return network.keep_nodes(has_edge[took_part], "has no edge to any other member")
