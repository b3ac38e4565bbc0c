import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sygno_fast as sf
import twins
from examples import random_votes, seeds
from sygno_fast import Cast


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


@given(
    seeds,
    st.integers(8, 80),
    st.sampled_from(["half", "neutral"]),
    st.sampled_from(["all", "shared"]),
)
def test_the_brazil_papers_tables(seed, members, abstention, average):
    votes = random_votes(members, 9, seed)
    present = np.isin(votes.casts, [Cast.YEA, Cast.NAY, Cast.OBSTRUCT, Cast.ABSTAIN])

    def score(one, other):
        if Cast.ABSTAIN in (one, other):
            return 0.5 if abstention == "half" else float(one == other)
        return 1 if (one == Cast.YEA) == (other == Cast.YEA) else -1

    both = present[:, None] & present
    scores = (np.vectorize(score, otypes=[float])(votes.casts[:, None], votes.casts) * both).sum(2)
    scores = scores / (9 if average == "all" else np.maximum(both.sum(2), 1))
    np.fill_diagonal(scores, 0)
    graph = sf.agreement_network(votes, abstention=abstention, average=average)
    voted = np.flatnonzero(present.any(axis=1))
    assert list(graph.nodes) == voted.tolist()
    np.testing.assert_allclose(graph.adjacency.toarray(), scores[np.ix_(voted, voted)])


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
