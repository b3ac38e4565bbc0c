"""The weighted agreement network of the Brazil paper."""

from dataclasses import replace
from functools import cache

import numpy as np

from sygno_fast.model import Attributes, Cast, Graph, Votes
from sygno_fast.networks.pair_counts import SIDES, agreement, count_sides
from sygno_fast.runtime import require_choice

ABSTENTIONS = ("neutral", "half")
_LEAST_WEIGHT = 0.001
_PRESENT = dict.fromkeys((*SIDES["skip"], Cast.ABSTAIN), 1)


def agreement_network(
    votes: Votes, *, abstention: str = "neutral", average: str = "all", threads: int | None = None
) -> Graph:
    """Join members by their mean agreement, from -1 to +1 (Levorato and Frota, 2017).

    A pair scores +1 for voting alike, -1 for voting against each other, and 0 if either is
    absent. Obstructing counts as nay. Members who never voted or abstained go into ``.dropped``,
    and weights under 0.001 are no edge.

    Parameters
    ----------
    abstention : ``"neutral"`` scores +1 if both abstain and 0 if one does; ``"half"`` scores +0.5
        for an abstention beside any vote
    average : over ``"all"`` roll calls, or only those ``"shared"`` by the pair
    threads : by default, the CPUs allowed to the process

    Examples
    --------
    >>> votes = Votes.from_matrix([[1, 1, 1, 1], [1, -1, -1, 0]])
    >>> float(agreement_network(votes).adjacency[0, 1])
    -0.25
    """
    require_choice("abstention", abstention, ABSTENTIONS)
    require_choice("average", average, ("all", "shared"))
    voting = agreement(votes, threads=threads)
    both_present = cache(lambda: count_sides(votes, _PRESENT, threads).shared)
    if abstention == "half":
        abstaining, score = both_present() - voting.shared, 0.5
    else:
        abstaining, score = count_sides(votes, {Cast.ABSTAIN: 1}, threads).shared, 1.0
    scores = score * abstaining
    scores += voting.agree - (voting.shared - voting.agree)
    scores /= np.maximum(both_present() if average == "shared" else len(votes.rollcalls), 1)
    scores[(scores < _LEAST_WEIGHT) & (scores > -_LEAST_WEIGHT)] = 0
    votes_cast = voting.shared.diagonal()
    np.fill_diagonal(scores, 0)
    graph = replace(
        Graph.from_adjacency(scores, nodes=votes.members),
        attributes=Attributes({**votes.attributes, "votes_cast": votes_cast.tolist()}),
        title=votes.title,
        dropped=votes.dropped,
        notes=votes.notes,
    )
    return graph.keep_nodes(votes_cast + abstaining.diagonal() > 0, "never voted")
