"""This module finds approximate neighbours with faiss, by searching only the cells near a query.

How many are searched follows from a sample of the queries, whose true neighbours are known.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import faiss
import numpy as np
from faiss.contrib.inspect_tools import get_invlist
from sklearn.utils import gen_batches

from sslviz.arrays import Array
from sslviz.graph.exact import Neighbours, nearest
from sslviz.progress import Progress

JUDGED = 11
"""Recall is judged on so many neighbours: farther ones weigh little."""
FOUND_IN_REVERSE = 0.38
"""Where all points search, about this share of those that a point missed will find it instead."""
PROBES = 4, 6, 8, 10, 12, 14, 17, 20, 24, 30, 40, 56, 80
"""These numbers of cells to search are tried in order."""
CHECKED = 250
BLOCK = 8192


def search_cells(
    points: Array, queries: Array, k: int, seed: int, progress: Progress, recall: float
) -> Neighbours:
    progress(0.0, "Finding neighbours")
    # Single precision cannot tell neighbours apart that are far from the origin.
    centre = points.mean(axis=0, dtype=float).astype(np.float32)
    centred = points - centre
    queries = centred if queries is points else queries - centre
    found = Neighbours(*(np.empty((len(queries), k), kind) for kind in (np.int32, np.float32)))
    # These threads stand in for faiss's own, which on macOS can crash beside scikit-learn's.
    count = faiss.omp_get_max_threads()
    threads = ThreadPoolExecutor(count, "sslviz-search", faiss.omp_set_num_threads, (1,))
    try:
        index = threads.submit(_tuned_index, centred, queries, k, seed, recall).result()
        order = threads.submit(_by_cell, index, queries, queries is centred).result()
        blocks = [order[each] for each in gen_batches(len(order), BLOCK)]
        searches = threads.map(lambda block: _search(index, centred, k, queries[block]), blocks)
        for done, (block, each) in enumerate(zip(blocks, searches, strict=True), 1):
            found.indices[block], found.distances[block] = each
            progress(done / len(blocks), "Finding neighbours")
    finally:
        threads.shutdown(cancel_futures=True)
    if queries is centred:
        found.consider(found)
    return found


def _tuned_index(points: Array, queries: Array, k: int, seed: int, recall: float) -> faiss.Index:
    """Return the quickest index that reaches the `recall`, or else the most thorough.

    Codes of four bits a column are scanned three times as quickly as the points, but take a while
    to make, and are too coarse for tight clusters that lie far apart.
    """
    rng = np.random.default_rng(seed)
    sample = queries[rng.permutation(len(queries))[:CHECKED]]
    # A query that is one of the points finds itself, which must not count as a success.
    own, judged = int(queries is points), min(k, JUDGED)
    bars = nearest(points, sample, judged).distances[:, -1:] * (1 + 1e-5)
    cells = int(max(len(queries) ** 0.75 / 16, len(points) ** 0.5 / 2))
    training = points[rng.permutation(len(points))[: 30 * cells]]
    for coded in (True, False) if 4 * len(queries) > len(points) else (False,):
        index = _index(points, training, cells, coded)
        for probes in PROBES:
            faiss.extract_index_ivf(index).nprobe = probes
            if isinstance(index, faiss.IndexRefineFlat):
                index.k_factor = 2 + probes / 10
            near = _search(index, points, k, sample)[1][:, :judged] <= bars
            if (1 - near[:, own:].mean()) * (1 - own * FOUND_IN_REVERSE) <= 1 - recall:
                return index
    return index


def _index(points: Array, training: Array, cells: int, coded: bool) -> faiss.Index:
    width = points.shape[1]
    storage = f"PQ{width}x4fs" if coded else "Flat"
    lists: Any = faiss.index_factory(width, f"IVF{cells},{storage}")
    for kmeans in (lists.cp, lists.pq.cp) if coded else (lists.cp,):
        kmeans.niter, kmeans.min_points_per_centroid, kmeans.max_points_per_centroid = 5, 1, 64
    index = faiss.IndexRefineFlat(lists) if coded else lists
    index.train(training)
    index.add(points)
    return index


def _by_cell(index: faiss.Index, queries: Array, indexed: bool) -> Array:
    """Order the queries so that those which read the same cells follow each other, for speed."""
    lists = faiss.extract_index_ivf(index)
    if indexed:
        return np.concatenate([get_invlist(lists.invlists, cell)[0] for cell in range(lists.nlist)])
    return np.argsort(lists.quantizer.assign(queries, 1).ravel())


def _search(index: faiss.Index, points: Array, k: int, queries: Array) -> tuple[Array, Array]:
    squares, indices = index.search(queries, k)
    distances = np.sqrt(squares)
    if (short := (indices < 0).any(axis=1)).any():  # Their cells hold fewer than k points.
        indices[short], distances[short] = nearest(points, queries[short], k)
    return indices, distances
