"""This module chooses the next question in a field of tags."""

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.tags import TagBeliefs

REASON = "Your answer here should correct the most predictions."


def errors_saved_by_tags(beliefs: TagBeliefs, is_open: Array, rng: np.random.Generator) -> Array:
    """Return (m,) the worth of an answer at each node, which decides the tags `is_open` (K, m)."""
    chances = beliefs.probabilities if len(beliefs.classes) else 0.5
    return (chances * (1 - chances) * is_open).sum(axis=0)


def rank_tag_questions(
    beliefs: TagBeliefs, is_open: Array, count: int, rng: np.random.Generator
) -> Array:
    """Return up to `count` nodes to ask about, the best first and the others from other regions."""
    nodes = rng.permutation(np.flatnonzero(is_open.any(axis=0)))
    worth = errors_saved_by_tags(beliefs, is_open, rng)[nodes]
    return nodes[np.argsort(-worth, kind="stable")[:count]]
