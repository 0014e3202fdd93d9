"""This module fits a linear transductive SVM for two classes by label switching (Joachims 1999).

    minimize ½ ‖w‖² + C Σ_labeled hinge(y_i f_i) + C* Σ_unlabeled hinge(ŷ_j f_j)

over the line and the pseudo-labels ŷ, which keep the labels' own proportion of the classes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.svm import SVC

from sslviz.arrays import Array

COST = 30.0
"""This is C, the weight of a labeled point's hinge loss."""
STAGES = 16
"""C* rises to C in this many even ratios, from a ten-thousandth of it."""
MOST_ROUNDS = 12


class Line(NamedTuple):
    normal: Array  # (d,) w
    offset: float
    unlabeled_cost: float  # C*
    objective: float

    def __call__(self, X: Array) -> Array:
        """Return f (n,), which is positive on the side of class 1. The margin ends at ±1."""
        return X @ self.normal + self.offset


def transductive_svm(X: Array, y: Array) -> Iterator[Line]:
    """Yield the supervised SVM, then the line after each rise of C* and each round of switches."""
    free = y < 0
    signs = np.where(y == 1, 1, -1)
    line = _fit(X[~free], signs[~free], np.full((~free).sum(), COST), 0.0)
    yield line
    ranked = np.flatnonzero(free)[np.argsort(-line(X[free]), kind="stable")]
    signs[ranked[: round(len(ranked) * np.mean(y[~free]))]] = 1
    for unlabeled_cost in COST * np.geomspace(1e-4, 1, STAGES):
        for _ in range(MOST_ROUNDS):
            line = _fit(X, signs, np.where(free, unlabeled_cost, COST), unlabeled_cost)
            yield line
            switched = _worth_switching(line(X), signs, free)
            if not len(switched):
                break
            signs[switched] *= -1


def _fit(X: Array, signs: Array, costs: Array, unlabeled_cost: float) -> Line:
    svm = SVC(kernel="linear", tol=1e-4).fit(X, signs, sample_weight=costs)
    normal, offset = svm.coef_[0], float(svm.intercept_[0])
    hinge = np.maximum(0, 1 - signs * (X @ normal + offset))
    return Line(normal, offset, unlabeled_cost, float(normal @ normal / 2 + costs @ hinge))


def _worth_switching(f: Array, signs: Array, free: Array) -> Array:
    """Return the pairs of opposite pseudo-labels that would cost less if swapped, worst first."""
    saving = np.maximum(0, 1 - signs * f) - np.maximum(0, 1 + signs * f)
    order = np.argsort(-saving, kind="stable")
    sides = [order[free[order] & (signs[order] == sign)] for sign in (1, -1)]
    pairs = np.array([side[: min(map(len, sides))] for side in sides])
    return pairs[:, saving[pairs].sum(axis=0) > 1e-6].ravel()
