"""The two-parameter logit model of roll calls, at its posterior mode.

A member at x votes yea with log odds a + b . x, where a is the roll call's intercept and b its
slopes. Arrays called `lines` have a row (a, b) for each roll call. One round fits the lines to the
points and then the points to the lines, and Anderson's method extrapolates from the last rounds.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model.ballots import Ballots
from sygno_fast.model.casts import signs_of
from sygno_fast.runtime import check_stopped, simd_level
from sygno_fast.runtime.threads import one_blas_thread
from sygno_fast.scaling.joint_errors import joint_covariances

_Reals = NDArray[np.float64]

MOST_DIMENSIONS = 3
_LINE_PRECISION = 1 / 25  # The points' prior has precision 1.
_TOLERANCE = 1e-4  # On the longest move of a round, as a share of the points' spread.
_MOST_ROUNDS = 500
_MOST_NEWTON_STEPS = 50
_ROUNDS_REMEMBERED = 8
_COST_ROUNDING = 1e-7  # The kernel sums in single precision.
_LEAST_VARIANCE = 1e-5  # The priors shrink a dimension that explains nothing to less than this.
# The lines' uncertainty costs the square of the members to allow for, and with more members than
# this it adds only a few percent to an error.
_MOST_FOR_JOINT_ERRORS = 150
_BIASED_UP_TO = 15  # Members times the median slope. It is set by coverage in simulations.
_SPARE_DIRECTIONS, _POWER_STEPS = 2, 4  # For the start, which need only be rough.


class Fit(NamedTuple):
    """How well the model fits each member's votes, or each roll call's."""

    votes: _Reals
    mistakes: _Reals
    log_likelihood: _Reals


class Scaling(NamedTuple):
    """Points with mean 0 and variance 1 on their principal axes, and the lines on that scale."""

    points: _Reals
    errors: _Reals
    lines: _Reals
    member_fit: Fit
    rollcall_fit: Fit
    converged: bool


def scale(ballots: Ballots, dimensions: int, threads: int) -> Scaling:
    """Fit the model to ballots in which every roll call is contested."""
    with one_blas_thread:
        model = _Model(ballots, threads)
        components = _principal_components(ballots, dimensions)
        points, lines, converged = _find_mode(model, components)
        members = model.fit_points(points, lines, most_steps=0)
        rollcalls = model.fit_lines(points, lines, most_steps=0)

        centre = points.mean(axis=0)
        to_standard, slopes = _principal_axes(points - centre, lines[:, 1:])
        covariances = [np.linalg.inv(members.information)]
        if ballots.n_members <= _MOST_FOR_JOINT_ERRORS:
            signs = signs_of(ballots.casts)
            covariances.append(
                joint_covariances(signs, points, lines, members.information, _LINE_PRECISION)
            )
        # In a tiny chamber standardising all but fixes the points, which makes them no surer.
        variances = np.einsum("pk,cipq,qk->cik", to_standard, covariances, to_standard).max(axis=0)
        standard = (points - centre) @ to_standard
        variances += _squared_biases(standard, slopes, components)
        everywhere = np.ones(ballots.n_rollcalls)
        return Scaling(
            points=standard,
            errors=np.where(to_standard.any(axis=0), np.sqrt(variances), 1.0),
            lines=np.column_stack([lines[:, 0] + lines[:, 1:] @ centre, slopes]),
            member_fit=Fit(
                ballots.score(everywhere, everywhere), members.mistakes, members.log_likelihood
            ),
            rollcall_fit=Fit(ballots.margins.voters, rollcalls.mistakes, rollcalls.log_likelihood),
            converged=converged,
        )


def _squared_biases(points: _Reals, slopes: _Reals, components: _Reals) -> _Reals:
    """Estimate how far each point is from the truth for a reason that more roll calls cannot cure.

    Each line is fitted to the same few members, so the mode is biased. The principal components
    fit no lines, and the points' departure from them measures that bias where members are few and
    slopes are gentle. Elsewhere it is mostly the components' own error, and so is discounted.
    """
    design = np.column_stack([np.ones(len(points)), components])
    departures = (points - design @ np.linalg.lstsq(design, points)[0]) ** 2
    steepness = np.median(np.abs(slopes), axis=0) if len(slopes) else 0.0
    discount = _BIASED_UP_TO / np.maximum(len(points) * steepness, _BIASED_UP_TO)
    # One member's departure is a noisy guide, so it is averaged with everyone's.
    squares: _Reals = discount**2 * (departures + departures.mean(axis=0)) / 2
    return squares


class _Model:
    """The votes, packed for the kernel, which fits either side with the other held fixed."""

    def __init__(self, ballots: Ballots, threads: int) -> None:
        self.n_rollcalls = ballots.n_rollcalls
        self._table, self._simd, self._threads = ballots.responses(threads), simd_level(), threads

    def fit_points(
        self, points: _Reals, lines: _Reals, most_steps: int = _MOST_NEWTON_STEPS
    ) -> _core.RegressionFits:
        return self._table.fit_members(
            points, lines[:, 0], lines[:, 1:], 1.0, most_steps, self._simd, self._threads
        )

    def fit_lines(
        self, points: _Reals, lines: _Reals, most_steps: int = _MOST_NEWTON_STEPS
    ) -> _core.RegressionFits:
        offsets, design = np.zeros(len(points)), np.column_stack([np.ones(len(points)), points])
        return self._table.fit_rollcalls(
            lines, offsets, design, _LINE_PRECISION, most_steps, self._simd, self._threads
        )


def _principal_components(ballots: Ballots, dimensions: int) -> _Reals:
    """Return roughly the leading components of the votes less their roll calls' means."""
    means = ballots.margins.means

    def times_covariance(vector: _Reals) -> _Reals:
        sums = ballots.weigh(vector)
        loadings = sums.yeas - sums.nays - means * sums.voters
        return ballots.score((1 - means) * loadings, (-1 - means) * loadings)

    shape = ballots.n_members, dimensions + _SPARE_DIRECTIONS
    images = np.random.default_rng(0).standard_normal(shape)
    for _ in range(_POWER_STEPS):
        check_stopped()
        basis = np.linalg.qr(images).Q
        images = np.column_stack([times_covariance(vector) for vector in basis.T])
    components: _Reals = np.linalg.svd(images, full_matrices=False).U[:, :dimensions]
    return components * float(np.sqrt(ballots.n_members))


