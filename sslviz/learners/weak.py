"""A weak learner has an opinion before any answer. Together, such opinions are the prior.

Every other learner starts from the prior, and learns from the answers only what it got wrong.
"""

from abc import abstractmethod
from collections.abc import Collection
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.graph.growing import inherited
from sslviz.learners.features import Features
from sslviz.learners.learner import Evidence, Learner, Opinion, Sample
from sslviz.propagation import Prior
from sslviz.propagation.rules import inverse

KEPT = 5
"""A fit stores the shares of so many classes for each node."""
ROUNDS = 5
LABEL_WEIGHT = 10
"""While the shares are made, a label weighs as much as so many predictions."""
FIRST_ROUND = 0.3
"""The first round has this share in the result, so doubt remains where later rounds disagree."""
CORRECTIONS = 12
"""An answer spreads so many steps while the shares are made."""


class Answers(NamedTuple):
    nodes: Array  # (l,)
    targets: Array  # (l, K)


class Shares(NamedTuple):
    """These parameters hold the shares compactly, by each node's likeliest classes."""

    classes: Array  # (K,)
    places: Array  # (kept, m) in `classes`
    shares: Array  # (kept, m)


class WeakLearner(Learner):
    """Without parameters, it says what it would before any answer."""

    parameters_type: ClassVar[type] = Shares

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        return 0

    @staticmethod
    @abstractmethod
    def usual_trust(features: Features) -> float:
        """Return its usual weight in the prior, against 1 for having no prior at all.

        With more than 1 it counts before any answer, and with 0 it is left out.
        """

    @staticmethod
    @abstractmethod
    def infer(features: Features, classes: Array, answers: Answers) -> Array:
        """Return the shares (m, K) of the `classes`, and zeros for a node that it cannot judge."""

    @classmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Shares:
        classes = np.union1d(features.weak.classes, evidence.classes)
        given = evidence.graph.class_shares(evidence.labels, classes)[evidence.nodes]
        answers = Answers(evidence.nodes, given.toarray().astype(np.float32))
        shares = cls.infer(features, classes, answers).T
        places = np.argpartition(-shares, min(KEPT, len(classes)) - 1, axis=0)[:KEPT]
        kept = np.take_along_axis(shares, places, axis=0).astype(np.float16)
        return Shares(classes, places.astype(np.int16), kept)

    @cached_property
    def prior(self) -> Prior:
        """What was not kept is spread evenly. A node that was added since borrows a neighbour's."""
        graph, stored = self.features.graph, self.parameters
        if stored is None:
            return self.zero_shot
        kept = inherited(graph, stored.shares).astype(np.float32)
        rest = np.maximum(1 - kept.sum(axis=0), 0) * kept.any(axis=0) / len(stored.classes)
        shares = np.tile(rest, (len(stored.classes), 1))
        np.put_along_axis(shares, inherited(graph, stored.places), kept + rest, axis=0)
        return Prior(stored.classes, shares)

    @property
    def zero_shot(self) -> Prior:
        features, classes = self.features, self.features.weak.classes
        if type(self) not in features.zero_shot:
            nothing = Answers(classes[:0], np.zeros((0, len(classes)), np.float32))
            shares = self.infer(features, classes, nothing).T
            features.zero_shot[type(self)] = np.ascontiguousarray(shares, np.float32)
        return Prior(classes, features.zero_shot[type(self)])

    def opinion(self, evidence: Evidence) -> Opinion:
        shares, nearness = opinion_of(self.prior, evidence.classes, slice(None))
        return Opinion(shares.copy(), nearness)

    def left_out(self, evidence: Evidence) -> Opinion:
        return opinion_of(self.prior, evidence.classes, evidence.nodes)

    def held_out(self, evidence: Evidence, sample: Sample, seed: int) -> Opinion:
        return opinion_of(self.zero_shot, sample.evidence.classes, sample.labeled)


def opinion_of(prior: Prior, classes: Array, nodes: Array | slice) -> Opinion:
    shares = prior.over(classes, nodes)
    return Opinion(shares, (shares.sum(axis=0) > 0).astype(np.float32))


def corrected(walk: Sparse, shares: Array, answers: Answers) -> Array:
    """Add to `shares` the answers' differences from them, spread a few steps along the graph."""
    if not len(answers.nodes):
        return shares
    differences = answers.targets - shares[answers.nodes]
    spread = np.zeros_like(shares)
    for _ in range(CORRECTIONS):
        spread[answers.nodes] = differences
        spread = walk @ spread
    return summing_to_one(np.maximum(shares + spread, 0))


def summing_to_one(rows: Array) -> Array:
    return rows * inverse(rows.sum(axis=1, keepdims=True))
