"""Voteview's votes, joined with its members file."""

from pathlib import Path

import numpy as np

from sygno_fast.io.files import FilePath
from sygno_fast.io.voteview_formats import read_long_csv, read_ord
from sygno_fast.io.voteview_members import Member, find_members_file, read_members
from sygno_fast.model import Attributes, Votes

_PRESIDENT_IDS = range(99869, 99999)  # from Washington on; 99999 is a Representative
# A few ids with no entry are a gap in the records. More mean a wrong or cut-off members file.
_MOST_UNLISTED = 3


def read_voteview(
    path: FilePath,
    members: FilePath | None = None,
    *,
    congress: int | None = None,
    chamber: str | None = None,
    president: bool = False,
) -> Votes:
    """Read one chamber of one Congress from a Voteview votes file.

    Parameters
    ----------
    path : a ``*_votes.csv`` or ``.ord`` file, plain or compressed (gz, bz2, xz, zst)
    members : the members file, with names and parties. By default it is looked for beside the
        votes: the one of the same stem, else that chamber's, else an ``*all_members`` file.
    congress, chamber : which to read, if the file holds several; they are never pooled
    president : keep the President, whose stated positions Voteview lists as votes

    Returns
    -------
    Votes whose members are ICPSR ids in rising order, with a ``name``, ``party`` and ``state``.
    """
    path = Path(path)
    read = read_ord if ".ord" in map(str.lower, path.suffixes) else read_long_csv
    found = read(path, congress, chamber)

    members_file = find_members_file(path, found.sitting) if members is None else Path(members)
    known = {**found.members, **(read_members(members_file, found.sitting) if members_file else {})}
    roster = [
        known.get(icpsr) or Member(None, None, None, icpsr in _PRESIDENT_IDS) for icpsr in found.ids
    ]
    names, parties, states, presidents = zip(*roster, strict=True)

    notes = [f"{found.repeats:,} repeated rows were counted once"] if found.repeats else []
    unlisted = [str(i) for i in found.ids if i not in known and i not in _PRESIDENT_IDS]
    if unlisted and members_file is None:
        notes.append(
            f"no members file was found: put {found.sitting.stem}_members.csv beside the votes, "
            "or name it with members="
        )
    elif len(unlisted) > _MOST_UNLISTED:
        raise ValueError(
            f"{members_file} lacks {len(unlisted)} of the members who vote in {path}, such as "
            f"icpsr {unlisted[0]}; it may be cut off, or older than the votes"
        )
    elif unlisted:
        notes.append(f"not in the members file, so kept with no party: {', '.join(unlisted)}")

    votes = Votes(
        casts=found.casts,
        members=tuple(found.ids),
        rollcalls=tuple(found.numbers),
        attributes=Attributes({"name": names, "party": parties, "state": states}),
        title=str(found.sitting),
        notes=tuple(notes),
    )
    if president:
        return votes
    return votes.keep_members(~np.array(presidents), "the President is not a member")
