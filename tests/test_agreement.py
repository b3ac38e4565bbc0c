import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sygno_fast as sf
import twins
from examples import random_votes, seeds
from sygno_fast import Cast
from sygno_fast.networks.pair_counts import SIDES, count_sides


def assert_matches_twin(votes, absent="skip", **options):
    counts = sf.agreement(votes, absent=absent, **options)
    agree, shared = twins.agreement(votes, absent)
    np.testing.assert_array_equal(counts.agree, agree)
    np.testing.assert_array_equal(counts.shared, shared)


@given(st.integers(0, 90), st.integers(0, 140), st.sampled_from(["skip", "nay"]), seeds)
def test_matches_matrix_products(simd, members, rollcalls, absent, seed):
    assert_matches_twin(random_votes(members, rollcalls, seed), absent)


@pytest.mark.parametrize("rollcalls", [63, 64, 65, 255, 256, 257, 992, 993, 4097, 70_000])
def test_tails(simd, rollcalls):
    assert_matches_twin(random_votes(19, rollcalls))


def test_full_words_do_not_overflow(simd):
    counts = sf.agreement(sf.Votes.from_matrix(np.repeat([[1], [-1], [1]], 70_000, axis=1)))
    assert (counts.shared == 70_000).all()
    assert counts.agree[0].tolist() == [70_000, 0, 70_000]


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_threads(simd, threads):
    assert_matches_twin(random_votes(333, 3000), threads=threads)


def test_both_of_the_brazil_papers_tables_are_sums_of_counts():
    votes = random_votes(12, 80)
    present = dict.fromkeys([Cast.YEA, Cast.NAY, Cast.OBSTRUCT, Cast.ABSTAIN], 1)
    voting = sf.agreement(votes)
    net = 2 * voting.agree - voting.shared
    half = net + (count_sides(votes, present, None).shared - voting.shared) / 2
    neutral = net + count_sides(votes, {Cast.ABSTAIN: 1}, None).shared

    def score(one, other, with_abstention, both_abstain):
        if one not in present or other not in present:
            return 0
        if Cast.ABSTAIN in (one, other):
            return both_abstain if one == other else with_abstention
        return SIDES["skip"][one] * SIDES["skip"][other]

    for sums, table in ((half, (0.5, 0.5)), (neutral, (0, 1))):
        scores = np.vectorize(score, otypes=[float])(votes.casts[:, None], votes.casts, *table)
        np.testing.assert_array_equal(sums, scores.sum(axis=2))


def test_frame_of_shares():
    votes = sf.Votes.from_matrix([[1, -1, 0], [1, 1, 0], [0, 0, 1]], members=["a", "b", "c"])
    shares = sf.agreement(votes).to_frame()
    assert shares.loc["a", "b"] == 0.5
    assert np.isnan(shares.loc["a", "c"])


def test_too_many_members_are_refused_with_the_memory_needed():
    with pytest.raises(ValueError, match=r"100,000 members.*200 GB"):
        sf.agreement(random_votes(100_000, 1))


@pytest.mark.parametrize("options", [{"threads": 0}, {"threads": 1.5}, {"absent": "yea"}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        sf.agreement(random_votes(2, 2), **options)


def test_unknown_simd_level(monkeypatch):
    monkeypatch.setenv("SYGNO_FAST_SIMD", "mmx")
    with pytest.raises(ValueError, match=r"SYGNO_FAST_SIMD.*portable"):
        sf.agreement(random_votes(2, 2))
