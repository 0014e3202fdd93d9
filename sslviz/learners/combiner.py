"""This module pools the learners' opinions, and weighs them by stacking (Wolpert 1992).

    s = Σ_j w_j n_j s_j / Σ_j w_j n_j

Learner j has the weight w_j, and at each node the scores s_j and the nearness n_j.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from sslviz.arrays import Array
from sslviz.learners.learner import Opinion
from sslviz.propagation.rules import inverse

CAUTION = 0.2
"""This holds the weights near the usual ones, until a few answers speak against those."""
LEAST_WEIGHT = 0.04
"""A learner with less than this is not worth the time that it takes after each answer."""


def pool(weighted: Iterable[tuple[Opinion, float]]) -> Opinion:
    """Return the pool of opinions whose weights sum to 1. A single one is its own pool."""
    (first, weight), *others = weighted
    if not others:
        return first
    nearness = np.asarray(np.float32(weight) * first.nearness)
    total = first.scores * nearness
    for opinion, weight in others:
        part = np.float32(weight) * opinion.nearness
        total += opinion.scores * part
        nearness = nearness + part
    total *= inverse(nearness)
    return Opinion(total, nearness)


def weigh(
    held_out: Mapping[str, Opinion], usual: Mapping[str, float], targets: Array, which: Array
) -> dict[str, float]:
    """Return the weights, which sum to 1, whose pool best foresees `targets` (K, l)[:, which].

    They minimize the Brier score plus `CAUTION` · ‖log w - log usual‖².
    """
    start = np.log([usual[name] for name in held_out])
    wanted = targets[:, which]
    nearness = np.array([np.broadcast_to(n, targets.shape[1])[which] for _, n in held_out.values()])
    scores = np.array([each.scores[:, which] for each in held_out.values()], float)

    def loss(logs: Array) -> float:
        pooled = np.maximum(np.einsum("jl,jkl->kl", softmax(logs)[:, None] * nearness, scores), 0)
        pooled *= inverse(pooled.sum(axis=0))
        return float(np.square(pooled - wanted).sum() + CAUTION * np.square(logs - start).sum())

    weights = softmax(minimize(loss, start, method="L-BFGS-B", options={"ftol": 1e-6}).x)
    return dict(zip(held_out, weights.tolist(), strict=True))


def worthwhile(weights: Mapping[str, float]) -> dict[str, float]:
    """Drop the least weights. The first stays, to speak where the others are silent."""
    first, least = next(iter(weights)), LEAST_WEIGHT * sum(weights.values())
    return normalized({name: w for name, w in weights.items() if name == first or w >= least})


def normalized(weights: Mapping[str, float]) -> dict[str, float]:
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}
