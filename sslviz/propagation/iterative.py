"""This module solves large graphs by conjugate gradients, preconditioned by a coarse estimate."""

import warnings
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event

import numpy as np
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.exceptions import ConvergenceWarning

from sslviz.arrays import Array, Sparse
from sslviz.progress import Cancelled
from sslviz.propagation.coarse import CoarseCovariance

TOLERANCE, ROUGH = 3e-5, 3e-3
MOST_STEPS = 2000
"""A solve usually takes a few dozen steps."""
UNCONVERGED = (
    "The labels did not finish spreading, so some predictions may be off. "
    "More neighbours or the shared weights make a graph that is easier to solve."
)
COLUMNS_KEPT = 6
"""Undo and relabeling need the column of a recent label again."""


class IterativeSolver:
    """This solver orders its matrices so that neighbours lie close in memory, for speed."""

    exact = False
    floor = 1e-5
    least_leak = 1e-6

    def __init__(self, system: Sparse, free: Array) -> None:
        self._order = reverse_cuthill_mckee(system, symmetric_mode=True)
        self._place = np.argsort(self._order)
        system = system[self._order][:, self._order].sorted_indices()
        self._system = system.astype(np.float32)
        self._jacobi = 1 / self._system.diagonal()
        self._coarse = CoarseCovariance(system)
        self._columns: dict[tuple[int, bytes], Array] = {}
        self._worker = ThreadPoolExecutor(1, "sslviz-column")
        self._ahead: tuple[int, Future[Array], Event] | None = None
        self.reset(free)

    def steps_per_reset(self, classes: int) -> int:
        return classes + 1

    def reset(self, free: Array) -> None:
        self._settle()
        self.free, self.converged = free.copy(), True
        self._coarse.reset(free[self._order])

    def clamp(self, node: int) -> None:
        self._settle()
        self._coarse.read(self._place[node], +1)
        self.free[node] = False

    def release(self, node: int) -> None:
        self._settle()
        self._coarse.read(self._place[node], -1)
        self.free[node] = True

    def solve(self, sources: Array, rough: bool = False) -> Array:
        solutions = np.empty(sources.shape, np.float32)
        for solution, source in zip(solutions, sources, strict=True):
            solution[:] = self._iterate(source, Event(), ROUGH if rough else TOLERANCE)
        return solutions

    def column(self, node: int) -> Array:
        self._settle(wanted=node)
        return self._column(node, Event())

    def prepare(self, node: int) -> None:
        """The column does not depend on the answer, so solve it while the person thinks."""
        if self.free[node] and not (self._ahead and self._ahead[0] == node):
            self._settle()
            stop = Event()
            self._ahead = node, self._worker.submit(self._column, node, stop), stop

    def covariances(self, nodes: Array, others: Array) -> Array:
        estimate = self._coarse.covariances(self._place[nodes], self._place[others])
        return estimate * self.free[others] * self.free[nodes, None]

    def variances(self, nodes: Array) -> Array:
        return self._coarse.variances(self._place[nodes]) * self.free[nodes]

    def total_covariances(self, weights: Array) -> Array:
        weights = (weights * self.free).astype(np.float32)[self._order]
        totals = self._coarse.smooth(weights) + self._coarse.noise * weights
        return totals[self._place] * self.free

    def _settle(self, wanted: int | None = None) -> None:
        """End the work ahead, which reads what the caller is about to change."""
        if self._ahead:
            node, solving, stop = self._ahead
            if node != wanted:
                stop.set()
            wait([solving])
            self._ahead = None

    def _column(self, node: int, stop: Event) -> Array:
        key = node, np.packbits(self.free).tobytes()
        if key not in self._columns:
            source = np.zeros(len(self.free), np.float32)
            source[node] = 1
            self._columns[key] = self._iterate(source, stop, TOLERANCE)
            if len(self._columns) > COLUMNS_KEPT:
                del self._columns[next(iter(self._columns))]
        return self._columns[key]

    def _iterate(self, source: Array, stop: Event, tolerance: float) -> Array:
        free = self.free[self._order].astype(np.float32)

        def multiply(vector: Array) -> Array:
            if stop.is_set():
                raise Cancelled
            return free * (self._system @ vector)

        def precondition(residual: Array) -> Array:
            return free * self._coarse.smooth(residual) + self._jacobi * residual

        system, preconditioner = (
            LinearOperator(self._system.shape, product, dtype=np.float32)
            for product in (multiply, precondition)
        )
        source = free * source[self._order].astype(np.float32)
        solution, unconverged = cg(
            system, source, rtol=tolerance, maxiter=MOST_STEPS, M=preconditioner
        )
        if unconverged:
            warnings.warn(UNCONVERGED, ConvergenceWarning, stacklevel=2)
            self.converged = False
        return solution[self._place]
