"""This module selects a model by the triangle inequality (Schuurmans 1997).

The share of points on which two classifiers disagree is a metric, and it takes no labels to
measure. It cannot exceed the sum of their true errors. So if it exceeds the sum of their errors
on the labels, one of those is too good to be true.
"""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from sslviz.arrays import Array


def polynomial_scores(X: Array, y: Array, degree: int, queries: Array) -> Array:
    """Fit a polynomial to each class by almost plain least squares, and return (queries, K)."""
    model = make_pipeline(PolynomialFeatures(degree), Ridge(1e-8, solver="svd"))
    return model.fit(X[y >= 0], np.eye(y.max() + 1)[y[y >= 0]]).predict(queries)


def excess_disagreement(predicted: Array, y: Array) -> Array:
    """Return by how much each model breaks the inequality with a simpler one, or 0 if it does not.

    `predicted` (models, n) holds classes, from the simplest model on.
    """
    errors = (predicted != y)[:, y >= 0].mean(axis=1)
    disagreement = (predicted[:, None] != predicted).mean(axis=2)
    return np.tril(disagreement - errors[:, None] - errors).max(axis=1).clip(0)


def last_consistent(predicted: Array, y: Array) -> int:
    """Return the most flexible model that keeps the inequality with every simpler one."""
    return int(np.flatnonzero(excess_disagreement(predicted, y) < 1e-9)[-1])
