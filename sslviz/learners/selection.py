"""This module selects the parts of a model by cross-validation on the given labels."""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.graph import Copies, Graph, GraphSettings, connect, find_neighbours
from sslviz.learners.calibration import LeftOut, calibrate
from sslviz.learners.distance import can_learn_distance, learn_projection
from sslviz.learners.fit import LEARNERS
from sslviz.learners.learner import blend
from sslviz.learners.prior import FULL_TRUST, leak_for
from sslviz.learners.scores import believe, left_out
from sslviz.propagation import HarmonicSolution, Prior

MOST_POINTS, MOST_LABELS = 2000, 600
"""Model selection runs on a sample of this size, however large the data."""
LABELS_PER_CLASS = 4
"""With fewer labels, hiding a label often hides its class, and the graph looks worse than it is."""
PRIOR_TRUSTS = 0.03, 0.2, FULL_TRUST
LEARNER_WEIGHTS = 1.0, 3.0
"""Each learner is tried at these weights."""
LEAD = 2.0
"""In large data a part must win by so many nats, since the sample's graph is weaker than that of
the whole. In small data a learner may lose by as many, since it seldom does harm."""


class Selection(NamedTuple):
    trust: float = 0.0
    """The zero-shot prior gets this weight."""
    distance: bool = False
    weights: tuple[tuple[str, float], ...] = ()
    """These learners are taken in, each with its weight."""
    hidden: LeftOut | None = None
    """The selected parts gave the hidden labels these scores."""


def select_model(
    base: Graph,
    settings: GraphSettings,
    given: Array,
    prior: Prior | None,
    seed: int,
    named: bool = False,
) -> Selection:
    """Select the parts that `given` (m,) supports, which holds each node's class or -1.

    The `prior` must owe nothing to the labels. One that is `named` learns a distance of its own,
    so if it is trusted nothing else is tried.
    """
    rng = np.random.default_rng(seed)
    labeled = rng.permutation(np.flatnonzero(base.linked & (given >= 0)))[:MOST_LABELS]
    labeled = labeled[np.argsort(given[labeled], kind="stable")]
    others = rng.permutation(np.flatnonzero(base.linked & (given < 0)))
    nodes = np.r_[labeled, others[: MOST_POINTS - len(labeled)]]
    if len(labeled) < 2 or not (prior or can_learn_distance(base)):
        return Selection(FULL_TRUST if prior else 0)
    sample = _Sample(base.points[nodes], given[nodes], settings, seed)

    priors: list[Prior | None] = [None]
    if prior:
        priors += [Prior(prior.classes, prior.shares[:, nodes], each) for each in PRIOR_TRUSTS]
    options = [left_out(sample.solve(each)) for each in priors]
    chosen = _likeliest(options)
    prior, fixed = priors[chosen], options[chosen]
    trust = prior.trust if prior else 0.0

    halves = [np.arange(start, len(labeled), 2) for start in (0, 1)]
    learnable = can_learn_distance(base) and all(len(set(sample.labels[h])) > 1 for h in halves)
    if not learnable or (named and trust == FULL_TRUST):
        return Selection(trust, hidden=fixed)
    learned = sample.learned(prior, halves)
    large = base.size > 5 * MOST_POINTS
    distance = bool(_likeliest([fixed, learned], LEAD if large else 0))
    hidden, weights = learned if distance else fixed, []
    if len(labeled) < LABELS_PER_CLASS * len(hidden.targets):
        return Selection(trust, distance, hidden=hidden)
    for name, kind in LEARNERS.items():
        learner = kind(sample.points, kind.fit(sample.points, sample.labels, seed))
        scores = learner.update(hidden.nodes, hidden.targets).left_out()
        options = [hidden._replace(scores=blend(hidden.scores, scores, w)) for w in LEARNER_WEIGHTS]
        if chosen := _likeliest([hidden, *options], LEAD if large else -LEAD):
            hidden = options[chosen - 1]
            weights.append((name, LEARNER_WEIGHTS[chosen - 1]))
    return Selection(trust, distance, tuple(weights), hidden)


class _Sample:
    """A sample holds some of the points, of which the labeled come first."""

    def __init__(self, points: Matrix, labels: Array, settings: GraphSettings, seed: int) -> None:
        self.points, self.labels, self._settings, self.seed = points, labels, settings, seed
        self._fixed = self._connect(points, settings.distance)

    def solve(self, prior: Prior | None, graph: Graph | None = None) -> HarmonicSolution:
        return HarmonicSolution(graph or self._fixed, self.labels, prior, leak=leak_for(prior))

    def learned(self, prior: Prior | None, halves: list[Array]) -> LeftOut:
        """Score each half of the labels under the distance that the other half taught."""
        folds = []
        for taught in halves[::-1]:
            is_taught = np.isin(np.arange(len(self.labels)), taught)
            labels = np.where(is_taught, self.labels, -1)
            solution = HarmonicSolution(self._fixed, labels, prior, leak=leak_for(prior))
            inferred = believe(solution).best
            known = inferred >= 0
            projection = learn_projection(
                self.points[known], inferred[known], is_taught[known], self.seed
            )
            graph = self._connect((self.points @ projection).astype(np.float32), "euclidean")
            folds.append(left_out(self.solve(prior, graph)))
        even, odd = folds
        even.scores[:, 1::2], even.nearness[1::2] = odd.scores[:, 1::2], odd.nearness[1::2]
        return even

    def _connect(self, points: Matrix, distance: str) -> Graph:
        each = np.arange(len(self.labels))
        neighbours = find_neighbours(points, self._settings.k, distance, self.seed)
        copies = Copies(each, each, np.ones_like(each), each < 0)
        return connect(copies, points, neighbours, self._settings.weights)


def _likeliest(options: list[LeftOut], lead: float = 0.0) -> int:
    """Return the place of the option with the least loss, after the first gets a `lead` in nats."""
    losses = [calibrate(each)[1] for each in options]
    losses[0] -= lead + 1e-6
    return int(np.argmin(losses))
