"""This module learns a length scale for each feature of a project, on a sample of its rows."""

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
    """These columns (d,) took part."""
    weights: Array
    """A difference in each column (d,) now counts this many times as much: the first σ over σ."""
    entropies: tuple[float, float]
    """These are the entropies before and after, in bits."""
    rows: int
    labels: int


def learn_scales(
    X: Matrix, graph: Graph, labels: Array, distance: str, progress: Progress = silent
) -> Scales:
    """Learn from `labels` (n,), class numbers or -1. Time and memory do not grow with `X`."""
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
    """Sample distinct rows. At most half have labels, since entropy is measured on the others."""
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
    """Return the positions of the `most` largest sizes above 0, in ascending order."""
    places = np.argsort(-sizes, kind="stable")[:most]
    return np.sort(places[sizes[places] > 0])
