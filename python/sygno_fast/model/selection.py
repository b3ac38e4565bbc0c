"""How `Votes.filter` selects members and roll calls."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model.casts import Cast, took_side
from sygno_fast.runtime import InputError, Message, Option, as_list, require_type, share

if TYPE_CHECKING:
    from sygno_fast.model.votes import Votes

Day: TypeAlias = datetime.date | str
_Mask: TypeAlias = NDArray[np.bool_]
_Votes = TypeVar("_Votes", bound="Votes")


def chosen_rollcalls(
    votes: _Votes,
    since: Day | None,
    until: Day | None,
    where: Mapping[str, Any],
    min_minority: float,
) -> _Votes:
    """Keep the roll calls that meet each condition in turn, with a note on the others."""
    if since is not None or until is not None:
        votes = votes.keep_rollcalls(rollcalls_between(votes, since, until), "outside the dates")
    for name, wanted in where.items():
        keep = matching(rollcall_values(votes, name), wanted)
        votes = votes.keep_rollcalls(keep, f"their {name} was not asked for")
    if min_minority:
        keep = contested_rollcalls(votes.casts, min_minority)
        reason = f"the minority had under {min_minority * 100:g}% of the votes"
        votes = votes.keep_rollcalls(keep, reason)
    return votes


def chosen_members(votes: _Votes, min_attendance: float, members: Any, parties: Any) -> _Votes:
    """Keep the members who meet each condition in turn, and list the others as dropped."""
    if min_attendance:
        keep = attending_members(votes.casts, min_attendance)
        reason = f"present on under {min_attendance * 100:g}% of the roll calls"
        votes = votes.keep_members(keep, reason)
    if members is not None:
        votes = votes.keep_members(members_with_names(votes, members), "not asked for")
    if parties is not None:
        votes = votes.keep_members(members_in_parties(votes, parties), "of another party")
    return votes


def _normalized(value: object) -> str:
    return str(value).strip().casefold()


def matching(values: Iterable[Any], wanted: Any) -> _Mask:
    """Mark the values that `wanted` accepts if it is a function, or else lists in any case."""
    if callable(wanted):
        return np.array([value is not None and bool(wanted(value)) for value in values], bool)
    choices = set(map(_normalized, as_list(wanted)))
    return np.array([_normalized(value) in choices for value in values], bool)


def _require_found(wanted: Any, values: Iterable[Any], what: str) -> None:
    known = set(map(_normalized, values))
    for value in as_list(wanted):
        if _normalized(value) not in known:
            raise ValueError(f"there is no {what} {value!r} in these votes")


def members_with_names(votes: "Votes", wanted: Any) -> _Mask:
    """Mark the members with these ids or names. Naming one who was dropped is not an error."""
    names, wanted = votes.attributes.get("name", votes.members), as_list(wanted)
    dropped = (key for group in votes.dropped for key in (*group.members, *group.names))
    _require_found(wanted, (*votes.members, *names, *dropped), "member")
    return matching(votes.members, wanted) | matching(names, wanted)


def members_in_parties(votes: "Votes", wanted: Any) -> _Mask:
    wanted = as_list(wanted)
    _require_found(wanted, votes.parties or (), "party")
    return matching(votes.parties or (), wanted)


def rollcall_values(votes: "Votes", name: str) -> Sequence[Any]:
    """Return the attribute of this name, in any case. ``year`` and ``month`` come from dates."""
    require_type("an attribute", name, str, "a name such as 'year'")
    for key, values in votes.rollcall_attributes.items():
        if _normalized(key) == _normalized(name):
            return values
    if _normalized(name) == "year":
        return [day and day.year for day in _dates(votes)]
    if _normalized(name) == "month":
        return [day and f"{day:%Y-%m}" for day in _dates(votes)]
    known = ", ".join(votes.rollcall_attributes) or Message(
        "none; join some with ", Option("rollcalls")
    )
    raise InputError(f"the roll calls have no attribute {name!r}; they have ", known)


def _dates(votes: "Votes") -> Sequence[datetime.date | None]:
    dates = votes.rollcall_attributes.get("date")
    if dates is None:
        raise InputError(
            "the roll calls have no dates; join a table of them with ",
            Option("rollcalls"),
        )
    if any(isinstance(day, str) for day in dates):
        raise InputError(votes.date_problem or "the roll calls' dates must be dates, not text")
    return dates


def _day(option: str, value: Day) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise InputError(
            Option(option, bare=True), f" must be a day such as 2015-12-31, not {value!r}"
        ) from None


def rollcalls_between(votes: "Votes", since: Day | None, until: Day | None) -> _Mask:
    """Mark the roll calls from the first day to the last, both included."""
    first = datetime.date.min if since is None else _day("since", since)
    last = datetime.date.max if until is None else _day("until", until)
    return matching(_dates(votes), lambda day: first <= day <= last)


def was_present(casts: NDArray[np.uint8]) -> _Mask:
    """Mark the casts in which the member took a side or abstained."""
    present: _Mask = took_side(casts) | (casts == int(Cast.ABSTAIN))
    return present


def contested_rollcalls(casts: NDArray[np.uint8], min_minority: float) -> _Mask:
    """Mark the roll calls whose smaller side has at least this share of the yeas and nays."""
    voters, yeas = took_side(casts).sum(axis=0), (casts == int(Cast.YEA)).sum(axis=0)
    minority = np.minimum(yeas, voters - yeas) / np.maximum(voters, 1)
    keep: _Mask = minority >= share("min_minority", min_minority, 0.5)
    return keep


def attending_members(casts: NDArray[np.uint8], min_attendance: float) -> _Mask:
    """Mark the members who were present on at least this share of the roll calls."""
    attendance = was_present(casts).sum(axis=1) / max(casts.shape[1], 1)
    keep: _Mask = attendance >= share("min_attendance", min_attendance, 1)
    return keep
