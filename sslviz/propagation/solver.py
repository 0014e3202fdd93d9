"""This module defines what the solution and the queries need to know of G = (L_UU + τI)⁻¹."""

from typing import Protocol

from sslviz.arrays import Array


class Solver(Protocol):
    """A solver holds G for a changing set of clamped nodes, whose rows and columns are zero.

    G is also the covariance of the Gaussian field given the labels, hence the names of the last
    three methods. Those only steer the questions, so they may be estimates unless `exact`.
    """

    exact: bool
    converged: bool
    """This tells whether every solve since the last reset has reached its tolerance."""
    floor: float
    """A smaller value in a solution cannot be told from rounding."""
    least_leak: float
    """With a smaller leak, a component that has no label would make the system singular."""
    free: Array
    """This mask (m,) is true for the nodes that are not clamped."""

    def steps_per_reset(self, classes: int) -> int:
        """Return how many changes of one node cost as much as `reset` and a solve per class."""

    def reset(self, free: Array) -> None: ...

    def clamp(self, node: int) -> None: ...

    def release(self, node: int) -> None: ...

    def solve(self, sources: Array, rough: bool = False) -> Array:
        """Return sources @ G, both (K, m). `rough` is enough for s G s, whose error is squared."""

    def column(self, node: int) -> Array:
        """Return G[:, node]."""

    def prepare(self, node: int) -> None:
        """Take a hint that this column will be wanted next."""

    def covariances(self, nodes: Array, others: Array) -> Array:
        """Return G[nodes][:, others]. An estimate need not hold where a node meets itself."""

    def variances(self, nodes: Array) -> Array:
        """Return G[nodes, nodes]."""

    def total_covariances(self, weights: Array) -> Array:
        """Return G @ weights."""
