"""From scores to probabilities, by two numbers that are fitted to labels which the scores hid.

p_c = (1 - stray) · (s_c + floor)^(sharpness · nearness) / their sum + stray / K
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from sslviz.arrays import Array

FLOOR = 0.03
LEEWAY = np.array([0.4, 1.5])
"""How far the logarithms of sharpness and stray may be expected to lie from their usual values."""
BOUNDS = np.log([(0.05, 20), (1e-4, 0.9)])


class Calibration(NamedTuple):
    sharpness: float = 2.4
    stray: float = 0.01
    """The share of labels that have nothing to do with the scores: slips, and odd items."""

    def chances(self, scores: Array, nearness: Array) -> Array:
        """(K, nodes) from `scores` (K, nodes). Where `nearness` (nodes,) is 0 they are even."""
        odds = np.maximum(scores, 0)
        odds += FLOOR
        np.log(odds, out=odds)
        odds *= (self.sharpness * nearness).astype(odds.dtype)
        np.exp(odds, out=odds)
        odds *= (1 - self.stray) / odds.sum(axis=0)
        odds += self.stray / len(odds)
        return odds


class LeftOut(NamedTuple):
    """What would be believed of each labeled node if it alone were unlabeled."""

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
        """(l,) the probability of the label that was hidden."""
        return (self.chances(calibration) * self.targets).sum(axis=0)


def calibrate(*views: LeftOut) -> tuple[Calibration, float]:
    """The likeliest calibration, and its loss in nats. Several views of the labels count as one."""
    usual = np.log(Calibration())

    def loss(logs: Array) -> float:
        calibration = Calibration(*np.exp(logs))
        surprise = np.mean([-np.log(view.own_chances(calibration)).sum() for view in views])
        return float(surprise + np.square((logs - usual) / LEEWAY).sum() / 2)

    best = minimize(loss, usual, method="L-BFGS-B", bounds=BOUNDS, options={"ftol": 1e-6})
    return Calibration(*np.exp(best.x).tolist()), float(best.fun)
