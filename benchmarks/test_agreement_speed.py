from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import sygno_fast as sf
from peak_memory import peak_megabytes

SIZES = [(450, 1200), (750, 20_000), (5000, 5000)]


@pytest.fixture(scope="module", params=SIZES, ids=str)
def votes(request):
    return sf.simulate_votes(*request.param)


@pytest.mark.parametrize("contender", ["sygno_fast", "two float32 Gram products"])
@pytest.mark.parametrize("threads", sorted({1, sf.build_info()["threads"]}))
def test_agreement(race, votes, threads, contender):
    job = "`agreement`, {:,} x {:,}, threads={}".format(*votes.shape, threads)
    if contender == "sygno_fast":
        race(job, contender, lambda: sf.agreement(votes, threads=threads))
        return
    # The peer is handed its matrices ready made, and BLAS computes only half of each product.
    signs = (votes.casts == sf.Cast.YEA).astype(np.float32) - (votes.casts == sf.Cast.NAY)
    voted = np.abs(signs)
    with threadpool_limits(threads):
        net, shared = race(job, contender, lambda: (signs @ signs.T, voted @ voted.T), target=5)
    np.testing.assert_array_equal(sf.agreement(votes).agree, (net + shared) / 2)


@pytest.mark.parametrize(("members", "rollcalls"), SIZES)
def test_agreement_memory(remark, members, rollcalls):
    setup = f"votes = sf.simulate_votes({members}, {rollcalls}); sf.agreement(votes)"
    peak = peak_megabytes(setup, "counts = sf.agreement(votes)")
    allowed = (8 * members**2 + members * rollcalls / 4) / 1e6
    remark(
        f"agreement, {members:,} x {rollcalls:,}: peak {peak:.1f} MB; "
        f"the outputs and the packed votes are {allowed:.1f} MB"
    )
    assert peak > 0


@pytest.mark.parametrize("contender", ["sygno_fast", "float32 Gram products"])
@pytest.mark.parametrize("abstention", ["neutral", "half"])
def test_agreement_network(race, abstention, contender):
    casts = np.random.default_rng(0).choice(
        [sf.Cast.YEA, sf.Cast.NAY, sf.Cast.ABSTAIN, sf.Cast.ABSENT],
        (750, 20_000),
        p=[0.45, 0.35, 0.05, 0.15],
    )
    votes = replace(sf.simulate_votes(*casts.shape), casts=casts.astype(np.uint8))
    ours = partial(sf.agreement_network, votes, abstention=abstention)
    job = f"`agreement_network`, {abstention}, 750 x 20,000"
    if contender == "sygno_fast":
        assert race(job, contender, ours).n_nodes == 750
        return
    signs = (casts == sf.Cast.YEA).astype(np.float32) - (casts == sf.Cast.NAY)
    voted, abstained = np.abs(signs), (casts == sf.Cast.ABSTAIN).astype(np.float32)
    present = voted + abstained

    def products():
        if abstention == "neutral":
            return signs @ signs.T + abstained @ abstained.T
        return signs @ signs.T + (present @ present.T - voted @ voted.T) / 2

    weights = race(job, contender, products, target=4) / casts.shape[1]
    np.fill_diagonal(weights, 0)
    np.testing.assert_allclose(ours().adjacency.toarray(), weights, atol=1e-3)
