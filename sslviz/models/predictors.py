"""This module has SSL-MLP's two rivals, in a form that is only arrays and so needs no pickle."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Matrix, stacked
from sslviz.log.tag_values import pack, unpack
from sslviz.models.scaling import Scaling

TREES = 100
MOST_SHARED, TRIED_SHARE = 300, 0.3
"""A split tries this share of up to so many columns, and the square root of more."""


def logistic_regression(X: Matrix, y: Array, weights: Array | None = None) -> LogisticRegression:
    """Fit scikit-learn's estimator to features that a `Scaling` has scaled."""
    return _fitted(LogisticRegression(C=3, max_iter=300), X, y, weights)


def random_forest(X: Matrix, y: Array, seed: int) -> RandomForestClassifier:
    return _fitted(RandomForestClassifier(TREES, max_features=_tried(X), random_state=seed), X, y)


def _tried(X: Matrix) -> float | str:
    return TRIED_SHARE if X.shape[1] <= MOST_SHARED else "sqrt"


def _fitted(estimator: Any, X: Matrix, y: Array, weights: Array | None = None) -> Any:
    """Neither a last step unconverged nor one label for each class is worth a warning."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return estimator.fit(X, y, weights)


class Line(NamedTuple):
    """Logistic regression is p = softmax(x A + a), or for tags p = sigmoid(x A + a)."""

    slopes: Array  # (d, K)
    intercepts: Array  # (K,)
    has_tags: bool = False

    @classmethod
    def fit(cls, X: Matrix, y: Array, count: int, scaling: Scaling) -> "Line":
        """Learn `y`, which holds numbers below `count`. An absent one is never predicted."""
        fitted = logistic_regression(scaling.apply(X), y)
        slopes, intercepts = np.zeros((X.shape[1], count)), np.full(count, -np.inf)
        intercepts[fitted.classes_] = 0
        modelled = fitted.classes_[-len(fitted.coef_) :]  # Of two classes, only the second is.
        slopes[:, modelled], intercepts[modelled] = fitted.coef_.T, fitted.intercept_
        return cls(slopes, intercepts)

    @classmethod
    def fit_tags(cls, X: Matrix, chances: Array, scaling: Scaling) -> "Line":
        """Learn each column of `chances` (n, K) by itself. NaN is unknown.

        Each row counts once with the tag and once without, weighted by the chance of that.
        """
        scaled, slopes = scaling.apply(X), np.zeros((X.shape[1], chances.shape[1]))
        twice, outcomes = stacked(scaled, scaled), np.repeat([1, 0], len(chances))
        applying, lacking = np.nan_to_num(chances), np.nan_to_num(1 - chances)
        intercepts = np.where(applying.any(axis=0), np.inf, -np.inf)
        for tag in np.flatnonzero(applying.any(axis=0) & lacking.any(axis=0)):
            fitted = logistic_regression(twice, outcomes, np.r_[applying[:, tag], lacking[:, tag]])
            slopes[:, tag], intercepts[tag] = fitted.coef_[0], fitted.intercept_[0]
        return cls(slopes, intercepts, True)

    def probabilities(self, features: Matrix, scaling: Scaling) -> Array:
        logits = np.vstack([block @ self.slopes for block in scaling.in_blocks(features)])
        logits += self.intercepts
        return expit(logits) if self.has_tags else softmax(logits, axis=1)


class Trees(NamedTuple):
    """A random forest's nodes are numbered through all of its trees, and each leaf has a vote."""

    roots: Array  # (trees,)
    children: Array  # (nodes, 2), or -1 at a leaf
    columns: Array  # (nodes,)
    thresholds: Array  # (nodes,) a greater value goes to the second child
    votes: Array  # (nodes,) a row of the ballots
    ballots: Array  # (kinds of vote, K) the one class, or the tags, that a vote is for

    @classmethod
    def fit(cls, X: Matrix, y: Array, count: int, scaling: Scaling) -> "Trees":
        forest = random_forest(X, y, 0)
        trees = [each.tree_ for each in forest.estimators_]
        votes = np.concatenate([tree.value[:, 0].argmax(axis=1) for tree in trees])
        return cls._of(trees, votes, np.eye(count, dtype=bool)[forest.classes_])

    @classmethod
    def fit_tags(cls, X: Matrix, applies: Array) -> tuple["Trees", Array]:
        """Learn all of `applies` (n, K) in one forest. On 0 and 1, squared error is Gini's index.

        Also return the rows' probabilities out of bag, since the whole forest has them by heart.
        """
        forest = RandomForestRegressor(
            TREES, max_features=_tried(X), oob_score=True, random_state=0
        )
        _fitted(forest, X, applies)
        trees = [each.tree_ for each in forest.estimators_]
        tags = np.arange(applies.shape[1])
        votes, sets = pd.factorize(
            np.concatenate([pack(t.value[..., 0] > 0.5, tags) for t in trees])
        )
        return cls._of(trees, votes, unpack(sets, tags)), forest.oob_prediction_

    @classmethod
    def _of(cls, trees: list[Any], votes: Array, ballots: Array) -> "Trees":
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
        children = np.where(children >= 0, children + np.repeat(roots, sizes)[:, None], -1)
        return cls(
            roots,
            children.astype(np.int32),
            np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            votes.astype(np.min_scalar_type(len(ballots))),
            ballots,
        )

    def probabilities(self, features: Matrix, scaling: Scaling) -> Array:
        """Return each class's or tag's share (n, K) of the trees' votes. Trees need no scaling."""
        used, columns = np.unique(self.columns, return_inverse=True)
        inner = self.children.min(axis=1) > np.arange(len(self.children))
        shares = np.zeros((features.shape[0], self.ballots.shape[1]))
        for block in gen_batches(features.shape[0], max(1, min(4096, 2**24 // len(used)))):
            values = features[block][:, used].astype(np.float32)
            values = values.toarray() if sparse.issparse(values) else values
            rows = np.repeat(np.arange(len(values)), len(self.roots))
            nodes = np.tile(self.roots, len(values))
            moving = np.arange(len(nodes))
            # A child comes after its parent, so even a damaged file cannot lead in a circle.
            while len(moving := moving[inner[nodes[moving]]]):
                at = nodes[moving]
                greater = values[rows[moving], columns[at]] > self.thresholds[at]
                nodes[moving] = self.children[at, greater.astype(np.intp)]
            shape = len(values), len(self.ballots)
            counts = sparse.csr_array((np.ones(len(rows)), (rows, self.votes[nodes])), shape)
            shares[block] = counts @ self.ballots / len(self.roots)
        return shares
