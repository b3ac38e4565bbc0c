"""How often each pair of members voted alike."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import Attributes, Cast, Votes, node_frame, read_only
from sygno_fast.model.records import Frozen, counted
from sygno_fast.model.votes import SITTING_ATTRIBUTES
from sygno_fast.runtime import require_choice, simd_level, thread_count

if TYPE_CHECKING:
    import pandas as pd

MOST_MEMBERS = 20_000
_BYTES_PER_PAIR = 20  # two counts, and an edge in each direction

_YEA_OR_NAY = {Cast.YEA: 1, Cast.NAY: -1, Cast.OBSTRUCT: -1}
SIDES: Mapping[str, Mapping[Cast, int]] = {
    "skip": _YEA_OR_NAY,
    "nay": {**_YEA_OR_NAY, Cast.ABSTAIN: -1, Cast.ABSENT: -1},
}


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Frozen):
    """Two members x members matrices of counts.

    Attributes
    ----------
    shared : the roll calls on which both voted yea or nay
    agree : those of them on which they voted alike
    members : the ids of the rows and columns
    """

    agree: NDArray[np.int32]
    shared: NDArray[np.int32]
    members: Sequence[Hashable]

    def to_frame(self) -> "pd.DataFrame":
        """The share agree / shared for each pair; NaN where they share no vote."""
        with np.errstate(invalid="ignore"):
            shares = self.agree / self.shared
        return node_frame(self.members, dict(zip(self.members, shares, strict=True)))

    def __repr__(self) -> str:
        return f"Agreement({counted(len(self.members), 'members')})"


def agreement(votes: Votes, *, absent: str = "skip", threads: int | None = None) -> Agreement:
    """Count, for each pair of members, the votes that they shared and those they agreed on.

    Parameters
    ----------
    votes : at most 20,000 members; obstructing counts as nay
    absent : ``"skip"`` leaves out abstentions and absences, and ``"nay"`` counts them as nay
    threads : by default, the CPUs allowed to the process

    Examples
    --------
    >>> counts = agreement(Votes.from_matrix([[1, -1, 1], [1, 0, -1]]))
    >>> int(counts.agree[0, 1]), int(counts.shared[0, 1])
    (1, 2)
    """
    require_choice("absent", absent, SIDES)
    counts = count_sides(votes, SIDES[absent], threads)
    return Agreement(counts.agree, counts.shared, votes.members)


def count_sides(votes: Votes, sides: Mapping[Cast, int], threads: int | None) -> _core.PairCounts:
    """The counts when each cast stands for side +1 or -1, and those not in `sides` for none.

    Any table of scores for a pair of casts is a weighted sum of such counts.
    """
    if not isinstance(votes, Votes):
        raise ValueError(
            f"Votes are needed, not a {type(votes).__name__}; "
            "make them with read_voteview or Votes.from_matrix"
        )
    for name in SITTING_ATTRIBUTES:
        if len(set(votes.rollcall_attributes.get(name, ()))) > 1:
            raise ValueError(
                f"these votes span more than one {name}; pick one with Votes.split({name!r}) or "
                f"--{name}, or take them as one with Votes.pooled()"
            )
    members = len(votes.members)
    if members > MOST_MEMBERS:
        raise ValueError(
            f"{members:,} members are past the limit of {MOST_MEMBERS:,}: their pairs would need "
            f"{members**2 * _BYTES_PER_PAIR / 1e9:,.0f} GB; check that rows are members"
        )
    table = [0] * 16
    for cast, side in sides.items():
        table[cast] = side
    return _core.PairCounts(votes.casts, table, simd_level(), thread_count(threads))


def graph_fields(votes: Votes, votes_cast: NDArray[np.int32]) -> dict[str, Any]:
    """What any network of these votes takes from them."""
    return {
        "nodes": votes.members,
        "loops": read_only(np.zeros(len(votes.members))),
        "attributes": Attributes({**votes.attributes, "votes_cast": votes_cast.tolist()}),
        "title": votes.title,
        "dropped": votes.dropped,
        "notes": votes.notes,
    }
