"""Co-training (Blum and Mitchell 1998), with a nearest-label classifier on each view."""

from collections.abc import Iterator, Sequence

import numpy as np

from sslviz.arrays import Array
from sslviz.lessons.methods.labels import nearest_label


def cotrain(views: Sequence[Array], y: Array, per_round: int) -> Iterator[Array]:
    """The labels (n,) that the classifiers share: those given, then more each round until all.

    In turn each classifier, seeing only its own view (n, d), adds the guesses it is surest of.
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
