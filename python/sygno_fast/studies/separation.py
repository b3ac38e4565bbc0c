"""How far apart groups of members vote, and whether that is more than chance."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model.ballots import Ballots, Tally
from sygno_fast.networks.attendance import ENOUGH_VOTES

_Labels = NDArray[np.int32]
_Reals = NDArray[np.float64]

LEVEL = 0.01
LEAST_GAP = 0.03
_FEWEST_MEMBERS = 3  # Two members who disagree can be dealt in no other way.
_SURE = 0.001  # The level at which yea rates or loyalty are ruled out as the whole story.
_DEVIATIONS = 2.33  # A normal variable exceeds this with the chance LEVEL.
LEAST_SHARE = 0.05  # Of the members, for a group to count as a side of the chamber.


class Verdict(StrEnum):
    """Whether groups may be spoken of as camps or blocs, and if not, why."""

    DIVIDED = "divided"
    LOPSIDED = "lopsided"
    ONE_GROUP = "one group"
    NOT_DISTINCT = "not distinct"
    OWN_RATES = "only yea rates"
    OWN_LOYALTY = "only loyalty"
    TOO_FEW_VOTES = "too few votes"
    UNANIMOUS = "unanimous"


class Evidence(NamedTuple):
    """What a chamber's votes say about whether it has groups at all."""

    p: float
    contested: int  # The roll calls that were not unanimous.
    scant: bool  # Whether the members, or a typical member's votes, are too few to tell.
    own_rates: bool  # Whether members differ only in how often they say yea, and in no clumps.


@dataclass(frozen=True, repr=False)
class Separation:
    """How often members of one group voted alike, and how often members of different groups did.

    Balance says how cleanly a chamber splits. The gap says how far apart its sides are.

    Attributes
    ----------
    within : float
        The share of alike votes among pairs in one group, over all roll calls on which both voted.
    across : float
        The same among pairs in different groups. It is NaN if there is no such pair.
    opposed : bool
        Whether some group takes the other side from the largest, or a camp's members stray from it
        together, beyond chance. A group that is only less loyal to the same line does neither.
    evidence : Evidence
        The test behind `p`, and the number of ``contested`` roll calls.

    Examples
    --------
    >>> import sygno_fast as sf
    >>> sf.polarization(sf.simulate_votes()).separation.distinct
    True
    """

    within: float
    across: float
    opposed: bool
    evidence: Evidence

    @property
    def gap(self) -> float:
        """`within` less `across`; 0 if there is only one group."""
        return 0.0 if np.isnan(self.across) else self.within - self.across

    @property
    def p(self) -> float:
        """The chance of groups this clear if each roll call's votes were dealt at random."""
        return self.evidence.p

    @property
    def distinct(self) -> bool:
        """Whether p is under 0.01 and the gap at least 0.03, not from yea rates or loyalty."""
        clear = self.p < LEVEL and self.gap >= LEAST_GAP
        return clear and self.opposed and not self.evidence.own_rates

    def __repr__(self) -> str:
        return (
            f"Separation(within={self.within:.3f}, across={self.across:.3f}, gap={self.gap:.3f}, "
            f"p={self.p:.2g}, {'distinct' if self.distinct else 'not distinct'})"
        )


def separation_of(tally: Tally, evidence: Evidence) -> Separation:
    """Return the separation of two camps, either of which may hold several blocs."""
    return Separation(*alike_shares(tally), are_opposed(tally) or _stray_together(tally), evidence)


def separation_of_blocs(tally: Tally, evidence: Evidence) -> Separation:
    return Separation(*alike_shares(tally), are_opposed(tally), evidence)


def gap_of(tally: Tally) -> float:
    """Return the gap between groups that have not been tested."""
    within, across = alike_shares(tally)
    return 0.0 if np.isnan(across) else within - across


def alike_shares(tally: Tally) -> tuple[float, float]:
    """Return the share of alike votes among pairs in one group, and among the other pairs."""

    def pairs(counts: _Reals) -> float:
        return float((counts * (counts - 1)).sum())

    whole = tally.pooled()
    alike_within, all_within = pairs(tally.yeas) + pairs(tally.nays), pairs(tally.voters)
    alike_across = pairs(whole.yeas) + pairs(whole.nays) - alike_within
    all_across = pairs(whole.voters) - all_within
    return (
        alike_within / all_within if all_within else np.nan,
        alike_across / all_across if all_across else np.nan,
    )


