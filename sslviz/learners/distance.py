"""This module learns a distance under which the classes lie further apart.

A linear map sets three views of the points side by side, each scaled to the same spread:

- whitened by the covariance within the classes, so that what varies inside a class counts less;
- the discriminant directions of that, which run between the classes' means;
- each feature weighed by its use to a forest of random trees, which drops irrelevant ones.

The first two learn from the inferred classes as well, and the third from the given labels alone.
Each view fails on some data. Together they rarely do, since a neighbour must be near in all three.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.utils.extmath import randomized_svd

from sslviz.arrays import Array
from sslviz.graph import Copies, Graph, GraphSettings, Neighbours, connect, find_neighbours

GIVEN_WEIGHT = 0.3
"""All the given labels together weigh this much against all the inferred ones."""
SHRINKAGE = 0.05
"""This share of their mean is added to every variance within the classes."""
TREES = 60
IMPORTANCE_POWER = 0.75
"""A feature is scaled by its importance to this power."""
WIDEST = 128
"""Wider points are first reduced to this many principal components."""
MOST_GIVEN, MOST_INFERRED = 5000, 20_000
"""A distance is learned from a sample of so many nodes."""
RECALL = 0.995
"""Once the distance is good, the neighbours that a search misses cause a tenth of the errors."""

Search = Callable[[Array, int, int], Neighbours]
"""A search finds neighbours as `search_afresh` does. A project has one that keeps its results."""


def search_afresh(points: Array, k: int, seed: int) -> Neighbours:
    return find_neighbours(points, k, "euclidean", seed, recall=RECALL)


def learn_distance(points: Array, classes: Array, given: Array, seed: int) -> Array:
    """Return the projection (d, d) for a sample of the nodes. `classes` are -1 if unreached."""
    rng = np.random.default_rng(seed)
    labeled, inferred = np.flatnonzero(given), np.flatnonzero(~given & (classes >= 0))
    nodes = np.r_[rng.permutation(labeled)[:MOST_GIVEN], rng.permutation(inferred)[:MOST_INFERRED]]
    return learn_projection(points[nodes], classes[nodes], given[nodes], seed).astype(np.float32)


def learned_graph(
    base: Graph, settings: GraphSettings, projection: Array, seed: int, search: Search
) -> Graph:
    """Return the graph of the projected points. A node with no edge gets none here either."""
    if not projection.size:
        return base
    points = base.points @ projection
    linked = np.flatnonzero(base.linked)
    found = search(points[linked], settings.k, seed)
    indices = np.zeros((base.size, found.indices.shape[1]), np.int32)
    distances = np.full(indices.shape, np.inf, np.float32)
    indices[linked], distances[linked] = linked[found.indices], found.distances
    copies = Copies(base.node_of, base.first_row, base.counts, base.empty)
    return connect(copies, points, Neighbours(indices, distances), settings.weights)


def learn_projection(points: Array, classes: Array, given: Array, seed: int) -> Array:
    """Return a map (d, at most d) from `points` (m, d), their `classes`, and which were `given`."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    if points.shape[1] > WIDEST and len(points) > WIDEST:
        axes = randomized_svd(centred, WIDEST, random_state=seed)[2].T
        return axes @ learn_projection(centred @ axes, classes, given, seed)

    weights = np.where(given, max(1, GIVEN_WEIGHT * len(given) / given.sum()), 1)
    whitening, means = _within_classes(centred, classes, weights)
    between = np.linalg.svd((means - means.mean(axis=0)) @ whitening, full_matrices=False)[2]
    views = [
        (0.5, whitening),
        (0.5, whitening @ between[: len(means) - 1].T),
        (1.0, np.diag(_importances(centred[given], classes[given], seed) ** IMPORTANCE_POWER)),
    ]
    # Side by side the views have more columns than the points. Their metric has a narrower root.
    total = centred.T @ centred / len(centred)
    metric = sum(share * V @ V.T / (np.sum(V * (total @ V)) or 1.0) for share, V in views)
    stretch, axes = np.linalg.eigh(metric)
    return axes * np.sqrt(np.maximum(stretch, 0))


def _importances(points: Array, classes: Array, seed: int) -> Array:
    """Return the importances (d,) by Gini impurity, which is the squared error on one-hot classes.

    scikit-learn's classifier would do the same, but warns when most classes have one label.
    """
    forest = ExtraTreesRegressor(TREES, max_features="sqrt", random_state=seed)
    return forest.fit(points, classes[:, None] == np.unique(classes)).feature_importances_


def _within_classes(points: Array, classes: Array, weights: Array) -> tuple[Array, Array]:
    """Return the map (d, d) that whitens the spread within classes, and their means (K, d)."""
    place = np.unique(classes, return_inverse=True)[1]
    shares = weights / np.bincount(place, weights)[place]
    means = sparse.csr_array((shares, (place, np.arange(len(place))))) @ points
    gaps = points - means[place]
    variances, axes = np.linalg.eigh(gaps.T @ (gaps * weights[:, None]) / weights.sum())
    floor = SHRINKAGE * variances.mean() + 1e-12 * points.var()
    return axes / np.sqrt(np.maximum(variances, 0) + floor), means
