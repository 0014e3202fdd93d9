"""This module cuts the graph into tightly knit regions, and covers each with a smooth bump."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sslviz.arrays import Array, Sparse

SMOOTHING_STEPS = 2
THINNEST = 0.08
"""A bump is cut off below this height, which keeps a node in about three of them."""


def region_basis(weights: Sparse, most: int) -> Sparse:
    """Return the height of each region's bump at each node, (m, at most `most`).

    A row sums to 1, or is empty where the graph has more components than `most`.
    """
    region = _agglomerate(weights, most)
    largest = np.argsort(-np.bincount(region), kind="stable")[:most]
    basis = _membership(region)[:, largest]
    lazy_walk = _rows_summing_to_one(weights) * 0.7 + sparse.eye_array(len(region)) * 0.3
    for _ in range(SMOOTHING_STEPS):
        basis = lazy_walk @ basis
        basis.data[basis.data < THINNEST] = 0
        basis.eliminate_zeros()
    return _rows_summing_to_one(basis)


def _agglomerate(weights: Sparse, most: int) -> Array:
    """Return regions (m,), by joining in rounds the pairs that are tied most for their size."""
    region = np.arange(weights.shape[0])
    volume = weights.sum(axis=1)
    while len(volume) > most and weights.nnz:
        size = len(volume)
        edges = weights.tocoo()
        here, there = volume[edges.row], volume[edges.col]
        tie = edges.data / (here * there)
        tied = np.flatnonzero(np.diff(weights.indptr))
        strongest = np.zeros(size)
        strongest[tied] = np.maximum.reduceat(tie, weights.indptr[tied])
        best = np.flatnonzero(tie == strongest[edges.row])
        best = best[np.unique(edges.row[best], return_index=True)[1]]
        joins = min(int(0.6 * size) + 1, max(size - most, 30))
        best = best[np.argsort(-tie[best], kind="stable")[:joins]]
        pairs = sparse.coo_array((tie[best], (edges.row[best], edges.col[best])), (size, size))
        joined = connected_components(pairs, directed=False)[1]
        members = _membership(joined)
        weights = sparse.csr_array(members.T @ (weights @ members))
        weights = weights - sparse.diags_array(weights.diagonal())
        region, volume = joined[region], members.T @ volume
    return region


def _membership(group: Array) -> Sparse:
    starts = np.arange(len(group) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(group)), group.astype(np.int32), starts))


def _rows_summing_to_one(matrix: Sparse) -> Sparse:
    sums = matrix.sum(axis=1)
    return sparse.csr_array(sparse.diags_array(1 / np.where(sums > 0, sums, 1)) @ matrix)
