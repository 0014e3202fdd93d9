"""A model learns from all that a project believes: its given labels, and its probabilities.

New rows bring no neighbours, names or guesses, so the project's predictions are how a model gets
what those have shown. Each kind of model is tried without some of the rows, and judged on those.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.errors import InputError, check_choice
from sslviz.learners import Beliefs, believe, learn
from sslviz.models.inputs import read_graph
from sslviz.models.model_file import KINDS, TITLES, USUAL_SHARE, Model, lengths_of
from sslviz.models.recipes import Recipe
from sslviz.models.scaling import Scaling
from sslviz.models.score import Checks, Score, Stratum, random_checks, score_of
from sslviz.models.ssl_mlp import Callback, SSLMLPClassifier, Update
from sslviz.models.training import BATCH_SIZE, FEWEST_EPOCHS, FULL_BATCH_EPOCHS
from sslviz.result import Result
from sslviz.table.cells import spread

STUDENT = Recipe(graph_weight=0.03, weight_decay=0.003)
"""The probabilities are smooth on the graph already, so its term is weak."""
STEPS = 1500
"""It takes three times the usual, since rows near the borders between classes are learned last."""
MOST_ROWS, MOST_RIVAL_ROWS = 100_000, 20_000
"""SSL-MLP learns from so many of the inferred rows, and the other kinds from so many."""
SHARPENING = 3
"""The probabilities are raised to this power, so that a rare class is not lost in their doubt."""
KEPT_OUT = 0.2
LEAD = 0.005
"""Another kind replaces SSL-MLP if it is ahead by this share of the rows, and a standard error."""
TRIAL_SHARE = 0.6


class _Lesson(NamedTuple):
    """This is what a model is taught. The given rows come first."""

    rows: Array
    targets: Array  # (rows, K)
    given: int


def can_train(result: Result) -> bool:
    return len(np.unique(result.row_classes[result.row_classes >= 0])) > 1


def learn_from(
    dataset: Dataset,
    result: Result,
    *,
    kind: str | None = None,
    estimator: SSLMLPClassifier | None = None,
    callback: Callback | None = None,
) -> Model:
    """Return the best kind of model, or that `kind`. The same project makes the same model.

    `estimator` replaces SSL-MLP's default settings.
    """
    if not can_train(result):
        raise InputError("A model needs labels of two classes or more. Label a few more items.")
    if kind:
        check_choice("kind of model", kind, KINDS)
    tell = callback or (lambda update: None)
    ids, labels = np.unique(result.row_classes[result.row_classes >= 0]), result.state.labels
    teacher = _Teacher(dataset, result, ids, estimator)
    whole = teacher.lesson(result.beliefs, labels, result.row_classes >= 0)

    checks, hidden = random_checks(result), _kept_out(result)
    beliefs = result.beliefs
    if checks:
        hidden[np.isin(result.graph.node_of, result.graph.node_of[checks.rows])] = True
        tell(Update(0, "Learning again without the random checks"))
        beliefs = _beliefs_of(result, np.where(hidden, -1, labels))
    trial = teacher.lesson(beliefs, np.where(hidden, -1, labels), ~hidden)
    kinds, found = [kind] if kind else list(KINDS), {}
    judged = np.flatnonzero(hidden & (result.row_classes >= 0))
    if (checks or not kind) and len(judged) and len(np.unique(trial.targets.argmax(axis=1))) > 1:
        for place, each in enumerate(kinds):
            start, share = TRIAL_SHARE * place / len(kinds), TRIAL_SHARE / len(kinds)
            model = teacher.teach(each, trial, _part(tell, start, share, f"Trying {TITLES[each]}"))
            found[each] = np.full(len(labels), -1)
            rows = np.union1d(judged[spread(len(judged), MOST_RIVAL_ROWS)], _scored(checks, hidden))
            chances = model.predictor.probabilities(dataset.features[rows], model.scaling)
            found[each][rows] = ids[chances.argmax(axis=1)]
    judged = judged[spread(len(judged), MOST_RIVAL_ROWS)]
    right = {each: found[each][judged] == result.row_classes[judged] for each in found}
    best = kind or _best(right)
    final = _part(tell, TRIAL_SHARE, 1 - TRIAL_SHARE, f"Training {TITLES[best]}", final=True)
    return replace(
        teacher.teach(best, whole, final),
        agreements={each: float(np.mean(its)) for each, its in right.items()},
        score=_score(checks, hidden, found[best], labels) if checks and found else None,
    )


class _Teacher(NamedTuple):
    dataset: Dataset
    result: Result
    ids: Array
    estimator: SSLMLPClassifier | None

    def lesson(self, beliefs: Beliefs, labels: Array, usable: Array) -> _Lesson:
        node_of = self.result.graph.node_of
        inferred = np.flatnonzero(usable & (labels < 0) & np.isin(beliefs.best, self.ids)[node_of])
        given, inferred = np.flatnonzero(labels >= 0), inferred[spread(len(inferred), MOST_ROWS)]
        believed = beliefs.chance(node_of[inferred, None], self.ids) ** SHARPENING
        targets = np.vstack([labels[given, None] == self.ids, believed]).astype(np.float32)
        return _Lesson(np.r_[given, inferred], targets / targets.sum(axis=1)[:, None], len(given))

    def teach(self, kind: str, lesson: _Lesson, callback: Callback) -> Model:
        callback(Update(0, ""))
        rows, targets, given = lesson
        if kind != "ssl-mlp":
            some = np.union1d(spread(given, MOST_RIVAL_ROWS), spread(len(rows), MOST_RIVAL_ROWS))
            rows, targets, given = rows[some], targets[some], int(np.count_nonzero(some < given))
        X, recipe = self.dataset.features[rows], None
        if kind == "ssl-mlp":
            student = self._student(len(rows))
            student.fit(X, targets, graph=self._edges(rows), callback=callback)
            scaling, predictor, recipe = student.scaling_, student.network_, student.recipe_
        else:
            scaling = Scaling.of(X)
            predictor = KINDS[kind].fit(X, targets.argmax(axis=1), len(self.ids), scaling)
        radius = float(np.quantile(lengths_of(X, scaling), USUAL_SHARE)) or 1.0
        classes, pipeline = tuple(self.result.state.names(self.ids)), self.dataset.pipeline
        return Model(pipeline, classes, scaling, predictor, radius, recipe, len(rows) - given)

    def _student(self, rows: int) -> SSLMLPClassifier:
        usual: dict[str, Any] = {"hidden_units": max(50, len(self.ids)), "random_state": 0}
        student = clone(self.estimator) if self.estimator else SSLMLPClassifier(**usual)
        epochs = max(FEWEST_EPOCHS, min(FULL_BATCH_EPOCHS, STEPS * BATCH_SIZE // rows))
        chosen, settings = student.get_params(), STUDENT._asdict() | {"epochs": epochs}
        return student.set_params(**{n: settings[n] for n in settings if chosen[n] == "auto"})

    def _edges(self, rows: Array) -> Any:
        """Return the edges between these rows on which the labels spread, unless k was chosen."""
        graph = self.result.setup.graph
        if self.estimator and self.estimator.n_neighbors != self.result.state.settings.k:
            return None
        return read_graph(graph, len(graph.node_of))[rows][:, rows]


def _kept_out(result: Result) -> Array:
    """Return (n,) a random part of the rows, which holds all copies of each."""
    graph = result.graph
    return (np.random.default_rng(0).random(graph.size) < KEPT_OUT)[graph.node_of]


def _beliefs_of(result: Result, labels: Array) -> Beliefs:
    """Return what the project would believe if it had only these labels."""
    setup = result.setup._replace(sizes=None)
    if result.fit:
        setup = learn(setup.features, labels, 0)[1]._replace(rule=setup.rule)
    return believe(setup.solve(labels), setup)


def _best(right: dict[str, Array]) -> str:
    """Choose from whether each kind agrees with the project on each row that it did not see."""
    best = max(right, key=lambda kind: right[kind].mean(), default="ssl-mlp")
    gains = right[best].astype(float) - right["ssl-mlp"] if right else np.zeros(1)
    return best if gains.mean() > max(LEAD, gains.std() / np.sqrt(len(gains))) else "ssl-mlp"


def _scored(checks: Checks | None, hidden: Array) -> Array:
    return (
        np.r_[checks.rows, checks.answered[hidden[checks.answered]]] if checks else np.zeros(0, int)
    )


def _score(checks: Checks, hidden: Array, predicted: Array, labels: Array) -> Score:
    """A check of which nobody could tell counts as wrong."""
    chosen = checks.answered[hidden[checks.answered]]
    return score_of(
        Stratum(
            checks.population,
            int(np.sum(predicted[checks.rows] == checks.answers)),
            len(checks.rows),
        ),
        Stratum(
            len(checks.answered), int(np.sum(predicted[chosen] == labels[chosen])), len(chosen)
        ),
    )


def _part(tell: Callback, start: float, share: float, doing: str, final: bool = False) -> Callback:
    return lambda update: tell(Update(start + share * update.share, doing, update.losses, final))
