"""The page's account of how a study was done, for a reader who does not know the field."""

from collections.abc import Iterator, Sequence

from sygno_fast.clustering import Clustering
from sygno_fast.clustering.objective import OBJECTIVES
from sygno_fast.model import DiGraph, Graph
from sygno_fast.studies import CommunityStudy, Polarization

BEST_SPLIT = (
    "A search looked for the split into two camps that leaves the least weight on ties that do "
    "not fit: friendly ties between the camps, and hostile ties within one. Such ties are called "
    "frustrated, and their total weight is the frustration. Balance by frustration is 1 if every "
    "tie fits. A split is proven if a bound shows that none is better."
)
EACH_PERIOD_ALONE = (
    "Each period was split on its own, so a camp's number does not carry over to the next."
)
_TESTED = (
    "Even random votes can be split into groups. So groups were also found in half of the roll "
    "calls and tried on the other half, and they are reported only if they hold there better "
    "than chance would allow."
)
_NETWORKS = {
    "threshold": "Two members have a friendly tie if they voted alike more often than a "
    "threshold, and a hostile tie if less often (Capozzi, Semeraro and Ruffo, 2023).",
    "excess": "Two members have a friendly tie if they voted alike more often than the margins "
    "of the roll calls would lead one to expect, and a hostile tie if less often.",
    "agreement": "Two members have a friendly tie if they voted alike more often than not, and a "
    "hostile tie if the reverse (Levorato and Frota, 2017).",
}
_POSITIONS = {
    "eigenvector": "Positions put friends as near to each other, and opponents as nearly "
    "opposite, as they can be on one line. They are the least eigenvector of the network's "
    "signed Laplacian, and a member's camp is the side that they fall on.",
    "votes": "A member's position says how much more their votes resemble one camp's than the "
    "other's.",
    "frustration": "A position is the net pull of all of one's ties towards either camp.",
}


def of_network(graph: Graph | DiGraph) -> Iterator[str]:
    if graph.origin.method in _NETWORKS:
        yield f"The votes were turned into a network. {_NETWORKS[graph.origin.method]}"
    elif isinstance(graph, DiGraph):
        yield (
            "Each tie, or arc, runs from one node to another, and is friendly if its weight is "
            "positive and hostile if it is negative."
        )
    else:
        yield "A tie, or edge, is friendly if its weight is positive, and hostile if negative."


def of_camps(results: Sequence[Polarization]) -> Iterator[str]:
    yield BEST_SPLIT
    yield from dict.fromkeys(_POSITIONS[own.camps_from] for own in results if own.divided)
    if results[0].separation:
        yield _TESTED


def of_blocs(found: Clustering) -> Iterator[str]:
    if found.blocks is not None:
        rule = "the signs that were prescribed within and between the groups"
    elif found.relaxed:
        rule = "the commoner sign within their group, or between their two groups"
    else:
        rule = "the groups, by being friendly between two of them or hostile within one"
    yield (
        f"A search looked for the groups that leave the least weight on ties that go against {rule}"
        ". This is called correlation clustering, and that weight is its cost."
    )
    if found.graph.origin.votes:
        yield _TESTED


def of_communities(study: CommunityStudy) -> Iterator[str]:
    found = study.communities
    yield (
        "A search looked for communities: groups with more friendly weight inside them than "
        f"would be expected. The score for this is {OBJECTIVES[found.objective].title}, and it "
        f"reached {found.modularity:.4f} at resolution {found.resolution:.4g}. A higher "
        "resolution gives more and smaller communities."
    )
    if found.graph.origin.votes:
        yield _TESTED


def credit(graph: Graph | DiGraph) -> Iterator[str]:
    if (votes := graph.origin.votes) and votes.credit:
        yield f"The votes are from {votes.credit}."
