"""This module reads scores from the harmonic solution, by one of the decision rules."""

from functools import cached_property

import numpy as np

from sslviz.arrays import Array
from sslviz.progress import Progress, silent
from sslviz.propagation import RULES, HarmonicSolution, leave_one_out

FAR = 0.25
"""Scores count half where the labels reach a node this much as well as the average node."""


class HarmonicScorer:
    """This scorer also tells how well the labels reach each node, which no other learner knows."""

    def __init__(
        self,
        solution: HarmonicSolution,
        rule: str,
        sizes: Array | None,
        progress: Progress = silent,
    ) -> None:
        self._solution, self._progress = solution, progress
        self._values = values = np.maximum(solution.values, 0, dtype=np.float32)
        self.reach = self._reach(values)
        solid = (solution.graph.counts * (self.reach > 0)).astype(np.float32)
        inferred = solid * solution.solver.free
        self._usual_reach = float(self.reach @ inferred / max(inferred.sum(), 1))
        if sizes is None:
            given = np.searchsorted(solution.classes, solution.labels[solution.labels >= 0])
            sizes = np.bincount(given, minlength=len(values)) + 1.0
        # Centred on the inferred rows alone, the last few would be split up even if all are alike.
        tilt = RULES[rule](values, solid if rule == "centred" else inferred, sizes)
        self._tilt = tilt.faded(solution.prior.trust) if rule == "centred" else tilt

    def scores(self) -> Array:
        return self._tilted(self._values)

    def left_out(self) -> Array:
        """Return the leave-one-out scores, with the rule's tilt kept as it is."""
        return self._tilted(self._left_out_values)

    def nearness(self, left_out: bool = False) -> Array:
        """Return how far the scores of each node count, or the left-out ones, from 0 to 1."""
        reach = self._reach(self._left_out_values) if left_out else self.reach
        return reach / (reach + FAR * self._usual_reach + 1e-20)

    @cached_property
    def _left_out_values(self) -> Array:
        return leave_one_out(self._solution, self._progress)[1]

    def _tilted(self, values: Array) -> Array:
        scores = self._tilt.scores(values)
        scores += self._tilt.offset.mean()
        return scores

    def _reach(self, values: Array) -> Array:
        sums = values.sum(axis=0)
        return np.where(sums > self._solution.solver.floor, np.minimum(sums, 1), 0)
