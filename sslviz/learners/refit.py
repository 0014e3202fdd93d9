"""This module makes a fit from the labels, and keeps each part only as far as they support it."""

from dataclasses import replace

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph, GraphSettings
from sslviz.learners.calibration import Calibration, LeftOut, calibrate
from sslviz.learners.distance import Search, learn_distance, search_afresh
from sslviz.learners.fit import LEARNERS, Fit, FittedLearner
from sslviz.learners.model import Model
from sslviz.learners.prior import FULL_TRUST, PriorParameters, WeakLabels, infer_prior, leak_for
from sslviz.learners.scores import believe, left_out
from sslviz.learners.selection import Selection, select_model
from sslviz.propagation import HarmonicSolution

MOST_CALIBRATING = 3000
LIKELY_ERROR = 0.6
"""A label counts as an error if label noise explains it with more than this probability."""
FEWEST_SOUND_LABELS = 2
"""A label counts as an error only if its class has so many labels that do not."""


def learn(
    base: Graph,
    settings: GraphSettings,
    weak_labels: WeakLabels,
    labels: Array,
    seed: int,
    search: Search = search_afresh,
) -> Model:
    """Return the model of `labels` (n,) with its `fit`, as a function of these arguments alone."""
    labels, given = base.spreading(labels), np.full(base.size, -1)
    given[base.node_of[labels >= 0]] = labels[labels >= 0]
    informed = len(weak_labels.classes) > 0
    zero_shot = infer_prior(base, weak_labels, np.full_like(labels, -1)) if informed else None
    chosen = select_model(base, settings, given, zero_shot, seed, bool(weak_labels.names))

    prior = projection = None
    if chosen.trust:
        prior = infer_prior(base, weak_labels, labels)._replace(trust=chosen.trust)
    if chosen.distance:
        inferred = believe(HarmonicSolution(base, labels, prior, leak=leak_for(prior))).best
        projection = learn_distance(base.points, inferred, given >= 0, seed)
    fit = Fit(
        _summary(int(np.sum(given >= 0)), chosen, informed),
        weak_labels.key,
        chosen.trust if informed else FULL_TRUST,
        PriorParameters.pack(prior) if prior else None,
        projection,
        tuple(
            FittedLearner(name, weight, LEARNERS[name].fit(base.points, given, seed))
            for name, weight in chosen.weights
        ),
    )
    model = Model(base, settings, fit, weak_labels, labels, seed, search=search)
    if len(model.solution.classes) < 2:
        return model
    hidden = left_out(model.solution, model.setup().reading)
    # The model has learned from the very labels that it hides, and so is too sure. Model selection
    # had half of them and fewer points, and so is too modest.
    views = [each for each in (hidden, chosen.hidden) if each]
    calibration, _ = calibrate(*(each.take(_calibrating(each)) for each in views))
    errors = _label_errors(base, labels, hidden, calibration)
    model.fit = replace(fit, calibration=calibration, label_errors=errors)
    return model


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


def _summary(labels: int, chosen: Selection, informed: bool) -> str:
    changes = []
    if informed:
        weight = "count in full" if chosen.trust == FULL_TRUST else "count a little"
        changes.append(f"the names and guesses {weight if chosen.trust else 'are left out'}")
    if chosen.distance:
        changes.append("distances now follow what tells the classes apart")
    changes += [LEARNERS[name].summary for name, _ in chosen.weights]
    told = ", and ".join(changes) or "only the confidence has changed"
    return f"Refit at {labels:,} labels: {told}."
