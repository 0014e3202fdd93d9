"""What do the given labels support? Each part is judged by labels that it never saw."""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.graph import Copies, Graph, GraphSettings, connect, find_neighbours
from sslviz.learners.calibration import LeftOut, calibrate
from sslviz.learners.distance import can_learn_distance, learn_projection
from sslviz.learners.prior import FULL_TRUST, leak_for
from sslviz.learners.scores import believe, blend, left_out
from sslviz.learners.trend import Trend, choose_kernel
from sslviz.propagation import HarmonicSolution, Prior

MOST_POINTS, MOST_LABELS = 2000, 600
"""The trial runs on a sample of this size, however large the data."""
LABELS_PER_CLASS = 4
"""With fewer, hiding a label often hides its class, and the graph looks worse than it is."""
PRIOR_TRUSTS = 0.03, 0.2, FULL_TRUST
TREND_WEIGHTS = 1.0, 3.0
"""Beside the graph's, which is 1."""
DOUBT = 2.0
"""Nats. In large data a part must win the trial by so many, since the graph of the sample is weaker
than that of the whole. In small data the trend may lose by as many, since it seldom does harm."""


class Support(NamedTuple):
    trust: float = 0.0
    """In the prior."""
    distance: bool = False
    trend: float = 0.0
    """Its weight."""
    hidden: LeftOut | None = None
    """What the parts that it supports made of the labels."""


def hold_trial(
    base: Graph,
    settings: GraphSettings,
    given: Array,
    prior: Prior | None,
    seed: int,
    named: bool = False,
) -> Support:
    """`given` (m,) holds each node's class or -1. The `prior` must owe nothing to the labels.

    One that is `named` learns a distance of its own, so if it is trusted no other is tried.
    """
    rng = np.random.default_rng(seed)
    labeled = rng.permutation(np.flatnonzero(base.linked & (given >= 0)))[:MOST_LABELS]
    labeled = labeled[np.argsort(given[labeled], kind="stable")]
    others = rng.permutation(np.flatnonzero(base.linked & (given < 0)))
    nodes = np.r_[labeled, others[: MOST_POINTS - len(labeled)]]
    if len(labeled) < 2 or not (prior or can_learn_distance(base)):
        return Support(FULL_TRUST if prior else 0)
    sample = _Sample(base.points[nodes], given[nodes], settings, seed)

    priors: list[Prior | None] = [None]
    if prior:
        priors += [Prior(prior.classes, prior.shares[:, nodes], each) for each in PRIOR_TRUSTS]
    options = [left_out(sample.field(each)) for each in priors]
    chosen = _likeliest(options)
    prior, fixed = priors[chosen], options[chosen]
    trust = prior.trust if prior else 0.0

    halves = [np.arange(start, len(labeled), 2) for start in (0, 1)]
    learnable = can_learn_distance(base) and all(len(set(sample.labels[h])) > 1 for h in halves)
    if not learnable or (named and trust == FULL_TRUST):
        return Support(trust, hidden=fixed)
    learned = sample.learned(prior, halves)
    large = base.size > 5 * MOST_POINTS
    distance = bool(_likeliest([fixed, learned], DOUBT if large else 0))
    trends = _with_trends(sample, learned if distance else fixed)
    chosen = _likeliest(list(trends.values()), DOUBT if large else -DOUBT)
    trend, hidden = list(trends.items())[chosen]
    return Support(trust, distance, trend, hidden)


class _Sample:
    """Some points, of which the labeled come first."""

    def __init__(self, points: Matrix, labels: Array, settings: GraphSettings, seed: int) -> None:
        self.points, self.labels, self._settings, self.seed = points, labels, settings, seed
        self._fixed = self._connect(points, settings.distance)

    def field(self, prior: Prior | None, graph: Graph | None = None) -> HarmonicSolution:
        return HarmonicSolution(graph or self._fixed, self.labels, prior, leak=leak_for(prior))

    def learned(self, prior: Prior | None, halves: list[Array]) -> LeftOut:
        """Each half of the labels is judged under the distance that the other taught."""
        folds = []
        for taught in halves[::-1]:
            is_taught = np.isin(np.arange(len(self.labels)), taught)
            labels = np.where(is_taught, self.labels, -1)
            inferred = believe(
                HarmonicSolution(self._fixed, labels, prior, leak=leak_for(prior))
            ).best
            known = inferred >= 0
            projection = learn_projection(
                self.points[known], inferred[known], is_taught[known], self.seed
            )
            graph = self._connect((self.points @ projection).astype(np.float32), "euclidean")
            folds.append(left_out(self.field(prior, graph)))
        even, odd = folds
        even.scores[:, 1::2], even.nearness[1::2] = odd.scores[:, 1::2], odd.nearness[1::2]
        return even

    def _connect(self, points: Matrix, distance: str) -> Graph:
        each = np.arange(len(self.labels))
        neighbours = find_neighbours(points, self._settings.k, distance, self.seed)
        copies = Copies(each, each, np.ones_like(each), each < 0)
        return connect(copies, points, neighbours, self._settings.weights)


def _with_trends(sample: _Sample, graph: LeftOut) -> dict[float, LeftOut]:
    """By the trend's weight, from 0 on."""
    options = {0.0: graph}
    if len(graph.nodes) >= LABELS_PER_CLASS * len(graph.targets):
        trend = Trend(sample.points, choose_kernel(sample.points, sample.seed))
        shares = trend.left_out(graph.nodes, graph.targets)
        for weight in TREND_WEIGHTS:
            options[weight] = graph._replace(scores=blend(graph.scores, shares, weight))
    return options


def _likeliest(options: list[LeftOut], doubt: float = 0.0) -> int:
    """Which makes the hidden labels likeliest. The first stays unless beaten by `doubt` nats."""
    losses = [calibrate(each)[1] for each in options]
    losses[0] -= doubt + 1e-6
    return int(np.argmin(losses))
