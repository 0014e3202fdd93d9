"""This module proposes parts of a class, or themes of all rows. A few examples of each get a name.

Only those examples were seen, so only they get a given label. The other rows follow by inference.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.graph import Graph
from sslviz.log import Intent, Ledger, actions
from sslviz.log.annotations import Annotation, Kind
from sslviz.result import Result
from sslviz.table.cells import spread

MOST_PARTS = 40
EXAMPLES = 6
SMOOTHING_STEPS = 10
DIMENSIONS = 30
"""Sparse points are reduced to so many."""
MOST_POINTS = 20_000
"""The means are found from so many points."""


class Part(NamedTuple):
    nodes: Array
    examples: Array
    """These of the nodes are spread over the part."""


def propose_parts(result: Result, nodes: Array, count: int) -> list[Part]:
    """Return the k-means of the points, smoothed along the graph's edges, the largest first."""
    if not 2 <= count <= MOST_PARTS:
        raise InputError(f"Ask for 2 to {MOST_PARTS} groups, not {count}.")
    if len(nodes) < count:
        raise InputError(f"There are too few different items for {count} groups.")
    points = _smoothed(result.graph, nodes)
    given = np.isin(nodes, result.graph.node_of[result.state.labels >= 0])
    parts = []
    for part in sorted(_clusters(points, count), key=len, reverse=True):
        patches = (part[patch] for patch in _clusters(points[part], EXAMPLES))
        examples = [_example(patch, points, given) for patch in patches]
        parts.append(Part(nodes[part], nodes[examples]))
    return parts


def split_class(
    id: int, rows: Sequence[int], names: Sequence[Hashable], opened: Sequence[int] | Array
) -> Intent:
    """Each of `rows` gets the name beside it. Those of `opened` that have the class lose it."""

    def intent(ledger: Ledger) -> actions.SplitClass:
        ledger.schema.find(id)
        if len(set(names)) < 2:
            raise InputError("A split needs examples of two parts with different names.")
        ids, new = ledger.class_ids(names)
        lost = np.intersect1d(np.flatnonzero(ledger.state.labels == id), opened).astype(np.int64)
        removal = Annotation(Kind.removal, np.setdiff1d(lost, rows), overrules=True)
        examples = Annotation(Kind.answer, list(rows), ids, overrules=True)
        return actions.SplitClass(id, [removal, examples], new)

    return intent


def _smoothed(graph: Graph, nodes: Array) -> Array:
    points = graph.points[nodes]
    if not isinstance(points, np.ndarray):
        left, scales, _ = randomized_svd(points, min(DIMENSIONS, *points.shape), random_state=0)
        points = left * scales
    # The faint loop holds a node in place that has no neighbour in the class.
    walk = normalize(graph.weights[nodes][:, nodes] + 1e-3 * sparse.eye_array(len(nodes)), "l1")
    smoothed = points
    for _ in range(SMOOTHING_STEPS):
        smoothed = (smoothed + walk @ smoothed) / 2
    return smoothed


def _clusters(points: Array, most: int) -> list[Array]:
    """Return the places in `points` of each cluster's members."""
    if len(points) <= most:
        return list(np.arange(len(points))[:, None])
    cluster = (
        KMeans(most, n_init=3, random_state=0)
        .fit(points[spread(len(points), MOST_POINTS)])
        .predict(points)
    )
    return [np.flatnonzero(cluster == each) for each in np.unique(cluster)]


def _example(patch: Array, points: Array, given: Array) -> int:
    """Choose the most central, but rather one with a given label, which is surely of the class."""
    away = np.linalg.norm(points[patch] - points[patch].mean(axis=0), axis=1)
    return int(patch[np.lexsort([away, ~given[patch]])[0]])
