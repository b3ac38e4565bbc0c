"""Groups as their mean votes: who is nearest to which, and how much room lies between two."""

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model.ballots import Ballots

_Labels = NDArray[np.int32]
_Reals = NDArray[np.float64]

FEWEST_IN_BLOC = 3  # One or two members who stray from a bloc are mavericks.
_YEA_NAY = np.array([[1], [-1]])
_MUCH_SMALLER = 0.25
_MOST_ROUNDS = 5  # Members move all at once, so a few on a border could swap for ever.


def explained(ballots: Ballots, labels: _Labels) -> float:
    """Return the votes' sum of squares that the groups' mean votes account for."""
    tally = ballots.tally(labels)
    return float((tally.voters * tally.means**2).sum())


def renumbered(labels: NDArray[np.integer]) -> _Labels:
    """Number the groups from 0, leaving none empty."""
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)


def best_groups(ballots: Ballots, labels: _Labels, handicap: float = 1.0) -> _Labels:
    """Return the group whose line each member follows best. Nobody joins mere mavericks.

    The fit is the sum of squares that a multiple of the group's mean votes explains, with the sign
    of that multiple. By distance to the mean itself, strays would dilute a small group, and that
    would draw more strays. For a group much smaller than the member's own, the fit is divided by
    `handicap`.
    """
    tally, sizes = ballots.tally(labels), np.bincount(labels)

    def fit(leads: _Reals, voters: _Reals) -> _Reals:
        # A group that was absent says nothing of a roll call, so the chamber stands in for it.
        means = np.where(voters > 0, leads / np.maximum(voters, 1), ballots.margins.means)
        along, lengths = ballots.score(*_YEA_NAY * means), ballots.score(*means**2)
        return along * np.abs(along) / np.where(lengths > 0, lengths, 1)

    fits = np.empty((len(sizes), len(labels)))
    for group, size in enumerate(sizes):
        leads, voters = np.tile(tally.yeas[group] - tally.nays[group], (2, 1)), tally.voters[group]
        handicaps = np.where(size < _MUCH_SMALLER * sizes[labels], handicap, 1)
        as_newcomer = fit(leads, voters) / handicaps if size >= FEWEST_IN_BLOC else -np.inf
        as_member = fit(leads - _YEA_NAY, voters - 1)  # The member's own vote is left out.
        fits[group] = np.where(labels == group, as_member, as_newcomer)
    best: _Labels = fits.argmax(axis=0).astype(np.int32)
    return best


def settle_groups(ballots: Ballots, labels: _Labels, handicap: float = 1.0) -> _Labels:
    """Move members to their best groups until nobody moves."""
    for _ in range(_MOST_ROUNDS):
        before, labels = labels, renumbered(best_groups(ballots, labels, handicap))
        if np.array_equal(before, labels):
            break
    return labels


def merger_costs(ballots: Ballots, labels: _Labels) -> _Reals:
    """Return what merging each two groups adds to the sum of squares, for each shared roll call.

    This is Ward's distance. It is infinite on the diagonal, and for groups that never met.
    """
    tally = ballots.tally(labels)
    voters, means = tally.voters, tally.means
    costs = np.full((len(voters), len(voters)), np.inf)
    for group in range(len(voters)):
        weights = voters * voters[group] / np.maximum(voters + voters[group], 1)
        added, shared = (weights * (means - means[group]) ** 2).sum(axis=1), (weights > 0).sum(1)
        np.divide(added, shared, out=costs[group], where=shared > 0)
    np.fill_diagonal(costs, np.inf)
    return costs


def clearance(ballots: Ballots, sides: _Labels) -> float:
    """Return the distance between two groups, in standard deviations of their members.

    Members are placed on the line through the groups' mean votes, and weighted by how many of their
    votes tell the groups apart. A member is left out of their own group's mean, since otherwise any
    two small groups would look tight.
    """
    tally = ballots.tally(sides)
    places, weights = np.zeros((2, len(sides)))
    for own, other in ((0, 1), (1, 0)):
        peers, theirs = tally.voters[own] - 1, tally.means[other]
        ours = (tally.yeas[own] - tally.nays[own] - _YEA_NAY) / np.maximum(peers, 1)
        axis = (ours - theirs) / 2 * ((peers > 0) & (tally.voters[other] > 0))
        lengths = ballots.score(*axis**2)
        along = ballots.score(*(_YEA_NAY - (ours + theirs) / 2) * axis)
        rows = (sides == own) & (lengths > 0)
        if not rows.any():
            return 0.0
        places[rows], weights[rows] = along[rows] / lengths[rows], lengths[rows]
    centres = np.bincount(sides, weights * places) / np.bincount(sides, weights)
    variance = np.average((places - centres[sides]) ** 2, weights=weights)
    return float(centres.sum() / max(np.sqrt(variance), np.finfo(float).eps))
