"""This module keeps the harmonic solution with a leak up to date as labels come and go."""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.graph import Graph
from sslviz.propagation.dense import DenseSolver, add_outer
from sslviz.propagation.iterative import IterativeSolver
from sslviz.propagation.solver import Solver
from sslviz.propagation.textbook import laplacian

LEAK = 3e-3
"""This is τ. At mean degree 1, a walk from a node gives up after about 1 / τ steps."""
DENSE_LIMIT = 4000


class Prior(NamedTuple):
    """A prior says what is believed of each node before any label."""

    classes: Array  # (K,) ascending
    shares: Array  # (K, m); a node's sum to 1, or to 0 if nothing is known of it
    trust: float = 1.0
    """P is the shares times this. The rest is left undecided."""

    def over(self, classes: Array, nodes: Array | slice) -> Array:
        """Return the shares (K, nodes) of the ascending `classes`, and 0 for one it lacks."""
        shares = self.shares[:, nodes]
        if np.array_equal(classes, self.classes):
            return shares
        found = np.zeros((len(classes), shares.shape[1]), shares.dtype)
        found[np.isin(classes, self.classes)] = shares[np.isin(self.classes, classes)]
        return found


class HarmonicSolution:
    """F_U = (L_UU + τI)⁻¹ W_UL Y is the chance that a walk from a node first meets each class.

    Labels are given by row, as class numbers that may have gaps, and -1 for none. A node whose
    copies were given different labels is clamped to their mean.

    With a prior P, the labels spread only what it got wrong: F = P + the solution for Y - P.
    """

    classes: Array  # (K,) the class numbers in use, ascending
    values: Array  # (K, m); each class is contiguous, which makes sums over classes quick

    def __init__(
        self,
        graph: Graph,
        labels: Array,
        prior: Prior | None = None,
        *,
        leak: float = LEAK,
        dense: bool | None = None,
    ) -> None:
        self.graph = graph
        self.prior = prior or Prior(labels[:0], np.zeros((0, graph.size), np.float32), 0.0)
        self.labels = labels.copy()
        self.classes = np.union1d(labels[labels >= 0], self.prior.classes)
        dense = graph.size <= DENSE_LIMIT if dense is None else dense
        kind = DenseSolver if dense else IterativeSolver
        self.leak = max(leak, kind.least_leak)
        self.system = laplacian(graph.weights, self.leak)
        self.solver: Solver = kind(self.system, self._unlabeled_nodes())
        self._solve_afresh()

    def update(self, labels: Array) -> None:
        """Take these labels instead, by whichever is cheaper: rank-one steps or a new solve."""
        changed = np.unique(self.graph.node_of[labels != self.labels])
        self.labels = labels.copy()
        classes = np.union1d(labels[labels >= 0], self.prior.classes)
        if len(changed) > self.solver.steps_per_reset(len(classes)):
            self.classes = classes
            self.solver.reset(self._unlabeled_nodes())
            self._solve_afresh()
            return
        self._hold(np.union1d(self.classes, classes))
        for node in changed:
            self._step(node)
        self._hold(classes)

    def prior_at(self, nodes: Array) -> Array:
        """Return P (K, nodes), with zeros for the classes that it does not know."""
        return self.prior.trust * self.prior.over(self.classes, nodes).astype(float)

    def _step(self, node: int) -> None:
        """Add G[:, k] aᵀ to F, with a chosen to meet the node's target, or else to balance it."""
        if not self.solver.free[node]:
            self.solver.release(node)
        column = self.solver.column(node)
        given = self.labels[(self.graph.node_of == node) & (self.labels >= 0)]
        if len(given):
            target = (given == self.classes[:, None]).mean(axis=1)
            add_outer(self.values, 1 / column[node], target - self.values[:, node], column)
            self.values[:, node] = target
            self.solver.clamp(node)
        else:
            row = self.system[[node]]
            current = (self.values[:, row.indices] - self.prior_at(row.indices)) @ row.data
            add_outer(self.values, -1.0, current, column)

    def _solve_afresh(self) -> None:
        nodes = np.flatnonzero(~self.solver.free)
        targets = self.graph.class_shares(self.labels, self.classes)[nodes].toarray().T
        self.values = solve_clamped(
            self.solver, self.graph.weights[nodes], targets - self.prior_at(nodes)
        )
        classes, shares, trust = self.prior
        self.values[np.searchsorted(self.classes, classes)] += trust * shares
        self.values[:, nodes] = targets

    def _unlabeled_nodes(self) -> Array:
        return np.bincount(self.graph.node_of[self.labels >= 0], minlength=self.graph.size) == 0

    def _hold(self, classes: Array) -> None:
        """Keep values for these classes: zeros for a new one, and none for one that has gone."""
        if not np.array_equal(classes, self.classes):
            values = np.zeros((len(classes), self.graph.size), self.values.dtype)
            values[np.isin(classes, self.classes)] = self.values[np.isin(self.classes, classes)]
            self.classes, self.values = classes, values


def spread(weights: Sparse, nodes: Array, targets: Array) -> Array:
    """Return the solution (K, m) for soft `targets` (K, l) at `nodes`, at mean degree 1.

    It is zero at those nodes themselves.
    """
    free = ~np.isin(np.arange(weights.shape[0]), nodes)
    kind = DenseSolver if len(free) <= DENSE_LIMIT else IterativeSolver
    return solve_clamped(kind(laplacian(weights, LEAK), free), weights[nodes], targets)


def solve_clamped(solver: Solver, edges: Sparse, targets: Array) -> Array:
    """Return G W_UL Y, from the labeled nodes' `edges` (l, m)."""
    precision = np.float64 if solver.exact else np.float32
    return solver.solve(np.ascontiguousarray(targets.astype(precision) @ edges.astype(precision)))
