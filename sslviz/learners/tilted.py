"""This module tilts the propagated scores by the helpful side columns, as naive Bayes does.

    s_c ∝ s_c · Π_columns P(the node's value | c) / P(that value)

A few answers could not fill such a table, so it is counted from the predicted classes of all nodes.
"""

from collections.abc import Collection
from typing import ClassVar, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.calibration import FLOOR
from sslviz.learners.features import Features
from sslviz.learners.harmonic import Harmonic
from sslviz.learners.learner import Evidence, Learner, Opinion, Sample

SMOOTHING = 4.0
"""Each class is taken to have so many more nodes, whose values are those of all nodes."""


class Nothing(NamedTuple):
    """The table is counted anew after each answer, so a fit has nothing to store."""


class Tilted(Learner):
    parameters_type: ClassVar[type] = Nothing
    title: ClassVar[str] = "the columns of similar items"

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        return 0.6 if features.helpful else 0

    @classmethod
    def fit(cls, features: Features, evidence: Evidence, seed: int) -> Nothing:
        return Nothing()

    def opinion(self, evidence: Evidence) -> Opinion:
        spread = Harmonic(self.features, None).opinion(evidence)
        return _tilt(spread, _ratios(spread, evidence, self.features.levels))

    def left_out(self, evidence: Evidence) -> Opinion:
        return self._left_out(evidence, self.features.levels)

    def held_out(self, evidence: Evidence, sample: Sample, seed: int) -> Opinion:
        return self._left_out(sample.evidence, self.features.levels[:, sample.nodes])

    def _left_out(self, evidence: Evidence, levels: Array) -> Opinion:
        harmonic = Harmonic(self.features, None)
        ratios = _ratios(harmonic.opinion(evidence), evidence, levels)
        return _tilt(harmonic.left_out(evidence), ratios[:, evidence.nodes])


def _ratios(spread: Opinion, evidence: Evidence, levels: Array) -> Array:
    """Return the likelihood ratios (K, m) of `levels` (columns, m), from the unlabeled nodes."""
    counted = np.array(spread.nearness, float)
    counted[evidence.nodes] = 0
    best, logs = spread.scores.argmax(axis=0), np.zeros(spread.scores.shape, np.float32)
    for values in levels:
        shares = np.bincount(values).clip(1) / len(values)
        counts = np.tile(SMOOTHING * shares, (len(logs), 1))
        np.add.at(counts, (best, values), counted)
        logs += np.log(counts / counts.sum(axis=1, keepdims=True) / shares)[:, values]
    return np.exp(logs - logs.max(axis=0))


def _tilt(opinion: Opinion, ratios: Array) -> Opinion:
    scores = (np.maximum(opinion.scores, 0) + FLOOR) * ratios
    return Opinion(scores / scores.sum(axis=0), opinion.nearness)
