"""This module has a random forest (Breiman 2001), for classes that follow from a few columns.

The trees are grown at a refit. A leaf's scores are the mean of all labels that fall into it, so
they follow every answer and every undo.
"""

from collections.abc import Collection
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.learners.features import Features
from sslviz.learners.learner import Evidence, Learner, Opinion
from sslviz.propagation.rules import inverse

TREES = 60
KINDS = DecisionTreeClassifier, ExtraTreeClassifier
"""The trees take turns. The first kind finds exact thresholds, and the second smooths them."""
MOST_LABELS = 1500
MOST_TRIED = 150
"""A split tries so many columns."""
MOST_SPARSE = 300
"""Of sparse features, the trees see those that the most labeled nodes have."""
MOST_LEAVES = 1 << 24
"""Each node's leaf in each tree is kept, so fewer trees score very many nodes."""


class Seedling(NamedTuple):
    """The trees grow from these again, so no tree need be stored."""

    nodes: Array
    labels: Array
    """These are classes (l,), or whether each tag applies (l, K)."""
    seed: int


class Forest(Learner):
    parameters_type: ClassVar[type] = Seedling
    title: ClassVar[str] = "rules on columns"

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        return 0.2 if features.is_table else 0.05 if features.helpful else 0

    @classmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Seedling:
        some = np.sort(np.random.default_rng(seed).permutation(len(evidence.nodes))[:MOST_LABELS])
        return Seedling(evidence.nodes[some], evidence.targets[:, some].argmax(axis=0), seed)

    def opinion(self, evidence: Evidence) -> Opinion:
        leaves = self._all_leaves
        labeled = leaves[evidence.nodes]
        means = _residual_sums(labeled, evidence) * inverse(labeled.sum(axis=0))[:, None]
        means /= leaves.indptr[1]
        return Opinion((leaves @ means).T + evidence.expected(slice(None)))

    def left_out(self, evidence: Evidence) -> Opinion:
        """Ask the trees that did not see the node, and take its own label out of their leaves."""
        nodes, grown_on = evidence.nodes, self.parameters.nodes
        leaves = self._leaves(nodes, TREES)
        unseen = np.ones((len(nodes), TREES), bool)
        _, here, there = np.intersect1d(nodes, grown_on, return_indices=True)
        unseen[here] = self._draws[:, there].T == 0
        others = leaves.sum(axis=0)[leaves.indices].reshape(unseen.shape) - 1
        unseen &= others > 0
        shares = unseen * inverse(others) * inverse(unseen.sum(axis=1, keepdims=True))
        asked = sparse.csr_array((shares.ravel(), leaves.indices, leaves.indptr), leaves.shape)
        expected = evidence.expected(nodes)
        own = (evidence.targets - expected) * shares.sum(axis=1)
        return Opinion((asked @ _residual_sums(leaves, evidence)).T - own + expected)

    def prepare(self) -> None:
        _ = self._all_leaves

    def importances(self, evidence: Evidence) -> Array:
        found = np.zeros(self._columns.shape[1])
        found[self._used] = np.sum([tree.feature_importances_ for tree in self._trees], axis=0)
        return found

    @cached_property
    def _columns(self) -> Matrix:
        """Return the table's columns and the helpful side columns. A text has only the latter."""
        own, beside = self.features.columns, self.features.beside
        if beside is None:
            return own
        return np.hstack([own, beside]) if self.features.is_table else beside

    @cached_property
    def _used(self) -> Array | slice:
        columns = self._columns
        if isinstance(columns, np.ndarray):
            return slice(None)
        holders = columns[self.parameters.nodes].count_nonzero(axis=0)
        return np.sort(np.argsort(-holders, kind="stable")[:MOST_SPARSE])

    def _values(self, nodes: Array | slice) -> Array:
        values = self._columns[nodes][:, self._used]
        return np.ascontiguousarray(
            values if isinstance(values, np.ndarray) else values.toarray(), "f4"
        )

    @cached_property
    def _draws(self) -> Array:
        """Return how often each tree's bootstrap sample holds each node, (trees, l)."""
        count, rng = len(self.parameters.nodes), np.random.default_rng(self.parameters.seed)
        return rng.multinomial(count, np.full(count, 1 / count), TREES).astype(float)

    @cached_property
    def _trees(self) -> list[DecisionTreeClassifier]:
        nodes, labels, seed = self.parameters
        values, random = self._values(nodes), np.random.RandomState(seed)
        tried = min(MOST_TRIED, values.shape[1])
        # Each row twice, or scikit-learn warns that so many classes may be no classes at all.
        values, labels = np.tile(values, (2, 1)), np.concatenate([labels, labels])
        return [
            KINDS[turn % 2](max_features=tried, random_state=random).fit(
                values, labels, np.r_[draws, 0 * draws], check_input=False
            )
            for turn, draws in enumerate(self._draws)
        ]

    @cached_property
    def _all_leaves(self) -> Sparse:
        size = self.features.graph.size
        return self._leaves(np.arange(size), int(np.clip(MOST_LEAVES // size, 8, TREES)))

    def _leaves(self, nodes: Array, count: int) -> Sparse:
        """Return (nodes, leaves) a 1 for each node's leaf in each of the first `count` trees."""
        trees = self._trees[:count]
        starts = np.cumsum([0, *(tree.tree_.node_count for tree in trees)], dtype=np.int32)
        found = np.empty((len(nodes), count), np.int32)
        for block in gen_batches(len(nodes), 4096):
            values = self._values(nodes[block])
            found[block] = np.transpose([tree.tree_.apply(values) for tree in trees]) + starts[:-1]
        ends = np.arange(0, found.size + 1, count, dtype=np.int32)
        entries = np.ones(found.size, np.float32), found.ravel(), ends
        return sparse.csr_array(entries, (len(nodes), starts[-1]))


def _residual_sums(leaves: Sparse, evidence: Evidence) -> Array:
    """Return (leaves, K) by how much the labels in each leaf differ from what was expected."""
    return leaves.T @ (evidence.targets - evidence.expected(evidence.nodes)).T.astype(np.float32)
