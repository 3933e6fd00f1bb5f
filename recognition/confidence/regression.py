"""Bayesian logistic regression for the odds of being wrong, with a random shift for each group.

A group is one column of one page. Its readings fail together, as when the reader takes a clerk's W
for a V, so forty answers from one page must count for less than forty from ten.
"""

from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats, Integers

SHIFTS = np.array([-2.0, -1.0, 0.0, 1.0, 2.0, 3.5, 5.0, 7.0])  # added to the log odds
MOST_ROUNDS = 30
CONVERGED = 1e-3
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(5)


@dataclass(frozen=True)
class Belief:
    mean: Floats
    covariance: Floats
    shifts: Floats  # how many groups have had each of SHIFTS, real or supposed


@dataclass(frozen=True)
class Observations:
    inputs: Floats  # answers x weights
    if_wrong: Floats  # the chance of each answer if the reading was wrong
    if_right: Floats
    groups: Integers  # from 0, in order

    def likelihoods(self, wrong: Floats) -> Floats:
        """`wrong` and the result are answers x shifts."""
        return np.asarray(self.if_wrong[:, None] * wrong + self.if_right[:, None] * (1 - wrong))

    def by_group(self, values: Floats) -> Floats:
        return np.add.reduceat(values, np.flatnonzero(np.diff(self.groups, prepend=-1)))


def predicted(belief: Belief, inputs: Floats, seen: Observations) -> Floats:
    """The chance of being wrong for readings of one group, of which `seen` are answered."""
    logs = np.log(belief.shifts) + np.log(seen.likelihoods(_expected(belief, seen.inputs))).sum(0)
    return np.asarray(_expected(belief, inputs) @ np.exp(logs - np.logaddexp.reduce(logs)))


def blended(belief: Belief, origin: Belief, share: float) -> Belief:
    """As if only a share of the evidence that led from `origin` to `belief` had been seen."""
    own = share * np.linalg.inv(belief.covariance)
    rest = (1 - share) * np.linalg.inv(origin.covariance)
    covariance = np.linalg.inv(own + rest)
    mean = covariance @ (own @ belief.mean + rest @ origin.mean)
    return Belief(mean, covariance, share * belief.shifts + (1 - share) * origin.shifts)


def posterior(prior: Belief, seen: Observations) -> Belief:
    """It starts from a fit with no shifts, or a field that is always bad could pass for unlucky."""
    unshifted = Belief(prior.mean, prior.covariance, np.where(SHIFTS == 0, 1e12, 1e-300))
    return _laplace(prior, seen, _laplace(unshifted, seen, prior.mean).mean)


def _laplace(prior: Belief, seen: Observations, mean: Floats) -> Belief:
    """Newton's steps for the weights, and EM for the shifts."""
    precision = np.linalg.inv(prior.covariance)
    shifts = prior.shifts

    def log_density(weights: Floats) -> float:
        away = weights - prior.mean
        fit = np.logaddexp.reduce(_group_logs(weights, shifts, seen), 1).sum()
        return float(fit - away @ precision @ away / 2)

    for _ in range(MOST_ROUNDS):
        logs = _group_logs(mean, shifts, seen)
        shares = np.exp(logs - np.logaddexp.reduce(logs, 1, keepdims=True))
        shifts = prior.shifts + shares.sum(0)
        slope, information = _derivatives(mean, shares, seen)
        covariance = np.linalg.inv(precision + information)
        step, here = covariance @ (slope - precision @ (mean - prior.mean)), log_density(mean)
        while np.abs(step).max() > CONVERGED and log_density(mean + step) < here:
            step = step / 2
        mean = mean + step
        if np.abs(step).max() <= CONVERGED:
            break
    return Belief(mean, (covariance + covariance.T) / 2, shifts)


def _chance(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -25, 25))))


def _expected(belief: Belief, inputs: Floats) -> Floats:
    """Readings x shifts, averaged over what the weights might be."""
    spread = np.sqrt(np.maximum((inputs @ belief.covariance * inputs).sum(1), 0))
    log_odds = (inputs @ belief.mean)[:, None] + spread[:, None] * _NODES
    return np.asarray(_chance(log_odds[:, None] + SHIFTS[:, None]) @ _WEIGHTS / _WEIGHTS.sum())


def _group_logs(weights: Floats, shifts: Floats, seen: Observations) -> Floats:
    wrong = _chance((seen.inputs @ weights)[:, None] + SHIFTS)
    fits = seen.by_group(np.log(seen.likelihoods(wrong)))
    return np.asarray(fits + np.log(shifts) - np.log(shifts.sum()))


def _derivatives(weights: Floats, shares: Floats, seen: Observations) -> tuple[Floats, Floats]:
    """The gradient, and the information less what the unknown shifts hide (Louis's formula)."""
    inputs, own = seen.inputs, shares[seen.groups]
    wrong = _chance((inputs @ weights)[:, None] + SHIFTS)
    was_wrong = seen.if_wrong[:, None] * wrong / seen.likelihoods(wrong)
    curvature = (own * (wrong * (1 - wrong) - was_wrong * (1 - was_wrong))).sum(1)
    slopes = np.stack([seen.by_group(inputs * each[:, None]) for each in (was_wrong - wrong).T], 1)
    usual = np.einsum("gs,gsw->gw", shares, slopes)
    hidden = ((slopes - usual[:, None]) * np.sqrt(shares)[..., None]).reshape(-1, len(weights))
    sizes, axes = np.linalg.eigh(inputs.T * curvature @ inputs - hidden.T @ hidden)
    return usual.sum(0), axes * np.maximum(sizes, 0) @ axes.T
