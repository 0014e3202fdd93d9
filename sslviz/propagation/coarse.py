"""This module estimates G in a form that is small enough to hold: G ≈ P C Pᵀ + a diagonal.

The solution is taken to be a smooth part, P z with one number in z per region, plus each node's own
noise. A label is then a noisy reading of z, and changes z's covariance C by a rank-one step.
"""

import numpy as np
from scipy import sparse

from sslviz.arrays import Array, Sparse
from sslviz.propagation.dense import add_outer, invert
from sslviz.propagation.regions import region_basis

OWN_NOISE = 1.45
"""A node's own variance is this over its degree. It would be 1 if its neighbours stood still."""


class CoarseCovariance:
    def __init__(self, system: Sparse) -> None:
        weights = sparse.csr_array(sparse.diags_array(system.diagonal()) - system)
        # With 5 √m regions a product with C costs about as much as one with the graph.
        size = system.shape[0]
        basis = region_basis(weights, max(1, min(size // 4, int(5 * np.sqrt(size)))))
        self._precision = basis.T @ (system @ basis)
        self._basis = basis.astype(np.float32)
        self._basis_t = self._basis.T.tocsr()
        self.noise = (OWN_NOISE / system.diagonal()).astype(np.float32)

    def reset(self, free: Array) -> None:
        read = self._basis[~free]
        precision = self._precision + read.T @ sparse.diags_array(1 / self.noise[~free]) @ read
        precision = precision.toarray()
        # Smoothing can make two bumps alike or wipe one out, and a little ridge covers both.
        precision[np.diag_indices_from(precision)] += 1e-4 * precision.diagonal() + 1e-9
        self._covariance = invert(precision).astype(np.float32)

    def read(self, node: int, sign: int) -> None:
        """Take a label at `node` into account (+1), or out of it again (-1)."""
        bumps = self._basis[[node]]
        shared = (bumps @ self._covariance)[0]
        spread = self.noise[node] + sign * (bumps @ shared)[0]
        add_outer(self._covariance, -sign / spread, shared, shared)

    def smooth(self, vector: Array) -> Array:
        """Return P C Pᵀ vector."""
        # A few long columns are read four times as quickly as many short rows.
        return self._basis_t.T @ (self._covariance @ (self._basis_t @ vector))

    def covariances(self, nodes: Array, others: Array) -> Array:
        return (self._basis[others] @ (self._basis[nodes] @ self._covariance).T).T.copy()

    def variances(self, nodes: Array) -> Array:
        bumps = self._basis[nodes]
        return bumps.multiply(bumps @ self._covariance).sum(axis=1) + self.noise[nodes]
