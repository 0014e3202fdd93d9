"""This module finds the given tags, and the absences of tags, that the other rows contradict."""

import numpy as np

from sslviz.arrays import Array
from sslviz.learners import Features
from sslviz.learners.kernel_ridge import KernelRidge, Penalty
from sslviz.learners.learner import Evidence

PENALTY = Penalty(0.3)
LEAST_DISTANCE = 1 / 3
"""A doubtful score lies so far from the mean of its label. A tag that is not learned has none."""


def doubts_of_tag(features: Features, labels: Array) -> tuple[Array, Array]:
    """Return the doubtful rows for one tag's `labels` (n,) of 1, 0 or -1, and how doubtful each is.

    Each label is hidden in turn. A rare tag scores low even where it applies, so a score is held
    against the mean score of its label, as in confident learning (Northcutt et al. 2021).
    """
    graph = features.graph
    evidence = Evidence(graph, labels := graph.spreading(labels))
    labeled = np.flatnonzero(labels >= 0)
    rows = labeled[np.unique(2 * graph.node_of[labeled] + labels[labeled], return_index=True)[1]]
    given = labels[rows]
    if np.bincount(given, minlength=2).min() < 2:
        return rows[:0], np.zeros(0)
    hidden = KernelRidge(features, PENALTY).left_out(evidence).scores[1]
    scores = hidden[np.searchsorted(evidence.nodes, graph.node_of[rows])]
    means = np.array([scores[given == each].mean() for each in (0, 1)])
    distances = np.where(given == 1, means[1] - scores, scores - means[0])
    is_doubtful = ((scores > 0.5) != given) & (distances > LEAST_DISTANCE)
    return rows[is_doubtful], distances[is_doubtful]
