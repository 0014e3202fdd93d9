"""This module defines lists of neighbours, and searches for them exactly."""

from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Matrix
from sslviz.progress import Progress, silent

TREE_DIMENSIONS = 6
"""Up to this many dimensions a k-d tree is exact and quick at any size."""


class Neighbours(NamedTuple):
    """These lists give each query's neighbours, from the nearest on."""

    indices: Array  # (queries, k)
    distances: Array  # (queries, k)

    def consider(self, found: "Neighbours", first: int = 0) -> None:
        """A point takes as a neighbour any that has found it, if that is nearer than its farthest.

        These are the lists of all points, and `found` are the findings of those from `first` on.
        """
        indices, distances = self
        farthest, offers = distances[:, -1].copy(), []
        for block in gen_batches(len(found.indices), 8192):
            places = np.nonzero(found.distances[block] < farthest[found.indices[block]])
            takers, gaps = (each[block][places] for each in found)
            givers = first + block.start + places[0]
            fresh = (indices[takers] != givers[:, None]).all(axis=1) & (takers != givers)
            offers.append((takers[fresh], givers[fresh], gaps[fresh]))
        takers, givers, gaps = map(np.concatenate, zip(*offers, strict=True))

        touched, k = np.unique(takers), indices.shape[1]
        takers = np.r_[np.repeat(touched, k), takers]
        givers = np.r_[indices[touched].ravel(), givers]
        gaps = np.r_[distances[touched].ravel(), gaps]
        order = np.lexsort((gaps, takers))
        best = order[np.searchsorted(takers[order], touched)[:, None] + np.arange(k)]
        indices[touched], distances[touched] = givers[best], gaps[best]


def nearest(
    points: Matrix,
    queries: Matrix,
    k: int,
    distance: str = "euclidean",
    progress: Progress = silent,
) -> Neighbours:
    """Find each query's exact `k` nearest `points`. Cosine is the chord between unit vectors."""
    if distance == "cosine":
        points, queries = normalize(points), normalize(queries)
    dense = isinstance(points, np.ndarray)
    algorithm = "kd_tree" if dense and points.shape[1] <= TREE_DIMENSIONS else "brute"
    index = NearestNeighbors(n_neighbors=min(k, points.shape[0]), algorithm=algorithm).fit(points)
    found = []
    # Sparse rows are compared sooner by a matrix product than by scikit-learn's pairwise loop.
    with config_context(working_memory=128, enable_cython_pairwise_dist=dense):
        for block in gen_batches(queries.shape[0], 4096):
            progress(block.start / queries.shape[0], "Finding neighbours")
            found.append(index.kneighbors(queries[block]))
    distances, indices = map(np.vstack, zip(*found, strict=True))
    return Neighbours(indices.astype(np.int32), distances.astype(np.float32))
