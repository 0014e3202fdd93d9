"""This module offers SSL-MLP as a scikit-learn estimator."""

from collections.abc import Callable, Iterator
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from sslviz.arrays import Array
from sslviz.errors import InputError, check_choice
from sslviz.graph import GraphSettings, build_graph
from sslviz.models.batches import Problem
from sslviz.models.inputs import (
    check_number,
    read_features,
    read_graph,
    read_labels,
    read_tag_labels,
)
from sslviz.models.objective import Losses
from sslviz.models.optimizers import OPTIMIZERS
from sslviz.models.outputs import OUTPUTS
from sslviz.models.recipes import train_recipe
from sslviz.models.scaling import Scaling
from sslviz.models.selection import FixedSettings, choose
from sslviz.models.training import Schedule

GRAPH_SHARE = 0.05
CHOOSING_SHARE = 0.85


class Update(NamedTuple):
    """An update tells a callback how far the training has come."""

    share: float
    doing: str
    losses: Losses | None = None
    """These are the latest epoch's losses, or None while the graph is built."""
    final: bool = False
    """This is true if `losses` are the model's own, and false during cross-validation."""
    field: int = 0
    """Of the fields that are trained one after another, this one has its turn."""


Callback = Callable[[Update], None]
"""A callback gets each update, and raises `Cancelled` to stop the training."""


