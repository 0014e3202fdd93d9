"""This module makes a fit from the labels: each learner learns, and the combiner weighs them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners.calibration import WITH_GUESSES, Calibration, LeftOut, calibrate
from sslviz.learners.combiner import pool, weigh, worthwhile
from sslviz.learners.distance import Search, search_afresh
from sslviz.learners.features import Features
from sslviz.learners.fit import LEARNERS, WEAK, Fit
from sslviz.learners.harmonic import Harmonic
from sslviz.learners.learner import Evidence, Learner, Sample
from sslviz.learners.scores import as_left_out, foreseeable, left_out
from sslviz.learners.setup import FULL_TRUST, Setup, pooled_prior, set_up
from sslviz.propagation import Prior

LEAST_TRUST = 0.3
"""A prior with less trust than this would bring more noise than knowledge."""
MOST_CALIBRATING = 3000
LIKELY_ERROR = 0.6
"""A label counts as an error if label noise explains it with more than this probability."""
FEWEST_SOUND_LABELS = 2
"""A label counts as an error only if its class has so many labels that do not."""


class Verdict(NamedTuple):
    """This is what the labels say of the learners."""

    trusts: dict[str, float]
    weights: dict[str, float]
    learners: dict[str, Learner]
    held_out: LeftOut


def learn(
    features: Features,
    labels: Array,
    seed: int,
    search: Search = search_afresh,
    earlier: Array | None = None,
) -> tuple[Fit, Setup]:
    """Return the fit of `labels` (n,), as a function of these arguments alone, and its setup.

    The distance is learned from the `earlier` labels, if any are given. While those stay the same,
    so does the graph, and no neighbours need be searched again.
    """
    base = features.graph
    labels = base.spreading(labels)
    if len(np.unique(base.node_of[labels >= 0])) < 2:
        return Fit(), set_up(features, Fit())
    trusts, weights, learners, held_out = judge(features, labels, seed, earlier)
    kept = {name: each for name, each in learners.items() if name in weights or name in trusts}
    parameters = {name: each.parameters for name, each in kept.items()}
    fit = Fit(weights, trusts, parameters, features.weak.key)
    setup = set_up(features, fit, seed, search=search, made=kept)
    if len(held_out.targets) < 2:
        return fit, setup
    # The sample has fewer points, and its distance half of the labels, so it is too modest. The
    # whole model has learned from the very labels that it hides, and so is too sure.
    views = [held_out]
    if not features.is_large:
        views.append(left_out(setup.solve(labels), setup))
    usual = WITH_GUESSES if "guesses" in trusts else Calibration()
    calibration = calibrate(*(each.take(_calibrating(each)) for each in views), usual=usual)
    errors = _label_errors(base, labels, views[-1], calibration)
    fit = replace(fit, calibration=calibration, label_errors=errors)
    return fit, setup._replace(calibration=calibration)


def judge(features: Features, labels: Array, seed: int, earlier: Array | None = None) -> Verdict:
    """Weigh the weak learners into a prior, and then all learners, as they start from that."""
    sample, plain = Sample.of(features, labels, seed), Evidence(features.graph, labels)
    trusts = _trusts(features, sample)
    weak = {name: WEAK[name](features, WEAK[name].fit(features, plain, seed)) for name in trusts}
    # The weak learners have now seen the labels, so only what they said before can be judged.
    prior = pooled_prior({name: each.zero_shot for name, each in weak.items()}, trusts)
    evidence, sample = replace(plain, prior=prior), sample.given(prior)
    older = (
        evidence if earlier is None else replace(evidence, labels=plain.graph.spreading(earlier))
    )
    usual = {name: kind.usual_weight(features, trusts) for name, kind in LEARNERS.items()}
    learners: dict[str, Learner] = {
        name: kind(features, kind.fit(features, older if kind is Harmonic else evidence, seed))
        for name, kind in LEARNERS.items()
        if usual[name] and name not in WEAK
    }
    learners |= weak
    opinions = {
        n: each.held_out(evidence, sample, seed) for n, each in learners.items() if usual[n]
    }
    small = sample.evidence
    weights = weigh(opinions, usual, small.targets, foreseeable(small))
    if max(weights, key=weights.__getitem__) == "harmonic":
        # It leads even on the sample, and unlike the others it gains from every further point.
        weights["harmonic"] *= max(int(np.sum(~features.graph.empty)) / len(sample.nodes), 1) ** 0.5
    weights = worthwhile(weights)
    pooled = pool((opinions[name], weight) for name, weight in weights.items())
    held_out = as_left_out(pooled, small)._replace(nodes=sample.labeled)
    return Verdict(trusts, weights, learners, held_out)


def _trusts(features: Features, sample: Sample) -> dict[str, float]:
    """Judge each weak learner as the prior of harmonic propagation, against an even prior."""
    usual = {name: trust for name, kind in WEAK.items() if (trust := kind.usual_trust(features))}
    if not usual:
        return {}
    priors = {
        name: WEAK[name](features, None).zero_shot._replace(trust=FULL_TRUST) for name in usual
    }
    classes = features.weak.classes
    even = np.broadcast_to(np.float32(1 / len(classes)), (len(classes), features.graph.size))
    priors = {"": Prior(classes, even, FULL_TRUST), **priors}
    evidence = {name: sample.given(prior).evidence for name, prior in priors.items()}
    opinions = {name: Harmonic(features, None).left_out(each) for name, each in evidence.items()}
    weights = weigh(opinions, usual | {"": 1}, evidence[""].targets, foreseeable(evidence[""]))
    weights = worthwhile(weights)
    return weights if weights.pop("") < 1 - LEAST_TRUST else {}


def _calibrating(hidden: LeftOut) -> Array:
    """Choose the labels to calibrate on. Hiding a class's only label would hide the class."""
    return np.flatnonzero(hidden.foreseeable)[:: 1 + len(hidden.nodes) // MOST_CALIBRATING]


def _label_errors(base: Graph, labels: Array, hidden: LeftOut, calibration: Calibration) -> Array:
    """Find the labels that the scores all but rule out, since noise falls on any class alike."""
    noise = np.zeros(base.size)
    chances = hidden.own_chances(calibration)
    noise[hidden.nodes] = calibration.label_noise / len(hidden.targets) / chances
    rows = np.flatnonzero(labels >= 0)
    nodes = base.node_of[rows]
    likely = (noise[nodes] > LIKELY_ERROR) & (np.bincount(nodes)[nodes] == 1)
    sound = np.bincount(labels[rows], ~likely)[labels[rows]]
    rows = rows[likely & (sound >= FEWEST_SOUND_LABELS)]
    rows = rows[np.argsort(-noise[base.node_of[rows]], kind="stable")]
    return np.array([rows, labels[rows]])