def are_opposed(tally: Tally) -> bool:
    """Say whether some group takes the other side from the largest, beyond chance.

    The less loyal members of a party outvote its line now and then, but narrowly. So where two
    groups' majorities differ, each must be more united than coin tosses would be. Or else they
    must differ more often than coin tosses would, which is all that a lone member can show.
    """
    voters, leads = tally.voters, tally.yeas - tally.nays
    largest = voters.sum(axis=1).argmax()
    accord = np.sign(leads * leads[largest])
    if (-accord.sum(axis=1) > _DEVIATIONS * np.sqrt((accord**2).sum(axis=1))).any():
        return True
    disputes = (1 - accord) / 2 * (voters * voters[largest] > 0)  # A tie counts half.

    def united(counts: _Reals, margins: _Reals) -> NDArray[np.bool_]:
        # For coin tosses, a squared margin per voter has mean 1, whichever side wins.
        counts = np.maximum(counts, 1)
        surplus, variances = margins**2 / counts - 1, 2 - 2 / counts
        spread = np.sqrt((disputes**2 * variances).sum(axis=1))
        beyond_chance: NDArray[np.bool_] = (disputes * surplus).sum(axis=1) > _DEVIATIONS * spread
        return beyond_chance

    return bool((united(voters, leads) & united(voters[largest], leads[largest])).any())


def _stray_together(tally: Tally) -> bool:
    """Say whether some group's members leave the largest group's line on the same roll calls.

    A camp of two separate oppositions is never united, but its number of strays varies far more
    than that of members who stray each for themselves.
    """
    largest = tally.voters.sum(axis=1).argmax()
    line = np.sign(tally.yeas[largest] - tally.nays[largest])
    for group in np.delete(np.arange(len(tally.voters)), largest):
        counted = (line != 0) & (tally.voters[group] > 1)
        voters = tally.voters[group, counted]
        strays = np.where(line > 0, tally.nays[group], tally.yeas[group])[counted]
        if not 0 < strays.sum() < voters.sum():
            continue
        rate = strays.sum() / voters.sum()
        spread = rate * (1 - rate)
        statistic = ((strays - rate * voters) ** 2 / (spread * voters)).sum()
        variance = np.maximum(2 + (1 / spread - 6) / voters, 2).sum()
        if _upper_tail(statistic, len(voters), variance) < _SURE:
            return True
    return False


def verdict_on(sizes: NDArray[np.intp], separation: Separation | None) -> Verdict:
    """Judge groups of these sizes. Those of a graph without votes are judged by size alone."""
    if separation and not separation.distinct:
        evidence = separation.evidence
        if not evidence.contested:
            return Verdict.UNANIMOUS
        if evidence.own_rates:
            return Verdict.OWN_RATES
        if evidence.p < LEVEL and separation.gap >= LEAST_GAP:
            return Verdict.OWN_LOYALTY
        too_few = evidence.scant and evidence.p >= LEVEL
        return Verdict.TOO_FEW_VOTES if too_few else Verdict.NOT_DISTINCT
    others = sizes.sum() - sizes.max()
    if not others:
        return Verdict.ONE_GROUP
    return Verdict.LOPSIDED if others < LEAST_SHARE * sizes.sum() else Verdict.DIVIDED


def _halves(ballots: Ballots) -> tuple[Ballots, Ballots]:
    """Deal the contested roll calls at random, since an agenda may alternate between two kinds."""
    columns = np.random.default_rng(0).permutation(np.flatnonzero(ballots.contested))
    return ballots.on(np.sort(columns[::2])), ballots.on(np.sort(columns[1::2]))


def chance_of_groups(ballots: Ballots, find_groups: Callable[[Ballots], _Labels]) -> float:
    """Return the p of `weigh_evidence`, at under half the work."""
    if ballots.contested.sum() < 2:
        return 1.0
    fitted, held_out = _halves(ballots)
    return _chance_of(held_out.tally(find_groups(fitted)))


def weigh_evidence(ballots: Ballots, find_groups: Callable[[Ballots], _Labels]) -> Evidence:
    """Find groups in half of the contested roll calls, and test them on the other half.

    Groups that were fitted to the roll calls that test them would pass even in noise.
    """
    contested = ballots.contested
    count = int(contested.sum())
    if count < 2:
        return Evidence(1.0, count, scant=True, own_rates=False)
    halves = _halves(ballots)
    labels = find_groups(halves[0])
    p = _chance_of(halves[1].tally(labels))
    cast = ballots.score(contested, contested)
    own_rates = False
    if p < LEVEL:
        rates = ballots.score(contested, np.zeros_like(contested)) / np.maximum(cast, 1)
        # In one half of a few roll calls, one side may happen always to be the yeas.
        own_rates = (
            _follow_from(rates, halves[1], labels)
            and not _clumped(rates[cast > 0])
            and _follow_from(rates, halves[0], find_groups(halves[1]))
        )
    scant = np.median(cast) < ENOUGH_VOTES or ballots.n_members < _FEWEST_MEMBERS
    return Evidence(p, count, bool(scant), own_rates)


