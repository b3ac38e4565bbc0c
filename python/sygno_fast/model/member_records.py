"""Making one record of a member who changed id or party."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model.casts import Cast, took_side
from sygno_fast.model.selection import was_present

if TYPE_CHECKING:
    from sygno_fast.model.votes import Votes


def merged_casts(votes: "Votes", same: Mapping[Hashable, Hashable]) -> NDArray[np.uint8]:
    """Return the casts with each old id's votes added to the row of the id that stays."""
    casts, rows = votes.casts.copy(), {member: row for row, member in enumerate(votes.members)}
    for old, new in same.items():
        if old not in rows or not isinstance(new, Hashable) or new not in rows or new in same:
            raise ValueError(
                f"cannot merge {old!r} into {new!r}: both must be members, and {new!r} must "
                "not itself be merged into another id"
            )
        given, kept = casts[rows[old]], casts[rows[new]]
        clash = was_present(given) & was_present(kept) & (given != kept)
        if clash.any():
            rollcall = votes.rollcalls[int(clash.argmax())]
            raise ValueError(f"{old!r} and {new!r} vote differently on roll call {rollcall!r}")
        np.copyto(kept, given, where=was_present(given) | (kept == Cast.NOT_MEMBER))
    return casts


def main_party(history: Sequence[Hashable], casts: NDArray[np.uint8]) -> Hashable:
    """Return the party under which a member cast most votes.

    `history` has their party on each roll call. A tie goes to the party that it lists most often,
    and then to the earliest.
    """
    voted = Counter(history[column] for column in np.flatnonzero(took_side(casts)).tolist())
    entries = Counter(party for party in history if party is not None)
    return max(entries, key=lambda party: (voted[party], entries[party]), default=None)
