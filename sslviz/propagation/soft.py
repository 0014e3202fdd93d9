"""This module spreads any numbers from the labeled nodes, where a class would be too little."""

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.propagation.dense import DenseSolver, add_outer
from sslviz.propagation.iterative import IterativeSolver
from sslviz.propagation.leave_one_out import conductances
from sslviz.propagation.solution import DENSE_LIMIT, solve_clamped
from sslviz.propagation.solver import Solver
from sslviz.propagation.textbook import laplacian


class SoftSolution:
    """F_U = (L_UU + τI)⁻¹ W_UL Y, for any targets Y. One column of G per answer serves all of them.

    Each step also updates diag(A) of `leave_one_out.py`, so leaving a node out takes no solve.
    """

    values: Array  # (targets, m)

    def __init__(self, weights: Sparse, leak: float, *, dense: bool | None = None) -> None:
        size = weights.shape[0]
        self._weights, self._system = weights, laplacian(weights, leak)
        dense = size <= DENSE_LIMIT if dense is None else dense
        kind = DenseSolver if dense else IterativeSolver
        self.solver: Solver = kind(self._system, np.ones(size, bool))
        self.values, self._conductances = np.zeros((0, size), np.float32), np.zeros(size)

    def update(self, nodes: Array, targets: Array) -> None:
        """Clamp the ascending `nodes`, and no others, to the `targets` (T, l)."""
        self.values = self.values[: len(targets)]
        if added := len(targets) - len(self.values):
            self.values = np.pad(self.values, [(0, added), (0, 0)])
        free = self.solver.free
        gone = np.setdiff1d(np.flatnonzero(~free), nodes, assume_unique=True)
        changed = np.flatnonzero(free[nodes] | (self.values[:, nodes] != targets).any(axis=0))
        if len(gone) + len(changed) > self.solver.steps_per_reset(len(targets) // 2):
            self._solve_afresh(nodes, targets)
            return
        for node in gone:
            self._step(node, None)
        for place in changed:
            self._step(nodes[place], targets[:, place])

    def left_out(self, nodes: Array) -> Array:
        """Return the values (T, l) at each of these clamped nodes, if it alone were free."""
        rows = self._system[nodes]
        near, places = np.unique(rows.indices, return_inverse=True)
        rows = Sparse((rows.data, places, rows.indptr), (len(nodes), len(near)))
        currents = (rows @ self.values.T[near]).T
        return self.values[:, nodes] - (currents / self._conductances[nodes]).astype(np.float32)

    def _step(self, node: int, target: Array | None) -> None:
        if was_clamped := not self.solver.free[node]:
            self.solver.release(node)
        column = self.solver.column(node)
        if was_clamped == (target is None):
            change = np.square(self._system @ column) / column[node]
            self._conductances += -change if was_clamped else change
        if target is None:
            row = self._system[[node]]
            add_outer(self.values, -1.0, self.values[:, row.indices] @ row.data, column)
        else:
            add_outer(self.values, 1 / column[node], target - self.values[:, node], column)
            self.values[:, node], self._conductances[node] = target, 1 / column[node]
            self.solver.clamp(node)

    def _solve_afresh(self, nodes: Array, targets: Array) -> None:
        """Equal targets share a solve."""
        self.solver.reset(~np.isin(np.arange(len(self._conductances)), nodes))
        self.values = np.zeros_like(self.values)
        if len(nodes):
            first: dict[bytes, int] = {}
            equal = [first.setdefault(each.tobytes(), at) for at, each in enumerate(targets)]
            distinct, places = np.unique(equal, return_inverse=True)
            solved = solve_clamped(self.solver, self._weights[nodes], targets[distinct])
            self.values = solved.astype(np.float32)[places]
            self.values[:, nodes] = targets
            self._conductances[nodes] = conductances(self.solver, self._system[nodes])
