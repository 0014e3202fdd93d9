"""This module turns a strategy's scores into questions."""

import numpy as np
from sklearn.preprocessing import normalize

from sslviz.arrays import Array
from sslviz.graph.routes import nearest_source
from sslviz.queries.risk import errors_saved
from sslviz.queries.situation import Situation
from sslviz.queries.strategies import CANDIDATES, STRATEGIES, Strategy

SAME_REGION = 0.5
"""Two nodes are in one region if the cosine between their influences is higher than this."""
LANDMARKS = 2000


def rank_questions(situation: Situation, name: str) -> tuple[Array, Strategy]:
    """Return the best open nodes, best first, and the strategy that ranked them."""
    strategy = STRATEGIES[name]
    if strategy.needs_labels and not len(situation.solution.classes):
        strategy = STRATEGIES["sigma"]
    if not len(situation.open_nodes):
        return situation.open_nodes, strategy
    nodes = strategy.shortlist(situation)
    # Rounding keeps the order of equal scores from hanging on the steps that led to them.
    scores = strategy.score(situation, nodes).astype(np.float32)
    return nodes[np.argsort(-scores, kind="stable")[:CANDIDATES]], strategy


def spread_out(situation: Situation, ranked: Array, count: int) -> Array:
    """Return up to `count` nodes: the first of `ranked`, and then the best from other regions.

    The best few questions are mostly neighbours, and the first answer settles them all.
    """
    if not len(ranked):
        return ranked
    sample, _ = situation.evaluation_sample(400)
    influence = situation.solution.solver.covariances(ranked, sample)
    influence[ranked[:, None] == sample] = 0
    return from_other_regions(ranked, influence, count)


def from_other_regions(ranked: Array, influence: Array, count: int) -> Array:
    """Pass over the nodes whose `influence` (ranked, sample) is like that of a better one."""
    influence = normalize(influence)
    chosen, likeness = [], np.full(len(ranked), SAME_REGION)
    for _ in range(min(count, len(ranked))):
        chosen.append(int(likeness.argmin()))
        likeness = np.maximum(likeness, influence @ influence[chosen[-1]])
        likeness[chosen] = np.inf
    return ranked[chosen]


def value_of_asking(situation: Situation) -> Array:
    """Return the errors (m,) that each node's answer would save, as at its nearest landmark."""
    graph = situation.solution.graph
    value = np.zeros(graph.size + 1)  # The last stands for the nodes that no landmark reaches.
    landmarks = situation.draw(situation.open_nodes, LANDMARKS)
    if not len(landmarks):
        return value[:-1]
    if len(situation.solution.classes):
        value[landmarks] = errors_saved(situation, landmarks, 500)
    else:
        value[landmarks] = STRATEGIES["sigma"].score(situation, landmarks)
    source = np.maximum(nearest_source(graph.weights, landmarks), -1)
    return value[source] * situation.solution.solver.free
