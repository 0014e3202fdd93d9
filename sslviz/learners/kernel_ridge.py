"""This module fits the broad trend of the labels by kernel ridge regression.

    s = P + (Y - P_L) (K_LL + λI)⁻¹ K_L·

Propagation trusts each label in full, so where classes overlap it spreads their noise. A wide
kernel averages that noise away, and is blind to the fine structure that the graph sees.
"""

from collections.abc import Collection
from typing import ClassVar, NamedTuple

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.learners.features import Features
from sslviz.learners.kernel import Kernel, variances
from sslviz.learners.learner import Evidence, Learner, Opinion

PENALTIES = 0.1, 0.3, 1.0, 3.0
"""A refit takes the λ with the least leave-one-out error."""
MOST_LABELS, MOST_VALUES = 800, 1 << 26
"""It learns from so many labels, or from fewer where their rows of the kernel are too large."""


class Penalty(NamedTuple):
    penalty: float = 1.0


class KernelRidge(Learner):
    parameters_type: ClassVar[type] = Penalty
    title: ClassVar[str] = "patterns in the answers"

    def __init__(self, features: Features, parameters: Penalty) -> None:
        super().__init__(features, parameters)
        self._kernel = Kernel(features)

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        """It learns the errors of guesses sooner than the others do."""
        return 1.2 if "guesses" in trusted else 0.2

    @classmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Penalty:
        learner = cls(features, Penalty())
        nodes, residuals = learner._support(evidence)
        values, vectors = np.linalg.eigh(learner._kernel.between(nodes, nodes).astype(float))
        turned = residuals @ vectors

        def error(penalty: float) -> float:
            scaled = vectors / (values + penalty)
            return float(np.square(turned @ scaled.T / (scaled * vectors).sum(axis=1)).sum())

        return Penalty(min(PENALTIES, key=error))

    def opinion(self, evidence: Evidence) -> Opinion:
        nodes, residuals = self._support(evidence)
        places = self._kernel.hold(nodes)
        gram = self._kernel.rows[places[:, None], nodes].astype(float)
        factors = np.zeros((len(residuals), len(self._kernel.rows)), np.float32)
        factors[:, places] = solve_ridge(gram, self.parameters.penalty, residuals.T).T
        scores = factors @ self._kernel.rows
        scores += evidence.expected(slice(None))
        return Opinion(scores)

    def left_out(self, evidence: Evidence) -> Opinion:
        nodes, residuals = self._support(evidence)
        kernel, places = (
            self._kernel.between(nodes, evidence.nodes),
            np.searchsorted(evidence.nodes, nodes),
        )
        gram = kernel[:, places].astype(float)
        precision = solve_ridge(gram, self.parameters.penalty, np.eye(len(nodes)))
        factors = residuals @ precision
        scores = factors @ kernel
        scores[:, places] = residuals - factors / precision.diagonal()
        return Opinion(scores + evidence.expected(evidence.nodes))

    def importances(self, evidence: Evidence) -> Array:
        columns = self.features.columns
        slopes = np.square(self.slopes(evidence, columns)).sum(axis=0)
        return slopes * variances(columns) if isinstance(columns, np.ndarray) else slopes

    def slopes(self, evidence: Evidence, values: Matrix) -> Array:
        """Return (K, d) how each class's score rises along each column of `values` (m, d)."""
        nodes, residuals = self._support(evidence)
        gram = self._kernel.between(nodes, nodes).astype(float)
        factors = solve_ridge(gram, self.parameters.penalty, residuals.T).T
        return (factors - factors.mean(axis=1, keepdims=True)) @ values[nodes]

    def _support(self, evidence: Evidence) -> tuple[Array, Array]:
        """Return the nodes to learn from, and their residuals (K, nodes).

        Of too many labels it takes a random sample, which changes little as more come.
        """
        some = np.sort(np.argsort(shuffled(evidence.nodes))[: most_labels(self.features)])
        nodes = evidence.nodes[some]
        return nodes, evidence.targets[:, some] - evidence.expected(nodes)


def most_labels(features: Features) -> int:
    return int(np.clip(MOST_VALUES // features.graph.size, 50, MOST_LABELS))


def shuffled(nodes: Array) -> Array:
    """Return a key for each node that sorts them in a fixed random order, by Knuth's hash."""
    return nodes.astype(np.uint32) * np.uint32(2654435761)


def solve_ridge(gram: Array, penalty: Array | float, right: Array) -> Array:
    """Return (gram + diag(penalty))⁻¹ right, which is ridge regression in its dual form."""
    system = gram.copy()
    system[np.diag_indices_from(system)] += penalty
    return np.linalg.solve(system, right)
