"""This module fits ridge regression to many targets at once, on dense and sparse columns."""

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.propagation.rules import inverse

STEPS = 20


def fit_linear(blocks: list[Matrix], targets: Array, penalty: float) -> list[Array]:
    """Return for each of the `blocks` (l, d) its slopes (d, T) towards the `targets` (l, T).

    It takes a few steps of conjugate gradients on the normal equations. The iterative solvers of
    SciPy and scikit-learn take one target at a time, which is many times slower.
    """
    ends = np.cumsum([block.shape[1] for block in blocks])[:-1]

    def back(values: Array) -> Array:
        return np.vstack([block.T @ values for block in blocks], dtype=np.float32)

    residual = back(targets.astype(np.float32))
    slopes, direction = np.zeros_like(residual), residual.copy()
    size = np.einsum("dt,dt->t", residual, residual)
    for _ in range(STEPS):
        moved = back(predict_linear(blocks, np.split(direction, ends))) + penalty * direction
        step = size * inverse(np.einsum("dt,dt->t", direction, moved))
        slopes += step * direction
        residual -= step * moved
        before, size = size, np.einsum("dt,dt->t", residual, residual)
        direction = residual + size * inverse(before) * direction
    return np.split(slopes, ends)


def predict_linear(blocks: list[Matrix], slopes: list[Array]) -> Array:
    return np.sum([block @ own for block, own in zip(blocks, slopes, strict=True)], axis=0)
