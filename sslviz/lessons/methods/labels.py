"""What labels say with no graph: their forms, and the baseline of the nearest one."""

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import nearest


def one_hot(y: Array, classes: int | None = None) -> Array:
    """(n, K), with a row of zeros for -1."""
    return (y[:, None] == np.arange(classes or y.max() + 1)).astype(float)


def without_gaps(y: Array) -> tuple[Array, Array]:
    """The classes that have labels, and `y` as places among them."""
    classes = np.unique(y[y >= 0])
    return classes, np.where(y >= 0, np.searchsorted(classes, y), -1)


def nearest_label(X: Array, y: Array, queries: Array) -> tuple[Array, Array]:
    """Each query's class, and its distance to the label that gave it."""
    labeled = np.flatnonzero(y >= 0)
    found = nearest(X[labeled], queries, 1)
    return y[labeled[found.indices[:, 0]]], found.distances[:, 0]
