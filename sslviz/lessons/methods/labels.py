"""This module encodes labels, and has the nearest-neighbour baseline, which needs no graph."""

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import nearest


def one_hot(y: Array, classes: int | None = None) -> Array:
    """Return `y` as (n, K) indicators, with a row of zeros for -1."""
    return (y[:, None] == np.arange(classes or y.max() + 1)).astype(float)


def without_gaps(y: Array) -> tuple[Array, Array]:
    """Return the classes that have labels, and `y` as positions among them."""
    classes = np.unique(y[y >= 0])
    return classes, np.where(y >= 0, np.searchsorted(classes, y), -1)


def nearest_label(X: Array, y: Array, queries: Array) -> tuple[Array, Array]:
    """Return the class of each query's nearest labeled point, and the distance to it."""
    labeled = np.flatnonzero(y >= 0)
    found = nearest(X[labeled], queries, 1)
    return y[labeled[found.indices[:, 0]]], found.distances[:, 0]
