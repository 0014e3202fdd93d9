"""This module predicts tags, by kernel ridge regression on each tag's answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.features import Features
from sslviz.learners.kernel_ridge import KernelRidge, Penalty, solve_ridge


class TagEvidence(NamedTuple):
    tags: Array  # (K,) their IDs, ascending
    nodes: Array  # (l,) ascending
    labels: Array  # (K, l) 1 where the tag applies, 0 where it does not, and -1 where it is unknown


@dataclass(frozen=True, eq=False)
class TagBeliefs:
    classes: Array  # (K,) the tags' IDs, ascending
    probabilities: Array  # (K, m) that each tag applies
    applies: Array  # (K, m) whether it is predicted
    reached: Array  # (m,) whether there is a prediction
    weights: Mapping[str, float]
    """Each learner carries the predictions so far, by its name in `LEARNERS`."""
    converged: bool = True

    @property
    def confidence(self) -> Array:
        """Return (m,) the probability that all of a node's predictions are right."""
        right = np.where(self.applies, self.probabilities, 1 - self.probabilities)
        return right.prod(axis=0) * self.reached


class TagModel:
    """It keeps what does not change from one answer to the next."""

    def __init__(self, features: Features, seed: int) -> None:
        self.features, self._ridge = features, KernelRidge(features, Penalty())

    def prepare(self, node: int) -> None:
        """Start on the work that an answer about this node will need."""

    def believe(self, evidence: TagEvidence) -> TagBeliefs:
        graph, kernel = self.features.graph, self._ridge._kernel(evidence.nodes, None)
        scores = np.zeros((len(evidence.tags), graph.size), np.float32)
        for place, labels in enumerate(evidence.labels):
            known = kernel[labels >= 0]
            gram = known[:, evidence.nodes[labels >= 0]].astype(float)
            scores[place] = solve_ridge(gram, 0.3, labels[labels >= 0]) @ known
        reached = ~graph.empty & bool(len(evidence.nodes))
        chances = np.clip(scores, 0.001, 0.999)
        applies = (chances > 0.5) & reached
        return TagBeliefs(evidence.tags, chances, applies, reached, {"kernel-ridge": 1.0})
