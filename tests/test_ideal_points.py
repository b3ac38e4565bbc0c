import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import sygno_fast as sf
from examples import chamber, loyal_parties


def spatial(members, rollcalls, spreads=(1.5,), seed=0, missing=0.1):
    """Simulate the model, and return the standardised points and the signs."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(members, len(spreads)))
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    slopes = rng.normal(size=(rollcalls, len(spreads))) * spreads
    chances = expit(rng.normal(size=rollcalls) + points @ slopes.T)
    signs = np.where(rng.random(chances.shape) < chances, 1, -1)
    return points, signs * (rng.random(signs.shape) > missing)


def slow_logits(signs, start):
    """Find the posterior mode with a general optimiser, and return its log odds."""
    dimensions = start.shape[1]

    def unpack(values):
        points = values[: start.size].reshape(start.shape)
        lines = values[start.size :].reshape(-1, dimensions + 1)
        return points, lines, lines[:, 0] + points @ lines[:, 1:].T

    def cost(values):
        points, lines, logits = unpack(values)
        residuals = signs * expit(-signs * logits)
        on_lines = lines / 25 - residuals.T @ np.column_stack([np.ones(len(points)), points])
        value = (points**2).sum() / 2 + (lines**2).sum() / 50
        value -= log_expit(signs * logits)[signs != 0].sum()
        return value, np.append(points - residuals @ lines[:, 1:], on_lines)

    values = np.append(start, np.zeros(signs.shape[1] * (dimensions + 1)))
    options = {"ftol": 1e-14, "gtol": 1e-7}
    return unpack(minimize(cost, values, jac=True, method="L-BFGS-B", options=options).x)[2]


@pytest.mark.parametrize("spreads", [(1.5,), (1.5, 1), (1.5, 1.2, 1)])
def test_the_mode_and_the_fit_are_a_general_optimisers(spreads):
    truth, signs = spatial(67, 131, spreads)
    found = sf.ideal_points(chamber(signs), len(spreads))
    logits = found.intercepts + found.points @ found.slopes.T
    assert found.converged
    assert logits == pytest.approx(slow_logits(signs, truth), abs=0.05)
    assert found.points.mean(axis=0) == pytest.approx(0, abs=1e-9)
    assert found.points.T @ found.points / 67 == pytest.approx(np.eye(len(spreads)), abs=1e-9)
    assert (np.diff((found.slopes**2).sum(axis=0)) < 0).all()

    voted, wrong = signs != 0, signs * logits < 0
    logs = log_expit(signs * logits) * voted
    minorities = np.minimum((signs > 0).sum(axis=0), (signs < 0).sum(axis=0))
    assert found.classified == pytest.approx(1 - wrong.sum() / voted.sum())
    assert found.apre == pytest.approx(1 - wrong.sum() / minorities.sum())
    assert found.gmp == pytest.approx(np.exp(logs.sum() / voted.sum()), rel=1e-5)
    for axis, table in enumerate((found.rollcalls, found.to_frame())):
        assert list(table.classified) == pytest.approx(1 - wrong.sum(axis) / voted.sum(axis))
        assert list(table.gmp) == pytest.approx(np.exp(logs.sum(axis) / voted.sum(axis)), rel=1e-5)
    lost = (voted * (1 - signs * np.sign(signs.sum(axis=0))) / 2).sum(axis=1)
    assert list(found.to_frame().apre) == pytest.approx(1 - wrong.sum(axis=1) / lost)


def test_a_yea_and_a_nay_are_equally_likely_on_the_cut():
    votes = chamber(spatial(40, 80, (2, 1))[1])
    line = sf.ideal_points(votes).rollcalls
    assert list(line.intercept + line.slope * line.cutting_point) == pytest.approx([0] * 80)
    plane = sf.ideal_points(votes, 2).rollcalls
    along = plane.slope_1 * plane.normal_1 + plane.slope_2 * plane.normal_2
    assert list(plane.intercept + along * plane.cutting_distance) == pytest.approx([0] * 80)


def test_one_answer_at_any_thread_count_and_simd_level(simd, monkeypatch):
    votes = chamber(spatial(610, 1030)[1])
    found = sf.ideal_points(votes, threads=3)
    monkeypatch.setenv("SYGNO_FAST_SIMD", "portable")
    plain = sf.ideal_points(votes, threads=1)
    assert np.array_equal(found.points, plain.points)
    assert np.array_equal(found.errors, plain.errors)


@pytest.mark.parametrize(("members", "rollcalls"), [(50, 500), (100, 500), (435, 600)])
def test_intervals_cover_the_truth(members, rollcalls):
    covered = []
    for seed in range(4):
        truth, signs = spatial(members, rollcalls, seed=seed)
        found = sf.ideal_points(chamber(signs))
        points = found.points * np.sign((found.points * truth).sum())
        covered.append(np.abs(points - truth) < 1.96 * found.errors)
    assert 0.9 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("spreads", [(1,), (3,)])
@pytest.mark.parametrize("members", [9, 15, 30])
def test_errors_allow_for_the_bias_in_a_small_chamber(members, spreads):
    scores = []
    for seed in range(8):
        truth, signs = spatial(members, 1000, spreads, seed=seed)
        found = sf.ideal_points(chamber(signs))
        points = found.points * np.sign((found.points * truth).sum())
        scores.append((points - truth) / found.errors)
    assert np.mean(np.abs(scores) < 1.96) >= 0.9
    assert np.std(scores) > 0.5


@pytest.mark.parametrize("dimensions", [1, 2])
def test_noise_places_nobody(dimensions):
    found = sf.ideal_points(chamber(spatial(60, 200, (0,))[1]), dimensions)
    assert found.supported_dimensions == 0
    assert "no structure" in found.headline
    assert (found.errors >= np.maximum(np.abs(found.points), 1)).all()


@pytest.mark.parametrize("spreads", [(2,), (2, 1)])
def test_spare_dimensions_are_called_chance(spreads):
    found = sf.ideal_points(chamber(spatial(100, 300, spreads)[1]), 3)
    assert found.supported_dimensions == len(spreads)
    assert "chance" in found.headline
    assert (found.errors[:, len(spreads) :] >= 1).all()


def test_unanimous_votes():
    found = sf.ideal_points(chamber(np.ones((5, 30))), 2)
    assert (found.points == 0).all()
    assert (found.errors == 1).all()
    assert "unanimous" in repr(found)
    assert found.rollcalls.cutting_distance.isna().all()
    assert found.to_frame().classified.isna().all()


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_perfect_voters_get_finite_points(dimensions):
    found = sf.ideal_points(chamber(loyal_parties([10, 10], 1), R=10, D=10), dimensions)
    assert found.points[:, 0] == pytest.approx([1] * 10 + [-1] * 10)
    assert not found.points[:, 1:].any()
    assert np.isfinite(found.errors).all()
    assert (found.classified, found.apre, found.supported_dimensions) == (1, 1, 1)


def test_unanimous_roll_calls_and_rare_voters_change_nothing():
    signs = spatial(40, 90)[1]
    padded = np.pad(np.pad(signs, ((0, 0), (0, 7)), constant_values=1), ((0, 1), (0, 0)))
    found = pickle.loads(pickle.dumps(sf.ideal_points(chamber(padded))))
    assert np.array_equal(found.points, sf.ideal_points(chamber(signs)).points)
    assert found.dropped[0].members == (40,)
    assert found.rollcalls.cutting_point.isna().sum() == 7
    assert np.isfinite(sf.ideal_points(chamber(padded), min_votes=0).errors).all()


@pytest.mark.parametrize("sizes", [(12, 8), (8, 12)])
def test_democrats_are_on_the_left_in_analyze_too(sizes):
    votes = chamber(loyal_parties(sizes), Republican=sizes[0], Democrat=sizes[1])
    table = sf.analyze(votes).to_frame()
    assert ((table.ideal_point < 0) == (table.party == "Democrat")).all()
    assert list(table.ideal_point_error) == list(sf.ideal_points(votes).errors[:, 0])


def test_too_many_dimensions():
    with pytest.raises(ValueError, match="at most 3"):
        sf.ideal_points(sf.simulate_votes(9, 40), 4)
    with pytest.raises(ValueError, match="lower dimensions"):
        sf.ideal_points(chamber(loyal_parties([1, 1])), 2)


@pytest.mark.parametrize(("members", "dimensions"), [(9, 1), (60, 1), (60, 2)])
def test_the_picture_has_every_member(members, dimensions):
    found = sf.ideal_points(sf.simulate_votes(members, 99), dimensions)
    ax = sf.plot.ideal_points(found, sf.plot.new_axes(Figure()))
    drawn = np.concatenate([dots.get_offsets() for dots in ax.collections[dimensions:]])
    assert sorted(drawn[:, :dimensions].tolist()) == sorted(found.points.tolist())


def test_against_emirt_and_nokken_poole(data):
    table = sf.ideal_points(sf.read_voteview(data / "voteview/S116_votes.csv.xz")).to_frame()
    reference = pd.read_csv(data / "reference/ideal_points.csv", index_col=["chamber", "icpsr"])
    assert table.point.corr(reference.emirt["S116"]) > 0.975
    assert table.point.corr(table.nokken_poole_dim1) > 0.94


@pytest.mark.parametrize(("sizes", "kept"), [((12, 20), range(12, 32)), ((15, 15), range(15))])
def test_groups_that_share_only_unanimous_roll_calls_are_not_put_on_one_scale(sizes, kept):
    terms = block_diag(*(spatial(size, 80, seed=size)[1] for size in sizes))
    signs = np.column_stack([terms, np.ones(len(terms), int)])
    found = sf.ideal_points(sf.Votes.from_matrix(signs))
    assert list(found.members) == list(kept)
    assert sorted(found.dropped[0].members) == sorted(set(range(len(signs))) - set(kept))
    alone = sf.ideal_points(sf.Votes.from_matrix(signs[kept]))
    np.testing.assert_allclose(found.points, alone.points)


def test_one_member_of_both_terms_links_them():
    signs = block_diag(spatial(12, 80)[1], spatial(20, 80, seed=1)[1])
    signs[5, 80:] = signs[-1, 80:]
    assert len(sf.ideal_points(sf.Votes.from_matrix(signs)).members) == 32
