"""This module chooses the next question in a field of tags.

    worth(c) = doubt(c) · Σ_i doubt(i) · cov(c, i)² / var(c)

A node's doubt is Σ p (1 - p) over its open tags. The fraction is how much an answer at c would
shrink the variance of the ridge's score at i. So the best row is doubtful, and like many that are.
"""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.tags import TagBeliefs
from sslviz.learners.tags.ridge import TagRidge
from sslviz.queries.asking import from_other_regions

REASON = "Your answer here should correct the most predictions."
AGAIN = "This item was answered before some tags existed, and one of them may apply."
CANDIDATES, RANKED = 200, 48
MAY_APPLY = 0.2, 0.9
"""An earlier row is worth another look if a tag that it lacks has a probability between these."""


class TagSituation(NamedTuple):
    beliefs: TagBeliefs
    ridge: TagRidge | None
    is_open: Array  # (K, m) the tags that an answer at each node would decide
    rng: np.random.Generator

    def doubts(self) -> Array:
        """Return (K, m) the variance of each open pair."""
        chances = self.beliefs.probabilities if self.ridge else np.float32(0.5)
        return chances * (1 - chances) * self.is_open


def rank_tag_questions(situation: TagSituation, count: int, strategy: str) -> Array:
    """Return up to `count` nodes to ask about, the best first and the others from other regions."""
    doubts, rng = situation.doubts(), situation.rng
    doubt, nodes = (
        doubts.sum(axis=0),
        rng.permutation(np.flatnonzero(situation.is_open.any(axis=0))),
    )
    if strategy == "random" or not situation.ridge or not len(nodes):
        return nodes[:count]
    if strategy == "margin":
        return nodes[np.argsort(-doubt[nodes], kind="stable")[:count]]
    # The most doubtful nodes are often odd ones, so chance brings in some that are more typical.
    keys = -doubt[nodes] * rng.random(len(nodes)) ** 0.3
    nodes = nodes[np.argsort(keys, kind="stable")[: max(CANDIDATES, count)]]
    worth, influence = _worth(situation, doubts, nodes)
    best = np.argsort(-worth, kind="stable")[: max(RANKED, count)]
    return (
        nodes[best[:1]] if count == 1 else from_other_regions(nodes[best], influence[best], count)
    )


def worth_of_asking(situation: TagSituation) -> Array:
    """Return (m,) the worth of an answer at each node."""
    doubts = situation.doubts()
    worth = doubts.sum(axis=0)
    if situation.ridge:
        for nodes in np.array_split(np.arange(len(worth)), 1 + len(worth) // 4096):
            worth[nodes] = _worth(situation, doubts, nodes)[0]
    return worth


def second_look(situation: TagSituation, earlier: Array) -> int | None:
    """Return the most doubtful of the `earlier` nodes that may have one of its open tags."""
    chances = situation.beliefs.probabilities[:, earlier]
    may_apply = situation.is_open[:, earlier] & (chances > MAY_APPLY[0]) & (chances < MAY_APPLY[1])
    doubt = (chances * (1 - chances) * may_apply).sum(axis=0)
    return int(earlier[doubt.argmax()]) if doubt.any() else None


def _worth(situation: TagSituation, doubts: Array, nodes: Array) -> tuple[Array, Array]:
    """Return the nodes' worth, and their covariances with the landmarks.

    The tags may be known at different nodes. The middle one, weighted by doubt, stands for all.
    """
    assert situation.ridge
    order = np.argsort(situation.is_open.sum(axis=1), kind="stable")
    summed = np.cumsum(doubts.sum(axis=1)[order])
    tag, landmarks = (
        order[np.searchsorted(summed, summed[-1] / 2)],
        situation.ridge.kernel.landmarks,
    )
    between, variance = situation.ridge.covariances(tag, nodes)
    between[nodes[:, None] == landmarks] = 0
    covered = np.square(between) @ doubts[:, landmarks].sum(axis=0) / variance
    return doubts[:, nodes].sum(axis=0) * (covered + 1e-6), between
