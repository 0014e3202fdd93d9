"""Approximate neighbours: cut the space into cells, and search only the cells near each point.

All the work is matrix products, so there is nothing to compile. The search widens in rounds until
a sample of points, whose true neighbours are known, has found nearly all of them.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sslviz.arrays import Array
from sslviz.progress import Progress

RECALL = 0.97
"""The search stops once the sample has found this share of its true neighbours."""
ROUNDS = (1, 3, 6, 9, 13, 18, 24, 32, 48)
"""How many cells each point has searched by the end of each round."""
CHECKED = 300
BLOCK = 1 << 19
"""Distances are computed this many at a time, so that they stay in the processor's cache."""


def search_cells(
    points: Array, k: int, rng: np.random.Generator, progress: Progress
) -> tuple[Array, Array]:
    """(indices, distances), each (m, k), of about the nearest points, each one itself included."""
    progress(0.0, "Finding neighbours")
    probes = _closest(points, _centres(points, rng), ROUNDS[-1])
    members = _groups(probes[:, :1])
    checked = rng.choice(len(points), CHECKED, replace=False)
    truth = _closest(points[checked], points, k)

    # Any k points will do to start from: every round only replaces them by nearer ones.
    indices = (np.arange(len(points))[:, None] + np.arange(k)).astype(np.int32) % len(points)
    squares = np.full(indices.shape, np.inf, np.float32)
    for cell in members.values():
        for block in gen_batches(len(cell), max(1, BLOCK // len(cell))):
            found = cell[_closest(points[cell[block]], points[cell], k)]
            indices[cell[block], : found.shape[1]] = found
            squares[cell[block], : found.shape[1]] = _squares(points, cell[block], found)

    for done, (first, last) in enumerate(pairwise(ROUNDS), start=1):
        # Each point finds itself, which must not count as a success.
        hits = (truth[:, :, None] == indices[checked, None, :]).sum() - CHECKED
        if hits >= RECALL * CHECKED * (k - 1) and np.isfinite(squares).all():
            break
        progress(done / len(ROUNDS), "Finding neighbours")
        _improve(points, members, _groups(probes[:, first:last]), indices, squares)

    for block in gen_batches(len(points), 2048):
        squares[block] = _squares(points, block, indices[block])
    order = np.argsort(squares, axis=1, kind="stable")
    return np.take_along_axis(indices, order, 1), np.sqrt(np.take_along_axis(squares, order, 1))


def _centres(points: Array, rng: np.random.Generator) -> Array:
    """A few steps of k-means on a sample. Unlike scikit-learn's, its sums have a fixed order."""
    cells = int(2 * np.sqrt(len(points)))
    sample = points[rng.permutation(len(points))[: 30 * cells]]
    centres = sample[:cells]
    for _ in range(4):
        _, cell, sizes = np.unique(
            _closest(sample, centres, 1)[:, 0], return_inverse=True, return_counts=True
        )
        means = sparse.csr_array((1 / sizes[cell], (cell, np.arange(len(sample))))) @ sample
        centres = means.astype(np.float32)
    return centres


def _closest(queries: Array, points: Array, k: int) -> Array:
    """(queries, k) indices of the nearest points, in order."""
    k = min(k, len(points))
    halves = np.einsum("ij,ij->i", points, points) / 2
    found = np.empty((len(queries), k), np.int32)
    for block in gen_batches(len(queries), max(32, BLOCK // len(points))):
        far = halves - queries[block] @ points.T
        if k == 1:
            found[block, 0] = far.argmin(axis=1)
            continue
        top = np.argpartition(far, k - 1, axis=1)[:, :k]
        found[block] = np.take_along_axis(top, np.take_along_axis(far, top, 1).argsort(axis=1), 1)
    return found


def _groups(probes: Array) -> dict[int, Array]:
    """The points that name each cell among their `probes`."""
    order = np.argsort(probes.ravel().astype(np.uint16), kind="stable")
    groups = np.split(order // max(1, probes.shape[1]), np.cumsum(np.bincount(probes.ravel())))
    return {cell: group for cell, group in enumerate(groups) if len(group)}


def _squares(points: Array, rows: Array | slice, others: Array) -> Array:
    gaps = points[others] - points[rows, None, :]
    return np.einsum("ijk,ijk->ij", gaps, gaps)


def _improve(
    points: Array,
    members: dict[int, Array],
    visitors: dict[int, Array],
    indices: Array,
    squares: Array,
) -> None:
    """Compare each cell with its visitors, and keep in place whatever beats their neighbours."""
    norms = np.einsum("ij,ij->i", points, points)
    # |q - p|² < worst(q) is [q, 1] · [2p, -|p|²] > |q|² - worst(q): one product, one comparison.
    lifted = np.column_stack([points, np.ones(len(points), np.float32)])
    bars = norms - squares.max(axis=1)
    found = []
    for cell in sorted(members.keys() & visitors.keys()):
        inside = members[cell]
        targets = np.vstack([2 * points[inside].T, -norms[inside]])
        for block in gen_batches(len(visitors[cell]), max(1, BLOCK // len(inside))):
            guests = visitors[cell][block]
            closeness = lifted[guests] @ targets
            hits = np.flatnonzero(closeness > bars[guests, None])
            rows = guests[hits // len(inside)]
            found.append((rows, inside[hits % len(inside)], norms[rows] - closeness.ravel()[hits]))
    if found:
        rows, others, new_squares = map(np.concatenate, zip(*found, strict=True))
        _merge(indices, squares, rows, others, np.maximum(new_squares, 0))


def _merge(indices: Array, squares: Array, rows: Array, others: Array, new_squares: Array) -> None:
    """Keep for each of `rows` the k nearest among its neighbours and the `others` it has met."""
    k = indices.shape[1]
    changed, met = np.unique(rows, return_counts=True)
    rows = np.concatenate([np.repeat(changed, k), rows])
    others = np.concatenate([indices[changed].ravel(), others])
    new_squares = np.concatenate([squares[changed].ravel(), new_squares])
    # Floats that are not negative sort as their bits do, so one integer sort orders by both.
    order = np.argsort(rows << 32 | new_squares.view(np.uint32))
    best = order[(np.cumsum(met + k) - met - k)[:, None] + np.arange(k)]
    indices[changed], squares[changed] = others[best], new_squares[best]
