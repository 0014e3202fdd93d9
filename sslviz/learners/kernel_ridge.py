"""This module fits the broad trend of the labels by kernel ridge regression.

    s = P + (Y - P_L) (K_LL + λI)⁻¹ K_L·

Propagation trusts each label in full, so where classes overlap it spreads their noise. A wide
kernel averages that noise away, and is blind to the fine structure that the graph sees. The kernel
is a sum: exp(-d² / variance) on dense features, the cosine of the words, and a term for two nodes
that were guessed alike.
"""

from collections.abc import Collection
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.learners.features import Features
from sslviz.learners.learner import Evidence, Learner, Opinion
from sslviz.table.cells import spread

PENALTIES = 0.1, 0.3, 1.0, 3.0
"""A refit takes the λ with the least leave-one-out error."""
OFFSET = 0.3
"""This is added to the kernel, so that one class may be the likelier everywhere."""
SAME_GUESS, BY_CONFIDENCE = 0.5, 2.0
"""The errors of one guess may be alike so much, and may vary with its confidence so much."""
MOST_LABELS, MOST_VALUES = 800, 1 << 26
"""It learns from so many labels, or from fewer where their rows of the kernel are too large."""


class Penalty(NamedTuple):
    penalty: float = 1.0


class KernelRidge(Learner):
    parameters_type: ClassVar[type] = Penalty
    title: ClassVar[str] = "patterns in the answers"

    def __init__(self, features: Features, parameters: Penalty) -> None:
        super().__init__(features, parameters)
        self._held, self._rows = np.zeros(0, np.intp), np.zeros((0, features.graph.size), "f4")

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        """It learns the errors of guesses sooner than the others do."""
        return 1.2 if "guesses" in trusted else 0.2

    @classmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Penalty:
        learner = cls(features, Penalty())
        nodes, residuals = learner._support(evidence)
        values, vectors = np.linalg.eigh(learner._kernel(nodes, nodes).astype(float))
        turned = residuals @ vectors

        def error(penalty: float) -> float:
            scaled = vectors / (values + penalty)
            return float(np.square(turned @ scaled.T / (scaled * vectors).sum(axis=1)).sum())

        return Penalty(min(PENALTIES, key=error))

    def opinion(self, evidence: Evidence) -> Opinion:
        nodes, residuals = self._support(evidence)
        places = self._hold(nodes)
        gram = self._rows[places[:, None], nodes].astype(float)
        factors = np.zeros((len(residuals), len(self._held)), np.float32)
        factors[:, places] = solve_ridge(gram, self.parameters.penalty, residuals.T).T
        scores = factors @ self._rows[: len(self._held)]
        scores += evidence.expected(slice(None))
        return Opinion(scores)

    def left_out(self, evidence: Evidence) -> Opinion:
        nodes, residuals = self._support(evidence)
        kernel, places = self._kernel(nodes, evidence.nodes), np.searchsorted(evidence.nodes, nodes)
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
        gram = self._kernel(nodes, nodes).astype(float)
        factors = solve_ridge(gram, self.parameters.penalty, residuals.T).T
        return (factors - factors.mean(axis=1, keepdims=True)) @ values[nodes]

    def _support(self, evidence: Evidence) -> tuple[Array, Array]:
        """Return the nodes to learn from, and their residuals (K, nodes).

        Of too many labels it takes a random sample, which changes little as more come.
        """
        most = int(np.clip(MOST_VALUES // self.features.graph.size, 50, MOST_LABELS))
        shuffled = evidence.nodes.astype(np.uint32) * np.uint32(2654435761)  # Knuth's hash
        some = np.sort(np.argsort(shuffled)[:most])
        nodes = evidence.nodes[some]
        return nodes, evidence.targets[:, some] - evidence.expected(nodes)

    def _hold(self, nodes: Array) -> Array:
        """Return the places of these nodes' rows of the kernel, and compute those that are new."""
        new = np.setdiff1d(nodes, self._held)
        if len(self._held) + len(new) > len(self._rows):
            kept = np.isin(self._held, nodes)
            rows = np.empty((len(nodes) + 8 + len(nodes) // 4, self._rows.shape[1]), np.float32)
            rows[: kept.sum()] = self._rows[: len(kept)][kept]
            self._held, self._rows = self._held[kept], rows
        if len(new):
            self._rows[len(self._held) :][: len(new)] = self._kernel(new, None)
            self._held = np.r_[self._held, new]
        order = np.argsort(self._held)
        return order[np.searchsorted(self._held, nodes, sorter=order)]

    def _kernel(self, nodes: Array, others: Array | None) -> Array:
        """Return the kernel (nodes, others), where None stands for all nodes."""
        columns = self.features.columns
        size = columns.shape[0] if others is None else len(others)
        kernel = np.full((len(nodes), size), OFFSET, np.float32)
        if isinstance(columns, np.ndarray):
            which = slice(None) if others is None else others
            gaps = 2 * columns[nodes] @ columns[which].T
            gaps -= self._squares[which]
            gaps -= self._squares[nodes, None]
            kernel += np.exp(np.minimum(gaps, 0) / np.float32(self._variance))
        if (linear := self._linear) is not None:
            if others is None and len(nodes) == 1:
                kernel += linear @ linear[nodes].toarray()[0]
            else:
                kernel += (
                    (linear if others is None else linear[others]) @ linear[nodes].T
                ).T.toarray()
        return kernel

    @cached_property
    def _squares(self) -> Array:
        return row_norms(self.features.columns, squared=True)

    @cached_property
    def _variance(self) -> float:
        return float(variances(self.features.columns).sum()) or 1.0

    @cached_property
    def _linear(self) -> Sparse | None:
        """Return the sparse features (m, d) whose products are part of the kernel."""
        features, graph = self.features, self.features.graph
        blocks = [] if isinstance(features.columns, np.ndarray) else [normalize(features.columns)]
        if (words := features.words()) is not None:
            blocks.append(words)
        for ids, ranks in features.weak.guesses.values():
            guessed = graph.class_shares(ids, features.weak.classes)
            blocks.append(SAME_GUESS**0.5 * guessed)
            if ranks is not None:
                blocks.append(guessed * (BY_CONFIDENCE**0.5 * (ranks[graph.first_row, None] - 0.5)))
        return sparse.hstack(blocks, "csr", np.float32) if blocks else None


def variances(columns: Array) -> Array:
    """Return each column's variance (d,), from a sample of many nodes."""
    return columns[spread(len(columns), 5000)].var(axis=0, dtype=float)


def solve_ridge(gram: Array, penalty: Array | float, right: Array) -> Array:
    """Return (gram + diag(penalty))⁻¹ right, which is ridge regression in its dual form."""
    system = gram.copy()
    system[np.diag_indices_from(system)] += penalty
    return np.linalg.solve(system, right)
