"""A simulated legislature, for trying things out without data."""

import numpy as np

from sygno_fast.model import Attributes, Cast, Votes
from sygno_fast.runtime import DEFAULT_SEED, Seed, whole_number

_MAJORITY_SHARE = 0.53
_PARTY_SPREAD = 0.4  # of ideal points around their party's
_CUT_SPREAD = 0.9  # of the points at which roll calls divide the line
_WHIM = 0.35  # noise in a member's view of one roll call
_ABSENCE = 0.04


def simulate_votes(
    members: int = 120, rollcalls: int = 600, *, separation: float = 1.6, rng: Seed = DEFAULT_SEED
) -> Votes:
    """Simulated votes of two parties whose members sit on a line.

    Each roll call cuts the line at a random point, and members vote by their side of the cut,
    with some noise and some absence.

    Parameters
    ----------
    members, rollcalls : the legislature's size
    separation : the distance between the parties' centres; members spread 0.4 around theirs
    rng : a seed or generator, as for `numpy.random.default_rng`

    Examples
    --------
    >>> simulate_votes(50, 200)
    Votes(Simulated legislature: 50 members x 200 roll calls)
    """
    shape = whole_number("members", members, least=1), whole_number("rollcalls", rollcalls, least=1)
    random = np.random.default_rng(rng)
    in_majority = random.permutation(members) < _MAJORITY_SHARE * members
    ideal = random.normal(np.where(in_majority, 0.5, -0.5) * separation, _PARTY_SPREAD)
    view = _WHIM * random.standard_normal(shape, np.float32)
    view += ideal[:, None]
    right_of_cut = view > random.normal(0, _CUT_SPREAD, rollcalls)
    yea = right_of_cut == (random.random(rollcalls) < 0.5)
    casts = np.where(yea, np.uint8(Cast.YEA), np.uint8(Cast.NAY))
    casts[random.random(shape, np.float32) < _ABSENCE] = Cast.ABSENT
    return Votes(
        casts=casts,
        members=tuple(f"Member {number + 1:03}" for number in range(members)),
        rollcalls=range(1, rollcalls + 1),
        attributes=Attributes({"party": np.where(in_majority, "Upland", "Harbour").tolist()}),
        title="Simulated legislature",
    )
