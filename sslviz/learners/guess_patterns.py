"""This module predicts the rows that have no guess from those that have one.

    s = P + X (X_G' X_G + λI)⁻¹ X_G' (Y_G - P_G)

It is ridge regression of the guesses Y_G on the features X. It starts from what the class names
say, P, which a few guesses could not replace.
"""

from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize

from sslviz.arrays import Array, Matrix
from sslviz.learners.features import MOST_ROWS, Features
from sslviz.learners.guesses import RIGHT_AT_FIRST
from sslviz.learners.kernel import variances
from sslviz.learners.linear import fit_linear, predict_linear
from sslviz.learners.names import Names
from sslviz.learners.weak import Answers, WeakLearner, corrected, summing_to_one
from sslviz.table.cells import spread

PENALTY, TABLE_PENALTY = 1.0, 0.03
"""A table has few columns, which a few guesses already pin down."""
LEAST_GAP = 0.05
"""Where a smaller share of the nodes lacks a guess, their neighbours speak for them."""


class GuessPatterns(WeakLearner):
    """It is silent about the nodes that have a guess."""

    title: ClassVar[str] = "patterns in the guesses"

    @staticmethod
    def usual_trust(features: Features) -> float:
        """Guesses of one class alone, such as a keyword's, say nothing of the other rows."""
        if not features.weak.guesses:
            return 0
        counts = _counts(features, features.weak.classes)
        gap = gap_share(features, counts.sum(axis=1) > 0)
        return 1 + 9 * gap if gap >= LEAST_GAP and np.count_nonzero(counts.sum(axis=0)) > 1 else 0

    @staticmethod
    def infer(features: Features, classes: Array, answers: Answers) -> Array:
        targets = summing_to_one(_counts(features, classes))
        is_open = ~targets.any(axis=1) & ~features.graph.empty
        targets[answers.nodes] = answers.targets
        nodes = np.flatnonzero(targets.any(axis=1))
        start = targets[nodes].mean(axis=0)
        if Names.usual_trust(features) > 1:
            start = Names(features, None).zero_shot.over(classes, slice(None)).T
        scores = start + extended(features, nodes, (targets - start)[nodes])
        shares = summing_to_one(np.maximum(scores, 0))
        shares = (shares + corrected(features.walk, shares, Answers(nodes, targets[nodes]))) / 2
        return (RIGHT_AT_FIRST * shares + (1 - RIGHT_AT_FIRST) / len(classes)) * is_open[:, None]


def gap_share(features: Features, is_guessed: Array) -> float:
    return float(np.mean(~is_guessed & ~features.graph.empty))


def extended(features: Features, nodes: Array, values: Array) -> Array:
    """Return (m, K) what ridge regression makes of the `values` (l, K) at these nodes."""
    columns, words = features.columns, features.words()
    blocks: list[Matrix] = [] if words is None else [words]
    if isinstance(columns, np.ndarray):
        scale = np.float32(variances(columns).sum() or 1) ** -0.5
        blocks.append((columns - columns.mean(axis=0)) * scale)
    else:
        blocks.append(normalize(columns))
    some, penalty = spread(len(nodes), MOST_ROWS), TABLE_PENALTY if features.is_table else PENALTY
    slopes = fit_linear([block[nodes[some]] for block in blocks], values[some], penalty)
    return predict_linear(blocks, slopes)


def _counts(features: Features, classes: Array) -> Array:
    """Return (m, K) how many columns guess each class for each node."""
    graph = features.graph
    counts = np.zeros((graph.size, len(classes)), np.float32)
    for column in features.weak.guesses.values():
        counts += graph.class_shares(graph.spreading(column.ids), classes).toarray()
    return counts