class SSLMLPClassifier(ClassifierMixin, BaseEstimator):
    """This perceptron also learns from unlabeled rows (Malkin, Subramanya and Bilmes 2009).

        J = Σ_labeled KL(t_i ‖ p_i) + γ Σ_ij w_ij KL(p_i ‖ p_j) + κ Σ_i KL(p_i ‖ uniform) + λ ‖θ‖²

    Whatever is left at "auto" is chosen by cross-validation on the given labels. With
    `graph_weight=0, entropy_weight=0` this is a supervised perceptron. Predicting needs no graph.

    Parameters
    ----------
    graph_weight : γ Σw / l for l labels: the weight of the mean edge against the mean label.
    entropy_weight : κ n / l for n rows: the weight of the mean row against the mean label.
    weight_decay : λ.
    pretrain : whether to start warm, from a network fitted to the propagated labels.
    hidden_units : the size of the one sigmoid layer.
    output : "softmax" for one class to a row, or "sigmoid" for any number of tags.
    n_neighbors, metric : the graph to build if `fit` gets none; "euclidean" or "cosine".
    solver : "adam", or the paper's "sgd".
    learning_rate, epochs, batch_size : "auto" follows the solver and the size of the data.
    random_state : a seed, a `RandomState` or None.

    Attributes
    ----------
    classes_ : (K,) the classes, or the numbers of the tags' columns.
    recipe_ : the `graph_weight`, `entropy_weight`, `weight_decay` and `pretrain` that were used.
    held_out_ : their cross-validated `accuracy` on so many `labels`, or None if none was held out.
    loss_curve_ : (epochs, 4) the terms of J / l.
    """

    def __init__(
        self,
        *,
        graph_weight: float | str = "auto",
        entropy_weight: float | str = "auto",
        weight_decay: float | str = "auto",
        pretrain: bool | str = "auto",
        hidden_units: int = 50,
        output: str = "softmax",
        n_neighbors: int = 10,
        metric: str = "euclidean",
        solver: str = "adam",
        learning_rate: float | str = "auto",
        epochs: int | str = "auto",
        batch_size: int | str = "auto",
        random_state: Any = None,
    ) -> None:
        self.graph_weight = graph_weight
        self.entropy_weight = entropy_weight
        self.weight_decay = weight_decay
        self.pretrain = pretrain
        self.hidden_units = hidden_units
        self.output = output
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.solver = solver
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, graph: Any = None, callback: Callback | None = None) -> Self:
        """Learn from `X` (n, d), dense or sparse.

        `y` (n,) holds classes, and -1, None or NaN where unlabeled. Soft targets are (n, K), with
        a row of zeros where unlabeled. Tags are (n, K), from 0 to 1, and -1 or NaN where a pair is
        unknown. `graph` (n, n) holds edge weights at any scale, and may be directed.
        """
        try:
            for _ in self._fit_epochs(X, y, graph, callback or (lambda update: None)):
                pass
        except BaseException:
            self._forget()
            raise
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return the probability (n, K) of each of `classes_`."""
        check_is_fitted(self, "network_")
        return self.network_.probabilities(read_features(self, X, reset=False), self.scaling_)

    def predict(self, X: Any) -> Array:
        """Return the classes (n,), or for tags (n, K) a 1 where one applies and 0 elsewhere."""
        p = self.predict_proba(X)
        return (
            (p > 0.5).astype(int) if self.output == "sigmoid" else self.classes_[p.argmax(axis=1)]
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _forget(self) -> None:
        if hasattr(self, "network_"):
            del self.network_

    def _fit_epochs(self, X: Any, y: Any, graph: Any, callback: Callback) -> Iterator[Losses]:
        """Fit, and pause after each epoch of the final network, which can predict by then."""
        fixed, schedule, settings = read_settings(self)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        self._forget()
        X = read_features(self, X, reset=True)
        given = (read_tag_labels if self.output == "sigmoid" else read_labels)(y, X.shape[0])

        def building(share: float, doing: str) -> None:
            callback(Update(GRAPH_SHARE * share, doing))

        def choosing(share: float, losses: Losses) -> None:
            share = GRAPH_SHARE + CHOOSING_SHARE * share
            callback(Update(share, "Choosing the settings", losses))

        if graph is None and (fixed.graph_weight != 0 or fixed.pretrain):
            graph = build_graph(X, settings, seed=seed, progress=building)
        weights = None if graph is None else read_graph(graph, X.shape[0])
        scaling = Scaling.of(X)
        problem = Problem(
            scaling.apply(X), given.rows, given.targets, weights, OUTPUTS[self.output]
        )
        self.recipe_, self.held_out_ = choose(problem, fixed, schedule, seed, choosing)
        self.classes_, self.scaling_ = given.classes, scaling

        start = GRAPH_SHARE + (CHOOSING_SHARE if self.held_out_ else 0)
        curve = []
        for network, share, losses in train_recipe(self.recipe_, problem, schedule, seed):
            callback(Update(1 - (1 - start) * (1 - share), "Training", losses, final=True))
            self.network_ = network
            curve.append(losses)
            yield losses
        self.loss_curve_ = np.array(curve)


def read_settings(model: SSLMLPClassifier) -> tuple[FixedSettings, Schedule, GraphSettings]:
    """Check the model's parameters and return them, with None for "auto"."""

    def number(name: str, kind: type, least: float) -> Any:
        value = getattr(model, name)
        return None if value == "auto" else check_number(name, value, kind, least)

    if model.pretrain not in (True, False, "auto"):
        raise InputError(f"pretrain is {model.pretrain!r}. Use True, False or 'auto'.")
    check_choice("solver", model.solver, OPTIMIZERS)
    check_choice("output", model.output, OUTPUTS)
    fixed = FixedSettings(
        number("graph_weight", Real, 0),
        number("entropy_weight", Real, 0),
        number("weight_decay", Real, 0),
        None if model.pretrain == "auto" else bool(model.pretrain),
    )
    schedule = Schedule(
        check_number("hidden_units", model.hidden_units, Integral, 1),
        model.solver,
        number("learning_rate", Real, 1e-12),
        number("epochs", Integral, 1),
        number("batch_size", Integral, 1),
    )
    return fixed, schedule, GraphSettings(model.n_neighbors, model.metric)


def step_through(model: SSLMLPClassifier, X: Any, y: Any, graph: Any = None) -> Iterator[Losses]:
    """Fit `model` one epoch at a time. After each, it predicts with what it has learned so far."""
    return model._fit_epochs(X, y, graph, lambda update: None)
