"""This module runs UMAP (McInnes, Healy and Melville 2018) in the plane, on known neighbours.

It is whole-array NumPy, so unlike umap-learn it has nothing to compile. A place is a complex
number, which lets one lookup fetch both of its coordinates.
"""

import numpy as np
from scipy import sparse

from sslviz.arrays import Array, Sparse
from sslviz.graph.exact import Neighbours
from sslviz.progress import Progress, silent

A, B = 0.583, 1.334
"""Two places at distance d are alike by q = 1 / (1 + A d^2B): UMAP's curve for min_dist 0.5."""
REPULSION = 5
"""UMAP draws so many negative samples for each edge."""
REPELLING_NODES = 12
"""From so many random others, each node's repulsion is estimated in an epoch."""
STRONGEST = 4.0
"""No single push is stronger, as in UMAP."""
EPOCHS = 400
GATHERING = 100
"""Repulsion grows over so many epochs, so that a cluster that starts in pieces can still join."""


def memberships(neighbours: Neighbours) -> Sparse:
    """Return the fuzzy union (m, m) of v_ij = exp(-(d_ij - ρ_i) / σ_i) and its transpose.

    ρ_i is the distance to the nearest neighbour, and σ_i makes the row sum to log2(k + 1).
    """
    indices, distances = neighbours
    size, k = indices.shape
    real = np.isfinite(distances)
    nearest = np.min(distances, axis=1, where=real, initial=np.finfo("f4").max, keepdims=True)
    beyond = np.where(real, distances - nearest, 0)
    beyond /= np.maximum(beyond.max(axis=1, keepdims=True), 1e-30)
    log_sigma = np.zeros((size, 1), np.float32)
    for halving in range(20):
        directed = real * np.exp(-beyond / np.exp(log_sigma))
        too_much = directed.sum(axis=1, keepdims=True) > np.log2(k + 1)
        log_sigma += np.where(too_much, -4, 4) / 2**halving
    V = sparse.csr_array((directed[real], (np.nonzero(real)[0], indices[real])), (size, size))
    return V + V.T - V * V.T


def embed(V: Sparse, start: Array, *, seed: int = 0, progress: Progress = silent) -> Array:
    """Return places (m, 2) that lower the cross-entropy of q against `V`, by Adam from `start`.

    A node with no edge gets NaN. `progress` stops the work by raising.
    """
    rng = np.random.default_rng(seed)
    size, edges = len(start), sparse.triu(V).tocoo()
    heads, tails = (ends.astype(np.intp) for ends in edges.coords)
    signed = np.r_[edges.data, -edges.data], (np.r_[heads, tails], np.tile(np.arange(edges.nnz), 2))
    incidence = sparse.csr_array(signed, (size, edges.nnz), dtype=np.float32)
    degree = V.sum(axis=1).astype(np.float32)

    start = start - start.mean(axis=0)
    start = 10 * start / (np.abs(start).max() or 1) + rng.normal(0, 1e-2, start.shape)
    places = _complex(start)
    mean, square = np.zeros_like(places), np.zeros(size, np.float32)
    for epoch in range(1, EPOCHS + 1):
        progress(epoch / EPOCHS, "Drawing the map")
        pull = _complex(incidence @ _pairs(_attraction(places[heads] - places[tails])))
        push = _repulsion(places, rng) * (REPULSION * degree)
        force = 2 * pull + push * min(1, epoch / GATHERING)
        mean += 0.2 * (force - mean)
        square += 0.1 * (_squared(force) - square)
        places += (1 - epoch / EPOCHS) * mean / (np.sqrt(square) + 1e-6)
    return np.where(degree[:, None] > 0, _pairs(places), np.float32("nan"))


def _attraction(apart: Array) -> Array:
    """Return the gradient of log q."""
    squared = _squared(apart) + 1e-12
    power = A * squared**B
    return apart * (-2 * B * power / (squared * (1 + power)))


def _repulsion(places: Array, rng: np.random.Generator) -> Array:
    """Return the mean gradient of log(1 - q) against the next few nodes in a shuffled order."""
    order = rng.permutation(len(places))
    shuffled, total = places[order], np.zeros_like(places)
    shifts = range(1, min(REPELLING_NODES, len(places) - 1) + 1)
    for shift in shifts:
        apart = shuffled - np.roll(shuffled, shift)
        squared = _squared(apart) + 1e-3
        strength = 2 * B / (squared * (1 + A * squared**B))
        push = apart * np.minimum(strength, STRONGEST / np.sqrt(squared))
        total += push - np.roll(push, -shift)
    total[order] = total / (2 * len(shifts))
    return total


def _squared(places: Array) -> Array:
    return places.real**2 + places.imag**2


def _complex(pairs: Array) -> Array:
    return np.ascontiguousarray(pairs, np.float32).view(np.complex64).ravel()


def _pairs(places: Array) -> Array:
    return places.view(np.float32).reshape(-1, 2)