def _chance_of(tally: Tally) -> float:
    """Return the p of the summed chi-squares of each roll call's table of groups by votes.

    Each is scaled by (n - 1) / n, which makes its mean exact when votes are dealt at random. Where
    a small group meets a lopsided margin its variance is far above a chi-square's, so the exact
    one is used (Haldane, 1940; Dawson, 1954).
    """
    sizes, whole = tally.voters, tally.pooled()
    n, groups = whole.voters, (sizes > 0).sum(axis=0)
    share, inverse_sizes = whole.yeas / n, (sizes > 0) / np.maximum(sizes, 1)
    squares = ((tally.yeas - sizes * share) ** 2 * inverse_sizes).sum(axis=0)
    statistics, freedom = squares / (share * (1 - share)) * (n - 1) / n, groups - 1

    large = np.maximum(n, 4)  # The formula needs four voters, and fewer are given 2 * freedom.
    nu, mu = freedom * (large - groups) / (large - 1), (large - 2) / (large - 1)
    sigma = (large * inverse_sizes.sum(axis=0) - groups**2) / (large - 2)
    tau = (1 / (share * (1 - share)) - 4) / (large - 2)
    exact = (
        2 * large / (large - 3) * (nu - sigma) * (mu - tau) + large**2 / (large - 1) * sigma * tau
    )
    variances = np.where(n < 4, 2 * freedom, exact * ((n - 1) / n) ** 2)
    mean = float(freedom.sum())
    return _upper_tail(float(statistics.sum()), mean, max(float(variances.sum()), 2 * mean))


def _upper_tail(statistic: float, mean: float, variance: float) -> float:
    """Return the tail of the scaled chi-square distribution that has this mean and variance."""
    from scipy.special import gammaincc

    return float(gammaincc(mean**2 / variance, statistic * mean / variance)) if mean else 1.0


def _follow_from(rates: _Reals, ballots: Ballots, labels: _Labels) -> bool:
    """Say whether the groups' tallies are as their members' yea rates and the margins predict.

    Members who only differ in how readily they say yea sort into a keen and a reluctant group, and
    those pass the test against dealing, although no question sets one against the other. The
    rates must explain most of the division, and leave no more than chance would.
    """
    tally = ballots.tally(labels)
    sizes, whole = tally.voters, tally.pooled()
    freedom = float(((sizes > 0).sum(axis=0) - 1).sum())
    share = whole.yeas / whole.voters

    def misfit(expected: _Reals, variances: _Reals) -> float:
        surplus = tally.yeas - expected
        surplus -= sizes * surplus.sum(axis=0) / whole.voters
        return float((surplus**2 / np.where(variances > 0, variances, np.inf)).sum())

    by_rates = ballots.tally(labels, rates).voters
    when_dealt = sizes * share * (1 - share) * whole.voters / (whole.voters - 1)
    division, left_over = misfit(sizes * share, when_dealt), misfit(by_rates, when_dealt)
    if (
        left_over > (division + freedom) / 2
        and _upper_tail(left_over, freedom, 3 * freedom) < _SURE
    ):
        return False
    statistic = misfit(by_rates, ballots.tally(labels, rates * (1 - rates)).voters)
    # A rate that was estimated from the same few votes leaves the variance a little too low.
    return _upper_tail(statistic, 1.1 * freedom, 3 * freedom) >= _SURE


def _clumped(rates: _Reals) -> bool:
    """Say whether yea rates fall into two clumps, as a government's and an opposition's may.

    The best cut through evenly spread rates leaves a quarter of their variance. The limit is what
    it leaves in under 1 in 100 simulated samples of this size.
    """
    count, centred = len(rates), np.sort(rates) - rates.mean()
    below = np.arange(1, count)
    between = (centred.cumsum()[:-1] ** 2 * count / (below * (count - below))).max()
    limit = 0.25 * np.exp(-2.6 / np.sqrt(count) - 9 / max(count - 2, 1))
    return bool(between > (1 - limit) * (centred**2).sum())
