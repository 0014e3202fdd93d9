"""This module puts a fit to work: it makes the graph, the prior and the learners."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners.calibration import WITH_GUESSES, Calibration
from sslviz.learners.combiner import normalized, pool
from sslviz.learners.distance import Search, learned_graph, search_afresh
from sslviz.learners.features import Features
from sslviz.learners.fit import LEARNERS, WEAK, Fit
from sslviz.learners.harmonic import Distance
from sslviz.learners.learner import Evidence, Learner, leak_for
from sslviz.learners.weak import WeakLearner, opinion_of
from sslviz.propagation import HarmonicSolution, Prior

FULL_TRUST = 0.9
"""At least a tenth of a row's probability is kept for classes that nobody has named yet."""
NEXT_IN_LINE = 1e-3
"""With this weight against another, a learner counts only where that one is silent."""


class Setup(NamedTuple):
    """A setup holds all that the beliefs follow from besides the labels."""

    features: Features
    graph: Graph
    """The labels spread on this graph."""
    learners: Mapping[str, Learner]
    weights: Mapping[str, float]
    trusts: Mapping[str, float] = {}
    prior: Prior | None = None
    calibration: Calibration = Calibration()
    rule: str = "centred"
    sizes: Array | None = None

    def solve(self, labels: Array) -> HarmonicSolution:
        """The plain rule is the textbook's, so it gets the least leak that can be solved."""
        leak = 0 if self.rule == "plain" else leak_for(self.prior)
        return HarmonicSolution(self.graph, self.graph.spreading(labels), self.prior, leak=leak)

    def evidence(self, solution: HarmonicSolution) -> Evidence:
        return Evidence(self.graph, solution.labels, self.prior, solution, self.rule, self.sizes)


def set_up(
    features: Features,
    fit: Fit | None = None,
    seed: int = 0,
    gone: Collection[int] = (),
    search: Search = search_afresh,
    made: Mapping[str, Learner] = {},
) -> Setup:
    """Make the learners of the fit that are not yet `made`. Its classes in `gone` are no more.

    Weak labels that have changed since the fit count as they would before any answer.
    """
    fit = fit or first_fit(features)
    features = features.helped_by(fit.helpful)
    is_current = fit.weak_labels_key == features.weak.key
    learners: dict[str, Learner] = {}
    for name in (name for name in LEARNERS if name in fit.weights or name in fit.trusts):
        if name in WEAK and not is_current:
            if WEAK[name].usual_trust(features):
                learners[name] = WEAK[name](features, None)
        else:
            kind = LEARNERS[name]
            learners[name] = made.get(name) or kind(features, fit.parameters.get(name))
    trusts = {name: trust for name, trust in fit.trusts.items() if name in learners}
    priors = {name: each.prior for name, each in learners.items() if isinstance(each, WeakLearner)}
    weights = normalized({n: w for n, w in fit.weights.items() if n in learners})
    projection = fit.parameters.get("harmonic", Distance()).projection
    if not (graph := features.learned_graphs.get(key := projection.tobytes())):
        graph = learned_graph(features.graph, features.settings, projection, seed, search)
        features.learned_graphs.clear()
        features.learned_graphs[key] = graph
    prior = pooled_prior(priors, trusts, gone)
    return Setup(features, graph, learners, weights, trusts, prior, fit.calibration)


def pooled_prior(
    priors: Mapping[str, Prior], trusts: Mapping[str, float], gone: Collection[int] = ()
) -> Prior | None:
    if not trusts:
        return None
    classes = np.setdiff1d(priors[next(iter(trusts))].classes, list(gone))
    weighted = normalized(trusts).items()
    shares, _ = pool((opinion_of(priors[n], classes, slice(None)), w) for n, w in weighted)
    return Prior(classes, shares, min(sum(trusts.values()), FULL_TRUST))


def first_fit(features: Features, guesses_stand: bool = False) -> Fit:
    """Without a refit, labels spread on the graph, from the weak labels as they come.

    While `guesses_stand`, no answer overrules the guess of another row. Errors of real models
    seldom follow the graph, so spreading must first be shown to help.
    """
    trusted = [name for name, kind in WEAK.items() if kind.usual_trust(features) > 1]
    trusts = {name: FULL_TRUST * NEXT_IN_LINE**place for place, name in enumerate(trusted)}
    if guesses_stand and "guesses" in trusted:
        return Fit({"guesses": 1.0, "harmonic": NEXT_IN_LINE}, trusts, calibration=WITH_GUESSES)
    return Fit(trusts=trusts)
