"""This module holds all that a strategy may look at."""

from dataclasses import dataclass

import numpy as np

from sslviz.arrays import Array
from sslviz.learners import Beliefs
from sslviz.propagation import HarmonicSolution


@dataclass(frozen=True, eq=False)
class Situation:
    solution: HarmonicSolution
    beliefs: Beliefs
    open_nodes: Array  # those that are neither labeled nor skipped, ascending
    rng: np.random.Generator

    def draw(self, nodes: Array, most: int) -> Array:
        """Return all of `nodes` if there are at most `most`, or else that many at random."""
        if len(nodes) <= most:
            return nodes
        return np.sort(self.rng.choice(nodes, most, replace=False, shuffle=False))

    def evaluation_sample(self, most: int) -> tuple[Array, Array]:
        """Draw nodes that represent all the unlabeled rows, and how many rows each stands for."""
        counts, free = self.solution.graph.counts, self.solution.solver.free
        # A much copied node is always there, as missing it would miss all of its rows.
        heavy = free & (counts > max(1, counts.sum() / most))
        light = np.flatnonzero(free & ~heavy)
        drawn = self.draw(light, most)
        weights = np.r_[counts[heavy], counts[drawn] * (len(light) / max(len(drawn), 1))]
        return np.r_[np.flatnonzero(heavy), drawn], weights
