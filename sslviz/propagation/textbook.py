"""This module computes the harmonic function as the paper defines it, on the caller's graph."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import SuperLU, cg, splu
from sklearn.utils import check_array

from sslviz.arrays import Array, Sparse
from sslviz.errors import InputError

MOST_TO_FACTOR = 10_000
"""The factors of a larger neighbour graph can fill the memory, so iteration is tried first."""


def harmonic(W: Any, y: Any) -> Array:
    """Return the harmonic function of Zhu, Ghahramani and Lafferty (2003): F_U = L_UU⁻¹ W_UL Y.

    `W` is (n, n), dense or sparse, symmetric and not negative. `y` is (n,) and holds the classes
    0 to K - 1, and -1 for an unlabeled row. The result is (n, K): one-hot in labeled rows, the
    weighted mean of its neighbours in every other row, and NaN in a component with no label.
    """
    W, y = check_graph(W, y)
    labeled = y >= 0
    components = connected_components(W, directed=False)[1]
    free = np.isin(components, components[labeled]) & ~labeled
    F = np.full((len(y), y.max() + 1), np.nan)
    F[labeled] = y[labeled, None] == np.arange(F.shape[1])
    if free.any():
        F[free] = _solve(laplacian(W)[free][:, free], W[free][:, labeled] @ F[labeled])
    return F


def laplacian(W: Sparse, leak: float = 0.0) -> Sparse:
    """Return D - W + leak · I."""
    return sparse.csr_array(sparse.diags_array(W.sum(axis=1) + leak) - W)


def check_graph(W: Any, y: Any) -> tuple[Sparse, Array]:
    """Return `W` as CSR without its diagonal, which has no effect, and `y` as integers."""
    try:
        W = sparse.csr_array(check_array(W, accept_sparse="csr", dtype=np.float64, input_name="W"))
        y = np.asarray(y, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"W and y must hold finite numbers: {error}") from error
    if y.ndim != 1 or W.shape != (len(y), len(y)):
        raise InputError(f"W is {W.shape} and y is {y.shape}. They must be (n, n) and (n,).")
    if not np.all(np.isfinite(y) & (y >= -1) & (y == np.round(y))):
        raise InputError("y must hold the classes 0 to K - 1, and -1 for an unlabeled row.")
    if W.min() < 0:
        raise InputError(f"W holds the weight {W.min():g}. Weights cannot be negative.")
    if abs(W - W.T).max() > 1e-6 * W.max():
        raise InputError("W is not symmetric. Pass (W + W.T) / 2.")
    W = sparse.csr_array(W - sparse.diags_array(W.diagonal()))
    W.eliminate_zeros()
    return W, y.astype(np.intp)


def _solve(system: Sparse, sources: Array) -> Array:
    if len(sources) > MOST_TO_FACTOR:
        jacobi = sparse.diags_array(1 / system.diagonal())
        tries = [cg(system, source, rtol=1e-12, maxiter=3000, M=jacobi) for source in sources.T]
        solution = np.column_stack([column for column, _ in tries])
        # Every true row sums to 1, which shows an error that a small residual would hide.
        if np.allclose(solution.sum(axis=1), 1, rtol=0, atol=1e-7):
            return solution
    return factorized(system).solve(sources)


def factorized(system: Sparse) -> SuperLU:
    """Return the sparse factors of a positive definite system."""
    options = {"SymmetricMode": True}
    return splu(system.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options)
