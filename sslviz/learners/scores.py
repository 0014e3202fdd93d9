"""One score for each class at each node, which the map, the questions and the doubts all read.

score = the rule's reading of the field, whose prior is the names and guesses + w · trend
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.graph import Graph
from sslviz.graph.routes import nearest_source
from sslviz.learners.calibration import Calibration, LeftOut
from sslviz.learners.trend import Trend
from sslviz.progress import Progress, silent
from sslviz.propagation import RULES, HarmonicSolution, leave_one_out
from sslviz.propagation.rules import Tilt

UNOPPOSED = 0.5
"""The margin and confidence of the only class there is: nobody has looked for a rival."""
FAR = 0.25
"""Scores count half where the labels reach a node this much as well as the average node."""


@dataclass(frozen=True, eq=False)
class Beliefs:
    classes: Array  # (K,) the IDs of those that have a label or a prior, ascending
    probabilities: Array  # (K, m); a node's sum to 1, and are even if it is unreached
    best: Array  # (m,) a class's ID, or -1 where nothing reaches
    confidence: Array  # (m,) the probability that `best` is right
    leaders: Array  # (2, m) the places in `classes` of the best and the second best
    margin: Array  # (m,) the best score less the second
    reach: Array  # (m,) how much the labels and the prior have to say, from 0 to 1
    converged: bool = True
    """False if the solver gave up early."""

    def chance(self, nodes: Array, ids: Array) -> Array:
        """The probability of each of the classes `ids` at the node beside it."""
        if not len(self.classes):
            return np.zeros(np.broadcast(nodes, ids).shape)
        places = np.searchsorted(self.classes, ids).clip(max=len(self.classes) - 1)
        return self.probabilities[places, nodes] * (self.classes[places] == ids)

    def likeliest(self, node: int, count: int) -> list[tuple[int, float]]:
        """Up to `count` IDs with their probabilities, `best` first. None if nothing reaches."""
        if self.best[node] < 0:
            return []
        chances = self.probabilities[:, node]
        order = np.lexsort((-chances, self.classes != self.best[node]))[:count]
        return list(zip(self.classes[order].tolist(), chances[order].tolist(), strict=True))

    def hold(self, nodes: Array, ids: Array) -> None:
        """Make these nodes certain of these classes. It is for whoever made the beliefs."""
        self.probabilities[:, nodes] = self.classes[:, None] == ids
        self.best[nodes], self.confidence[nodes], self.margin[nodes] = ids, 1, 1


class Reading(NamedTuple):
    """How scores and probabilities are read from a field."""

    rule: str = "centred"
    sizes: Array | None = None
    """(K,) expected, for the rule that takes them. By default each class's labels plus 1."""
    trend: Trend | None = None
    trend_weight: float = 0.0
    calibration: Calibration = Calibration()


def propagate(graph: Graph, y: Array, *, rule: str = "centred") -> Beliefs:
    """Beliefs by node, at one go, from class numbers by row with -1 for unlabeled."""
    return believe(HarmonicSolution(graph, y), Reading(rule))


def believe(field: HarmonicSolution, reading: Reading = Reading()) -> Beliefs:
    graph, labeled = field.graph, np.flatnonzero(~field.solver.free)
    if not len(field.classes):
        nothing = np.zeros(graph.size, np.float32)
        no_class = np.zeros((0, graph.size), np.float32)
        unreached, leaders = np.full(graph.size, -1), np.zeros((2, graph.size), np.intp)
        return Beliefs(field.classes, no_class, unreached, nothing, leaders, nothing, nothing)

    values, reach, tilt, usual = _survey(field, reading)
    targets = field.values[:, labeled]
    trend = reading.trend.shares(labeled, targets) if reading.trend and len(labeled) else None
    scores = blend(_shares(tilt, values), trend, reading.trend_weight)
    scores[:, labeled] = targets
    leaders, margin = top_two(scores)
    best = leaders[0]
    probabilities = reading.calibration.chances(scores, _nearness(reach, usual))
    probabilities[:, labeled] = targets

    # A value below the floor is noise, so a node that far out follows the nearest that is not.
    solid = reach > 0
    reached = np.bincount(graph.components, solid).astype(bool)[graph.components]
    if len(faint := np.flatnonzero(reached & ~solid)):
        best[faint] = best[_nearest_outside(graph.weights, faint)]
    confidence = probabilities[best, np.arange(graph.size)] * reached
    if len(scores) == 1:
        confidence *= UNOPPOSED
    ids = np.where(reached, field.classes[best], -1)
    margin, converged = margin * solid, field.solver.converged
    return Beliefs(field.classes, probabilities, ids, confidence, leaders, margin, reach, converged)


