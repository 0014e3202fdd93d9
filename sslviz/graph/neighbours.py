"""This module finds each point's nearest neighbours."""

import numpy as np
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Matrix, Sparse
from sslviz.graph.apart import may_meet_torch, search_cells_apart
from sslviz.graph.exact import TREE_DIMENSIONS, Neighbours, nearest
from sslviz.graph.postings import search_postings
from sslviz.progress import Progress, silent

EXACT_LIMIT = 12_000
"""Beyond this many points the search is approximate."""
RECALL = 0.96
"""The approximate search aims to find this share of the true neighbours."""
FEW_QUERIES = 1500
"""So many queries are answered exactly in the time that an index takes to make."""
RIGHT_ANGLE = np.sqrt(2) - 1e-5
"""Unit vectors with nothing in common lie this far apart, less rounding."""


def find_neighbours(
    points: Matrix,
    k: int,
    distance: str,
    seed: int,
    progress: Progress = silent,
    recall: float = RECALL,
) -> Neighbours:
    """Return each point's `k` nearest other points, or all the others where there are fewer.

    Under cosine the points are unit vectors, and those with nothing in common are no neighbours:
    their distance is infinite. A zero vector, such as an empty text, has no neighbour at all.
    """
    if distance != "cosine":
        return _search(points, k, seed, progress, recall)
    directed = np.flatnonzero(row_norms(points) > 0)
    k = max(0, min(k, len(directed) - 1))
    indices = np.zeros((points.shape[0], k), np.int32)
    distances = np.full(indices.shape, np.inf, np.float32)
    if k:
        found = _search(points[directed], k, seed, progress, recall)
        indices[directed] = directed[found.indices]
        distances[directed] = np.where(found.distances < RIGHT_ANGLE, found.distances, np.inf)
    return Neighbours(indices, distances)


def nearly_nearest(
    points: Matrix,
    queries: Matrix,
    k: int,
    seed: int = 0,
    progress: Progress = silent,
    recall: float = RECALL,
) -> Neighbours:
    """Search as `nearest` does, but approximately where that is much quicker."""
    size, dimensions = points.shape
    costly = size * queries.shape[0] > EXACT_LIMIT**2 and queries.shape[0] > FEW_QUERIES
    if isinstance(points, np.ndarray) and costly and dimensions > TREE_DIMENSIONS:
        if may_meet_torch():
            return search_cells_apart(points, queries, k, seed, progress, recall)
        from sslviz.graph.approximate import search_cells  # Small projects never load faiss.

        return search_cells(points, queries, k, seed, progress, recall)
    if not isinstance(points, np.ndarray) and costly and _are_directions(points):
        return search_postings(points, queries, k, progress)
    return nearest(points, queries, k, progress=progress)


def _are_directions(points: Sparse) -> bool:
    """Say whether the points have no negative entry and the length 1 or 0, as TF-IDF has."""
    lengths = row_norms(points)
    return bool(np.allclose(lengths[lengths > 0], 1, atol=1e-3) and (points.data >= 0).all())


def _search(points: Matrix, k: int, seed: int, progress: Progress, recall: float) -> Neighbours:
    k = min(k, points.shape[0] - 1)
    return without_self(nearly_nearest(points, points, k + 1, seed, progress, recall), k)


def without_self(found: Neighbours, k: int, first: int = 0) -> Neighbours:
    """Drop each point from `first` on from its own list, where rounding may not put it first."""
    is_self = found.indices == first + np.arange(len(found.indices))[:, None]
    keep = np.argsort(is_self, axis=1, kind="stable")[:, :k]
    return Neighbours(*(np.take_along_axis(array, keep, axis=1) for array in found))
