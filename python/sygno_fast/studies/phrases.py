"""The words in which summaries, reprs, titles and reports state what was found."""

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model.records import counted
from sygno_fast.studies.separation import LEVEL, Separation, Verdict

WHY_UNDIVIDED = {
    Verdict.LOPSIDED: "under 5% stand apart from the rest",
    Verdict.ONE_GROUP: "all are in one camp",
    Verdict.NOT_DISTINCT: "no distinct camps were found",
    Verdict.OWN_RATES: "members' readiness to say yea could explain the votes",
    Verdict.OWN_LOYALTY: "members' loyalty to one line could explain the votes",
    Verdict.TOO_FEW_VOTES: "the votes are too few to tell",
    Verdict.UNANIMOUS: "every roll call was unanimous",
}
NETWORK_NAMES = {
    "threshold": "the US paper's threshold network",
    "excess": "the excess network (agreement beyond each roll call's margin)",
    "agreement": "the Brazil paper's agreement network",
}


def percent(share: float) -> str:
    """Write a share in whole percent, but never round it to none or all unless it is."""
    text = f"{share:.0%}"
    if 0 < share < 1 and text in ("0%", "100%"):
        return "under 1%" if share < 0.5 else "over 99%"
    return text


def headline(
    verdict: Verdict,
    separation: Separation | None,
    sizes: NDArray[np.intp],
    kind: str = "camp",
    kinds: str = "camps",
) -> str:
    """State the main finding as one clause, in lower case and with no full stop."""
    total, others = int(sizes.sum()), int(sizes.sum() - sizes.max())
    nodes = "members" if separation else "nodes"
    if verdict is Verdict.ONE_GROUP:
        return f"all {counted(total, nodes)} are in one {kind}"
    if verdict is Verdict.LOPSIDED:
        stand = "stands" if others == 1 else "stand"
        return (
            f"only {others:,} of the {total:,} {nodes} {stand} apart from the rest, "
            f"too few to make rival {kinds}"
        )
    if separation is None:
        return f"{counted(total, nodes)} in {counted(len(sizes), kinds)}"
    return _of_votes(verdict, separation, total, kind, kinds)


def _of_votes(verdict: Verdict, separation: Separation, members: int, kind: str, kinds: str) -> str:
    match verdict:
        case Verdict.UNANIMOUS:
            return f"every roll call was unanimous, so there are no {kinds}"
        case Verdict.TOO_FEW_VOTES:
            return (
                f"too few votes to tell whether there are {kinds}, with "
                f"{counted(members, 'members')} and "
                f"{counted(separation.evidence.contested, 'contested roll calls')}"
            )
        case Verdict.OWN_RATES:
            return f"no distinct {kinds}: how readily each member says yea could explain the votes"
        case Verdict.OWN_LOYALTY:
            return (
                f"no distinct {kinds}: some members stray from the common line more than others, "
                "but no group takes the other side more than chance would explain"
            )
        case Verdict.NOT_DISTINCT if separation.p >= LEVEL:
            return (
                f"no distinct {kinds}: no group of members votes apart from the rest more often "
                "than chance would explain"
            )
        case Verdict.NOT_DISTINCT:
            return (
                f"no distinct {kinds}: members agree almost as often across the groups that were "
                "found as within them"
            )
    others = f"opposite {kinds}" if kind == "camp" else f"different {kinds}"
    return (
        f"members of one {kind} voted alike {percent(separation.within)} of the time, and of "
        f"{others} {percent(separation.across)}"
    )


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
