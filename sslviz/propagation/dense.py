"""This module solves small graphs, by holding all of G and changing it in rank-one steps."""

import numpy as np
from scipy.sparse.linalg import SuperLU
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Sparse
from sslviz.propagation.textbook import factorized

BLOCK = 1 << 16
"""Entries are updated this many at a time, so that they stay in the processor's cache."""
MOST_PENDING = 96
"""So many steps are kept as vectors, and then added to the matrix in one product."""


class DenseSolver:
    """G is an inverse plus Σ_j s_j v_j v_jᵀ, with a vector v and a sign s for each recent step.

    The inverse is made when it is first needed. Until then, sparse factors serve.
    """

    exact = converged = True
    floor = 1e-10
    least_leak = 1e-8

    def __init__(self, system: Sparse, free: Array) -> None:
        self._system = system
        self.reset(free)

    def steps_per_reset(self, classes: int) -> int:
        return 0 if self._inverse is None else 200

    def reset(self, free: Array) -> None:
        self.free = free.copy()
        self._inverse: Array | None = None
        self._factors: SuperLU | None = None
        self._steps, self._signs = np.empty((0, len(free))), np.empty(0)

    def clamp(self, node: int) -> None:
        """Subtract G[:, k] G[k, :] / G[k, k] from G."""
        column = self.column(node)
        self._add(-1, column / np.sqrt(column[node]))
        self.free[node] = False

    def release(self, node: int) -> None:
        """Add N Nᵀ / (M_k · N) to G, where N = G W[:, k] with N_k = 1, and M = L + τI."""
        row = self._system[[node]]
        influence = -row.data @ self._rows(row.indices)
        influence[node] = 1
        self._add(+1, influence / np.sqrt(row @ influence))
        self.free[node] = True

    def solve(self, sources: Array, rough: bool = False) -> Array:
        sources, free = sources * self.free, self.free
        if self._inverse is not None:
            recent = (sources @ self._steps.T * self._signs) @ self._steps
            return (sources @ self._inverse + recent) * free
        if free.any() and len(sources):
            self._factors = self._factors or factorized(self._system[free][:, free])
            sources[:, free] = self._factors.solve(sources[:, free].T).T
        return sources

    def column(self, node: int) -> Array:
        return self._rows(np.array([node]))[0]

    def prepare(self, node: int) -> None:
        self._matrix()

    def covariances(self, nodes: Array, others: Array) -> Array:
        recent = (self._steps[:, nodes].T * self._signs) @ self._steps[:, others]
        held = self._matrix()[nodes].take(others, axis=1)
        return (held + recent) * self.free[others] * self.free[nodes, None]

    def variances(self, nodes: Array) -> Array:
        recent = self._signs @ self._steps[:, nodes] ** 2
        return (self._matrix()[nodes, nodes] + recent) * self.free[nodes]

    def total_covariances(self, weights: Array) -> Array:
        self._matrix()
        return self.solve(weights[None].astype(float))[0]

    def _rows(self, nodes: Array) -> Array:
        recent = (self._steps[:, nodes].T * self._signs) @ self._steps
        return (self._matrix()[nodes] + recent) * self.free * self.free[nodes, None]

    def _matrix(self) -> Array:
        if self._inverse is None:
            system, clamped = self._system.toarray(), ~self.free
            system[clamped] = system[:, clamped] = 0
            system[clamped, clamped] = 1
            self._inverse, self._factors = invert(system), None
            self._inverse[clamped, clamped] = 0
        return self._inverse

    def _add(self, sign: int, vector: Array) -> None:
        steps, signs = np.vstack([self._steps, vector]), np.append(self._signs, sign)
        if len(signs) == MOST_PENDING:
            for block in gen_batches(len(vector), 256):
                self._matrix()[block] += (steps[:, block].T * signs) @ steps
            steps, signs = steps[:0], signs[:0]
        self._steps, self._signs = steps, signs


def invert(matrix: Array) -> Array:
    """Return the inverse of a symmetric positive definite matrix.

    SciPy's routine for this holds the interpreter's lock, so a refit would hold up the keys.
    NumPy's `inv` does not, but makes no use of the symmetry.
    """
    root = inverse_root(matrix)
    return root.T @ root


def inverse_root(matrix: Array) -> Array:
    """Return the lower triangular R with RᵀR = matrix⁻¹. Its leading blocks serve the matrix's."""
    root = np.linalg.cholesky(matrix)
    _invert_triangle(root)
    return root


def _invert_triangle(lower: Array) -> None:
    half = len(lower) // 2
    if half < 64:
        lower[:] = np.linalg.inv(lower)
        return
    first, corner, second = lower[:half, :half], lower[half:, :half], lower[half:, half:]
    _invert_triangle(first)
    _invert_triangle(second)
    corner[:] = -(second @ corner @ first)


def add_outer(matrix: Array, scale: float, left: Array, right: Array) -> None:
    """Add scale · left rightᵀ to `matrix`, in place.

    SciPy's `ger` is quicker, but its threads then spin beside NumPy's and slow all that follows.
    """
    left, right = (scale * left).astype(matrix.dtype), right.astype(matrix.dtype)
    for block in gen_batches(len(left), max(1, BLOCK // len(right))):
        matrix[block] += left[block, None] * right
