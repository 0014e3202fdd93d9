"""This module computes the Laplacian's eigenvectors, two graph kernels and the RBF kernel."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components, laplacian

from sslviz.arrays import Array, Sparse


class Spectrum(NamedTuple):
    """A spectrum is the eigendecomposition L = Σ_i λ_i φ_i φ_iᵀ."""

    frequencies: Array  # (n,) λ, ascending
    modes: Array  # (n, n) φ, one per column


def spectrum(W: Sparse) -> Spectrum:
    frequencies, modes = np.linalg.eigh(laplacian(W).toarray())
    # Each mode's sign is arbitrary, and so is the basis for λ = 0. Fixing both makes a link open
    # the same picture everywhere: the constant comes first, then each island against the rest.
    count, islands = connected_components(W, directed=False)
    modes[:, :count] = np.linalg.qr(islands[:, None] >= np.arange(count))[0]
    frequencies[:count] = 0
    signs = np.sign(modes[np.abs(modes).round(9).argmax(axis=0), np.arange(len(modes))])
    return Spectrum(np.maximum(frequencies, 0), modes * signs)


def diffusion_kernel(of: Spectrum, centre: int, time: float) -> Array:
    """Return one row (n,) of exp(-tL) (Kondor and Lafferty 2002)."""
    return of.modes @ (np.exp(-time * of.frequencies) * of.modes[centre])


def walk_kernel(W: Sparse, centre: int, steps: int) -> Array:
    """Return one row (n,) of (D⁻¹W)ᵗ (Szummer and Jaakkola 2001)."""
    degrees = W.sum(axis=1)
    chances = np.eye(1, len(degrees), centre)[0]
    for _ in range(steps):
        chances = W @ (chances / degrees)
    return chances


def rbf_kernel(points: Array, W: Sparse, centre: int, time: float) -> Array:
    """Return one row (n,) of an RBF kernel as wide as `time` steps of the graph's edges spread."""
    edges = W.tocoo()
    lengths = ((points[edges.row] - points[edges.col]) ** 2).sum(axis=1)
    spread = time * np.average(lengths, weights=edges.data)
    return np.exp(-((points - points[centre]) ** 2).sum(axis=1) / spread)
