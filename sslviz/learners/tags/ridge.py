"""This module runs kernel ridge regression for all tags at once, though some pairs are unknown.

Each tag learns from the nodes at which it is known. Where those sets lie within each other, as
when tags were added one by one, a single Cholesky factor serves them all.
"""

from typing import NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from sslviz.arrays import Array
from sslviz.learners.features import Features
from sslviz.learners.kernel import Kernel
from sslviz.propagation.dense import inverse_root

WIDTH, HEIGHT = 4.0, 2.5
"""Tags add up in an embedding, which a wide and nearly linear kernel follows best."""
MOST_LANDMARKS, MOST_VALUES = 600, 1 << 24


class CentredKernel:
    """This is the classes' kernel about its mean over some random nodes, the landmarks.

    So a label raises its tag at some nodes only by lowering it at others, and a tag that was given
    to many rows and denied to none does not spread to all.
    """

    def __init__(self, features: Features, seed: int) -> None:
        graph = features.graph
        self.plain = Kernel(features, *(() if features.is_table else (WIDTH, HEIGHT)))
        count = int(np.clip(MOST_VALUES // graph.size, 32, MOST_LANDMARKS))
        self.landmarks = np.random.default_rng(seed).permutation(np.flatnonzero(~graph.empty))[
            :count
        ]
        near = np.empty((graph.size, len(self.landmarks)), np.float32)
        for block in gen_batches(len(self.landmarks), 64):
            near[:, block] = self.plain.between(self.landmarks[block], None).T
        self._means = near.mean(axis=1)
        self._means -= self._means[self.landmarks].mean() / 2
        near -= self._means[:, None]
        near -= self._means[self.landmarks]
        self.to_landmarks = near  # (m, landmarks)

    def between(self, labeled: Array, others: Array) -> Array:
        places = self.plain.hold(labeled)
        plain = self.plain.rows[places[:, None], others]
        return plain - self._means[labeled, None] - self._means[others]

    def own(self, nodes: Array) -> Array:
        return self.plain.own(nodes) - 2 * self._means[nodes]

    def times(self, factors: Array, labeled: Array) -> Array:
        """Return `factors` (K, l) times the kernel between the `labeled` nodes and all (K, m)."""
        places = self.plain.hold(labeled)
        held = np.zeros((len(factors), len(self.plain.rows)), np.float32)
        held[:, places] = factors
        product = held @ self.plain.rows
        product -= (factors @ self._means[labeled])[:, None]
        product -= factors.sum(axis=1, keepdims=True) * self._means
        return product


class _Chain(NamedTuple):
    """Each of these tags is known at the first so many of these nodes."""

    tags: Array  # (k,) places
    nodes: Array  # (c,) places
    known: Array  # (k, c)
    root: Array  # (c, c)


class TagRidge:
    """It is fitted to the `nodes` (l,), at which the pairs (K, l) are `known`."""

    def __init__(self, kernel: CentredKernel, nodes: Array, known: Array, penalty: float) -> None:
        self.kernel, self._nodes, self._known, self._penalty = kernel, nodes, known, penalty
        self._gram = kernel.between(nodes, nodes)
        self._chains, self._precisions = [], np.ones(known.shape, np.float32)
        for tags in _nested(known):
            counts = known[tags].sum(axis=0)
            order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            root = inverse_root(self._gram[order][:, order] + penalty * np.eye(len(order)))
            chain = _Chain(tags, order, known[tags][:, order], root.astype(np.float32))
            self._precisions[tags[:, None], order] = chain.known @ np.square(chain.root)
            self._chains.append(chain)
        self._precisions[~known] = 1

    def factors(self, targets: Array) -> Array:
        """Return (K, l) each tag's `targets` times (K_LL + λI)⁻¹, and 0 where it is unknown."""
        factors = np.zeros(targets.shape, np.float32)
        for tags, nodes, known, root in self._chains:
            factors[tags[:, None], nodes] = (targets[tags][:, nodes] @ root.T * known) @ root
        return factors

    def surprises(self, targets: Array) -> Array:
        """Return (K, l) by how much each known target exceeds what the others predict of it."""
        return self.factors(targets) / self._precisions

    def predict(self, targets: Array) -> Array:
        return self.kernel.times(self.factors(targets), self._nodes)

    def covariances(self, tag: int, nodes: Array) -> tuple[Array, Array]:
        """Return how far this tag's score at the `nodes` is still tied to that at the landmarks.

        The scores are those of a Gaussian process. The results are its posterior covariances
        (nodes, landmarks), and the variance (nodes,) of an answer.
        """
        kernel, chain = self.kernel, next(each for each in self._chains if tag in each.tags)
        count = int(self._known[tag].sum())
        root, labeled = chain.root[:count, :count], self._nodes[chain.nodes[:count]]
        explained = root @ kernel.between(labeled, nodes)
        between = kernel.to_landmarks[nodes] - explained.T @ root @ kernel.to_landmarks[labeled]
        own = np.maximum(kernel.own(nodes) - np.square(explained).sum(axis=0), 0)
        return between, own + self._penalty


def _nested(known: Array) -> list[Array]:
    """Group the tags, so that each in a group is known only where the one before it is."""
    groups: list[list[int]] = []
    sets = [int.from_bytes(each.tobytes()) for each in np.packbits(known, axis=1)]
    for tag in np.argsort(-known.sum(axis=1), kind="stable").tolist():
        if group := next((each for each in groups if not sets[tag] & ~sets[each[-1]]), None):
            group.append(tag)
        else:
            groups.append([tag])
    return [np.array(group) for group in groups]
