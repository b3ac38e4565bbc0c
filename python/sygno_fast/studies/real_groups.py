"""Keeping as many groups as the votes can tell apart, and no more.

Excess agreement sums to about zero, so a search cuts even a bloc of like-minded members into pieces
along its noise. It also joins small blocs that differ, since both depart from a large one.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from sygno_fast.clustering.camps import quick_camps
from sygno_fast.clustering.correlation import Clustering, partition_cost
from sygno_fast.clustering.mean_votes import (
    FEWEST_IN_BLOC,
    clearance,
    explained,
    merger_costs,
    renumbered,
    settle_groups,
)
from sygno_fast.model import Partition, read_only
from sygno_fast.model.ballots import Ballots
from sygno_fast.model.records import largest_first
from sygno_fast.studies.separation import (
    LEAST_GAP,
    LEVEL,
    alike_shares,
    are_opposed,
    chance_of_groups,
    gap_of,
)

_Casts = NDArray[np.uint8]
_Labels = NDArray[np.int32]

_MOST_PIECES = 8  # Of one group at a time. This bounds the work on a continuum.
_LEAST_SHARE_OF_GAP = 0.15  # A narrower rift, beside the chamber's gap, is one within a bloc.
# The halves of an even spread lie 3.5 standard deviations apart, and the wings of a real party up
# to about 6. A few members can lie further apart by chance, so n of them need 6.5 + 10 / n.
_LEAST_CLEARANCE, _CLEARANCE_OF_FEW = 6.5, 10
# A member moves to a much smaller bloc only if they fit it this many times as well as their own.
# Otherwise a tight little bloc would grow along whatever continuum lies beside it.
_CLEARLY_BETTER = 2
# Of the gap between unrelated groups, which vote alike half of the time.
_UNRELATED = 0.75
_BEYOND_THE_MIDDLE = 0.75  # Of the chamber's gap. A group midway between two blocs has a half.


def supported(found: Clustering, k: int | None) -> Clustering:
    """Return the clustering, or for plain CC the groups, at most `k`, that its votes support."""
    plain = not found.relaxed and found.alpha == 0.5 and found.blocks is None
    labels = groups_in_votes(found, k) if plain else None
    if labels is None:
        return found
    return replace(found, labels=labels, value=partition_cost(found.graph, labels, relaxed=False))


def groups_in_votes(found: Partition, most: int | None = None) -> _Labels | None:
    """Return the groups that the votes support, or None if those that were found should stand."""
    casts = found.graph.origin.casts_of(found.graph.nodes)
    if casts is None or not len(casts) or found.graph.origin.method != "excess" or most == 1:
        return None
    ballots, labels = Ballots(casts), _without_borders(casts, found.labels)
    searched = max(2, int(_sizeable(labels).sum()))
    pieces = _pieces(casts, searched + 1)
    count = pieces.max() + 1
    if count == 1:
        return None  # The votes support no cut, so the search's own groups are judged, and fail.
    # The first cut can run through a third bloc, and then the search's groups fit better.
    tied = count == searched > 2 and explained(ballots, labels) > explained(ballots, pieces)
    if count <= searched and not tied:
        labels = pieces
    # The search pads a small group with the less loyal members of a large one.
    labels = settle_groups(ballots, labels)
    labels = _joined(casts, _with_inner_blocs(casts, labels), most or len(casts))
    return read_only(largest_first(labels)) if labels.any() else None


def _sizeable(labels: _Labels) -> NDArray[np.bool_]:
    """Say which groups are too large to be only the border between two blocs."""
    return np.bincount(labels) ** 2 >= len(labels)


def _without_borders(casts: _Casts, labels: _Labels) -> _Labels:
    """Give each small group to its neighbour, unless it stands well apart.

    Those in the middle of a continuum agree with neither side, and the search sets them aside.
    """
    ballots = Ballots(casts)
    far = _BEYOND_THE_MIDDLE * gap_of(ballots.tally(labels))
    # Groups are numbered largest first, so merging the last ones leaves the others' numbers alone.
    for group in range(labels.max(), 1, -1):
        if _sizeable(labels)[group]:
            continue
        neighbour = int(merger_costs(ballots, labels)[group, :group].argmin())
        pair, sides = _two_groups(casts, labels, (neighbour, group))
        if gap_of(pair.tally(sides)) < far and _room(pair, sides) < 1:
            labels = renumbered(np.where(labels == group, neighbour, labels))
    return labels


def _pieces(casts: _Casts, most: int, least_gap: float = -np.inf) -> _Labels:
    """Cut the members in two, and each part again, while a part passes the test of camps."""
    labels, waiting, count = np.zeros(len(casts), np.int32), [0], 1
    while waiting and count < most:
        rows = np.flatnonzero(labels == (group := waiting.pop(0)))
        ballots = Ballots(casts[rows])
        camps = quick_camps(ballots)
        if camps.min() < camps.max() and _differ(ballots, camps, least_gap):
            labels[rows[camps == 1]] = count
            waiting += [group, count]
            count += 1
    return labels


def _differ(ballots: Ballots, sides: _Labels, least_gap: float) -> bool:
    within, across = alike_shares(ballots.tally(sides))
    # Two heaps of many unrelated blocs have a narrow gap, but no common line either.
    wide = within - across >= least_gap or across < 0.5
    return wide and chance_of_groups(ballots, quick_camps) < LEVEL


def _with_inner_blocs(casts: _Casts, labels: _Labels) -> _Labels:
    """Replace each group by the blocs inside it, and each of those likewise."""
    ballots = Ballots(casts)
    least_gap = max(LEAST_GAP, _LEAST_SHARE_OF_GAP * gap_of(ballots.tally(labels)))
    finer = labels.copy()
    for group in np.flatnonzero(np.bincount(labels) >= 2 * FEWEST_IN_BLOC):
        rows = np.flatnonzero(labels == group)
        inner = _clumps(casts[rows], least_gap)
        finer[rows] = np.where(inner > 0, finer.max() + inner, group)
    # A clump at the edge of its group may be part of the next group, or of a bloc spread over both.
    for clump in range(finer.max(), labels.max(), -1):
        others = np.flatnonzero(np.bincount(finer) >= FEWEST_IN_BLOC).tolist()
        room = {
            other: _room(*_two_groups(casts, finer, (other, clump)))
            for other in others
            if other != clump
        }
        if room[nearest := min(room, key=room.__getitem__)] < 1:
            finer[finer == clump] = nearest
    if finer.max() == labels.max():
        return labels
    finer = settle_groups(ballots, renumbered(finer), _CLEARLY_BETTER)
    return _with_inner_blocs(casts, finer) if finer.max() > labels.max() else finer


def _joined(casts: _Casts, labels: _Labels, most: int) -> _Labels:
    """Join groups that never take opposite sides, and then the nearest two until they differ.

    At most `most` groups are left.
    """
    ballots = Ballots(casts)
    while labels.max() > 1:
        tally, costs = ballots.tally(labels), merger_costs(ballots, labels)
        pairs = sorted(combinations(range(labels.max() + 1), 2), key=costs.item)
        allies = next((pair for pair in pairs if not are_opposed(tally.of(pair))), None)
        pair = allies or pairs[0]
        may_stand = not allies and labels.max() < most
        if may_stand and _differ(*_two_groups(casts, labels, pair), LEAST_GAP):
            break
        merged = renumbered(np.where(labels == pair[1], pair[0], labels))
        labels = settle_groups(ballots, merged, _CLEARLY_BETTER)
    return labels


def _clumps(casts: _Casts, least_gap: float) -> _Labels:
    """Cut a group into pieces, and join again those that have no clear room between them.

    A continuum passes the test of camps wherever it is cut, but each piece touches the next.
    """
    pieces = _pieces(casts, _MOST_PIECES, least_gap)
    if not pieces.any():
        return pieces
    pieces = settle_groups(Ballots(casts), pieces)
    large = np.bincount(pieces) >= FEWEST_IN_BLOC
    # Mavericks go with the nearest piece, and do not link it to any other.
    nearest = np.where(large, merger_costs(Ballots(casts), pieces), np.inf).argmin(axis=1)
    clumps = np.where(large, np.arange(len(large)), nearest)
    for first, second in combinations(np.flatnonzero(large).tolist(), 2):
        if clumps[first] == clumps[second]:
            continue
        ballots, sides = _two_groups(casts, pieces, (first, second))
        if gap_of(ballots.tally(sides)) < least_gap or _room(ballots, sides) < 1:
            clumps[clumps == clumps[second]] = clumps[first]
    return largest_first(renumbered(clumps[pieces]))


def _room(ballots: Ballots, sides: _Labels) -> float:
    """Return two groups' clearance or their gap, as a multiple of what two blocs need.

    Either is enough, since unequal loyalty spreads out even blocs that have nothing in common.
    """
    by_clearance = clearance(ballots, sides) / (_LEAST_CLEARANCE + _CLEARANCE_OF_FEW / len(sides))
    within, across = alike_shares(ballots.tally(sides))
    by_gap = (within - across) / max(_UNRELATED * (within - 0.5), LEAST_GAP)
    return max(by_clearance, by_gap)


def _two_groups(casts: _Casts, labels: _Labels, pair: tuple[int, int]) -> tuple[Ballots, _Labels]:
    rows = np.isin(labels, pair)
    return Ballots(casts[rows]), (labels[rows] == pair[1]).astype(np.int32)
