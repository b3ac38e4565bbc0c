"""Roll-call votes as a members x roll calls matrix."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sygno_fast.model.records import Attributes, Roster, is_missing, read_only, unique_names
from sygno_fast.runtime import require_choice


class Cast(IntEnum):
    """What one member did on one roll call."""

    NOT_MEMBER = 0
    YEA = 1
    NAY = 2
    ABSTAIN = 3
    OBSTRUCT = 4
    ABSENT = 5


VOTEVIEW_CODES: Mapping[float, Cast] = {
    0: Cast.NOT_MEMBER,
    **dict.fromkeys((1, 2, 3), Cast.YEA),
    **dict.fromkeys((4, 5, 6), Cast.NAY),
    **dict.fromkeys((7, 8), Cast.ABSTAIN),
    9: Cast.ABSENT,
}
_PRESETS: Mapping[str, Mapping[float, Cast]] = {
    "signed": {1: Cast.YEA, -1: Cast.NAY, 0: Cast.ABSENT},
    "1/0": {1: Cast.YEA, 0: Cast.NAY},
    "voteview": VOTEVIEW_CODES,
}
_CAST_NAMES = {cast.name.lower().replace("_", " "): cast for cast in Cast}
_UNKNOWN = 255


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Votes(Roster):
    """How each member voted on each roll call. Immutable.

    Attributes
    ----------
    casts : members x roll calls array of `Cast` values
    members, rollcalls : the ids of its rows and columns
    attributes : columns about the members, such as ``name`` and ``party``
    title, dropped, notes : where the votes come from, and what was left out
    """

    casts: NDArray[np.uint8]
    members: Sequence[Hashable]
    rollcalls: Sequence[Hashable]

    def __post_init__(self) -> None:
        if self.casts.shape != self.shape:
            raise ValueError(f"casts has shape {self.casts.shape}, but the ids need {self.shape}")
        read_only(self.casts)

    @classmethod
    def from_matrix(
        cls,
        m: ArrayLike,
        members: Iterable[Hashable] | None = None,
        parties: Iterable[Hashable] | Mapping[Hashable, Hashable] | None = None,
        *,
        codes: str | Mapping[float, str | Cast] | None = None,
    ) -> Self:
        """Votes from a members x roll calls matrix of +1 (yea), -1 (nay) and 0 or NaN (no vote).

        Parameters
        ----------
        m : array, nested lists or pandas frame
        members : the members' ids; by default a frame's index, or else 0, 1, 2 and so on
        parties : each member's party, in order or as a mapping from id; None where unknown
        codes : another coding: ``"1/0"``, ``"voteview"``, ``"signed"`` (the default), or a
            mapping from number to ``"yea"``, ``"nay"``, ``"abstain"``, ``"obstruct"``,
            ``"absent"`` or ``"not member"``

        Examples
        --------
        >>> Votes.from_matrix([[1, -1, 1], [1, 0, -1]], members=["A", "B"], parties=["X", "Y"])
        Votes(2 members x 3 roll calls)
        """
        casts = _decode(m, codes)
        if members is None and hasattr(m, "iloc"):
            members = getattr(m, "index")  # noqa: B009 (a pandas frame, which mypy cannot see)
        ids = unique_names(members, len(casts), "members")
        if any(map(is_missing, ids)):
            raise ValueError("a member's id is blank; give every member an id")
        columns = {} if parties is None else {"party": _parties_in_order(parties, ids)}
        return cls(
            casts=casts,
            members=ids,
            rollcalls=range(casts.shape[1]),
            attributes=Attributes.checked(columns, len(ids)),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.members), len(self.rollcalls)

    @property
    def parties(self) -> tuple[Hashable, ...] | None:
        return self.attributes.get("party")

    @property
    def votes_cast(self) -> NDArray[np.int32]:
        """How often each member voted yea or nay; obstructing counts as nay."""
        # Plain ints, since NumPy would widen the whole matrix to compare it with an enum.
        yea, nay, obstruct = int(Cast.YEA), int(Cast.NAY), int(Cast.OBSTRUCT)
        voted = (self.casts == yea) | (self.casts == nay) | (self.casts == obstruct)
        counts: NDArray[np.int32] = np.bitwise_count(np.packbits(voted, axis=1)).sum(1, np.int32)
        return counts

    def keep_members(self, keep: NDArray[np.bool_], reason: str) -> Self:
        """Only the members where `keep` is true; the others go into `dropped`."""
        if keep.all():
            return self
        members, attributes, dropped = self._keeping(self.members, keep, reason)
        return replace(
            self, casts=self.casts[keep], members=members, attributes=attributes, dropped=dropped
        )

    def __repr__(self) -> str:
        title = f"{self.title}: " if self.title else ""
        return f"Votes({title}{self.shape[0]:,} members x {self.shape[1]:,} roll calls)"


def _parties_in_order(parties: Any, members: Sequence[Hashable]) -> Iterable[Hashable]:
    """A mapping, or a pandas Series indexed by member, is matched by id rather than by place."""
    by_id = isinstance(parties, Mapping)
    if by_id or (hasattr(parties, "iloc") and set(members) <= set(parties.index)):
        return [parties.get(member) for member in members]
    in_order: Iterable[Hashable] = parties
    return in_order


def _coding(codes: str | Mapping[float, str | Cast]) -> Mapping[float, Cast]:
    if not isinstance(codes, Mapping):
        require_choice("codes, unless it is a mapping,", codes, _PRESETS)
        return _PRESETS[codes]
    for code, cast in codes.items():
        if not isinstance(cast, Cast):
            require_choice(f"codes[{code!r}]", cast, _CAST_NAMES)
    return {
        code: cast if isinstance(cast, Cast) else _CAST_NAMES[cast] for code, cast in codes.items()
    }


def _decode(m: ArrayLike, codes: str | Mapping[float, str | Cast] | None) -> NDArray[np.uint8]:
    try:
        matrix = np.asarray(m)
        if matrix.dtype.kind not in "biuf":
            matrix = matrix.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the votes must be a matrix of numbers: {error}") from None
    if matrix.ndim != 2:
        raise ValueError(f"the votes must be members x roll calls, not of shape {matrix.shape}")

    # Arithmetic on masks, which is many times faster than assigning through them.
    casts = np.full(matrix.shape, _UNKNOWN, np.uint8)
    for code, cast in _coding("signed" if codes is None else codes).items():
        casts -= (matrix == code) * np.uint8(_UNKNOWN - cast)
    if matrix.dtype.kind == "f":
        casts -= np.isnan(matrix) * np.uint8(_UNKNOWN - Cast.ABSENT)
    if casts.max(initial=0) == _UNKNOWN:
        row, column = np.unravel_index(casts.argmax(), casts.shape)
        raise ValueError(
            f"the vote in row {row}, column {column} is {matrix[row, column]}, which is not in the "
            "coding; say what the numbers mean with codes='voteview', codes='1/0' or a mapping"
        )
    if codes is None and not (matrix == -1).any() and (matrix == 0).any():
        raise ValueError(
            "the matrix has zeros and no -1, so 0 could be nay or no vote; pass codes='1/0' if it "
            "is nay, or codes='signed' if it is no vote"
        )
    return casts
