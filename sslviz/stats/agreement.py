"""This module measures how far people agree, by Krippendorff's α for nominal data."""

from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from sslviz.arrays import Array


class Agreement(NamedTuple):
    alpha: float
    """A value of 1 is full agreement, and 0 is no more than chance."""
    low: float
    high: float
    rows: int


def agreement(answers: Array) -> Agreement | None:
    """Return α for `answers` (people, rows), which hold classes, and -1 where there is none.

    α = 1 - observed / expected disagreement, over the rows with several answers. The result is None
    until those hold two classes. Nearly all of α's error is in the observed share, so the 95%
    interval is Clopper and Pearson's for that. It stays open when a handful of rows all agree.
    """
    answers = answers[:, (answers >= 0).sum(axis=0) > 1]
    classes = np.unique(answers[answers >= 0])
    if len(classes) < 2:
        return None
    counts = np.array([(answers == each).sum(axis=0) for each in classes])
    observed = np.average(_disagreement(counts), weights=counts.sum(axis=0))
    expected = _disagreement(counts.sum(axis=1))
    rows = answers.shape[1]
    differing = (observed * rows).round(6)
    fewest = binomtest(int(np.floor(differing)), rows).proportion_ci().low
    most = binomtest(int(np.ceil(differing)), rows).proportion_ci().high
    alpha, low, high = 1 - np.array([observed, most, fewest]) / expected
    return Agreement(float(alpha), max(low, -1), high, rows)


def _disagreement(counts: Array) -> Array:
    """Return the chance that two of the answers in `counts` (classes, ...) differ."""
    total = counts.sum(axis=0)
    return 1 - (counts * (counts - 1)).sum(axis=0) / (total * (total - 1))
