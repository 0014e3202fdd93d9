"""This module learns length scales by minimizing entropy (Zhu, Ghahramani and Lafferty 2003).

    w_ij = exp(-Σ_d (x_id - x_jd)² / σ_d²)        P = ε/n + (1 - ε) D⁻¹W

A graph that suits the labels leaves few rows in doubt, so σ is moved to lower the mean entropy
of the harmonic function. A short scale means that its feature matters. Every pair of rows is
joined, since which rows are neighbours is the very thing being learned. The minimum is a local
one: with few rows, a confident cut in the wrong place can hold the descent.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.special import softmax
from sklearn.metrics.pairwise import euclidean_distances

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.graph import as_features, nearest
from sslviz.progress import Progress, silent

MOST_ROWS = 3000
"""A step factors a dense matrix: about 30 ms at 600 rows, and a second at this many."""
SMOOTHING = 0.01
"""This is ε. Without it, σ = 0 has no entropy at all: every row copies its nearest label."""
STRIDE = 0.3
"""No log σ moves further in one step."""
HALVINGS = 5


class EntropyStep(NamedTuple):
    """A step holds the entropy and the solution at one set of scales."""

    scales: Array  # (d,) σ
    entropy: float  # the mean over the unlabeled rows, in bits
    gradient: Array  # (d,) of the entropy by log σ
    values: Array  # (n, K) the harmonic function; the plain rule takes its argmax
    shares: Array  # (n, K) the same after class mass normalization, whose entropy this is


def label_entropy(X: Array, y: Array, scales: Array, smoothing: float = SMOOTHING) -> EntropyStep:
    """Return the entropy and its gradient. `X` is (n, d), and `y` (n,) holds 0 to K - 1, or -1.

    The classes are first given the masses that their labels suggest. Otherwise the lowest
    entropy would be to give every row to one class.
    """
    free = y < 0
    Z = (X - X.mean(axis=0)) / scales
    closeness = -euclidean_distances(Z[free], Z, squared=True)
    closeness[np.arange(free.sum()), np.flatnonzero(free)] = -np.inf
    steps = softmax(closeness, axis=1)
    steps[steps < 1e-30] = 0  # Subnormal numbers would slow the products below many times over.
    walk = smoothing / len(y) + (1 - smoothing) * steps

    values = (y[:, None] == np.arange(y.max() + 1)).astype(float)
    priors = values.sum(axis=0) + 1
    factors = lu_factor(np.eye(free.sum()) - walk[:, free], overwrite_a=True, check_finite=False)
    values[free] = lu_solve(factors, walk[:, ~free] @ values[~free])
    shares = values.copy()
    shares[free], entropy, by_value = _normalized_entropy(values[free], priors)

    # One transposed solve carries the gradient back to every edge, and so to every feature.
    by_edge = (1 - smoothing) * lu_solve(factors, by_value, trans=1) @ values.T
    by_edge = steps * (by_edge - (steps * by_edge).sum(axis=1, keepdims=True))
    # Σ_ij by_edge_ij (z_i - z_j)², where each row of by_edge sums to zero.
    gradient = 2 * (by_edge.sum(axis=0) @ Z**2 - 2 * (Z[free] * (by_edge @ Z)).sum(axis=0))
    return EntropyStep(scales, entropy, gradient, values, shares)


def descend(
    X: Array, y: Array, *, scales: Array | None = None, steps: int = 20, progress: Progress = silent
) -> Iterator[EntropyStep]:
    """Yield the start, and then up to `steps` steps downhill. It ends early at a minimum.

    `X` is dense (n, d). `y` (n,) holds class numbers, and -1 for none. The columns of a step's
    `values` are the classes in `y`, ascending. `scales` default to `starting_scales(X)`.
    """
    X, y = _checked(X, y)
    here = label_entropy(X, y, starting_scales(X) if scales is None else np.asarray(scales, float))
    yield here
    stride = STRIDE
    for done in range(steps):
        progress(done / steps, "Learning the length scales")
        direction = -here.gradient / (np.abs(here.gradient).max() or 1.0)
        for _ in range(HALVINGS):
            there = label_entropy(X, y, here.scales * np.exp(stride * direction))
            if there.entropy < here.entropy:
                break
            stride /= 2
        else:
            return
        here, stride = there, min(1.5 * stride, STRIDE)
        yield here


def starting_scales(X: Array) -> Array:
    """Return the same σ (d,) for all features: half the mean distance to a row's nearest other."""
    distinct = np.unique(X, axis=0)
    gaps = nearest(distinct, distinct, 2).distances[:, -1]
    return np.full(X.shape[1], float(gaps.mean()) / 2 or 1.0)


def _normalized_entropy(values: Array, priors: Array) -> tuple[Array, float, Array]:
    """Return the shares (u, K), their mean entropy in bits, and its gradient by the values."""
    masses = values.sum(axis=0)
    shares = values * priors / masses
    shares /= shares.sum(axis=1, keepdims=True)
    surprise = -np.log2(shares)
    entropies = (shares * surprise).sum(axis=1, keepdims=True)
    by_log = shares * (surprise - entropies) / len(values)
    return shares, float(entropies.mean()), by_log / values - by_log.sum(axis=0) / masses


def _checked(X: Array, y: Array) -> tuple[Array, Array]:
    """Return `X` in double precision, and `y` numbered without gaps."""
    X, y = as_features(X), np.asarray(y)
    if not isinstance(X, np.ndarray):
        raise InputError("Length scales need dense features, such as numbers or pixels.")
    if y.shape != (len(X),):
        raise InputError(f"X has {len(X):,} rows and y has the shape {y.shape}. Give one per row.")
    if len(X) > MOST_ROWS:
        raise InputError(f"{len(X):,} rows are too many. Take a sample of {MOST_ROWS:,} or fewer.")
    classes = np.unique(y[y >= 0])
    if len(classes) < 2 or (y >= 0).all():
        raise InputError("Length scales need labels of two classes, and a row with no label.")
    return X.astype(float), np.where(y >= 0, np.searchsorted(classes, y), -1)
