"""A fit put to work: the graph, the prior, the trend and the calibration that it describes."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph, GraphSettings
from sslviz.graph.growing import inherited
from sslviz.learners.calibration import Calibration
from sslviz.learners.distance import Search, learned_graph, search_afresh
from sslviz.learners.prior import FULL_TRUST, WeakLabels, infer_prior, leak_for, unpack_prior
from sslviz.learners.scores import Beliefs, Reading, believe
from sslviz.learners.trend import Trend, choose_kernel
from sslviz.propagation import HarmonicSolution, Prior


@dataclass(frozen=True, eq=False)
class Fit:
    """All that was learned. A project stores it, so that opening one learns nothing again."""

    parameters: dict[str, Array]
    """Any of these:

    - `projection` (d, d), and in version 1 of the project file `votes` (m, K) beside it;
    - the weight of the `trend` (), with its `landmarks` and `kernel`;
    - the `trust` () in the prior, with the field's `leak` () and what `pack_prior` gives;
    - the `calibration`;
    - `suspects` (2, s): rows whose label is probably a slip, the likeliest first, and that label.
    """
    summary: str
    """What changed and why, in the words of the page."""
    knowledge: str | None = None
    """The key of the knowledge that it weighed."""


class Setup(NamedTuple):
    """All that beliefs follow from besides the labels. None of it ever changes."""

    graph: Graph
    prior: Prior
    leak: float
    reading: Reading


class Model:
    """Costly to make, and cheap to bring up to date with other labels."""

    def __init__(
        self,
        base: Graph,
        settings: GraphSettings,
        fit: Fit | None,
        knowledge: WeakLabels,
        labels: Array,
        seed: int,
        gone: Collection[int] = (),
        textbook: bool = False,
        search: Search = search_afresh,
    ) -> None:
        """`gone` are classes that the fit knows and that have since been merged or deleted."""
        self.fit, fit = fit, fit and _for_all_nodes(fit, base)
        parameters = fit.parameters if fit else {}
        prior, leak = _prior(base, fit, knowledge, gone)
        graph = learned_graph(base, settings, parameters, seed, search)
        self.field = HarmonicSolution(
            graph, graph.spreading(labels), prior, leak=0 if textbook else leak
        )
        self.labels, self._aside = labels, np.zeros(0, np.intp)
        self._trend = None
        if "trend" in parameters:
            # Version 1 of the project file holds the weight alone.
            kernel = parameters if "kernel" in parameters else choose_kernel(base.points, seed)
            self._trend = Trend(base.points, kernel)

    def update(self, labels: Array, aside: Array | None = None) -> None:
        """The labels of the rows `aside` hold for their own nodes, and do not spread."""
        self.labels, self._aside = labels, self._aside[:0] if aside is None else aside
        spreading = self.field.graph.spreading(labels).copy()
        spreading[self._aside] = -1
        self.field.update(spreading)

    def setup(self, rule: str = "centred", sizes: Array | None = None) -> Setup:
        parameters, field = self.fit.parameters if self.fit else {}, self.field
        calibration = Calibration(*map(float, parameters.get("calibration", ())))
        reading = Reading(rule, sizes, self._trend, float(parameters.get("trend", 0)), calibration)
        return Setup(field.graph, field.prior, field.leak, reading)

    def beliefs(self, reading: Reading) -> Beliefs:
        beliefs = believe(self.field, reading)
        beliefs.hold(self.field.graph.node_of[self._aside], self.labels[self._aside])
        return beliefs


def _for_all_nodes(fit: Fit, base: Graph) -> Fit:
    """Nodes that were added since borrow from their neighbours, until the next refit."""
    axes = {"votes": 0, "prior_places": 1, "prior_shares": 1}
    held = fit.parameters
    grown = {name: inherited(base, held[name], axis) for name, axis in axes.items() if name in held}
    return replace(fit, parameters=held | grown)


def _prior(
    base: Graph, fit: Fit | None, knowledge: WeakLabels, gone: Collection[int]
) -> tuple[Prior | None, float]:
    """The fit's prior and leak. WeakLabels that no fit has weighed yet counts as it stands."""
    parameters = fit.parameters if fit else {}
    trust = float(parameters.get("trust", FULL_TRUST))
    prior = None
    if fit and fit.knowledge == knowledge.key:
        if "leak" in parameters:
            return unpack_prior(parameters, gone), float(parameters["leak"])
    elif len(knowledge.classes) and trust:
        prior = infer_prior(base, knowledge, np.full(len(base.node_of), -1))._replace(trust=trust)
    return prior, leak_for(prior)
