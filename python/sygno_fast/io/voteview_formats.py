"""Voteview's two formats for votes: a long CSV table, and fixed-width ``.ord`` lines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.io.chambers import Sitting, choose_sitting, parse_chamber
from sygno_fast.io.files import read_utf8
from sygno_fast.io.table import Column, Table, parse_whole, read_table
from sygno_fast.io.voteview_members import Member, parse_party
from sygno_fast.model import VOTEVIEW_CODES, Cast

_MOST_CELLS = 2 * 10**9
_MOST_WITHOUT_DISTRICT = 15  # in a House: the President and the territories' delegates
_ORD_FIELDS = {
    "congress": slice(0, 3),
    "icpsr": slice(3, 8),
    "district": slice(10, 12),
    "state": slice(12, 20),
    "party": slice(20, 23),
    "name": slice(25, 36),
    "votes": slice(36, None),
}


class RollCalls(NamedTuple):
    """What a votes file says by itself."""

    sitting: Sitting
    casts: NDArray[np.uint8]
    ids: Sequence[int]
    numbers: Sequence[int]
    repeats: int
    members: Mapping[int, Member]


def _parse_cast(text: str) -> Cast:
    try:
        return VOTEVIEW_CODES[parse_whole(text)]
    except (KeyError, ValueError):
        raise ValueError("a Voteview code from 0 to 9") from None


def _ranked(column: Column[int]) -> tuple[list[int], tuple[NDArray[np.int32], NDArray[np.int32]]]:
    """The distinct values in rising order, so that the order of rows never matters, and the
    column with each value replaced by its rank."""
    ordered, ranks = np.unique(column.values, return_inverse=True)
    return ordered.tolist(), (column.codes, ranks.astype(np.int32))


def read_long_csv(path: Path, congress: int | None, chamber: str | None) -> RollCalls:
    table = read_table(path, ("congress", "chamber", "rollnumber", "icpsr", "cast_code"))
    congresses, chambers = (
        table.parse("congress", parse_whole),
        table.parse("chamber", parse_chamber),
    )
    if len(set(congresses.values)) == len(set(chambers.values)) == 1:
        sitting = choose_sitting(path, [Sitting(congresses[0], chambers[0])], congress, chamber)
    else:
        # Rows come in long runs of one sitting, so only the first row of each is looked at.
        changes = (np.diff(congresses.codes) != 0) | (np.diff(chambers.codes) != 0)
        starts = [0, *(np.flatnonzero(changes) + 1).tolist()]
        held = {Sitting(congresses[row], chambers[row]) for row in starts}
        sitting = choose_sitting(path, held, congress, chamber)
        table = table.filter(
            congresses.matches(sitting.congress) & chambers.matches(sitting.chamber)
        )

    ids, by_member = _ranked(table.parse("icpsr", parse_whole))
    numbers, by_rollcall = _ranked(table.parse("rollnumber", parse_whole))
    if len(ids) * len(numbers) > _MOST_CELLS:
        raise ValueError(
            f"{path} has {len(ids):,} members and {len(numbers):,} roll calls in the {sitting}, "
            f"past the limit of {_MOST_CELLS:,} cells; check the icpsr and rollnumber columns"
        )
    cast = table.parse("cast_code", _parse_cast)
    casts, repeats, conflict = _core.pivot(
        by_member,
        by_rollcall,
        (cast.codes, np.array(cast.values, np.int32)),
        len(ids),
        len(numbers),
    )
    if conflict is not None:
        icpsr, number = (table.columns[name][conflict] for name in ("icpsr", "rollnumber"))
        raise ValueError(
            f"{table.where(conflict)}: icpsr {icpsr} has a second, different vote on roll call "
            f"{number}; keep one of the two rows"
        )
    return RollCalls(sitting, casts, ids, numbers, repeats, {})


def read_ord(path: Path, congress: int | None, chamber: str | None) -> RollCalls:
    lines = [line.decode() for line in read_utf8(path).splitlines()]
    filled = np.array([bool(line.strip()) for line in lines], bool)
    if not filled.any():
        raise ValueError(f"{path} is empty")
    codes = np.arange(len(lines), dtype=np.int32)
    fields = {
        name: Column(codes, [line[part].strip() for line in lines])
        for name, part in _ORD_FIELDS.items()
    }
    table = Table(path, fields, first_line=1).filter(filled)
    sittings = _ord_sittings(table)
    sitting = choose_sitting(path, set(sittings), congress, chamber)
    table = table.filter(np.array([other == sitting for other in sittings]))

    length = Counter(map(len, table.columns["votes"].values)).most_common(1)[0][0]

    def parse_votes(digits: str) -> bytes:
        if len(digits) != length or not (digits.isascii() and digits.isdigit()):
            raise ValueError(f"{length} digits like the other lines; the file may be cut off")
        return digits.encode()

    records = table.parse("votes", parse_votes).to_list()
    parties = table.parse("party", parse_party).to_list()
    names, states = table.columns["name"], table.parse("state", str.upper)
    by_id: dict[int, bytes] = {}
    members = {}
    for row, icpsr in enumerate(table.parse("icpsr", parse_whole).to_list()):
        if by_id.setdefault(icpsr, records[row]) != records[row]:
            raise ValueError(f"{table.where(row)}: icpsr {icpsr} is listed again with other votes")
        members[icpsr] = Member(names[row] or None, parties[row], states[row], states[row] == "USA")

    ids = sorted(by_id)
    to_casts = bytes.maketrans(b"0123456789", bytes(VOTEVIEW_CODES[code] for code in range(10)))
    casts = np.frombuffer(b"".join(by_id[icpsr] for icpsr in ids).translate(to_casts), np.uint8)
    repeats = len(records) - len(ids)
    return RollCalls(
        sitting, casts.reshape(-1, length), ids, range(1, length + 1), repeats, members
    )


def _ord_sittings(table: Table) -> list[Sitting]:
    """Each line's sitting. The format names no chamber, but only the House has districts."""
    congresses = table.parse("congress", parse_whole).to_list()
    districts = table.parse("district", lambda text: parse_whole(text or "0")).to_list()
    houses = {
        congress for congress, district in zip(congresses, districts, strict=True) if district
    }
    no_district = Counter(
        c for c, district in zip(congresses, districts, strict=True) if not district
    )
    if any(no_district[congress] > _MOST_WITHOUT_DISTRICT for congress in houses):
        raise ValueError(f"{table.path} mixes Senators and Representatives; keep a file for each")
    return [
        Sitting(congress, "House" if congress in houses else "Senate") for congress in congresses
    ]
