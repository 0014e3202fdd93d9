"""This module combines the learners' scores into the beliefs that every page and query reads."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.graph import Graph
from sslviz.graph.routes import nearest_source
from sslviz.learners.calibration import Calibration, LeftOut
from sslviz.learners.harmonic import HarmonicScorer
from sslviz.learners.learner import Learner, blend
from sslviz.progress import Progress, silent
from sslviz.propagation import HarmonicSolution

UNOPPOSED = 0.5
"""The only class has this margin and confidence, since nobody has looked for a rival."""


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
    """This is false if the solver gave up early."""

    def chance(self, nodes: Array, ids: Array) -> Array:
        """Return the probability of each of the classes `ids` at the node beside it."""
        if not len(self.classes):
            return np.zeros(np.broadcast(nodes, ids).shape)
        places = np.searchsorted(self.classes, ids).clip(max=len(self.classes) - 1)
        return self.probabilities[places, nodes] * (self.classes[places] == ids)

    def likeliest(self, node: int, count: int) -> list[tuple[int, float]]:
        """Return up to `count` IDs with their probabilities, `best` first; none if unreached."""
        if self.best[node] < 0:
            return []
        chances = self.probabilities[:, node]
        order = np.lexsort((-chances, self.classes != self.best[node]))[:count]
        return list(zip(self.classes[order].tolist(), chances[order].tolist(), strict=True))


class Reading(NamedTuple):
    """A reading says how scores and probabilities follow from a harmonic solution."""

    rule: str = "centred"
    sizes: Array | None = None
    """Class mass normalization expects these sizes (K,), or else each class's labels plus 1."""
    learners: tuple[tuple[Learner, float], ...] = ()
    """The scores of these learners are blended in, in order, each with its weight."""
    calibration: Calibration = Calibration()


def propagate(graph: Graph, y: Array, *, rule: str = "centred") -> Beliefs:
    """Return the beliefs by node, from class numbers by row with -1 for unlabeled."""
    return believe(HarmonicSolution(graph, y), Reading(rule))


def believe(
    solution: HarmonicSolution,
    reading: Reading = Reading(),
    held: tuple[Array, Array] | None = None,
) -> Beliefs:
    """Return the beliefs. `held` gives nodes, and the IDs of classes that they are certain of."""
    graph, labeled = solution.graph, np.flatnonzero(~solution.solver.free)
    if not len(solution.classes):
        nothing = np.zeros(graph.size, np.float32)
        no_class = np.zeros((0, graph.size), np.float32)
        unreached, leaders = np.full(graph.size, -1), np.zeros((2, graph.size), np.intp)
        return Beliefs(solution.classes, no_class, unreached, nothing, leaders, nothing, nothing)

    harmonic = HarmonicScorer(solution, reading.rule, reading.sizes)
    scores, targets = harmonic.scores(), solution.values[:, labeled]
    for learner, weight in reading.learners if len(labeled) else ():
        scores = blend(scores, learner.update(labeled, targets).scores(), weight)
    scores[:, labeled] = targets
    leaders, margin = top_two(scores)
    best = leaders[0]
    probabilities = reading.calibration.chances(scores, harmonic.nearness())
    probabilities[:, labeled] = targets

    # A value below the floor is noise, so a node that far out follows the nearest that is not.
    solid = harmonic.reach > 0
    reached = np.bincount(graph.components, solid).astype(bool)[graph.components]
    if len(faint := np.flatnonzero(reached & ~solid)):
        best[faint] = best[_nearest_outside(graph.weights, faint)]
    confidence = probabilities[best, np.arange(graph.size)] * reached
    if len(scores) == 1:
        confidence *= UNOPPOSED
    ids = np.where(reached, solution.classes[best], -1)
    margin, converged = margin * solid, solution.solver.converged
    if held:
        nodes, certain = held
        probabilities[:, nodes] = solution.classes[:, None] == certain
        ids[nodes], confidence[nodes], margin[nodes] = certain, 1, 1
    return Beliefs(
        solution.classes, probabilities, ids, confidence, leaders, margin, harmonic.reach, converged
    )


def left_out(
    solution: HarmonicSolution, reading: Reading = Reading(), progress: Progress = silent
) -> LeftOut:
    """Return the scores of `believe` by leave-one-out."""
    harmonic = HarmonicScorer(solution, reading.rule, reading.sizes, progress)
    nodes = np.flatnonzero(~solution.solver.free)
    scores, targets = harmonic.left_out(), solution.values[:, nodes].astype(float)
    for learner, weight in reading.learners:
        scores = blend(scores, learner.update(nodes, targets).left_out(), weight)
    known = (np.count_nonzero(targets, axis=1) > 1) | np.isin(
        solution.classes, solution.prior.classes
    )
    return LeftOut(nodes, targets, scores, harmonic.nearness(left_out=True), known @ targets > 0)


def top_two(scores: Array) -> tuple[Array, Array]:
    """Return each column's two best rows (2, m), the first of equals, and the best one's lead."""
    nodes = np.arange(scores.shape[1])
    if len(scores) == 1:
        return np.zeros((2, len(nodes)), np.intp), np.full(len(nodes), UNOPPOSED, scores.dtype)
    best, first = _largest(scores)
    scores[best, nodes] = -np.inf
    rival, second = _largest(scores)
    scores[best, nodes] = first
    return np.array([best, rival]), first - second


def _largest(scores: Array) -> tuple[Array, Array]:
    """Return the argmax and max along the first axis, several times as quickly as NumPy does."""
    largest, places = scores.max(axis=0), np.arange(len(scores), 0, -1, dtype=np.int16)[:, None]
    return len(scores) - ((scores == largest) * places).max(axis=0).astype(np.intp), largest


def _nearest_outside(weights: Sparse, nodes: Array) -> Array:
    """Find for each of the ascending `nodes` the nearest along the edges that is none of them."""
    involved = np.zeros(weights.shape[0], bool)
    involved[weights[nodes].indices] = True
    involved[nodes] = True
    near = np.flatnonzero(involved)
    inside = np.isin(near, nodes, kind="table")
    return near[nearest_source(weights[near][:, near], np.flatnonzero(~inside))[inside]]
