"""This module measures nearness along the edges."""

from scipy.sparse.csgraph import dijkstra

from sslviz.arrays import Array, Sparse


def nearest_source(weights: Sparse, sources: Array) -> Array:
    """Return each node's nearest source (m,), or a negative number. An edge's length is 1 / w."""
    lengths = weights.copy()
    lengths.data = 1 / lengths.data
    return dijkstra(lengths, indices=sources, min_only=True, return_predecessors=True)[2]
