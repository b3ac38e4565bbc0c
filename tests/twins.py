"""Slow, obvious versions of the kernels."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import gaussian_kde

from sygno_fast import Cast


def agreement(votes, absent="skip"):
    nays = [Cast.NAY, Cast.OBSTRUCT] + ([Cast.ABSTAIN, Cast.ABSENT] if absent == "nay" else [])
    yea = (votes.casts == Cast.YEA).astype(int)
    nay = np.isin(votes.casts, nays).astype(int)
    return yea @ yea.T + nay @ nay.T, (yea + nay) @ (yea + nay).T


def threshold_and_overlap(votes):
    agree, shared = agreement(votes)
    i, j = np.nonzero(np.triu(shared, 1))
    shares, parties = agree[i, j] / shared[i, j], np.array(votes.parties)
    same, cross = (
        gaussian_kde(shares[(parties[i] == parties[j]) == side]) for side in (True, False)
    )
    grid = np.linspace(0, 1, 1001)

    def log_ratio(share):
        return cross.logpdf(share) - same.logpdf(share)

    brackets = np.flatnonzero(np.diff(np.sign(log_ratio(grid))))
    crossings = [brentq(lambda t: log_ratio(t)[0], grid[k], grid[k + 1]) for k in brackets]
    best = max(
        crossings, key=lambda t: cross.integrate_box_1d(-9, t) - same.integrate_box_1d(-9, t)
    )
    return best, np.trapezoid(np.minimum(same(grid), cross(grid)), grid)


def laplacian(matrix):
    return np.diag(np.abs(matrix).sum(axis=1)) - matrix


def frustrated_weight(matrix, labels):
    together = np.equal.outer(labels, labels)
    return np.abs(matrix)[together != (matrix > 0)].sum() / 2


def frustration(matrix):
    """Over all splits, one node at a time: costs[k] is that of the split with the bits of k."""
    costs = np.zeros(1)
    for node in range(len(matrix)):
        as_zero = as_one = np.zeros(1)
        for weight in matrix[node, :node]:
            apart, together = max(weight, 0), max(-weight, 0)
            as_zero = np.concatenate([as_zero + together, as_zero + apart])
            as_one = np.concatenate([as_one + apart, as_one + together])
        costs = np.concatenate([costs + as_zero, costs + as_one])
    return costs.min()


def partitions(nodes, most=None):
    """Every way of grouping so many nodes, as labels."""
    found = [[]]
    for _ in range(nodes):
        found = [[*p, g] for p in found for g in range(min(max(p, default=-1) + 2, most or nodes))]
    return np.array(found, int)


def disagreement(matrix, labels, relaxed=False):
    if not relaxed:
        return frustrated_weight(matrix, labels)
    member = np.equal.outer(labels, np.unique(labels))
    positive, negative = (member.T @ np.maximum(sign * matrix, 0) @ member for sign in (1, -1))
    return np.minimum(positive, negative).sum() / 2


def modularity(matrix, labels, resolution=1):
    matrix = matrix + np.diag(matrix.diagonal())
    together, score = np.equal.outer(labels, labels), 0
    for sign in (1, -1):
        part = np.maximum(sign * matrix, 0)
        expected = np.outer(part.sum(axis=1), part.sum(axis=1)) / (part.sum() or 1)
        score += sign * (part - resolution * expected)[together].sum()
    return score / (np.abs(matrix).sum() or 1)
