"""The blocs that `cluster` and `communities` report, on simulated chambers whose truth is known."""

import numpy as np
import pytest
from hypothesis import given

import sygno_fast as sf
import twins
from examples import seeds
from sygno_fast.clustering.mean_votes import best_groups, clearance, merger_costs
from sygno_fast.model.ballots import Ballots


def by_cluster(votes, **options):
    return sf.cluster(votes, **options).periods["all"].blocs


def by_communities(votes):
    return sf.communities(votes).blocs


both_commands = pytest.mark.parametrize("find", [by_cluster, by_communities])


def following(lines, sizes, slips, rng):
    """Return votes in which each bloc follows its own line, and each member's bloc."""
    blocs = np.repeat(range(len(sizes)), sizes)
    signs = lines[blocs] * np.where(rng.random(lines[blocs].shape) < slips, -1, 1)
    return sf.Votes.from_matrix(signs * (rng.random(signs.shape) > 0.05)), blocs.tolist()


@both_commands
@pytest.mark.parametrize("slips", [0.05, 0.15])
@pytest.mark.parametrize("sizes", [(70, 10, 5), (40, 30, 20, 10), (60, 10, 8, 6, 5), (40, 40, 5)])
def test_small_blocs_beside_a_large_one_are_told_apart(find, sizes, slips):
    rng = np.random.default_rng(len(sizes))
    for _ in range(3):
        votes, blocs = following(rng.choice([1, -1], (len(sizes), 200)), sizes, slips, rng)
        assert find(votes).labels.tolist() == blocs


@both_commands
@pytest.mark.parametrize("sizes", [(180, 20), (190, 6), (70, 10, 5)])
def test_a_small_bloc_is_not_padded_with_the_disloyal(find, sizes):
    rng = np.random.default_rng(0)
    for _ in range(3):
        slips = rng.beta(1, 8, (sum(sizes), 1))
        votes, blocs = following(rng.choice([1, -1], (len(sizes), 300)), sizes, slips, rng)
        found, has_a_line = find(votes), slips.ravel() < 0.35
        assert (found.n_groups, found.separation.distinct) == (len(sizes), True)
        assert (found.labels == blocs)[has_a_line].all()


@pytest.mark.parametrize("find", [by_cluster, by_communities, sf.polarization])
def test_one_party_of_unequal_loyalty_is_not_divided(find):
    rng, results = np.random.default_rng(0), []
    for members in (200, 200, 200, 60, 60, 20):
        slips = rng.beta(1, 8, (members, 1)).clip(max=0.45)  # Nobody is against the line.
        results.append(find(following(rng.choice([1, -1], (1, 300)), [members], slips, rng)[0]))
    assert not any(result.separation.distinct for result in results)
    assert results[0].verdict == "only loyalty"
    assert "stray from the common line" in results[0].headline


@pytest.mark.parametrize("find", [by_cluster, by_communities, sf.polarization])
def test_a_disloyal_group_that_sometimes_rebels_is_a_bloc(find):
    rng = np.random.default_rng(0)
    lines = np.tile(rng.choice([1, -1], 300), (2, 1))
    lines[1, :45] *= -1
    found = find(following(lines, (70, 30), np.repeat([0.03, 0.25], [70, 30])[:, None], rng)[0])
    assert found.divided
    assert np.bincount(found.labels)[1] == pytest.approx(30, abs=2)


@pytest.mark.parametrize("sizes", [(70, 15, 15), (60, 10, 10, 10), (5, 2, 2)])
def test_separate_oppositions_are_more_than_disloyal(sizes):
    rng = np.random.default_rng(0)
    lines = np.tile(rng.choice([1, -1], 400), (len(sizes), 1))
    for bloc in range(1, len(sizes)):
        lines[bloc, 100 * bloc : 100 * bloc + 100] *= -1
    assert sf.polarization(following(lines, sizes, 0.03, rng)[0]).divided


def test_two_blocs_are_tested_as_two_camps_are():
    rng = np.random.default_rng(0)
    lines = np.tile(rng.choice([1, -1], 100), (2, 1))
    lines[1, :20] *= -1
    votes = following(lines, (94, 6), 0.05, rng)[0]
    assert by_cluster(votes).separation.evidence == sf.polarization(votes).separation.evidence


@both_commands
@pytest.mark.parametrize("small_blocs", [9, 12, 20])
def test_many_small_blocs_are_all_found(find, small_blocs):
    rng, sizes = np.random.default_rng(0), [200] + [6] * small_blocs
    votes, blocs = following(rng.choice([1, -1], (len(sizes), 300)), sizes, 0.05, rng)
    assert find(votes).labels.tolist() == blocs


@both_commands
def test_two_oppositions_that_mostly_agree(find):
    rng = np.random.default_rng(0)
    lines = np.outer([1, -1, -1], rng.choice([1, -1], 200))
    lines[1, :25] *= -1
    lines[2, 25:50] *= -1
    votes, blocs = following(lines, (70, 10, 5), 0.05, rng)
    assert find(votes).labels.tolist() == blocs


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_k_is_still_the_most_groups(k):
    rng = np.random.default_rng(0)
    votes, _ = following(rng.choice([1, -1], (4, 200)), (60, 10, 8, 6), 0.05, rng)
    assert by_cluster(votes, k=k).n_groups == k


@both_commands
@pytest.mark.parametrize("spread", ["normal", "uniform"])
def test_a_continuum_has_two_sides_and_no_further_blocs(find, spread):
    rng, counts = np.random.default_rng(0), []
    for _ in range(8):
        points = rng.normal(size=(100, 1)) if spread == "normal" else rng.uniform(-2, 2, (100, 1))
        log_odds = 3 * rng.normal(size=300) * (points - rng.normal(size=300))
        signs = np.where(log_odds > rng.logistic(size=log_odds.shape), 1, -1)
        counts.append(find(sf.Votes.from_matrix(signs)).n_groups)
    assert counts.count(2) >= 7


@given(seeds)
def test_moves_and_mergers_against_the_sum_of_squares(seed):
    rng = np.random.default_rng(seed)
    casts = sf.Votes.from_matrix(rng.choice([1, -1], (12, 15))).casts
    signs, labels = twins.sides(casts), np.repeat(range(3), [5, 4, 3]).astype(np.int32)

    def squares(groups):
        return sum(signs[groups == g].var(axis=0).sum() * (groups == g).sum() for g in set(groups))

    for member, best in enumerate(best_groups(Ballots(casts), labels)):
        others = np.arange(12) != member
        lines = [signs[others & (labels == group)].mean(axis=0) for group in range(3)]
        along = [signs[member] @ line / np.linalg.norm(line) for line in lines]
        assert along[best] == pytest.approx(max(along))
    added = squares(np.minimum(labels, 1)) - squares(labels)
    assert merger_costs(Ballots(casts), labels)[1, 2] == pytest.approx(added / 15)


def test_a_few_coin_tossers_have_no_room_between_them():
    rng, sides = np.random.default_rng(0), np.arange(8, dtype=np.int32) % 2
    chambers = (sf.Votes.from_matrix(rng.choice([1, -1], (8, 500))) for _ in range(30))
    assert np.median([clearance(Ballots(votes.casts), sides) for votes in chambers]) < 1
