"""This module co-trains nearest-neighbour classifiers (Blum and Mitchell 1998)."""

from collections.abc import Iterator, Sequence

import numpy as np

from sslviz.arrays import Array
from sslviz.lessons.methods.labels import nearest_label


def cotrain(views: Sequence[Array], y: Array, per_round: int) -> Iterator[Array]:
    """Yield the shared labels (n,): first those given, then more each round until all have one.

    In turn each classifier, which sees only its own view (n, d), adds its surest predictions.
    """
    yield y
    while (y < 0).any():
        y = y.copy()
        for view in views:
            predicted, distances = nearest_label(view, y, view)
            free = np.flatnonzero(y < 0)
            surest = free[np.argsort(distances[free], kind="stable")[:per_round]]
            y[surest] = predicted[surest]
        yield y
