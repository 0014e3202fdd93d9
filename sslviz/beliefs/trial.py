"""What do the given labels support? Each part is judged by labels that it never saw."""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.beliefs.calibration import LeftOut, calibrate
from sslviz.beliefs.distance import can_learn_distance, forest_votes, learn_projection, worth_voting
from sslviz.beliefs.prior import FULL_TRUST, leak_for
from sslviz.beliefs.scores import believe, blend, left_out
from sslviz.beliefs.trend import Trend, choose_kernel
from sslviz.graph import Copies, Graph, GraphSettings, connect, find_neighbours
from sslviz.propagation import Field, Prior

MOST_POINTS, MOST_LABELS = 2000, 600
"""The trial runs on a sample of this size, however large the data."""
LABELS_PER_CLASS = 4
"""With fewer, hiding a label often hides its class, and the graph looks worse than it is."""
PRIOR_TRUSTS = 0.03, 0.2, FULL_TRUST
OUTDONE = 0.2
"""The trend counts in full if its Brier score is the graph's, and not at all if this much worse."""
LEAST_TREND = 0.25
"""A trend that would count for less is not worth its time."""


class Support(NamedTuple):
    trust: float = 0.0
    """In the prior."""
    distance: bool = False
    votes: bool = False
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
    chosen = int(np.argmin([calibrate(each)[1] for each in options]))
    prior, fixed = priors[chosen], options[chosen]
    trust = prior.trust if prior else 0.0

    halves = [np.arange(start, len(labeled), 2) for start in (0, 1)]
    learnable = can_learn_distance(base) and all(len(set(sample.labels[h])) > 1 for h in halves)
    if not learnable or (named and trust == FULL_TRUST):
        return Support(trust, hidden=fixed)
    with_votes = worth_voting(base.size, given[labeled])
    projected, *voted = sample.learned(prior, halves, with_votes)
    votes = bool(voted) and _beats(voted[0], projected, errors=1)
    learned = voted[0] if votes else projected
    # The graph of a small sample is weaker than that of the whole, so to match it proves less.
    errors, least_trend = (2, 1.0) if base.size > 5 * MOST_POINTS else (0, LEAST_TREND)
    distance = _beats(learned, fixed, errors)
    trend, hidden = _with_trend(sample, learned if distance else fixed, least_trend)
    return Support(trust, distance, distance and votes, trend, hidden)


class _Sample:
    """Some points, of which the labeled come first."""

    def __init__(self, points: Matrix, labels: Array, settings: GraphSettings, seed: int) -> None:
        self.points, self.labels, self._settings, self.seed = points, labels, settings, seed
        self._fixed = self._connect(points, settings.distance)

    def field(self, prior: Prior | None, graph: Graph | None = None) -> Field:
        return Field(graph or self._fixed, self.labels, prior, leak=leak_for(prior))

    def learned(self, prior: Prior | None, halves: list[Array], with_votes: bool) -> list[LeftOut]:
        """Under a projection, and then with votes too. Each half is judged by the other's."""
        folds = []
        for taught in halves[::-1]:
            is_taught = np.isin(np.arange(len(self.labels)), taught)
            labels = np.where(is_taught, self.labels, -1)
            inferred = believe(Field(self._fixed, labels, prior, leak=leak_for(prior))).best
            known = inferred >= 0
            projection = learn_projection(
                self.points[known], inferred[known], is_taught[known], self.seed
            )
            rivals = [self.points @ projection]
            if with_votes:
                votes = forest_votes(self.points, taught, labels[taught], self.seed)
                rivals.append(np.hstack([rivals[0], votes]))
            graphs = (self._connect(each.astype(np.float32), "euclidean") for each in rivals)
            folds.append([left_out(self.field(prior, graph)) for graph in graphs])
        for even, odd in zip(*folds, strict=True):
            even.scores[:, 1::2], even.nearness[1::2] = odd.scores[:, 1::2], odd.nearness[1::2]
        return folds[0]

    def _connect(self, points: Matrix, distance: str) -> Graph:
        each = np.arange(len(self.labels))
        neighbours = find_neighbours(points, self._settings.k, distance, self.seed)
        copies = Copies(each, each, np.ones_like(each), each < 0)
        return connect(copies, points, neighbours, self._settings.weights)


def _with_trend(sample: _Sample, graph: LeftOut, least: float) -> tuple[float, LeftOut]:
    if len(graph.nodes) < LABELS_PER_CLASS * len(graph.targets):
        return 0.0, graph
    trend = Trend(sample.points, choose_kernel(sample.points, sample.seed))
    shares = trend.left_out(graph.nodes, graph.targets)
    rival = np.maximum(graph.scores, 1e-9)
    own, other = (
        np.square(each - graph.targets).sum(axis=0).mean()
        for each in (shares, rival / rival.sum(0))
    )
    weight = min(float(1 - (own - other) / OUTDONE), 1)
    if weight < least:
        return 0.0, graph
    return weight, graph._replace(scores=blend(graph.scores, shares, weight))


def _beats(rival: LeftOut, holder: LeftOut, errors: float) -> bool:
    """Whether hidden labels are likelier under `rival`, by so many standard errors."""
    gains = rival.own_chances() - holder.own_chances()
    return bool(gains.mean() > errors * gains.std() / np.sqrt(len(gains)) + 1e-6)
