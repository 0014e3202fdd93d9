"""This module finds approximate neighbours of sparse unit vectors, such as the words of texts.

An inverted index lists the points that hold each term. A query reads a fixed number of entries: in
the lists of its weightiest terms, the points for which those weigh most. The best of these are then
compared exactly, and so are their own neighbours. So the time grows with the number of points, and
not with its square.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Sparse
from sslviz.graph.exact import Neighbours
from sslviz.progress import Progress, part

TERMS, HOLDERS = 32, 300
"""A query reads the lists of so many terms, and a list has so many points."""
CANDIDATES = 3
"""This many times k points are compared exactly."""
BLOCK = 256


def search_postings(points: Sparse, queries: Sparse, k: int, progress: Progress) -> Neighbours:
    """A query that shares a term with fewer than `k` points gets others at infinite distance."""
    index = _largest(sparse.csr_array(points.T), HOLDERS)
    found = _compare(
        points,
        queries,
        lambda block: _largest(_largest(queries[block], TERMS) @ index, CANDIDATES * k),
        k,
        part(progress, 0, 0.7),
    )
    if queries is not points:
        return found
    found.consider(found)
    # Each point is in its own list, so two steps along the lists reach its neighbours as well.
    likeness = np.maximum(1 - np.square(found.distances) / 2, 0).ravel()
    ends = np.arange(0, likeness.size + 1, k, dtype=np.int32)
    steps = sparse.csr_array((likeness, found.indices.ravel(), ends), (len(ends) - 1,) * 2)
    found = _compare(points, points, lambda block: steps[block] @ steps, k, part(progress, 0.7, 1))
    found.consider(found)
    return found


def _compare(
    points: Sparse, queries: Sparse, propose: Callable[[slice], Sparse], k: int, progress: Progress
) -> Neighbours:
    """Keep the nearest of the candidates, which `propose` gives as entries (queries, points)."""
    count = queries.shape[0]
    found = Neighbours(np.empty((count, k), np.int32), np.empty((count, k), np.float32))
    for block in gen_batches(count, BLOCK):
        progress(block.start / count, "Finding neighbours")
        candidates = propose(block)
        candidates.data = _products(queries[block], points, candidates)
        found.indices[block], cosines = _best(candidates, k)
        found.distances[block] = np.where(cosines > 0, np.sqrt((2 - 2 * cosines).clip(0)), np.inf)
    return found


def _largest(X: Sparse, count: int) -> Sparse:
    """Return the matrix with only the `count` largest entries of each row."""
    kept = [
        start + np.argpartition(X.data[start:end], -count)[-count:]
        if end - start > count
        else np.arange(start, end)
        for start, end in zip(X.indptr[:-1].tolist(), X.indptr[1:].tolist(), strict=True)
    ]
    places, ends = np.concatenate(kept), np.cumsum([0, *map(len, kept)], dtype=X.indices.dtype)
    return sparse.csr_array((X.data[places], X.indices[places], ends), X.shape)


def _products(queries: Sparse, points: Sparse, pairs: Sparse) -> Array:
    """Return the product of a query and a point for each entry of `pairs` (queries, points)."""
    owners = np.repeat(np.arange(queries.shape[0]), np.diff(pairs.indptr))
    return np.asarray(queries[owners].multiply(points[pairs.indices]).sum(axis=1), np.float32)


def _best(scores: Sparse, k: int) -> tuple[Array, Array]:
    """Return the columns and values (rows, k) of each row's largest entries, padded with zeros."""
    lengths = np.diff(scores.indptr)
    filled = np.arange(max(k, lengths.max())) < lengths[:, None]
    columns, values = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = scores.indices, scores.data
    order = np.argsort(-values, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)
