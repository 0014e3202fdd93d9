"""This module puts a fit to work on the current labels."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph, GraphSettings
from sslviz.learners.distance import Search, learned_graph, search_afresh
from sslviz.learners.fit import LEARNERS, Fit
from sslviz.learners.prior import WeakLabels, infer_prior, leak_for
from sslviz.learners.scores import Beliefs, Reading, believe
from sslviz.propagation import HarmonicSolution, Prior


class Setup(NamedTuple):
    """A setup holds all that beliefs follow from besides the labels. None of it ever changes."""

    graph: Graph
    prior: Prior
    leak: float
    reading: Reading


class Model:
    """A model is costly to make, and cheap to bring up to date with other labels."""

    def __init__(
        self,
        base: Graph,
        settings: GraphSettings,
        fit: Fit | None,
        weak_labels: WeakLabels,
        labels: Array,
        seed: int,
        gone: Collection[int] = (),
        textbook: bool = False,
        search: Search = search_afresh,
    ) -> None:
        """Solve for `labels`. The fit's classes in `gone` have since been merged or deleted."""
        self.fit, self.labels, self._aside = fit, labels, np.zeros(0, np.intp)
        prior, leak = _prior(base, fit, weak_labels, gone)
        fit = fit or Fit()
        graph = learned_graph(base, settings, fit.projection, seed, search)
        leak = 0 if textbook else leak
        self.solution = HarmonicSolution(graph, graph.spreading(labels), prior, leak=leak)
        self._learners = tuple(
            (LEARNERS[name](base.points, parameters), weight)
            for name, weight, parameters in fit.learners
        )

    def update(self, labels: Array, aside: Array | None = None) -> None:
        """Take these labels. Those of the rows `aside` hold for their nodes, and do not spread."""
        self.labels, self._aside = labels, self._aside[:0] if aside is None else aside
        spreading = self.solution.graph.spreading(labels).copy()
        spreading[self._aside] = -1
        self.solution.update(spreading)

    def setup(self, rule: str = "centred", sizes: Array | None = None) -> Setup:
        reading = Reading(rule, sizes, self._learners, (self.fit or Fit()).calibration)
        return Setup(self.solution.graph, self.solution.prior, self.solution.leak, reading)

    def beliefs(self, reading: Reading) -> Beliefs:
        held = self.solution.graph.node_of[self._aside], self.labels[self._aside]
        return believe(self.solution, reading, held)


def _prior(
    base: Graph, fit: Fit | None, weak_labels: WeakLabels, gone: Collection[int]
) -> tuple[Prior | None, float]:
    """Return the prior and the leak. Weak labels that no fit has weighed count as they stand."""
    prior, trust = None, (fit or Fit()).trust
    if fit and fit.weak_labels_key == weak_labels.key:
        if fit.prior:
            return fit.prior.unpack(base, trust, gone), fit.prior.leak
    elif len(weak_labels.classes) and trust:
        prior = infer_prior(base, weak_labels, np.full(len(base.node_of), -1))._replace(trust=trust)
    return prior, leak_for(prior)
