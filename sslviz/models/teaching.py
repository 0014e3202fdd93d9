"""A model learns from all that a project believes: its given labels, and its probabilities.

New rows bring no neighbours, names or guesses, so the project's predictions are how a model gets
what those have shown.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from sklearn.base import clone

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.data import Dataset
from sslviz.learners import Beliefs, believe, learn
from sslviz.models.field_model import KINDS, USUAL_SHARE, FieldModel, Predictor, lengths_of
from sslviz.models.inputs import read_graph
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
    decided: Array
    """These are the targets without their doubt, as `FieldModel.decide` would give them."""
    given: int

    @property
    def is_varied(self) -> bool:
        return bool(np.any(self.decided != self.decided[:1]))

    def at_most(self, count: int) -> "Lesson":
        """Keep up to `count` of the given rows, and as many of all rows."""
        some = np.union1d(spread(self.given, count), spread(len(self.rows), count))
        given = int(np.count_nonzero(some < self.given))
        return Lesson(self.rows[some], self.targets[some], self.decided[some], given)


class Fitted(NamedTuple):
    """These are the parts of a `FieldModel` that depend on its kind."""

    scaling: Scaling
    predictor: Predictor
    recipe: Recipe | None = None
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class Teacher:
    """A teacher trains models on a project's rows, for one field of classes."""

    dataset: Dataset
    result: Result
    estimator: SSLMLPClassifier | None
    output: ClassVar[str] = "softmax"
    recipe: ClassVar[Recipe] = STUDENT

    @cached_property
    def ids(self) -> Array:
        """(K,) The models learn the classes with these IDs."""
        return np.unique(self.result.row_classes[self.result.row_classes >= 0])

    def lesson(self, hidden: Array, *, anew: bool = False) -> Lesson:
        """Return all rows but the `hidden` (n,). `anew` predicts as if those had no labels."""
        node_of, labels = self.result.graph.node_of, np.where(hidden, -1, self.result.state.labels)
        beliefs = self._beliefs_from(labels) if anew else self.result.beliefs
        inferred = np.flatnonzero(~hidden & (labels < 0) & np.isin(beliefs.best, self.ids)[node_of])
        given, inferred = np.flatnonzero(labels >= 0), inferred[spread(len(inferred), MOST_ROWS)]
        believed = beliefs.chance(node_of[inferred, None], self.ids) ** SHARPENING
        targets = np.vstack([labels[given, None] == self.ids, believed]).astype(np.float32)
        targets /= targets.sum(axis=1)[:, None]
        return Lesson(np.r_[given, inferred], targets, targets.argmax(axis=1), len(given))

    def teach(self, kind: str, lesson: Lesson, callback: Callback) -> FieldModel:
        callback(Update(0, ""))
        if kind != "ssl-mlp":
            lesson = lesson.at_most(MOST_RIVAL_ROWS)
        X = self.dataset.features[lesson.rows]
        fit = self._fit(kind, X, lesson, callback)
        radius = float(np.quantile(lengths_of(X, fit.scaling), USUAL_SHARE)) or 1.0
        names: Any = tuple(self.result.state.by_id[id].name for id in self.ids)
        inferred = len(lesson.rows) - lesson.given
        return FieldModel(names, radius=radius, inferred=inferred, **fit._asdict())

    def labels_by(self, model: FieldModel, rows: Array) -> Array:
        """Return the model's labels for these rows, in the form of `Result.row_classes`."""
        return self.ids[model.decide(self.dataset.features[rows])[0]]

    def _fit(self, kind: str, X: Matrix, lesson: Lesson, callback: Callback) -> Fitted:
        if kind == "ssl-mlp":
            student = self._student(len(lesson.rows))
            student.fit(X, lesson.targets, graph=self._edges(lesson.rows), callback=callback)
            return Fitted(student.scaling_, student.network_, student.recipe_)
        scaling = Scaling.of(X)
        return Fitted(scaling, KINDS[kind].fit(X, lesson.decided, len(self.ids), scaling))

    def _beliefs_from(self, labels: Array) -> Beliefs:
        """Return what the project would believe if it had only these labels."""
        result, setup = self.result, self.result.setup._replace(sizes=None)
        if result.fit:
            _, setup = learn(replace(setup.features, learned_graphs={}), labels, 0)
            setup = setup._replace(rule=result.setup.rule)
        return believe(setup.solve(labels), setup)

    def _student(self, rows: int) -> SSLMLPClassifier:
        usual: dict[str, Any] = {
            "hidden_units": usual_hidden_units(len(self.ids)),
            "random_state": 0,
        }
        student = clone(self.estimator) if self.estimator else SSLMLPClassifier(**usual)
        epochs = max(FEWEST_EPOCHS, min(FULL_BATCH_EPOCHS, STEPS * BATCH_SIZE // rows))
        chosen, settings = student.get_params(), self.recipe._asdict() | {"epochs": epochs}
        student.set_params(**{n: settings[n] for n in settings if chosen[n] == "auto"})
        return student.set_params(output=self.output)

    def _edges(self, rows: Array) -> Sparse | None:
        """Return the edges between these rows on which the labels spread, unless k was chosen."""
        graph = self.result.setup.graph
        if self.estimator and self.estimator.n_neighbors != self.result.state.settings.k:
            return None
        return read_graph(graph, len(graph.node_of))[rows][:, rows]
