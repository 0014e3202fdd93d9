"""The broad trend of the labels, by kernel ridge regression.

Propagation trusts each label in full, so where classes overlap it spreads their noise. A wide
kernel averages that noise away, and is blind to the fine structure that the graph sees.
"""

from collections.abc import Mapping

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.utils import gen_batches

from sslviz.arrays import Array

RIDGE = 0.3
OFFSET = 0.3
"""Added to the kernel, so that one class may be the likelier everywhere."""
LANDMARKS, MOST_VALUES = 300, 1 << 26
"""The kernel is approximated from so many points, or from fewer where memory asks for it."""
MOST_LABELS = 3000


def choose_kernel(points: Array, seed: int) -> dict[str, Array]:
    """All that defines the trend of `points` (m, d). The kernel's width is their total variance."""
    count = min(len(points), LANDMARKS, MOST_VALUES // len(points))
    width = float(points.var(axis=0).sum()) or 1.0
    return {
        "landmarks": np.random.RandomState(seed).permutation(len(points))[:count],
        "kernel": np.array([width, OFFSET, RIDGE]),
    }


class Trend:
    """The kernel is exp(-d² / width) + offset, with the `parameters` of `choose_kernel`."""

    def __init__(self, points: Array, parameters: Mapping[str, Array]) -> None:
        width, offset, self._ridge = parameters["kernel"]
        landmarks = points[parameters["landmarks"]].astype(np.float64)
        kernel = Nystroem(gamma=1 / width, n_components=len(landmarks), random_state=0)
        kernel.fit(landmarks)
        self._features = np.full((len(points), len(landmarks) + 1), np.sqrt(offset), np.float32)
        for block in gen_batches(len(points), 10_000):
            self._features[block, 1:] = kernel.transform(points[block].astype(np.float64))

    def shares(self, labeled: Array, targets: Array) -> Array:
        """(K, m) from the one-hot `targets` (K, l) of the nodes `labeled` (l,)."""
        even = 1 / len(targets)
        weights, _ = self._fit(labeled, targets - even)
        return weights.T.astype(np.float32) @ self._features.T + np.float32(even)

    def left_out(self, labeled: Array, targets: Array) -> Array:
        """(K, l) the shares at each labeled node, if it alone were unlabeled."""
        centred = targets - 1 / len(targets)
        weights, system = self._fit(labeled, centred)
        features = self._features[labeled]
        leverage = np.sum(features @ np.linalg.inv(system) * features, axis=1)
        leverage *= np.arange(len(labeled)) % _stride(labeled) == 0
        return targets - (centred - (features @ weights).T) / (1 - leverage)

    def _fit(self, labeled: Array, centred: Array) -> tuple[Array, Array]:
        """The weights (features, K), and the system that they solve."""
        features = self._features[labeled[:: _stride(labeled)]].astype(np.float64)
        system = features.T @ features + self._ridge * np.eye(features.shape[1])
        return np.linalg.solve(system, features.T @ centred[:, :: _stride(labeled)].T), system


def _stride(labeled: Array) -> int:
    return 1 + len(labeled) // MOST_LABELS
