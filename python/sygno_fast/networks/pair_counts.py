"""How often each pair of members voted alike."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import Attributes, Cast, Votes, node_frame, read_only
from sygno_fast.model.casts import YEA_OR_NAY, side_table
from sygno_fast.model.records import Frozen, counted
from sygno_fast.model.votes import SITTING_ATTRIBUTES
from sygno_fast.runtime import InputError, Option, require_choice, simd_level, thread_count

if TYPE_CHECKING:
    import pandas as pd

MOST_MEMBERS = 20_000
_BYTES_PER_PAIR = 20  # two counts, and an edge in each direction

SIDES: Mapping[str, Mapping[Cast, int]] = {
    "skip": YEA_OR_NAY,
    "nay": {**YEA_OR_NAY, Cast.ABSTAIN: -1, Cast.ABSENT: -1},
}


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Frozen):
    """How many roll calls each pair of members shared, and on how many they voted alike.

    Attributes
    ----------
    agree : ndarray of int, shape (members, members)
        The number of roll calls on which both members voted alike.
    shared : ndarray of int, shape (members, members)
        The number of roll calls on which both members voted yea or nay.
    members : sequence
        The members' ids, in the order of the rows and columns.

    Examples
    --------
    >>> counts = agreement(Votes.from_matrix([[1, -1, 1], [1, 0, -1]]))
    >>> counts.shared.tolist()
    [[3, 2], [2, 2]]
    """

    agree: NDArray[np.int32]
    shared: NDArray[np.int32]
    members: Sequence[Hashable]

    def to_frame(self) -> "pd.DataFrame":
        """Tabulate the share of their shared votes that each pair cast alike.

        Returns
        -------
        pandas.DataFrame
            A row and a column for each member, with NaN where a pair shares no vote.
        """
        with np.errstate(invalid="ignore"):
            shares = self.agree / self.shared
        return node_frame(self.members, dict(zip(self.members, shares, strict=True)))

    def __repr__(self) -> str:
        return f"Agreement({counted(len(self.members), 'members')})"


def agreement(votes: Votes, *, absent: str = "skip", threads: int | None = None) -> Agreement:
    """Count, for each pair of members, the votes that they shared and those they agreed on.

    Parameters
    ----------
    votes : Votes
        The votes of one chamber, with at most 20,000 members. Obstructing counts as nay.
    absent : {"skip", "nay"}, default "skip"
        Whether abstentions and absences are left out or count as nay.
    threads : int, optional
        The number of threads. By default it is the number of CPUs that the process may use.

    Returns
    -------
    Agreement
        The two matrices of counts, with a row and a column for each member.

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
    """Count how often each pair of members both took a side, and how often the same side.

    `sides` puts each cast on side +1 or -1, and a cast that it omits takes no side.
    """
    require_one_chamber(votes)
    return _core.PairCounts(votes.casts, side_table(sides), simd_level(), thread_count(threads))


def require_one_chamber(votes: Votes) -> None:
    """Refuse anything but the votes of one chamber that is small enough for work on all pairs."""
    if not isinstance(votes, Votes):
        raise ValueError(
            f"Votes are needed, not a {type(votes).__name__}; "
            "make them with read_voteview or Votes.from_matrix"
        )
    for name in SITTING_ATTRIBUTES:
        if len(set(votes.rollcall_attributes.get(name, ()))) > 1:
            raise InputError(
                f"these votes span more than one {name}; choose one with ",
                Option(name),
                f" when reading them or with Votes.split({name!r}), "
                "or treat them as one with Votes.pooled()",
            )
    members = len(votes.members)
    if members > MOST_MEMBERS:
        raise ValueError(
            f"{members:,} members are past the limit of {MOST_MEMBERS:,}: their pairs would need "
            f"{members**2 * _BYTES_PER_PAIR / 1e9:,.0f} GB; check that rows are members"
        )


def graph_fields(votes: Votes, votes_cast: NDArray[np.int32]) -> dict[str, Any]:
    """Return the fields of `Graph` that every network of these votes has in common."""
    return {
        "nodes": votes.members,
        "loops": read_only(np.zeros(len(votes.members))),
        "attributes": Attributes({**votes.attributes, "votes_cast": votes_cast.tolist()}),
        "title": votes.title,
        "dropped": votes.dropped,
        "notes": votes.notes,
        "read_as": votes.read_as,
    }
