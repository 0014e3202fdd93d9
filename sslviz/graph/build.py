"""This module defines the graph and its settings, and builds it."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.errors import InputError, check_choice
from sslviz.graph.exact import Neighbours
from sslviz.graph.neighbours import find_neighbours
from sslviz.graph.points import Copies, Frame, as_features, find_copies, to_points
from sslviz.graph.weights import WEIGHTS
from sslviz.progress import Progress, silent

DISTANCES = ("euclidean", "cosine", "picture")
MOST_NEIGHBOURS = 100


@dataclass(frozen=True)
class GraphSettings:
    k: int = 10
    distance: str = "euclidean"
    weights: str = "shared"

    def __post_init__(self) -> None:
        if not isinstance(self.k, Integral) or not 1 <= self.k <= MOST_NEIGHBOURS:
            raise InputError(f"k is {self.k!r}. Use a whole number from 1 to {MOST_NEIGHBOURS}.")
        check_choice("distance", self.distance, DISTANCES)
        check_choice("weights", self.weights, WEIGHTS)


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph holds n rows as m nodes. Identical rows are one node, which counts for them all."""

    node_of: Array  # (n,)
    first_row: Array  # (m,)
    counts: Array  # (m,)
    empty: Array  # (m,) the node of the empty rows, which has no edge and takes no class
    points: Matrix  # (m, d)
    neighbours: Neighbours  # (m, k)
    weighting: str  # in `WEIGHTS`
    frame: Frame

    @property
    def size(self) -> int:
        return len(self.counts)

    @cached_property
    def weights(self) -> Sparse:
        """Return W (m, m), which is symmetric with mean degree 1. It is computed on first use."""
        return WEIGHTS[self.weighting](self.neighbours)

    def class_shares(self, labels: Array, classes: Array) -> Sparse:
        """Return each class's share (m, K) among the `labels` (n,) that a node's rows have."""
        rows = np.flatnonzero(labels >= 0)
        nodes = self.node_of[rows]
        places = nodes, np.searchsorted(classes, labels[rows])
        return sparse.csr_array((1 / np.bincount(nodes)[nodes], places), (self.size, len(classes)))

    def spreading(self, labels: Array) -> Array:
        """Return `labels` (n,) without those of empty rows, which say nothing about any other."""
        return np.where(self.empty[self.node_of], -1, labels) if self.empty.any() else labels

    @property
    def linked(self) -> Array:
        """Return (m,) whether each node has an edge. An empty item has none."""
        return self.weights.indptr[1:] > self.weights.indptr[:-1]

    @cached_property
    def components(self) -> Array:
        """Return the number (m,) of each node's connected component."""
        return connected_components(self.weights, directed=False)[1]


def build_graph(
    X: Any,
    settings: GraphSettings | None = None,
    *,
    empty: Array | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Graph:
    """Build the graph. `empty` (n,) marks rows that hold nothing, as zeros do under cosine."""
    settings = settings or GraphSettings()
    X = as_features(X)
    copies, frame = copies_of(X, settings, empty), Frame()
    distinct = X[copies.first_row] if len(copies.first_row) < X.shape[0] else X
    points = to_points(distinct, settings.distance, frame, seed)
    neighbours = find_neighbours(points, settings.k, settings.distance, seed, progress)
    return connect(copies, points, neighbours, settings.weights, frame)


def copies_of(X: Matrix, settings: GraphSettings, empty: Array | None) -> Copies:
    if settings.distance == "cosine":
        empty = (row_norms(X) == 0) | (False if empty is None else empty)
    return find_copies(X, empty)


def connect(
    copies: Copies, points: Matrix, neighbours: Neighbours, weights: str, frame: Frame | None = None
) -> Graph:
    """Return the graph of these neighbours, less the edges of empty nodes."""
    touches = np.zeros(neighbours.indices.shape, bool)
    for node in np.flatnonzero(copies.empty):
        touches |= neighbours.indices == node
        touches[node] = True
    if np.isfinite(neighbours.distances[touches]).any():
        distances = np.where(touches, np.inf, neighbours.distances)
        order = np.argsort(distances, axis=1, kind="stable")
        neighbours = Neighbours(
            *(np.take_along_axis(each, order, axis=1) for each in (neighbours.indices, distances))
        )
    return Graph(*copies, points, neighbours, weights, frame or {})
