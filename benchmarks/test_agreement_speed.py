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
