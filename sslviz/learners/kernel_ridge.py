"""This module fits the broad trend of the labels by kernel ridge regression.

Propagation trusts each label in full, so where classes overlap it spreads their noise. A wide
kernel averages that noise away, and is blind to the fine structure that the graph sees.
"""

from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.utils import gen_batches

from sslviz.arrays import Array

RIDGE = 0.3
OFFSET = 0.3
"""This is added to the kernel, so that one class may be the likelier everywhere."""
LANDMARKS, MOST_VALUES = 300, 1 << 26
"""The kernel is approximated from so many points, or from fewer where memory asks for it."""
MOST_LABELS = 3000


class KernelParameters(NamedTuple):
    landmarks: Array  # the nodes from which the kernel is approximated
    width: float


class KernelRidge:
    """This learner uses Nyström features of the kernel exp(-d² / width) + offset."""

    parameters_type: ClassVar[type] = KernelParameters
    summary: ClassVar[str] = "the labels' broad trend counts too"

    def __init__(self, points: Array, parameters: KernelParameters) -> None:
        landmarks = points[parameters.landmarks].astype(np.float64)
        kernel = Nystroem(gamma=1 / parameters.width, n_components=len(landmarks), random_state=0)
        kernel.fit(landmarks)
        self._features = np.full((len(points), len(landmarks) + 1), np.sqrt(OFFSET), np.float32)
        for block in gen_batches(len(points), 10_000):
            self._features[block, 1:] = kernel.transform(points[block].astype(np.float64))

    @staticmethod
    def fit(points: Array, labels: Array, seed: int) -> KernelParameters:
        """Choose the kernel, whose width is the points' total variance. It needs no label."""
        count = min(len(points), LANDMARKS, MOST_VALUES // len(points))
        landmarks = np.random.RandomState(seed).permutation(len(points))[:count]
        return KernelParameters(landmarks, float(points.var(axis=0).sum()) or 1.0)

    def update(self, labeled: Array, targets: Array) -> "_Regression":
        return _Regression(self._features, labeled, targets)


class _Regression:
    """This scorer solves (ΦᵀΦ + λI) w = Φᵀ (Y - 1 / K), for the labeled nodes' features Φ."""

    def __init__(self, features: Array, labeled: Array, targets: Array) -> None:
        self._features, self._labeled, self._targets = features, labeled, targets
        self._stride, self._centred = 1 + len(labeled) // MOST_LABELS, targets - 1 / len(targets)
        used = features[labeled[:: self._stride]].astype(np.float64)
        self._gram, right = used.T @ used, used.T @ self._centred[:, :: self._stride].T
        self._weights = solve_ridge(self._gram, RIDGE, right)

    def scores(self) -> Array:
        even = np.float32(1 / len(self._targets))
        return self._weights.T.astype(np.float32) @ self._features.T + even

    def left_out(self) -> Array:
        features = self._features[self._labeled]
        leverage = np.sum(solve_ridge(self._gram, RIDGE, features.T).T * features, axis=1)
        leverage *= np.arange(len(features)) % self._stride == 0
        return self._targets - (self._centred - (features @ self._weights).T) / (1 - leverage)


def solve_ridge(gram: Array, penalty: Array | float, right: Array) -> Array:
    """Return (gram + diag(penalty))⁻¹ right, which is ridge regression in primal or dual form."""
    system = gram.copy()
    system[np.diag_indices_from(system)] += penalty
    return np.linalg.solve(system, right)
