"""This module lists the methods to compare. Each learns from training rows and labels test rows."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.graph import Graph, nearest
from sslviz.learners import propagate
from sslviz.models import LapRLSClassifier, Recipe, SSLMLPClassifier
from sslviz.models.predictors import logistic_regression, random_forest
from sslviz.models.scaling import Scaling
from sslviz.models.ssl_mlp import read_settings
from sslviz.progress import Progress, silent


@dataclass(frozen=True)
class Overrides:
    """These settings replace the defaults. γ and κ are for SSL-MLP, and k is for the graph."""

    graph_weight: float | None = None
    entropy_weight: float | None = None
    weight_decay: float | None = None
    pretrain: bool | None = None
    hidden_units: int | None = None
    k: int = 10

    def __post_init__(self) -> None:
        read_settings(self.perceptron(seed=0))

    def perceptron(self, seed: int) -> SSLMLPClassifier:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return SSLMLPClassifier(n_neighbors=given.pop("k"), random_state=seed, **given)


class Task(NamedTuple):
    """A task holds all that a method may see, which leaves out the test rows' classes."""

    train: Matrix  # (n, d)
    test: Matrix  # (t, d)
    graph: Graph | None  # of the training rows
    distance: str
    overrides: Overrides
    memo: dict
    """Fits on this graph keep here the work that they have in common."""
    progress: Progress = silent


class MethodResult(NamedTuple):
    classes: Array  # (t,)
    recipe: Recipe | None = None


def ssl_mlp(task: Task, y: Array, seed: int) -> MethodResult:
    model = task.overrides.perceptron(seed).fit(
        task.train,
        _as_names(y),
        graph=task.graph,
        callback=lambda update: task.progress(update.share, update.doing),
    )
    return MethodResult(model.predict(task.test).astype(int), model.recipe_)


def mlp(task: Task, y: Array, seed: int) -> MethodResult:
    """Train as for SSL-MLP, with the same choice of λ, but without the terms on unlabeled rows."""
    supervised = replace(task.overrides, graph_weight=0, entropy_weight=0, pretrain=False)
    return ssl_mlp(task._replace(graph=None, overrides=supervised), y, seed)


def laprls(task: Task, y: Array, seed: int) -> MethodResult:
    model = LapRLSClassifier(graph_weight="auto")
    model.fit(task.train, _as_names(y), graph=task.graph, memo=task.memo)
    return MethodResult(model.predict(task.test).astype(int))


def harmonic(task: Task, y: Array, seed: int) -> MethodResult:
    """Propagate over the training rows, and let the nearest of them vote on each test row."""
    assert task.graph is not None
    inferred = np.where(y >= 0, y, propagate(task.graph, y).best[task.graph.node_of])
    reached = np.flatnonzero(inferred >= 0)
    voters, distances = nearest(task.train[reached], task.test, task.overrides.k, task.distance)
    # The votes are weighted by the kernel that the graph's own edges use.
    weights = np.exp(-4 * (distances / np.maximum(distances[:, -1:], 1e-30)) ** 2)
    votes = np.zeros((len(voters), y.max() + 1))
    np.add.at(votes, (np.arange(len(voters))[:, None], inferred[reached[voters]]), weights)
    return MethodResult(votes.argmax(axis=1))


def logistic(task: Task, y: Array, seed: int) -> MethodResult:
    scaling, known = Scaling.of(task.train), y >= 0
    if len(classes := np.unique(y[known])) < 2:
        return MethodResult(np.repeat(classes, task.test.shape[0]))
    model = logistic_regression(scaling.apply(task.train[known]), y[known])
    return MethodResult(model.predict(scaling.apply(task.test)))


def forest(task: Task, y: Array, seed: int) -> MethodResult:
    return MethodResult(random_forest(task.train[y >= 0], y[y >= 0], seed).predict(task.test))


def _as_names(y: Array) -> Array:
    """Return `y` as text, so that a draw of class 1 alone is not read as the classes -1 and 1."""
    return y.astype(str)


class Method(NamedTuple):
    title: str
    phrase: str
    """This is its name within a sentence."""
    predict: Callable[[Task, Array, int], MethodResult]
    uses_graph: bool = False
    """It learns from the unlabeled rows too."""


METHODS = {
    "ssl-mlp": Method("SSL-MLP", "SSL-MLP", ssl_mlp, uses_graph=True),
    "mlp": Method("Supervised MLP", "the supervised MLP", mlp),
    "laprls": Method("LapRLS", "LapRLS", laprls, uses_graph=True),
    "harmonic": Method("Harmonic propagation", "harmonic propagation", harmonic, uses_graph=True),
    "logistic": Method("Logistic regression", "logistic regression", logistic),
    "forest": Method("Random forest", "the random forest", forest),
}
