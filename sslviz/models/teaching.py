"""A model learns from all that a project believes: its given labels, and its probabilities.

New rows bring no neighbours, names or guesses, so the project's predictions are how a model gets
what those have shown.
"""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from sslviz.arrays import Array, Sparse
from sslviz.data import Dataset
from sslviz.learners import Beliefs
from sslviz.models.inputs import read_graph
from sslviz.models.model_file import KINDS, USUAL_SHARE, Model, lengths_of
from sslviz.models.recipes import Recipe
from sslviz.models.scaling import Scaling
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


def usual_hidden_units(classes: int) -> int:
    return max(50, classes)


class Lesson(NamedTuple):
    """This is what a model is taught. The given rows come first."""

    rows: Array
    targets: Array  # (rows, K)
    given: int


class Teacher(NamedTuple):
    """A teacher trains models on a project's rows, for the classes `ids`."""

    dataset: Dataset
    result: Result
    ids: Array
    estimator: SSLMLPClassifier | None

    def lesson(self, beliefs: Beliefs, labels: Array, usable: Array) -> Lesson:
        """Return the rows with `labels` (n,), and the `usable` (n,) others with their beliefs."""
        node_of = self.result.graph.node_of
        inferred = np.flatnonzero(usable & (labels < 0) & np.isin(beliefs.best, self.ids)[node_of])
        given, inferred = np.flatnonzero(labels >= 0), inferred[spread(len(inferred), MOST_ROWS)]
        believed = beliefs.chance(node_of[inferred, None], self.ids) ** SHARPENING
        targets = np.vstack([labels[given, None] == self.ids, believed]).astype(np.float32)
        return Lesson(np.r_[given, inferred], targets / targets.sum(axis=1)[:, None], len(given))

    def teach(self, kind: str, lesson: Lesson, callback: Callback) -> Model:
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
        usual: dict[str, Any] = {
            "hidden_units": usual_hidden_units(len(self.ids)),
            "random_state": 0,
        }
        student = clone(self.estimator) if self.estimator else SSLMLPClassifier(**usual)
        epochs = max(FEWEST_EPOCHS, min(FULL_BATCH_EPOCHS, STEPS * BATCH_SIZE // rows))
        chosen, settings = student.get_params(), STUDENT._asdict() | {"epochs": epochs}
        return student.set_params(**{n: settings[n] for n in settings if chosen[n] == "auto"})

    def _edges(self, rows: Array) -> Sparse | None:
        """Return the edges between these rows on which the labels spread, unless k was chosen."""
        graph = self.result.setup.graph
        if self.estimator and self.estimator.n_neighbors != self.result.state.settings.k:
            return None
        return read_graph(graph, len(graph.node_of))[rows][:, rows]
