"""This module builds the graph of Zhu, Ghahramani and Lafferty (2003) and minimizes its energy.

    E(f) = ½ Σ_ij w_ij (f_i - f_j)²

The values f are real numbers, or classes only.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.graph import find_neighbours
from sslviz.lessons.methods.labels import one_hot

LEAST_WEIGHT = 1e-9
"""No edge weighs less than this, or a tiny σ would make the harmonic system singular."""
CAPACITY = 2**29
"""Flows are whole numbers of 32 bits, so all the weights together are scaled to this."""


def gaussian_graph(points: Matrix, k: int, sigma: float) -> Sparse:
    """Join each point to its `k` nearest, both ways, with the weight w_ij = exp(-d_ij² / σ²)."""
    indices, distances = find_neighbours(points, k, "euclidean", seed=0)
    weights = np.maximum(np.exp(-((distances.astype(float) / sigma) ** 2)), LEAST_WEIGHT)
    rows = np.indices(indices.shape)[0]
    directed = sparse.csr_array(
        (weights.ravel(), (rows.ravel(), indices.ravel())), shape=(len(rows), len(rows))
    )
    return directed.maximum(directed.T)


def energy(W: Sparse, F: Array) -> float:
    """Return half the sum of E over the columns of `F` (n, K). For two classes, E of either."""
    edges = sparse.triu(W, 1, format="coo")
    return float(edges.data @ ((F[edges.row] - F[edges.col]) ** 2).sum(axis=1) / 2)


def averaging(W: Sparse, y: Array) -> Iterator[Array]:
    """Yield F (n, K) for ever, as each unlabeled point takes the mean of its neighbours."""
    labeled = (y >= 0)[:, None]
    given = one_hot(y)
    F = np.where(labeled, given, given.max(axis=0) / given.max(axis=0).sum())
    degrees = W.sum(axis=1)[:, None]
    while True:
        yield F
        F = np.where(labeled, given, W @ F / degrees)


def mincut(W: Sparse, y: Array) -> Array:
    """Return the classes (n,) that cut the least weight (Blum and Chawla 2001), or -1 if unreached.

    This is exact for two classes. For more it is NP-hard, so each class is cut from all the others
    and the one with the heaviest cut keeps what is left over, which costs under twice the least.
    """
    classes = np.unique(y[y >= 0])
    cuts = [_isolate(W, y == each, (y >= 0) & (y != each)) for each in classes]
    components = connected_components(W, directed=False)[1]
    best = np.full(len(y), -1)
    # A component with labels of one class is all inside that class's cut.
    best[np.isin(components, components[y >= 0])] = classes[np.argmax([cost for cost, _ in cuts])]
    for each, (_, inside) in zip(classes, cuts, strict=True):
        best[inside] = each
    return best


def _isolate(W: Sparse, sources: Array, sinks: Array) -> tuple[int, Array]:
    """Return the cost of the minimum cut between two sets, and the points on the first side."""
    source, sink = len(sources), len(sources) + 1
    capacity = np.zeros((sink + 1, sink + 1), np.int32)
    capacity[:source, :source] = np.ceil(W.toarray() * (CAPACITY / W.sum()))
    capacity[source, :source] = 2 * CAPACITY * sources
    capacity[:source, sink] = 2 * CAPACITY * sinks
    flow = maximum_flow(sparse.csr_array(capacity), source, sink)
    unsaturated = sparse.csr_array(capacity > flow.flow.toarray())
    return flow.flow_value, breadth_first_order(unsaturated, source)[0][1:]
