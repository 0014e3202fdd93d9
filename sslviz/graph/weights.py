"""This module turns distances into edge weights: a symmetric W with mean degree 1."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Sparse
from sslviz.graph.exact import Neighbours

FAINTEST = 1e-12
"""No edge weighs less before scaling, so that an outlier stays tied to its neighbours."""


def shared_weights(neighbours: Neighbours) -> Sparse:
    """Return w_ij = exp(-4 d_ij² / d_k(i)²), times the number of neighbours that i and j share.

    Each point counts as its own neighbour, so the ends of an edge always share one.
    """
    indices, distances = neighbours
    real = np.isfinite(distances)
    farthest = np.max(distances, axis=1, where=real, initial=0, keepdims=True)
    kernel = np.exp(-4 * (distances / np.where(farthest > 0, farthest, 1)) ** 2)

    own = np.arange(len(indices), dtype=indices.dtype)[:, None]
    circle = np.hstack([own, np.where(real, indices, -1)])
    for block in gen_batches(len(indices), 2048):
        theirs = circle[indices[block]]  # (block, k, k + 1)
        mine = np.where(circle[block] < 0, -2, circle[block]).T[:, :, None, None]
        shared = np.zeros(theirs.shape, np.uint8)
        for member in mine:
            shared += theirs == member
        kernel[block] *= shared.sum(axis=2)
    return _symmetric(neighbours, kernel)


def rbf_weights(neighbours: Neighbours) -> Sparse:
    """Return w_ij = exp(-d_ij² / 2σ²), with σ a third of the mean distance to the fifth neighbour.

    It follows Malkin, Subramanya and Bilmes (2009), who try the first to the fifth.
    """
    fifth = neighbours.distances[:, :5][:, -1:]
    fifth = fifth[np.isfinite(fifth) & (fifth > 0)]
    sigma = fifth.mean() / 3 if fifth.size else 1.0
    return _symmetric(neighbours, np.exp(-((neighbours.distances / sigma) ** 2) / 2))


WEIGHTS: dict[str, Callable[[Neighbours], Sparse]] = {"shared": shared_weights, "rbf": rbf_weights}


def _symmetric(neighbours: Neighbours, kernel: Array) -> Sparse:
    size = len(kernel)
    real = np.isfinite(neighbours.distances)
    starts = np.r_[0, np.cumsum(real.sum(axis=1))].astype(np.int32)
    values = np.maximum(kernel[real], FAINTEST).astype(np.float64)
    directed = sparse.csr_array((values, neighbours.indices[real], starts), shape=(size, size))
    directed.sort_indices()
    weights = directed + directed.T
    return weights * (size / (weights.sum() or 1.0))
