"""The weighted agreement network of the Brazil paper."""

from collections.abc import Mapping

from sygno_fast import _core
from sygno_fast.model import Cast, Graph, Origin, Votes
from sygno_fast.model.casts import side_table
from sygno_fast.networks.pair_counts import SIDES, graph_fields, require_one_chamber
from sygno_fast.runtime import require_choice, simd_level, thread_count

ABSTENTIONS = ("neutral", "half")
_LEAST_WEIGHT = 0.001
_PRESENT = dict.fromkeys((*SIDES["skip"], Cast.ABSTAIN), 1)


def agreement_network(
    votes: Votes, *, abstention: str = "neutral", average: str = "all", threads: int | None = None
) -> Graph:
    """Join members by their mean agreement, from -1 to +1.

    On each roll call, a pair scores +1 for voting alike, -1 for voting against each other, and 0 if
    either is absent. A mean under 0.001 in size is no edge. Members who neither voted nor abstained
    on any roll call are listed in ``.dropped``.

    Parameters
    ----------
    votes : Votes
        The votes of one chamber, with at most 20,000 members. Obstructing counts as nay.
    abstention : {"neutral", "half"}, default "neutral"
        With ``"neutral"``, a pair scores +1 if both abstain and 0 if only one does. With
        ``"half"``, it scores +0.5 for an abstention beside any vote or abstention.
    average : {"all", "shared"}, default "all"
        Whether to average over all roll calls, or only over those at which both were present.
    threads : int, optional
        The number of threads. By default it is the number of CPUs that the process may use.

    Returns
    -------
    Graph
        The members, joined by their mean scores.

    References
    ----------
    .. [1] M. Levorato and Y. Frota, "Brazilian Congress structural balance analysis", Journal of
       Interdisciplinary Methodologies and Issues in Science, 2017.

    Examples
    --------
    >>> votes = Votes.from_matrix([[1, 1, 1, 1], [1, -1, -1, 0]])
    >>> float(agreement_network(votes).adjacency[0, 1])
    -0.25
    """
    require_choice("abstention", abstention, ABSTENTIONS)
    require_choice("average", average, ("all", "shared"))
    require_one_chamber(votes)
    half, workers = abstention == "half", thread_count(threads)

    def packed(sides: Mapping[Cast, int]) -> _core.PackedSides:
        return _core.PackedSides(votes.casts, side_table(sides), simd_level(), workers)

    voting = packed(SIDES["skip"])
    abstained = (votes.casts == int(Cast.ABSTAIN)).any(axis=1)
    present, abstaining = voting, None
    if abstained.any():
        if half or average == "shared":
            present = packed(_PRESENT)
        # Under the half rule, the pairs that score for an abstention are those in which both were
        # present, less those in which both voted. The kernel does the subtraction.
        abstaining = present if half else packed({Cast.ABSTAIN: 1})
    core = voting.agreement_graph(
        other=abstaining,
        score=0.5 if half else 1,
        less_voting=abstaining is present,
        divisor=present if average == "shared" else None,
        rollcalls=len(votes.rollcalls),
        least_weight=_LEAST_WEIGHT,
        threads=workers,
    )
    votes_cast = votes.votes_cast
    graph = Graph(core=core, origin=Origin("agreement", votes), **graph_fields(votes, votes_cast))
    return graph.keep_nodes(abstained | (votes_cast > 0), "never voted")
