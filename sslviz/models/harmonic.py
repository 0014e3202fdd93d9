"""This module offers propagation as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sslviz.arrays import Array, Matrix
from sslviz.errors import InputError, check_choice
from sslviz.graph import build_graph, nearest
from sslviz.log import Ledger, Settings, label_by_name
from sslviz.loop import Loop
from sslviz.models.inputs import read_features, read_labels


class HarmonicClassifier(ClassifierMixin, BaseEstimator):
    """Labels spread over a neighbour graph (Zhu, Ghahramani and Lafferty 2003), as in `Labeler`.

    It can stand in for scikit-learn's `LabelSpreading`. A new row, and a training row that no label
    reaches, gets the vote of its nearest rows.

    Parameters
    ----------
    n_neighbors, metric : the graph; "euclidean" or "cosine".
    rule : "centred", "class-mass", or the textbook's "plain".
    refit : whether to learn from the labels how to compare rows, where they show that it helps.

    Attributes
    ----------
    classes_ : (K,) the classes.
    transduction_ : (n,) the class of each training row. A given label stays.
    label_distributions_ : (n, K) the probability of each class, for each training row.
    X_ : (n, d) the training rows.

    Examples
    --------
    >>> model = HarmonicClassifier(n_neighbors=2)
    >>> model.fit([[0], [1], [2], [7], [8], [9]], ["low", *[None] * 4, "high"]).transduction_
    array(['low', 'low', 'low', 'high', 'high', 'high'], dtype=object)
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 10,
        metric: str = "euclidean",
        rule: str = "centred",
        refit: bool = True,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.rule = rule
        self.refit = refit

    def fit(self, X: Any, y: Any) -> Self:
        """Fit dense or sparse `X` (n, d) to classes `y` (n,), with -1, None or NaN if unlabeled."""
        check_choice("metric", self.metric, ("euclidean", "cosine"))
        settings = Settings(self.n_neighbors, self.metric, rule=self.rule, refit=self.refit)
        X = read_features(self, X, reset=True)
        given = read_labels(y, X.shape[0])
        if given.targets.max(axis=1).min() < 1:
            raise InputError("y holds probabilities. Give each labeled row one class.")

        graph = build_graph(X, settings.graph)
        loop = Loop(Ledger(X.shape[0], settings), lambda _: graph)
        loop.apply(label_by_name(given.rows.tolist(), given.targets.argmax(axis=1).tolist()))
        found = loop.catch_up().probabilities()
        p = found.reindex(columns=range(len(given.classes)), fill_value=0.0).to_numpy(copy=True)
        if (lost := np.isnan(p).any(axis=1)).any():
            p[lost] = self._vote(X[~lost], p[~lost], X[lost])
        self.X_, self.classes_, self.label_distributions_ = X, given.classes, p
        self.transduction_ = self.classes_[p.argmax(axis=1)]
        return self

    def predict_proba(self, X: Any) -> Array:
        """(n, K) Return the probability of each of `classes_`."""
        check_is_fitted(self, "transduction_")
        return self._vote(self.X_, self.label_distributions_, read_features(self, X, reset=False))

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _vote(self, voters: Matrix, p: Array, X: Matrix) -> Array:
        """Weigh votes by the edges' kernel over the distance, so that a voter keeps its class."""
        if isinstance(voters, np.ndarray) != isinstance(X, np.ndarray):
            X = (
                sparse.csr_array(X).toarray()
                if isinstance(voters, np.ndarray)
                else sparse.csr_array(X)
            )
        near, distances = nearest(voters, X, self.n_neighbors, self.metric)
        relative = distances.astype(float) / np.maximum(distances[:, -1:], 1e-30)
        weights = np.exp(-4 * relative**2) / (relative + 1e-6)
        votes = sum(weights[:, [j]] * p[near[:, j]] for j in range(near.shape[1]))
        return votes / weights.sum(axis=1, keepdims=True)
