"""Roll-call votes as a members x roll calls matrix."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sygno_fast.model import selection
from sygno_fast.model.casts import Codes, decode_matrix, took_side
from sygno_fast.model.member_records import main_party, merged_casts
from sygno_fast.model.records import (
    Attributes,
    Roster,
    counted,
    hashable_values,
    in_order_of,
    is_missing,
    number_groups,
    read_only,
    unique_names,
)
from sygno_fast.model.vote_frames import long_frame, wide_frame
from sygno_fast.runtime import require_choice, require_type

if TYPE_CHECKING:
    import pandas as pd

SITTING_ATTRIBUTES = ("congress", "chamber")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Votes(Roster):
    """How each member voted on each roll call.

    Votes are immutable, so the methods return new ones. Get them from `read_votes`,
    `read_voteview` or `Votes.from_matrix`.

    Attributes
    ----------
    casts : numpy.ndarray
        The `Cast` values, with a row for each member and a column for each roll call.
    members : sequence
        The members' ids, in the order of the rows.
    rollcalls : sequence
        The roll calls' ids, in the order of the columns.
    attributes : mapping
        Columns that describe the members, such as ``name`` and ``party``.
    rollcall_attributes : mapping
        Columns that describe the roll calls, such as ``date``.
    party_history : mapping
        For each member who changed party, their party on each roll call.
    date_problem : str or None
        Why the roll calls' dates could not be read and were left as text, if they were.
    credit : str
        Whom to cite for the votes, if their source is known.
    title : str
        A name for the votes, such as ``116th Senate``.
    dropped : tuple
        The groups of members who were left out, each with a `reason`, `members` and `names`.
    notes : tuple of str
        Remarks on what reading and filtering left out or assumed.

    Examples
    --------
    >>> votes = Votes.from_matrix([[1, -1, 1], [1, 0, -1]], members=["Ana", "Bo"])
    >>> votes.shape, votes.votes_cast.tolist()
    ((2, 3), [3, 2])
    """

    casts: NDArray[np.uint8]
    members: Sequence[Hashable]
    rollcalls: Sequence[Hashable]
    rollcall_attributes: Attributes = field(default_factory=Attributes)
    party_history: Attributes = field(default_factory=Attributes)
    date_problem: str | None = None
    credit: str = ""

    def __post_init__(self) -> None:
        if self.casts.shape != self.shape:
            raise ValueError(f"casts has shape {self.casts.shape}, but the ids need {self.shape}")
        if self.casts.flags.writeable or self.casts.dtype != np.uint8:  # The caller may change it.
            object.__setattr__(self, "casts", read_only(self.casts.astype(np.uint8)))

    @classmethod
    def from_matrix(
        cls,
        m: ArrayLike,
        members: Iterable[Hashable] | None = None,
        parties: Iterable[Hashable] | Mapping[Hashable, Hashable] | None = None,
        *,
        codes: Codes | None = None,
    ) -> Self:
        """Build votes from a matrix with a row for each member and a column for each roll call.

        Parameters
        ----------
        m : array, nested lists or pandas.DataFrame
            The votes: +1 for yea, -1 for nay, and 0, NaN or a masked cell for no vote.
        members : iterable, optional
            The members' ids. By default they are a frame's index, or else 0, 1, 2 and so on.
        parties : iterable or mapping, optional
            Each member's party, in the order of the rows or by id, with None where unknown.
        codes : str or mapping, optional
            Another meaning for the numbers. Give a preset (``"1/0"``, ``"voteview"``, ``"un"``,
            ``"publicwhip"`` or ``"signed"``), or map each number to ``"yea"``, ``"nay"``,
            ``"abstain"``, ``"obstruct"``, ``"absent"`` or ``"not member"``. It is required for a
            matrix with zeros and no -1, where 0 could mean nay.

        Returns
        -------
        Votes
            The votes, with roll calls numbered from 0.

        Examples
        --------
        >>> Votes.from_matrix([[1, -1, 1], [1, 0, -1]], members=["A", "B"], parties=["X", "Y"])
        Votes(2 members x 3 roll calls)
        """
        casts = decode_matrix(m, codes)
        if members is None and hasattr(m, "iloc"):
            members = getattr(m, "index")  # noqa: B009 (mypy does not know that m is a frame)
        ids = unique_names(members, len(casts), "members")
        if members is not None and any(map(is_missing, ids)):
            raise ValueError("a member's id is blank; give every member an id")
        columns = {} if parties is None else {"party": hashable_values(in_order_of(ids, parties))}
        return cls(
            casts=read_only(casts),
            members=ids,
            rollcalls=range(casts.shape[1]),
            attributes=Attributes.checked(columns, len(ids)),
        )

    @property
    def shape(self) -> tuple[int, int]:
        """The number of members and the number of roll calls."""
        return len(self.members), len(self.rollcalls)

    @property
    def parties(self) -> tuple[Hashable, ...] | None:
        """Each member's party, or None if the votes have no parties."""
        return self.attributes.get("party")

    @property
    def votes_cast(self) -> NDArray[np.int32]:
        """How often each member voted yea or nay; obstructing counts as nay."""
        voted = took_side(self.casts)
        counts: NDArray[np.int32] = np.bitwise_count(np.packbits(voted, axis=1)).sum(1, np.int32)
        return counts

    def to_frame(self, layout: str = "long", *, details: bool = False) -> "pd.DataFrame":
        """List the votes in a table that `read_votes` reads back.

        Parameters
        ----------
        layout : {"long", "wide"}, default "long"
            A long table has a row for each ``vote``, with its ``member`` and ``rollcall``, and
            where known the ``name``, the ``party`` at the time, and the ``date``, ``congress``
            and ``chamber``. A wide one has a row for each member, with a column for each roll call.
        details : bool, default False
            Add every other attribute that the layout has room for.

        Returns
        -------
        pandas.DataFrame
            Each vote is ``"yea"``, ``"nay"``, ``"abstain"``, ``"obstruct"`` or ``"absent"``. Where
            someone did not sit, a wide table has ``"not member"`` and a long one has no row.

        Examples
        --------
        >>> Votes.from_matrix([[1, -1], [0, 1]], members=["Ana", "Bo"]).to_frame("wide")
          member       0    1
        0    Ana     yea  nay
        1     Bo  absent  yea
        """
        require_choice("layout", layout, ("long", "wide"))
        of_members = self.attributes if details else ("name", "party")
        if layout == "wide":
            return wide_frame(self, of_members)
        of_rollcalls = self.rollcall_attributes if details else ("date", *SITTING_ATTRIBUTES)
        return long_frame(self, of_members, of_rollcalls)

    def filter(
        self,
        *,
        members: Any = None,
        parties: Any = None,
        since: "selection.Day | None" = None,
        until: "selection.Day | None" = None,
        where: Mapping[str, Any] | None = None,
        min_minority: float = 0,
        min_attendance: float = 0,
    ) -> Self:
        """Keep the members and roll calls that meet every condition.

        Roll calls are selected first, then members by attendance, and last members by name and
        party. A minority is therefore measured in the whole chamber.

        Parameters
        ----------
        members : id, name or list of them, optional
            The members to keep, in any letter case.
        parties : str or list of str, optional
            The parties whose members to keep, in any letter case.
        since : datetime.date or str, optional
            The first day to keep, such as ``"2015-01-01"``.
        until : datetime.date or str, optional
            The last day to keep, such as ``"2015-12-31"``.
        where : mapping, optional
            Conditions on roll-call attributes, such as ``{"year": 2015}``. Each is a value, a list
            of values, or a function that returns whether to keep a value.
        min_minority : float, default 0
            Drop roll calls whose smaller side has less than this share of the yeas and nays, up to
            0.5. A usual choice is 0.025.
        min_attendance : float, default 0
            Drop members who voted or abstained on less than this share of the roll calls kept.

        Returns
        -------
        Votes
            The votes kept. `dropped` lists the other members, and `notes` counts the roll calls.

        Examples
        --------
        >>> Votes.from_matrix([[1, 1, 1], [1, -1, 1]]).filter(min_minority=0.025).notes
        ('2 roll calls were dropped: the minority had under 2.5% of the votes',)
        """
        require_type("where", where, Mapping | None, "a dict such as {'year': 2015}")
        votes = selection.chosen_rollcalls(self, since, until, where or {}, min_minority)
        votes = selection.chosen_members(votes, min_attendance, members, parties)
        if 0 in votes.shape:
            reasons = (
                *votes.notes[len(self.notes) :],
                *(d.reason for d in votes.dropped[len(self.dropped) :]),
            )
            raise ValueError(f"the filter leaves no votes ({'; '.join(reasons)})")
        return votes

    def split(self, by: str) -> dict[Hashable, Self]:
        """Split the votes by an attribute of the roll calls.

        Parameters
        ----------
        by : str
            An attribute such as ``"congress"``, or ``"year"`` or ``"month"`` if there are dates.

        Returns
        -------
        dict
            The `Votes` for each value, in rising order, with None for roll calls that have no
            value. Each part has only the members who sat then, with their party at the time.

        Examples
        --------
        >>> from sygno_fast import read_votes
        >>> table = {"member": ["Ana", "Ana"], "rollcall": [1, 2], "vote": ["yea", "nay"]}
        >>> list(read_votes(table | {"date": ["2015-03-01", "2016-03-01"]}).split("year"))
        [2015, 2016]
        """
        values = selection.rollcall_values(self, by)
        groups = number_groups(values)
        parts = {}
        for value in sorted(set(values), key=lambda v: (v is None, isinstance(v, str), v)):
            part = self._take_rollcalls(groups == groups[values.index(value)])
            part = part.keep_members(part.casts.max(axis=1) > 0, "")
            is_date = value is not None and by.lower() in ("year", "month")
            title = ", ".join(
                filter(None, (self.title, str(value) if is_date else f"{by} {value}"))
            )
            parts[value] = replace(part, title=title, dropped=self.dropped)
        return parts

    def pooled(self) -> Self:
        """Treat votes that span several Congresses or chambers as those of one.

        Such votes must be pooled or split before they make a network.

        Returns
        -------
        Votes
            The same votes without the roll-call attributes ``congress`` and ``chamber``.

        Examples
        --------
        >>> from sygno_fast import read_votes
        >>> table = {"member": ["Ana", "Ana"], "rollcall": [1, 2], "vote": ["yea", "nay"]}
        >>> "congress" in read_votes(table | {"congress": [1, 2]}).pooled().rollcall_attributes
        False
        """
        kept = {k: v for k, v in self.rollcall_attributes.items() if k not in SITTING_ATTRIBUTES}
        return replace(self, rollcall_attributes=Attributes(kept))

    def merge_members(self, same: Mapping[Hashable, Hashable]) -> Self:
        """Join the records of a person who has two ids, as after a change of party.

        Parameters
        ----------
        same : mapping
            Each id to remove, and the id that takes its votes: ``{91: 11}`` gives 91's votes to
            11. The two must not vote differently on any roll call.

        Returns
        -------
        Votes
            The merged votes. `dropped` lists the ids that were removed.

        Examples
        --------
        >>> votes = Votes.from_matrix([[1, 0], [0, -1]], members=[11, 91])
        >>> votes.merge_members({91: 11}).votes_cast.tolist()
        [2]
        """
        require_type("same", same, Mapping, "a dict from each old id to the one that stays")
        casts = merged_casts(self, same)
        keep = np.array([member not in same for member in self.members])
        return replace(self, casts=read_only(casts)).keep_members(keep, "merged into another id")

    def keep_rollcalls(self, keep: NDArray[np.bool_], reason: str) -> Self:
        """Keep the roll calls that a mask selects.

        Parameters
        ----------
        keep : numpy.ndarray of bool
            Whether to keep each roll call.
        reason : str
            Why the others are dropped.

        Returns
        -------
        Votes
            The votes kept, with a note that counts the other roll calls and gives the reason.
        """
        if keep.all():
            return self
        count = int(np.count_nonzero(~keep))
        note = f"{counted(count, 'roll calls')} {'was' if count == 1 else 'were'} dropped: {reason}"
        return replace(self._take_rollcalls(keep), notes=(*self.notes, note))

    def with_main_parties(self) -> Self:
        """Give each member who changed party the party under which they cast most votes.

        Returns
        -------
        Votes
            The same votes, with the ``party`` attribute worked out from `party_history`.
        """
        if not self.party_history:
            return self
        parties = list(self.attributes["party"])
        for row, member in enumerate(self.members):
            if member in self.party_history:
                main = main_party(self.party_history[member], self.casts[row])
                parties[row] = parties[row] if main is None else main
        return replace(self, attributes=Attributes({**self.attributes, "party": parties}))

    def _take_rollcalls(self, keep: NDArray[np.bool_]) -> Self:
        columns = np.flatnonzero(keep).tolist()
        return replace(
            self,
            casts=read_only(self.casts.compress(keep, axis=1)),
            rollcalls=tuple(self.rollcalls[column] for column in columns),
            rollcall_attributes=self.rollcall_attributes.take(columns),
            party_history=self.party_history.take(columns),
        ).with_main_parties()

    def keep_members(self, keep: NDArray[np.bool_], reason: str) -> Self:
        """Keep the members that a mask selects.

        Parameters
        ----------
        keep : numpy.ndarray of bool
            Whether to keep each member.
        reason : str
            Why the others are dropped.

        Returns
        -------
        Votes
            The votes kept. `dropped` lists the other members with the reason.
        """
        if keep.all():
            return self
        members, attributes, dropped = self._keeping(self.members, keep, reason)
        return replace(
            self,
            casts=read_only(self.casts[keep]),
            members=members,
            attributes=attributes,
            dropped=dropped,
        )

    def __repr__(self) -> str:
        title = f"{self.title}: " if self.title else ""
        return (
            f"Votes({title}{counted(self.shape[0], 'members')} x "
            f"{counted(self.shape[1], 'roll calls')})"
        )


def numbered_votes(casts: NDArray[np.uint8]) -> Votes:
    """Return these casts as votes whose members and roll calls are numbered from 0."""
    return Votes(casts=casts, members=range(len(casts)), rollcalls=range(casts.shape[1]))
