"""This module has the decision rules, which weigh the classes before the largest wins."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array


class Tilt(NamedTuple):
    """A tilt is a rule's result. It scales classes, takes shares, subtracts, and stretches."""

    scale: Array  # (K,)
    offset: Array  # (K,)
    stretch: Array | None = None  # (K,)

    def scores(self, values: Array) -> Array:
        """Return scores (K, nodes) from the solution's values at those nodes."""
        scores = values * self.scale[:, None].astype(values.dtype)
        scores *= inverse(scores.sum(axis=0))
        scores -= self.offset[:, None].astype(values.dtype)
        if self.stretch is not None:
            scores *= self.stretch[:, None].astype(values.dtype)
        return scores

    def faded(self, share: float) -> "Tilt":
        """Return the tilt with this share of its effect taken back."""
        stretch = None if self.stretch is None else self.stretch ** (1 - share)
        return Tilt(self.scale ** (1 - share), self.offset * (1 - share), stretch)


Rule = Callable[[Array, Array, Array], Tilt]
"""A rule takes the values (K, m), how many rows each node counts for (m,), and priors (K,)."""


def centred(values: Array, counts: Array, priors: Array) -> Tilt:
    """Let a class win where it stands out: argmax (P - its mean) / its spread, P = F / Σ_c F.

    No spread counts as less than half the mean one, or a label on an outlier would reach far.
    """
    shares, weights = values * inverse(values.sum(axis=0)), counts / max(counts.sum(), 1)
    means = shares @ weights
    shares -= means[:, None]
    spreads = np.sqrt(np.square(shares, out=shares) @ weights) + 1e-4
    stretch = spreads.mean() / np.maximum(spreads, spreads.mean() / 2)
    return Tilt(np.ones(len(values)), means, stretch)


def class_mass(values: Array, counts: Array, priors: Array) -> Tilt:
    """Take argmax q_c F_ic / Σ_j F_jc, the class mass normalization of Zhu et al. (2003)."""
    return Tilt(priors * inverse(values @ counts), np.zeros(len(values)))


def plain(values: Array, counts: Array, priors: Array) -> Tilt:
    """Take argmax F. With few labels, the best connected one takes nearly everything."""
    return Tilt(np.ones(len(values)), np.zeros(len(values)))


RULES: dict[str, Rule] = {"centred": centred, "class-mass": class_mass, "plain": plain}


def inverse(sums: Array) -> Array:
    """Return 1 / sums, kept finite where nothing has arrived."""
    return 1 / np.maximum(sums, 1e-20)