def left_out(
    field: HarmonicSolution, reading: Reading = Reading(), progress: Progress = silent
) -> LeftOut:
    """The scores of `believe` by leave-one-out, with the rule's tilt kept as it is."""
    _, _, tilt, usual = _survey(field, reading)
    nodes, values = leave_one_out(field, progress)
    targets = field.values[:, nodes].astype(float)
    trend = reading.trend.left_out(nodes, targets) if reading.trend else None
    scores = blend(_shares(tilt, values), trend, reading.trend_weight)
    known = (np.count_nonzero(targets, axis=1) > 1) | np.isin(field.classes, field.prior.classes)
    nearness = _nearness(_reach(field, values), usual)
    return LeftOut(nodes, targets, scores, nearness, known @ targets > 0)


def blend(shares: Array, trend: Array | None, weight: float) -> Array:
    return shares if trend is None else (shares + weight * trend) / (1 + weight)


def top_two(scores: Array) -> tuple[Array, Array]:
    """Each column's best and second row (2, m), the first of equals, and the best one's lead."""
    nodes = np.arange(scores.shape[1])
    if len(scores) == 1:
        return np.zeros((2, len(nodes)), np.intp), np.full(len(nodes), UNOPPOSED, scores.dtype)
    best, first = _largest(scores)
    scores[best, nodes] = -np.inf
    rival, second = _largest(scores)
    scores[best, nodes] = first
    return np.array([best, rival]), first - second


def _largest(scores: Array) -> tuple[Array, Array]:
    """With the classes along the first axis, this is several times as quick as argmax."""
    largest, places = scores.max(axis=0), np.arange(len(scores), 0, -1, dtype=np.int16)[:, None]
    return len(scores) - ((scores == largest) * places).max(axis=0).astype(np.intp), largest


def _survey(field: HarmonicSolution, reading: Reading) -> tuple[Array, Array, Tilt, float]:
    """The field's values, their reach (m,), the rule's tilt, and the mean reach of open rows."""
    values = np.maximum(field.values, 0, dtype=np.float32)
    reach = _reach(field, values)
    solid = (field.graph.counts * (reach > 0)).astype(np.float32)
    inferred = solid * field.solver.free
    if (sizes := reading.sizes) is None:
        given = np.searchsorted(field.classes, field.labels[field.labels >= 0])
        sizes = np.bincount(given, minlength=len(values)) + 1.0
    # Centred on the inferred rows alone, the last few would be split up even if all are alike.
    tilt = RULES[reading.rule](values, solid if reading.rule == "centred" else inferred, sizes)
    if reading.rule == "centred":
        tilt = tilt.faded(field.prior.trust)
    return values, reach, tilt, float(reach @ inferred / max(inferred.sum(), 1))


def _shares(tilt: Tilt, values: Array) -> Array:
    """The rule's scores, put back where an ordinary node's sum to about 1."""
    scores = tilt.scores(values)
    scores += tilt.offset.mean()
    return scores


def _reach(field: HarmonicSolution, values: Array) -> Array:
    sums = values.sum(axis=0)
    return np.where(sums > field.solver.floor, np.minimum(sums, 1), 0)


def _nearness(reach: Array, usual: float) -> Array:
    return reach / (reach + FAR * usual + 1e-20)


def _nearest_outside(weights: Sparse, nodes: Array) -> Array:
    """For each of the ascending `nodes`, the nearest along the edges that is not one of them."""
    involved = np.zeros(weights.shape[0], bool)
    involved[weights[nodes].indices] = True
    involved[nodes] = True
    near = np.flatnonzero(involved)
    inside = np.isin(near, nodes, kind="table")
    return near[nearest_source(weights[near][:, near], np.flatnonzero(~inside))[inside]]
