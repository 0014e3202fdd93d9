"""This module combines the learners' scores into the beliefs that every page and query reads."""

from dataclasses import dataclass

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.graph import Graph
from sslviz.graph.routes import nearest_source
from sslviz.learners.calibration import FLOOR, LeftOut
from sslviz.learners.combiner import pool
from sslviz.learners.features import Features
from sslviz.learners.harmonic import reach_of
from sslviz.learners.learner import Evidence, Opinion
from sslviz.learners.setup import Setup, set_up
from sslviz.propagation import RULES, HarmonicSolution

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


def propagate(graph: Graph, y: Array, *, rule: str = "centred") -> Beliefs:
    """Return the beliefs of harmonic propagation alone, from class numbers by row, -1 for none."""
    return believe(HarmonicSolution(graph, y), set_up(Features(graph))._replace(rule=rule))


def believe(
    solution: HarmonicSolution, setup: Setup, held: tuple[Array, Array] | None = None
) -> Beliefs:
    """Return the beliefs. `held` gives nodes, and the IDs of classes that they are certain of."""
    graph, labeled = solution.graph, np.flatnonzero(~solution.solver.free)
    if not len(solution.classes):
        nothing = np.zeros(graph.size, np.float32)
        no_class = np.zeros((0, graph.size), np.float32)
        unreached, leaders = np.full(graph.size, -1), np.zeros((2, graph.size), np.intp)
        return Beliefs(solution.classes, no_class, unreached, nothing, leaders, nothing, nothing)

    evidence, targets = setup.evidence(solution), solution.values[:, labeled]
    weights = setup.weights.items()
    scores, nearness = pool((setup.learners[name].opinion(evidence), w) for name, w in weights)
    if setup.rule == "class-mass" and setup.sizes is not None and len(weights) > 1:
        scores = np.maximum(scores, 0) + FLOOR
        scores = RULES[setup.rule](scores, graph.counts * solution.solver.free, setup.sizes).scores(
            scores
        )
    reach = reach_of(solution, solution.values)
    scores[:, labeled] = targets
    leaders, margin = top_two(scores)
    best = leaders[0]
    probabilities = setup.calibration.chances(scores, nearness)
    probabilities[:, labeled] = targets

    # A value below the floor is noise, so a node that far out follows the nearest that is not.
    solid = reach > 0
    reached = np.bincount(graph.components, solid).astype(bool)[graph.components]
    if len(faint := np.flatnonzero(reached & ~solid & (nearness == 0))):
        best[faint] = best[_nearest_outside(graph.weights, faint)]
    # A lone answer cannot tell whether other classes exist, so it speaks only for rows nearby.
    is_lone = len(labeled) == 1 and not setup.prior
    predicted = _near(graph.weights, labeled) if is_lone else reached
    confidence = probabilities[best, np.arange(graph.size)] * predicted
    if len(scores) == 1:
        confidence *= UNOPPOSED
    ids = np.where(predicted, solution.classes[best], -1)
    margin, converged = margin * (reached & (nearness > 0)), solution.solver.converged
    if held:
        nodes, certain = held
        probabilities[:, nodes] = solution.classes[:, None] == certain
        ids[nodes], confidence[nodes], margin[nodes] = certain, 1, 1
    return Beliefs(
        solution.classes, probabilities, ids, confidence, leaders, margin, reach, converged
    )


def left_out(solution: HarmonicSolution, setup: Setup) -> LeftOut:
    """Return the scores of `believe` by leave-one-out."""
    evidence, weights = setup.evidence(solution), setup.weights.items()
    return as_left_out(
        pool((setup.learners[n].left_out(evidence), w) for n, w in weights), evidence
    )


def as_left_out(opinion: Opinion, evidence: Evidence) -> LeftOut:
    nearness = np.broadcast_to(opinion.nearness, len(evidence.nodes))
    return LeftOut(
        evidence.nodes, evidence.targets, opinion.scores, nearness, foreseeable(evidence)
    )


def foreseeable(evidence: Evidence) -> Array:
    """Return (l,) whether anything but a labeled node's own label speaks for its class."""
    known = np.count_nonzero(evidence.targets, axis=1) > 1
    known |= np.isin(evidence.classes, evidence.prior.classes if evidence.prior else ())
    return known @ evidence.targets > 0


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


def _near(weights: Sparse, nodes: Array) -> Array:
    """Return (m,) whether a node is at most two edges from one of the `nodes`."""
    near = np.zeros(weights.shape[0], bool)
    near[nodes] = True
    for _ in range(2):
        near[weights[np.flatnonzero(near)].indices] = True
    return near


def _nearest_outside(weights: Sparse, nodes: Array) -> Array:
    """Find for each of the ascending `nodes` the nearest along the edges that is none of them."""
    involved = np.zeros(weights.shape[0], bool)
    involved[weights[nodes].indices] = True
    involved[nodes] = True
    near = np.flatnonzero(involved)
    inside = np.isin(near, nodes, kind="table")
    return near[nearest_source(weights[near][:, near], np.flatnonzero(~inside))[inside]]
