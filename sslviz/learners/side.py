"""This module holds the columns beside an item, and tests which of them tell its class.

If a column has nothing to do with the class, the labeled rows draw its values from the shares p
that all rows have. If it has, each class has shares of its own, from Dirichlet(a·p). The ratio of
the two likelihoods is an e-value, so chance seldom makes it large, however often it is looked at.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, logsumexp

from sslviz.arrays import Array

CONCENTRATIONS = np.array([0.3, 1.5, 8.0])
"""The likelihood is averaged over these a, from one value for each class to a slight leaning."""
FALSE_SHARE = 0.1
"""At most this share of the columns that pass do so by chance (Wang and Ramdas 2022)."""
BINS = 4
"""Numbers are tested by their quantiles."""


class Side(NamedTuple):
    """These are the features of the columns that stand beside a text or a picture."""

    values: Array  # (n, d)
    columns: Array  # (d,) the name of the column that each feature comes from

    def of(self, names: Sequence[str]) -> Array:
        return self.values[:, np.isin(self.columns, names)]

    def levels(self, names: Sequence[str], rows: Array) -> Array:
        """Return (names, rows) each value's number among its column's categories or quantiles."""
        return np.array([_levels(self.of([name])[rows]) for name in names])

    def telling(self, rows: Array, labels: Array) -> tuple[str, ...]:
        """Return the columns that go with the `labels` (m,) of these `rows`, with -1 for none.

        Tags have labels (K, m). The mean of their e-values is an e-value too.
        """
        names = list(dict.fromkeys(self.columns))
        labels, every = np.atleast_2d(labels), self.levels(names, rows)
        found = [[log_evidence(levels, own) for own in labels] for levels in every]
        logs = logsumexp(found, axis=1) - np.log(len(labels))
        order, ranks = np.argsort(-logs, kind="stable"), np.arange(1, len(names) + 1)
        passes = logs[order] >= np.log(len(names) / (FALSE_SHARE * ranks))
        return tuple(names[place] for place in order[: ranks[passes].max(initial=0)])


def log_evidence(levels: Array, labels: Array) -> float:
    """Return the log of the e-value for `levels` (m,), numbered from 0, depending on the class."""
    shares, given = np.bincount(levels) / len(levels), labels >= 0
    counts = np.zeros((labels.max() + 1, len(shares)))
    np.add.at(counts, (labels[given], levels[given]), 1)
    dependent = [
        (gammaln(counts + a * shares) - gammaln(a * shares)).sum()
        - (gammaln(counts.sum(axis=1) + a) - gammaln(a)).sum()
        for a in CONCENTRATIONS
    ]
    return float(logsumexp(dependent, b=1 / len(dependent)) - counts.sum(axis=0) @ np.log(shares))


def _levels(values: Array) -> Array:
    """Number the categories of one-hot `values` (m, d), or the quantiles of a single column."""
    if values.shape[1] > 1:
        codes = values.argmax(axis=1) + values.any(axis=1)
    elif len(np.unique(codes := values[:, 0])) > BINS:
        codes = np.searchsorted(np.quantile(codes, np.arange(1, BINS) / BINS), codes)
    return np.unique(codes, return_inverse=True)[1]
