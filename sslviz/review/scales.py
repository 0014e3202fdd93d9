"""A length scale for each feature of a project, learned on a part that is small enough."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from sslviz.arrays import Array, Matrix
from sslviz.errors import InputError
from sslviz.graph import Graph
from sslviz.learners.entropy import descend
from sslviz.progress import Progress, silent

MOST_ROWS = 1000
MOST_LABELS = 400
MOST_FEATURES = 4096
MOST_SPARSE_FEATURES = 1000
STEPS = 15


class Scales(NamedTuple):
    features: Array
    """(d,) the columns that took part."""
    weights: Array
    """(d,) how many times as much a difference in each counts as before: the first σ over σ."""
    entropies: tuple[float, float]
    """Before and after, in bits."""
    rows: int
    labels: int


def learn_scales(
    X: Matrix, graph: Graph, labels: Array, distance: str, progress: Progress = silent
) -> Scales:
    """`labels` (n,) holds class numbers, and -1 for none. Time and memory do not grow with X."""
    rows, y = _some_rows(graph, labels)
    if len(np.unique(y[y >= 0])) < 2 or (y >= 0).all():
        raise InputError("This needs given labels of two classes, and some more rows beside them.")
    part = normalize(X[rows]) if distance == "cosine" else X[rows]
    if isinstance(part, np.ndarray):
        features = _largest(part.var(axis=0), MOST_FEATURES)
        part = part[:, features]
    else:
        features = _largest(np.bincount(part.indices), MOST_SPARSE_FEATURES)
        part = part[:, features].toarray()
    steps = descend(part, y, steps=STEPS, progress=progress)
    path = list(steps)
    first, last = path[0], path[-1]
    weights, entropies = first.scales / last.scales, (first.entropy, last.entropy)
    return Scales(features, weights, entropies, len(rows), int((y >= 0).sum()))


def _some_rows(graph: Graph, labels: Array) -> tuple[Array, Array]:
    """Distinct rows, with labels on at most half: entropy is measured on the unlabeled ones."""
    rng = np.random.default_rng(0)
    given = np.flatnonzero(labels >= 0)
    given = rng.permutation(given[np.unique(graph.node_of[given], return_index=True)[1]])
    # Two of each class come first, so that a rare one is not lost.
    is_spare = pd.Series(given).groupby(labels[given]).cumcount().to_numpy() >= 2
    given = given[np.argsort(is_spare, kind="stable")][: min(MOST_LABELS, graph.size // 2)]
    others = np.delete(graph.first_row, graph.node_of[given])
    others = rng.choice(others, min(len(others), MOST_ROWS - len(given)), replace=False)
    return np.r_[given, others], np.r_[labels[given], np.full(len(others), -1)]


def _largest(sizes: Array, most: int) -> Array:
    """Ascending places. A feature that never varies has no scale to learn."""
    places = np.argsort(-sizes, kind="stable")[:most]
    return np.sort(places[sizes[places] > 0])
