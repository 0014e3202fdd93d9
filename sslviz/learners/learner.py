"""This module defines what a learner must do to be combined with harmonic propagation."""

from typing import Any, ClassVar, Protocol

from sslviz.arrays import Array


class Scorer(Protocol):
    """A scorer is a learner that has seen the current labels. A node's scores sum to about 1."""

    def scores(self) -> Array:
        """Return each class's score at each node, (K, m)."""

    def left_out(self) -> Array:
        """Return the scores (K, l) that each labeled node would get if it alone had no label."""


class Learner(Protocol):
    """A learner is made from the nodes' points and its parameters, and never changes."""

    parameters_type: ClassVar[type]
    """This named tuple of arrays and numbers is the learner's whole state, which a fit stores."""
    summary: ClassVar[str]
    """The page shows this clause when a refit takes the learner in."""

    def __init__(self, points: Array, parameters: Any) -> None:
        """Prepare to score `points` (m, d), which may have grown since the fit."""

    @staticmethod
    def fit(points: Array, labels: Array, seed: int) -> Any:
        """Return the parameters for `labels` (m,), with -1 for none. This runs at each refit."""

    def update(self, labeled: Array, targets: Array) -> Scorer:
        """Take in the `targets` (K, l) of the nodes `labeled`. This runs after each answer."""


def blend(scores: Array, other: Array, weight: float) -> Array:
    """Return the mean in which `scores` weigh 1 and the `other` scores have this weight."""
    return (scores + weight * other) / (1 + weight)
