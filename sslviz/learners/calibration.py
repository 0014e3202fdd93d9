"""This module turns scores into probabilities, by two numbers fitted to left-out labels.

    p_c = (1 - ε) · (s_c + floor)^(β · nearness) / their sum + ε / K

β is the inverse temperature, and ε is the label noise.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from sslviz.arrays import Array

FLOOR = 0.03
LEEWAY = np.array([0.4, 1.5])
"""The logarithms of β and ε are expected to lie this far from their usual values."""
BOUNDS = np.log([(0.05, 20), (1e-4, 0.9)])


class Calibration(NamedTuple):
    inverse_temperature: float = 2.4
    label_noise: float = 0.01
    """This share of the labels has nothing to do with the scores: errors, and odd items."""

    def chances(self, scores: Array, nearness: Array | float) -> Array:
        """Return probabilities from `scores` (K, nodes). They are even where `nearness` is 0."""
        odds = np.maximum(scores, 0)
        odds += FLOOR
        np.log(odds, out=odds)
        odds *= np.asarray(self.inverse_temperature * nearness, odds.dtype)
        np.exp(odds, out=odds)
        odds *= (1 - self.label_noise) / odds.sum(axis=0)
        odds += self.label_noise / len(odds)
        return odds


WITH_GUESSES = Calibration(1.2, 0.05)
"""Scores that start from guesses are nearly probabilities already, and are not sharpened."""


class LeftOut(NamedTuple):
    """This is what would be believed of each labeled node if it alone were unlabeled."""

    nodes: Array  # (l,)
    targets: Array  # (K, l) its labels
    scores: Array  # (K, l)
    nearness: Array  # (l,)
    foreseeable: Array  # (l,) whether anything else speaks for its class

    def take(self, which: Array | slice) -> "LeftOut":
        return LeftOut(*(each[..., which] for each in self))

    def chances(self, calibration: Calibration = Calibration()) -> Array:
        return calibration.chances(self.scores, self.nearness)

    def own_chances(self, calibration: Calibration = Calibration()) -> Array:
        """Return the probability (l,) of the label that was hidden."""
        return (self.chances(calibration) * self.targets).sum(axis=0)


def calibrate(*views: LeftOut, usual: Calibration = Calibration()) -> Calibration:
    """Return the likeliest calibration, with the loss averaged over the `views`."""
    start = np.log(usual)

    def loss(logs: Array) -> float:
        calibration = Calibration(*np.exp(logs))
        surprise = np.mean([-np.log(view.own_chances(calibration)).sum() for view in views])
        return float(surprise + np.square((logs - start) / LEEWAY).sum() / 2)

    best = minimize(loss, start, method="L-BFGS-B", bounds=BOUNDS, options={"ftol": 1e-6})
    return Calibration(*np.exp(best.x).tolist())
