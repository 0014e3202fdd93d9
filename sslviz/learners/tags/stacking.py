"""This module joins the learners' scores into probabilities, by stacking (Wolpert 1992).

    P(the tag applies) = σ(Σ_j w_j s_j)

All tags share the weights w, so 50 answers about 48 tags are 2,400 examples. The weights are fitted
to scores that owe nothing to their own pair's label, so this calibrates the probabilities too.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from sslviz.arrays import Array

MOST_STEPS, TOLERANCE = 30, 0.05
"""Newton's method ends with a step that gains less log likelihood than this."""
LEAST_CUT, LEAST_LIFT = 0.15, 1.5
"""Where nothing tells the rows apart, the best F1 would give every tag to every row. So a tag
that is less likely than not needs this probability, and so many times its mean probability."""


class Usual(NamedTuple):
    """Before any answer, a weight is expected to have this value, give or take the `leeway`."""

    weight: float
    leeway: float


class Term(NamedTuple):
    learner: str | None
    left_out: Array  # (K, l), or a shape that broadcasts to it
    usual: Usual


def fit_weights(terms: Sequence[Term], applies: Array, counted: Array) -> Array:
    """Return the likeliest weights of the terms, given the pairs (K, l) that are `counted`."""
    usual, leeway = np.array([term.usual for term in terms], float).T
    scores = np.array([np.broadcast_to(t.left_out, counted.shape)[counted] for t in terms], "f4")
    wanted, weights = applies[counted], usual.copy()

    def loss(weights: Array) -> float:
        odds = weights.astype(np.float32) @ scores
        surprise = np.log1p(np.exp(-np.abs(odds))) + np.maximum(odds, 0) - wanted * odds
        return float(surprise.sum(dtype=float) + np.square((weights - usual) / leeway).sum() / 2)

    least = loss(weights)
    for _ in range(MOST_STEPS):
        chances = expit(weights.astype(np.float32) @ scores)
        slope = scores @ (wanted - chances) - (weights - usual) / leeway**2
        curvature = (scores * (chances * (1 - chances))) @ scores.T + np.diag(leeway**-2)
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 2 * TOLERANCE:
            return weights + step
        while (reached := loss(weights + step)) > least and np.abs(step).max() > 1e-6:
            step /= 2
        weights, least = weights + step, reached
    return weights


def learners_shares(terms: Sequence[Term], weights: Array) -> dict[str, float]:
    """Return each learner's share in how much the log odds differ between the labeled nodes."""
    parts: dict[str, Array] = defaultdict(lambda: np.zeros((), np.float32))
    for term, weight in zip(terms, weights.tolist(), strict=True):
        if term.learner:
            parts[term.learner] = parts[term.learner] + weight * term.left_out
    parts = {name: part - part.mean(axis=1, keepdims=True) for name, part in parts.items()}
    total = sum(parts.values())
    shares = {name: float(np.sum(part * total)) for name, part in parts.items()}
    shares = {name: share for name, share in shares.items() if share > 0}
    return {name: share / sum(shares.values()) for name, share in shares.items()}


def cuts_by_tag(chances: Array) -> Array:
    """Return (K, 1) the probabilities above which to predict, from those of open nodes (K, u)."""
    return np.clip(LEAST_LIFT * chances.mean(axis=1, keepdims=True), best_cut(chances), 0.5)


def best_cut(chances: Array) -> float:
    """Return the one cut for all tags that has the best expected micro-F1.

    It is half of that F1 (Lipton, Elkan and Naryanaswamy 2014).
    """
    likely, expected, cut = chances[chances > LEAST_CUT], float(chances.sum()), LEAST_CUT
    for _ in range(5):
        taken = likely[likely > cut]
        cut = max(float(taken.sum()) / max(len(taken) + expected, 1e-9), LEAST_CUT)
    return cut
