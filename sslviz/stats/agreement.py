"""How far people agree: Krippendorff's α, with an interval."""

from typing import NamedTuple

import numpy as np
from nltk.metrics.agreement import AnnotationTask
from scipy.stats import binomtest

from sslviz.arrays import Array


class Agreement(NamedTuple):
    alpha: float
    """1 is full agreement, and 0 no more than chance."""
    low: float
    high: float
    rows: int


def agreement(answers: Array) -> Agreement | None:
    """`answers` (people, rows) hold classes or -1. None until shared rows have had two classes.

    α = 1 - observed / expected disagreement. Nearly all of its error is in the observed share, so
    the 95% interval is Clopper and Pearson's for that. Unlike a bootstrap's, it does not close
    when a handful of rows all agree.
    """
    answers = answers[:, (answers >= 0).sum(axis=0) > 1]
    sizes = np.unique(answers[answers >= 0], return_counts=True)[1]
    if len(sizes) < 2:
        return None
    given = [(who, row, answers[who, row]) for who, row in np.argwhere(answers >= 0).tolist()]
    alpha = float(AnnotationTask(given).alpha())
    expected = 1 - (sizes * (sizes - 1)).sum() / (sizes.sum() * (sizes.sum() - 1))
    rows = answers.shape[1]
    differing = np.clip((1 - alpha) * expected * rows, 0, rows).round(6)
    fewest = binomtest(int(np.floor(differing)), rows).proportion_ci().low
    most = binomtest(int(np.ceil(differing)), rows).proportion_ci().high
    return Agreement(alpha, max(1 - most / expected, -1), 1 - fewest / expected, rows)
