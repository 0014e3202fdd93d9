"""This module adds rows to a graph. The old nodes keep their numbers and their points."""

import numpy as np

from sslviz.arrays import Array, Matrix, stacked
from sslviz.graph.build import Graph, GraphSettings, connect, copies_of
from sslviz.graph.exact import Neighbours
from sslviz.graph.neighbours import (
    EXACT_LIMIT,
    RIGHT_ANGLE,
    find_neighbours,
    nearly_nearest,
    without_self,
)
from sslviz.graph.points import Copies, Frame, as_features, to_points
from sslviz.graph.routes import nearest_source
from sslviz.progress import Progress, silent

OFFERS = 4
"""A new node offers itself as a neighbour to this many times k of its nearest."""
NOVELTY_QUANTILE = 0.99
"""A node is novel if it is further from all old ones than this share of them is from any."""


def grow_graph(
    graph: Graph,
    X: Matrix,
    settings: GraphSettings,
    *,
    empty: Array | None = None,
    progress: Progress = silent,
) -> Graph:
    """Return the graph of all rows of `X` and `empty`, of which `graph` has the first."""
    X, frame = as_features(X), Frame(graph.frame)
    copies = _grown_copies(graph, copies_of(X, settings, empty))
    points, rows = graph.points, copies.first_row[graph.size :]
    if len(rows):
        points = stacked(points, to_points(X[rows], settings.distance, frame, 0))
    neighbours = grow_neighbours(graph.neighbours, points, settings.k, settings.distance, progress)
    return connect(copies, points, neighbours, settings.weights, frame)


def grow_neighbours(
    old: Neighbours, points: Matrix, k: int, distance: str, progress: Progress = silent
) -> Neighbours:
    """Extend the lists. If the new points are few, only they search, and old ones adopt them."""
    first, size = len(old.indices), points.shape[0]
    if first <= EXACT_LIMIT or size - first > first // OFFERS:
        return find_neighbours(points, k, distance, 0, progress)
    if first == size:
        return old
    found = nearly_nearest(points, points[first:], OFFERS * k + 1, progress=progress)
    if distance == "cosine":
        found.distances[found.distances >= RIGHT_ANGLE] = np.inf
    grown = Neighbours(*map(np.vstack, zip(old, without_self(found, k, first), strict=True)))
    grown.consider(found, first)
    return grown


def inherited(graph: Graph, values: Array) -> Array:
    """Extend `values` (K, first nodes): a later node gets those of the nearest along the edges."""
    if (known := values.shape[1]) == graph.size:
        return values
    source = nearest_source(graph.weights, np.arange(known))
    return np.where(source >= 0, values[:, np.maximum(source, 0)], 0)


def strangers(graph: Graph, old: int) -> Array:
    """Return the nodes from `old` on that resemble no earlier one, the farthest first."""
    if old == graph.size or not graph.neighbours.distances.size:
        return np.zeros(0, np.intp)
    indices, distances = (each[old:] for each in graph.neighbours)
    gaps = np.where(indices < old, distances, np.inf).min(axis=1)
    if len(apart := np.flatnonzero(np.isinf(gaps))):
        found = nearly_nearest(graph.points[:old], graph.points[old + apart], 1)
        gaps[apart] = found.distances[:, 0]
    usual = graph.neighbours.distances[:old, 0]
    bar = (
        np.quantile(usual[np.isfinite(usual)], NOVELTY_QUANTILE) if np.isfinite(usual).any() else 0
    )
    order = np.argsort(-gaps, kind="stable")
    order = order[(gaps[order] > bar) & ~graph.empty[old:][order]]
    return old + order


def _grown_copies(graph: Graph, found: Copies) -> Copies:
    """Keep each old row at its node, even if it has since become empty, or a copy of another."""
    first = found.first_row[found.node_of]
    first[: len(graph.node_of)] = graph.first_row[graph.node_of]
    first_row, node_of, counts = np.unique(first[first], return_inverse=True, return_counts=True)
    empty = np.r_[graph.empty, found.empty[found.node_of[first_row[graph.size :]]]]
    return Copies(node_of, first_row, counts, empty)
