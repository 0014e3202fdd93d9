"""A model of tags learns each pair of a row and a tag as it was given, or else as predicted."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.learners.tags import TagBeliefs, TagModel
from sslviz.log.tag_values import pack
from sslviz.loop.tags import aims_at_f1, evidence_of
from sslviz.models.field_model import FieldModel
from sslviz.models.predictors import Line, Trees
from sslviz.models.recipes import Recipe
from sslviz.models.scaling import Scaling
from sslviz.models.ssl_mlp import Callback
from sslviz.models.teaching import MOST_RIVAL_ROWS, MOST_ROWS, Fitted, Lesson, Teacher
from sslviz.table.cells import spread
from sslviz.tag_result import TagResult


@dataclass(frozen=True, eq=False)
class TagTeacher(Teacher):
    result: TagResult
    output: ClassVar[str] = "sigmoid"
    recipe: ClassVar[Recipe] = Recipe(graph_weight=0.003, weight_decay=0.01)
    """Neighbours share only some of their tags, so the graph's term is weaker than for classes."""

    @cached_property
    def ids(self) -> Array:
        return self.result.state.tags

    def lesson(self, hidden: Array, *, anew: bool = False) -> Lesson:
        """A pair that is neither given nor predicted is unknown, and has the target NaN."""
        state, node_of = self.result.state, self.result.graph.node_of
        beliefs = self._beliefs_without(hidden) if anew else self.result.beliefs
        is_given, usable = state.labels >= 0, beliefs.reached[node_of]
        usable[state.pairs.rows] = True
        given, inferred = (np.flatnonzero(~hidden & usable & e) for e in (is_given, ~is_given))
        rows = np.r_[given, inferred[spread(len(inferred), MOST_ROWS)]]

        targets, decided = beliefs.probabilities.T[node_of[rows]], beliefs.applies.T[node_of[rows]]
        targets[~beliefs.reached[node_of[rows]]] = np.nan
        _, here, there = np.intersect1d(rows, state.pairs.rows, return_indices=True)
        said = state.pairs.labels[there]
        targets[here] = np.where(said >= 0, said, targets[here])
        decided[here] = np.where(said >= 0, said == 1, decided[here])
        return Lesson(rows, targets, decided, len(given))

    def labels_by(self, model: FieldModel, rows: Array) -> Array:
        return pack(model.decide(self.dataset.features[rows])[0], self.ids)

    def _fit(self, kind: str, X: Matrix, lesson: Lesson, callback: Callback) -> Fitted:
        """The threshold is where the model gives the lesson's rows as many tags as they have."""
        if kind == "forest":
            trees, chances = Trees.fit_tags(X, lesson.decided)
            return Fitted(Scaling.of(X), trees, None, threshold_for(chances, lesson.decided.sum()))
        if kind == "logistic":
            fit = Fitted(scaling := Scaling.of(X), Line.fit_tags(X, lesson.targets, scaling))
        else:
            fit = super()._fit(kind, X, lesson, callback)
        some = spread(len(lesson.rows), MOST_RIVAL_ROWS)
        chances = fit.predictor.probabilities(X[some], fit.scaling)
        return fit._replace(threshold=threshold_for(chances, lesson.decided[some].sum()))

    def _beliefs_without(self, hidden: Array) -> TagBeliefs:
        graph = self.result.graph
        evidence = evidence_of(self.result.state, graph)
        kept = np.flatnonzero(~np.isin(evidence.nodes, graph.node_of[hidden]))
        features, by_f1 = self.result.setup.features, aims_at_f1(self.result.state)
        return TagModel(features, 0).believe(evidence.take(kept), features.weak, len(kept), by_f1)


def threshold_for(chances: Array, count: int) -> float:
    """Return the middle of the gap between `chances` that leaves the nearest to `count` above."""
    values, sizes = np.unique(chances, return_counts=True)
    edges, above = np.r_[0, values, 1], chances.size - np.r_[0, np.cumsum(sizes)]
    gap = np.abs(above - count).argmin()
    return float(edges[gap : gap + 2].mean())
