"""This module defines a learner, the evidence that it is given, and the opinion that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Copies, Graph, connect, find_neighbours
from sslviz.learners.features import Features
from sslviz.propagation import LEAK, HarmonicSolution, Prior

MOST_POINTS, MOST_LABELS = 2000, 600
"""The learners are judged on a sample of this size, however large the data."""
MOST_LEAK = 0.03


class Opinion(NamedTuple):
    scores: Array  # (K, nodes); a node's sum to about 1
    nearness: Array | float = 1.0
    """The scores of each node count this much, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The evidence is the labels (n,), with -1 for none, and the prior that they correct."""

    graph: Graph
    labels: Array
    prior: Prior | None = None
    solved: HarmonicSolution | None = None
    rule: str = "centred"
    sizes: Array | None = None
    """Class mass normalization expects these sizes (K,), or else each class's labels plus 1."""

    @property
    def solution(self) -> HarmonicSolution:
        """Python 3.11 locks a cached property for all instances, so a key must not enter one."""
        return self.solved or self._own_solution

    @cached_property
    def _own_solution(self) -> HarmonicSolution:
        return HarmonicSolution(self.graph, self.labels, self.prior, leak=leak_for(self.prior))

    @cached_property
    def classes(self) -> Array:
        """Return the IDs (K,) of the classes that have a label or a prior, ascending."""
        given = self.labels[self.labels >= 0]
        return np.union1d(given, self.prior.classes if self.prior else given)

    @cached_property
    def nodes(self) -> Array:
        """Return the labeled nodes (l,), ascending."""
        return np.unique(self.graph.node_of[self.labels >= 0])

    @cached_property
    def targets(self) -> Array:
        """Return each class's share (K, l) among the labels of each labeled node."""
        return self.graph.class_shares(self.labels, self.classes)[self.nodes].toarray().T

    def expected(self, nodes: Array | slice) -> Array:
        """Return the scores (K, nodes) before any label: the prior, and the rest spread evenly."""
        even = np.full((len(self.classes), 1), 1 / len(self.classes), np.float32)
        if not self.prior or not self.prior.trust:
            return even
        known = self.prior.trust * self.prior.over(self.classes, nodes)
        return known + even * (1 - known.sum(axis=0))


class Sample(NamedTuple):
    """A sample holds some of the labeled nodes, and enough others to make a small graph."""

    nodes: Array  # in the whole graph
    evidence: Evidence  # on the small graph

    @classmethod
    def of(cls, features: Features, labels: Array, seed: int) -> "Sample":
        graph, rng = features.graph, np.random.default_rng(seed)
        given = np.full(graph.size, -1)
        given[graph.node_of[labels >= 0]] = labels[labels >= 0]
        labeled = rng.permutation(np.flatnonzero(given >= 0))[:MOST_LABELS]
        others = rng.permutation(np.flatnonzero(~graph.empty & (given < 0)))
        nodes = np.sort(np.r_[labeled, others[: MOST_POINTS - len(labeled)]])
        settings, points, each = features.settings, graph.points[nodes], np.arange(len(nodes))
        neighbours = find_neighbours(points, settings.k, settings.distance, seed)
        copies = Copies(each, each, np.ones_like(each), each < 0)
        small = connect(copies, points, neighbours, settings.weights)
        return cls(nodes, Evidence(small, given[nodes]))

    @property
    def labeled(self) -> Array:
        """Return the labeled nodes (l,) in the numbers of the whole graph."""
        return self.nodes[self.evidence.nodes]

    def given(self, prior: Prior | None) -> "Sample":
        """Return the sample with this `prior` of the whole graph."""
        part = prior and prior._replace(shares=prior.shares[:, self.nodes])
        return Sample(self.nodes, replace(self.evidence, prior=part))


class Learner(ABC):
    """A learner is made from the features and its parameters, and then follows every answer."""

    parameters_type: ClassVar[type]
    """This named tuple of arrays and numbers is the learner's whole state, which a fit stores."""
    title: ClassVar[str]
    """The pages call it this, in the middle of a sentence."""

    def __init__(self, features: Features, parameters: Any) -> None:
        """Do nothing costly here. The features may have more nodes than they had at the fit."""
        self.features, self.parameters = features, parameters

    @staticmethod
    @abstractmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        """Return the weight to expect before any answer, if these weak learners are `trusted`.

        With 0, the learner is left out.
        """

    @classmethod
    @abstractmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Any:
        """Return the parameters. This runs at each refit."""

    @abstractmethod
    def opinion(self, evidence: Evidence) -> Opinion:
        """Score every node. This runs after each answer."""

    @abstractmethod
    def left_out(self, evidence: Evidence) -> Opinion:
        """Score each labeled node as if it alone had no label."""

    def held_out(self, evidence: Evidence, sample: Sample, seed: int) -> Opinion:
        """Score the sample's labeled nodes by a model that owes nothing to their labels.

        The combiner judges by this. Override it if `fit` can learn single labels by heart.
        """
        scores, nearness = self.left_out(evidence)
        places = np.searchsorted(evidence.nodes, sample.labeled)
        scores = scores[np.isin(evidence.classes, sample.evidence.classes)]
        return Opinion(scores[:, places], np.broadcast_to(nearness, len(evidence.nodes))[places])

    def prepare(self) -> None:  # noqa: B027
        """Do now, in the background, the costly part of the first `opinion`."""

    def importances(self, evidence: Evidence) -> Array | None:
        """Return how much it relies on each of the features' `columns`, (d,), at any scale."""
        return None


def leak_for(prior: Prior | None) -> float:
    """Return the leak. Where a prior speaks for far rows, a label reaches about a class's size."""
    if not prior:
        return LEAK
    classes, nodes = prior.shares.shape
    return max(LEAK, min(classes / nodes, MOST_LEAK) * prior.trust)