def _find_mode(model: _Model, points: _Reals) -> tuple[_Reals, _Reals, bool]:
    """Return the points and lines of the mode, and whether the rounds converged."""
    lines = np.zeros((model.n_rollcalls, points.shape[1] + 1))
    history: deque[tuple[_Reals, _Reals]] = deque(maxlen=_ROUNDS_REMEMBERED)
    fitted, last_cost = points, np.inf
    for _ in range(_MOST_ROUNDS):
        check_stopped()
        trial = model.fit_lines(points, lines)
        cost = trial.cost.sum() + (points**2).sum() / 2
        if len(history) > 1 and cost > last_cost * (1 + _COST_ROUNDING):
            # The extrapolation went uphill, so go on from the last plain round.
            history.clear()
            points = fitted
            continue
        last_cost = cost
        fitted = model.fit_points(points, trial.coefficients).coefficients
        fitted, lines = _best_for_priors(fitted, trial.coefficients)
        if np.abs(fitted - points).max() <= _TOLERANCE * np.sqrt(fitted.var() + _LEAST_VARIANCE):
            return fitted, lines, True
        history.append((fitted.ravel(), (fitted - points).ravel()))
        points = _extrapolate(history).reshape(points.shape)
    return fitted, lines, False


def _extrapolate(history: deque[tuple[_Reals, _Reals]]) -> _Reals:
    """Mix the last rounds' results in the proportions that best cancel their moves."""
    results, moves = (np.array(part) for part in zip(*history, strict=True))
    weights = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-6)[0]
    mixed: _Reals = results[-1] - weights @ np.diff(results, axis=0)
    return mixed


def _best_for_priors(points: _Reals, lines: _Reals) -> tuple[_Reals, _Reals]:
    """Shift and stretch the space to suit the priors, leaving every vote's chance as it is.

    Only the priors resist these moves, so plain rounds would need hundreds of steps for them.
    """
    intercepts, slopes = lines[:, 0], lines[:, 1:]
    identity = np.eye(points.shape[1])
    of_slopes = _LINE_PRECISION * slopes.T @ slopes
    shift = np.linalg.solve(
        len(points) * identity + of_slopes,
        points.sum(axis=0) - _LINE_PRECISION * intercepts @ slopes,
    )
    points = points - shift
    # The stretch S makes S P S equal to S^-1 L S^-1, for these two sums of squares P and L.
    ridge = _LEAST_VARIANCE * identity
    root, inverse_root = _roots(points.T @ points + ridge)
    middle, _ = _roots(root @ (of_slopes + ridge) @ root)
    stretch, shrink = _roots(inverse_root @ middle @ inverse_root)
    return points @ stretch, np.column_stack([intercepts + slopes @ shift, slopes @ shrink])


def _roots(matrix: _Reals) -> tuple[_Reals, _Reals]:
    """Return the square root of a positive definite matrix, and its inverse."""
    values, vectors = np.linalg.eigh(matrix)
    roots = np.sqrt(np.maximum(values, np.finfo(float).eps * values[-1]))
    return (vectors * roots) @ vectors.T, (vectors / roots) @ vectors.T


def _principal_axes(centred: _Reals, slopes: _Reals) -> tuple[_Reals, _Reals]:
    """Return the matrix that standardises the points, and the slopes on the new axes.

    The axes are ordered by the variance of the log odds along them. One without variance is zero.
    """
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    used = variances > _LEAST_VARIANCE
    spreads, axes = np.sqrt(variances[used]), axes[:, used]
    slopes = slopes @ axes * spreads
    turn = np.linalg.eigh(slopes.T @ slopes).eigenvectors[:, ::-1]
    unused = (0, 0), (0, int((~used).sum()))
    return np.pad(axes / spreads @ turn, unused), np.pad(slopes @ turn, unused)
