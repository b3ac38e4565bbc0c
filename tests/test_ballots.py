import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sygno_fast as sf
import twins
from examples import chamber, loyal_parties, random_votes, seeds
from sygno_fast.model.ballots import Ballots


def random_casts(rng, members, rollcalls):
    return rng.integers(0, len(sf.Cast), (members, rollcalls), np.uint8)


def assert_same_sums(ballots, signs, rng, n_groups):
    yeas, nays = signs > 0, signs < 0
    on_yea, on_nay = rng.standard_normal((2, signs.shape[1]))
    scores = ballots.score(on_yea, on_nay)
    np.testing.assert_allclose(scores, yeas @ on_yea + nays @ on_nay, atol=1e-11)

    groups, weights = rng.integers(0, n_groups, len(signs), np.int32), rng.random(len(signs))
    member = np.equal.outer(np.arange(max(groups.max() + 1, 2)), groups).astype(float)
    np.testing.assert_array_equal(ballots.tally(groups), [member @ yeas, member @ nays])
    weighed = member * weights
    np.testing.assert_allclose(ballots.tally(groups, weights), [weighed @ yeas, weighed @ nays])
    np.testing.assert_allclose(ballots.weigh(weights), [weights @ yeas, weights @ nays])
    np.testing.assert_array_equal(ballots.contested, yeas.any(axis=0) & nays.any(axis=0))


@pytest.mark.parametrize("rollcalls", range(10))
@given(st.sampled_from([1, 2, 9, 63, 64, 65, 170, 700]), st.sampled_from([1, 2, 3, 90]), seeds)
def test_sums_by_member_and_by_group(rollcalls, members, n_groups, seed):
    rng = np.random.default_rng(seed)
    casts = random_casts(rng, members, rollcalls)
    assert_same_sums(Ballots(casts), twins.sides(casts), rng, n_groups)


@given(st.integers(1, 70), st.integers(1, 30), st.integers(0, 13), seeds)
def test_a_choice_from_a_choice_of_roll_calls(members, first, second, seed):
    rng = np.random.default_rng(seed)
    casts = random_casts(rng, members, 20)
    outer, inner = rng.integers(0, 20, first), rng.integers(0, first, second)
    chosen = Ballots(casts).on(outer).on(inner)
    np.testing.assert_array_equal(chosen.casts, casts[:, outer[inner]])
    assert_same_sums(chosen, twins.sides(casts[:, outer[inner]]), rng, 3)


def assert_excess_weights(votes, tolerance):
    weights = sf.excess_network(votes, min_votes=0).adjacency.toarray()
    expected = twins.excess_weights(twins.sides(votes.casts))
    np.testing.assert_allclose(weights, expected, rtol=0, atol=tolerance)
    np.testing.assert_array_equal(weights, weights.T)
    assert np.abs(weights).max() <= 1
    return weights


@given(st.builds(random_votes, st.integers(2, 40), st.integers(1, 70), seeds))
def test_the_excess_network(votes):
    assert_excess_weights(votes, 1e-12)


@pytest.mark.parametrize("rollcalls", [2048, 2049, 4500])
@pytest.mark.parametrize(("members", "tolerance"), [(20, 1e-12), (130, 3e-6)])
def test_many_roll_calls_in_double_and_single_precision(members, tolerance, rollcalls):
    assert_excess_weights(random_votes(members, rollcalls), tolerance)
    assert_excess_weights(sf.simulate_votes(members, rollcalls), tolerance)


@pytest.mark.parametrize("rollcalls", [50, 2100])
def test_members_are_taken_a_block_at_a_time(monkeypatch, rollcalls):
    monkeypatch.setattr("sygno_fast.networks.excess._MEMBERS_AT_ONCE", 16)
    weights = assert_excess_weights(random_votes(41, rollcalls), 1e-12)
    np.testing.assert_array_equal(weights, weights.T)


@pytest.mark.parametrize(("half", "tolerance"), [(5, 1e-12), (200, 3e-6)])
def test_a_member_with_no_contested_vote_has_no_edge(half, tolerance):
    signs = loyal_parties([half, half])
    signs[:, :30], signs[0], signs[1, 30:] = 1, 0, 0
    weights = assert_excess_weights(chamber(signs), tolerance)
    assert np.flatnonzero(~weights.any(axis=1)).tolist() == [0, 1]


@pytest.mark.parametrize("network", [sf.excess_network, sf.threshold_network])
@pytest.mark.parametrize(("contested", "least"), [(100, 25), (20, 10)])
def test_only_contested_votes_count_towards_enough_votes(network, contested, least):
    signs = loyal_parties([10, 10], rollcalls=contested)
    signs[0, least - 1 :] = signs[1, least:] = 0
    votes = chamber(np.pad(signs, [(0, 0), (0, 40)], constant_values=1), X=10, Y=10)
    graph = network(votes)
    assert (graph.n_nodes, graph.dropped[0].members) == (19, (0,))
    assert network(votes, min_votes=least + 1).dropped[0].members == (0, 1)
    assert network(votes, min_votes=0).n_nodes == 20
