"""This module learns length scales by evidence and by alignment. `learners` does it by entropy.

    w_ij ∝ exp(-Σ_d (x_id - x_jd)² / σ_d²), at mean degree 1        K = (L + τI)⁻¹

Both criteria look only at the rows and columns of K that belong to labels.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from sslviz.arrays import Array
from sslviz.propagation import LEAK

MOST_LOG_CHANGE = 4.0
"""No log σ moves further than this from its start."""

Criterion = Callable[[Array, Array], tuple[float, Array]]
"""A criterion maps K (l, l) and centred labels (l, classes) to a value and its gradient by K."""


def evidence(K: Array, Y: Array) -> tuple[float, Array]:
    """Return the labels' log density per entry, if each column of Y is drawn from N(0, K)."""
    inverse = np.linalg.inv(K)
    alpha = inverse @ Y
    value = (Y * alpha).sum() + Y.shape[1] * np.linalg.slogdet(2 * np.pi * K)[1]
    return float(-value / (2 * Y.size)), (alpha @ alpha.T - Y.shape[1] * inverse) / (2 * Y.size)


def alignment(K: Array, Y: Array) -> tuple[float, Array]:
    """Return the kernel-target alignment, which is the cosine between K and Y Yᵀ."""
    ideal, size = Y @ Y.T / np.linalg.norm(Y @ Y.T), np.linalg.norm(K)
    cosine = (K * ideal).sum() / size
    return float(cosine), (ideal - cosine * K / size) / size


def evaluate(criterion: Criterion, X: Array, y: Array, scales: Array) -> tuple[float, Array]:
    """Return the criterion at these scales (d,), and its gradient by log σ."""
    n, labeled = len(y), y >= 0
    gaps = ((X[:, None] - X) / scales) ** 2
    W = n * softmax(np.where(np.eye(n, dtype=bool), -np.inf, -gaps.sum(axis=2)))
    W[W < 1e-30] = 0  # Subnormal numbers would slow the solve many times over.
    columns = np.linalg.solve(np.diag(W.sum(axis=1) + LEAK) - W, np.eye(n)[:, labeled])
    Y = y[labeled, None] == np.unique(y[labeled])
    value, by_kernel = criterion(columns[labeled], Y - Y.mean(axis=0))

    by_laplacian = -columns @ by_kernel @ columns.T
    by_weight = by_laplacian.diagonal()[:, None] - by_laplacian
    by_exponent = W * (by_weight - (W * by_weight).sum() / n)
    return value, 2 * np.tensordot(by_exponent, gaps)


def ascend(
    criterion: Criterion, X: Array, y: Array, scales: Array, steps: int
) -> list[tuple[Array, float]]:
    """List the scales and the criterion at the start, and after each of up to `steps` steps."""

    def loss(logs: Array) -> tuple[float, Array]:
        value, gradient = evaluate(criterion, X, y, np.exp(logs))
        return -value, -gradient

    path = [(scales, evaluate(criterion, X, y, scales)[0])]
    minimize(
        loss,
        np.log(scales),
        jac=True,
        method="L-BFGS-B",
        bounds=np.log(scales)[:, None] + [-MOST_LOG_CHANGE, MOST_LOG_CHANGE],
        options={"maxiter": steps, "maxfun": 2 * steps, "ftol": 1e-4},
        callback=lambda intermediate_result: path.append(
            (np.exp(intermediate_result.x), -intermediate_result.fun)
        ),
    )
    return path
