"""Putting more rows into a graph. The old nodes keep their numbers and their points."""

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
STRANGE = 0.99
"""A node is strange if it is further from all old ones than this share of them is from any."""


def grow_graph(
    graph: Graph,
    X: Matrix,
    settings: GraphSettings,
    *,
    empty: Array | None = None,
    progress: Progress = silent,
) -> Graph:
    """`X` and `empty` are those of all rows, of which `graph` has the first."""
    X, frame = as_features(X), Frame(graph.frame)
    if not frame:  # Format 1 of the project file does not hold it.
        to_points(X[graph.first_row], settings.distance, frame, 0)
    copies = copies_of(X, settings, empty)
    if not np.array_equal(copies.node_of[: len(graph.node_of)], graph.node_of):
        copies = _beside(graph, copies_of(X[len(graph.node_of) :], settings, None))
    points, rows = graph.points, copies.first_row[graph.size :]
    if len(rows):
        points = stacked(points, to_points(X[rows], settings.distance, frame, 0))
    neighbours = grow_neighbours(graph.neighbours, points, settings.k, settings.distance, progress)
    return connect(copies, points, neighbours, settings.weights, frame)


def grow_neighbours(
    old: Neighbours, points: Matrix, k: int, distance: str, progress: Progress = silent
) -> Neighbours:
    """If they are few, only the new points search. An old one takes a new one that found it."""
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


def inherited(graph: Graph, values: Array, axis: int = 0) -> Array:
    """From `values` of the first nodes: a later one has those of the nearest along the edges."""
    if (known := values.shape[axis]) == graph.size:
        return values
    source = nearest_source(graph.weights, np.arange(known))
    return np.where(
        np.expand_dims(source >= 0, 1 - axis), values.take(np.maximum(source, 0), axis), 0
    )


def strangers(graph: Graph, old: int) -> Array:
    """The nodes from `old` on that resemble none before, the strangest first."""
    if old == graph.size or not graph.neighbours.distances.size:
        return np.zeros(0, np.intp)
    indices, distances = (each[old:] for each in graph.neighbours)
    gaps = np.where(indices < old, distances, np.inf).min(axis=1)
    if len(apart := np.flatnonzero(np.isinf(gaps))):
        found = nearly_nearest(graph.points[:old], graph.points[old + apart], 1)
        gaps[apart] = found.distances[:, 0]
    usual = graph.neighbours.distances[:old, 0]
    bar = np.quantile(usual[np.isfinite(usual)], STRANGE) if np.isfinite(usual).any() else 0
    order = np.argsort(-gaps, kind="stable")
    order = order[(gaps[order] > bar) & ~graph.empty[old:][order]]
    return old + order


def _beside(graph: Graph, more: Copies) -> Copies:
    """For a graph whose copies were told by another rule, as in format 1: no new row joins them."""
    rows = len(graph.node_of)
    old = graph.node_of, graph.first_row, graph.counts, graph.empty
    new = more._replace(node_of=more.node_of + graph.size, first_row=more.first_row + rows)
    return Copies(*map(np.concatenate, zip(old, new, strict=True)))
