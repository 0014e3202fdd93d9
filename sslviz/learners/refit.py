"""This module makes a fit from the labels: the learners, their weights and the calibration."""

from dataclasses import replace

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners.calibration import WITH_GUESSES, Calibration, LeftOut, calibrate
from sslviz.learners.distance import Search, search_afresh
from sslviz.learners.features import Features
from sslviz.learners.fit import Fit
from sslviz.learners.judging import judge
from sslviz.learners.scores import left_out
from sslviz.learners.setup import Setup, set_up

MOST_CALIBRATING = 3000
LIKELY_ERROR = 0.6
"""A label counts as an error if label noise explains it with more than this probability."""
FEWEST_SOUND_LABELS = 2
"""A label counts as an error only if its class has so many labels that do not."""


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
    earlier = None if earlier is None else base.spreading(earlier)
    if len(np.unique(base.node_of[labels >= 0])) < 2:
        return Fit(), set_up(features, Fit())
    trusts, weights, learners, held_out, helpful = judge(features, labels, seed, earlier)
    kept = {name: each for name, each in learners.items() if name in weights or name in trusts}
    parameters = {name: each.parameters for name, each in kept.items()}
    fit = Fit(weights, trusts, parameters, features.weak.key, helpful=helpful)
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
