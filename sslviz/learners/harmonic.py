"""This module makes a learner of harmonic propagation, which also learns the graph's distance."""

from collections.abc import Collection
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners.distance import learn_distance, learned_graph, search_afresh
from sslviz.learners.features import Features
from sslviz.learners.learner import Evidence, Learner, Opinion, Sample
from sslviz.propagation import RULES, HarmonicSolution, leave_one_out

FAR = 0.25
"""Scores count half where the labels reach a node this much as well as the average node."""


class Distance(NamedTuple):
    projection: Array = np.zeros((0, 0), np.float32)
    """The labels spread on the graph of the points times this map (d, d), unless it is empty."""


class Harmonic(Learner):
    parameters_type: ClassVar[type] = Distance
    title: ClassVar[str] = "similar items"

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        """The errors of real models' guesses seldom follow the graph."""
        return 0.3 if "guesses" in trusted else 0.6

    @classmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Distance:
        """Words are too many to weigh, and one feature too few. Names learn their own distance."""
        points = features.graph.points
        can_learn = isinstance(points, np.ndarray) and points.shape[1] > 1
        if not (can_learn and len(evidence.nodes) > 1) or (evidence.prior and features.weak.names):
            return Distance()
        if features.is_large:
            evidence = Sample.of(features, evidence.labels, seed).evidence
        return Distance(_projection(evidence, seed)) if _has_two_classes(evidence) else Distance()

    def opinion(self, evidence: Evidence) -> Opinion:
        return _read(evidence, leave_out=False)

    def left_out(self, evidence: Evidence) -> Opinion:
        return _read(evidence, leave_out=True)

    def held_out(self, evidence: Evidence, sample: Sample, seed: int) -> Opinion:
        """Score each half of the labels under the distance that the other half taught.

        In large data the distance is older than most labels, and is taken as it is.
        """
        small, projection = sample.evidence, self.parameters.projection
        if self.features.is_large or not projection.size:
            graph = self._projected(small.graph, projection, seed)
            return self.left_out(replace(small, graph=graph))
        scores, nearness = np.empty(small.targets.shape, np.float32), np.empty(len(small.nodes))
        by_class = np.argsort(small.labels[small.nodes], kind="stable")
        for hidden in (by_class[::2], by_class[1::2]):
            labels, graph = small.labels.copy(), small.graph
            labels[small.nodes[hidden]] = -1
            if _has_two_classes(taught := replace(small, labels=labels)):
                projection = _projection(taught, seed)
                graph = self._projected(graph, projection, seed)
            found = self.left_out(replace(small, graph=graph))
            scores[:, hidden] = found.scores[:, hidden]
            nearness[hidden] = np.asarray(found.nearness)[hidden]
        return Opinion(scores, nearness)

    def importances(self, evidence: Evidence) -> Array | None:
        """Return each column's part in the distance between the classes' mean points."""
        columns, graph = self.features.columns, self.features.graph
        if not isinstance(columns, np.ndarray) or self.features.settings.distance == "picture":
            return None
        is_reduced = columns.shape[1] > graph.points.shape[1]
        axes = graph.frame["axes"].T if is_reduced else np.eye(columns.shape[1])
        if self.parameters and self.parameters.projection.size:
            axes = axes @ self.parameters.projection
        means = normalize(evidence.targets, "l1") @ columns[evidence.nodes]
        means -= means.mean(axis=0)
        return np.maximum((means * (means @ axes @ axes.T)).sum(axis=0), 0)

    def _projected(self, graph: Graph, projection: Array, seed: int) -> Graph:
        return learned_graph(graph, self.features.settings, projection, seed, search_afresh)


def reach_of(solution: HarmonicSolution, values: Array) -> Array:
    """Return how much the labels and the prior have to say at each node, from 0 to 1."""
    sums = values.sum(axis=0, dtype=np.float32)
    return np.where(sums > solution.solver.floor, np.minimum(sums, 1), 0)


def _read(evidence: Evidence, leave_out: bool) -> Opinion:
    """Apply the decision rule. Left-out values get the same tilt as all the others."""
    solution, rule, sizes = evidence.solution, evidence.rule, evidence.sizes
    values = np.maximum(solution.values, 0, dtype=np.float32)
    reach = reach_of(solution, values)
    solid = (solution.graph.counts * (reach > 0)).astype(np.float32)
    inferred = solid * solution.solver.free
    usual_reach = float(reach @ inferred / max(inferred.sum(), 1))
    if sizes is None:
        given = np.searchsorted(solution.classes, solution.labels[solution.labels >= 0])
        sizes = np.bincount(given, minlength=len(values)) + 1.0
    # Centred on the inferred rows alone, the last few would be split up even if all are alike.
    tilt = RULES[rule](values, solid if rule == "centred" else inferred, sizes)
    tilt = tilt.faded(solution.prior.trust) if rule == "centred" else tilt
    if leave_out:
        values = leave_one_out(solution)[1]
        reach = reach_of(solution, values)
    scores = tilt.scores(values)
    scores += tilt.offset.mean()
    return Opinion(scores, reach / (reach + np.float32(FAR * usual_reach + 1e-20)))


def _has_two_classes(evidence: Evidence) -> bool:
    return len(evidence.nodes) > 1 and np.ptp(evidence.targets.argmax(axis=0)) > 0


def _projection(evidence: Evidence, seed: int) -> Array:
    graph = evidence.graph
    scores, nearness = _read(evidence, leave_out=False)
    scores[:, evidence.nodes] = evidence.targets
    inferred = np.where(np.asarray(nearness) > 0, scores.argmax(axis=0), -1)
    is_given = np.isin(np.arange(graph.size), evidence.nodes)
    return learn_distance(graph.points, inferred, is_given, seed)
