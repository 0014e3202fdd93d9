"""A refit: learn from the labels, and keep each part only as far as they support it."""

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph, GraphSettings
from sslviz.learners.calibration import Calibration, LeftOut, calibrate
from sslviz.learners.distance import Search, learn_distance, search_afresh
from sslviz.learners.model import Fit, Model
from sslviz.learners.prior import FULL_TRUST, WeakLabels, infer_prior, leak_for, pack_prior
from sslviz.learners.scores import believe, left_out
from sslviz.learners.trend import choose_kernel
from sslviz.learners.trial import Support, hold_trial
from sslviz.propagation import HarmonicSolution

MOST_CALIBRATING = 3000
SUSPECT = 0.6
"""A label is suspect if it is a slip with more than this probability."""
FEWEST_WITNESSES = 2
"""Only where its class has so many labels beyond suspicion."""


def learn(
    base: Graph,
    settings: GraphSettings,
    knowledge: WeakLabels,
    labels: Array,
    seed: int,
    search: Search = search_afresh,
) -> Model:
    """The model of `labels` (n,), with its `fit`. It is a function of these arguments alone."""
    labels, given = base.spreading(labels), np.full(base.size, -1)
    given[base.node_of[labels >= 0]] = labels[labels >= 0]
    informed = len(knowledge.classes) > 0
    unaided = infer_prior(base, knowledge, np.full_like(labels, -1)) if informed else None
    support = hold_trial(base, settings, given, unaided, seed, bool(knowledge.names))

    parameters: dict[str, Array] = {"trust": np.array(support.trust)} if informed else {}
    prior = None
    if support.trust:
        prior = infer_prior(base, knowledge, labels)._replace(trust=support.trust)
        parameters |= pack_prior(prior) | {"leak": np.array(leak_for(prior))}
    if support.distance:
        inferred = believe(HarmonicSolution(base, labels, prior, leak=leak_for(prior))).best
        parameters["projection"] = learn_distance(base.points, inferred, given >= 0, seed)
    if support.trend:
        parameters |= choose_kernel(base.points, seed) | {"trend": np.array(support.trend)}

    fit = Fit(parameters, _summary(int(np.sum(given >= 0)), support, informed), knowledge.key)
    model = Model(base, settings, fit, knowledge, labels, seed, search=search)
    if len(model.field.classes) < 2:
        return model
    hidden = left_out(model.field, model.setup().reading)
    # The model has learned from the very labels that it hides, and so is too sure. The trial had
    # half of them and fewer points, and so is too modest.
    views = [each for each in (hidden, support.hidden) if each]
    calibration, _ = calibrate(*(each.take(_calibrating(each)) for each in views))
    parameters["calibration"] = np.array(calibration)
    parameters["suspects"] = _suspects(base, labels, hidden, calibration)
    return model


def _calibrating(hidden: LeftOut) -> Array:
    """Hiding a class's only label hides the class, which says nothing of how sure to be."""
    return np.flatnonzero(hidden.foreseeable)[:: 1 + len(hidden.nodes) // MOST_CALIBRATING]


def _suspects(base: Graph, labels: Array, hidden: LeftOut, calibration: Calibration) -> Array:
    """A slip falls on any class alike, so it explains a label that the scores all but rule out."""
    chances = hidden.own_chances(calibration)
    slip = np.zeros(base.size)
    slip[hidden.nodes] = calibration.stray / len(hidden.targets) / chances
    rows = np.flatnonzero(labels >= 0)
    nodes = base.node_of[rows]
    suspect = (slip[nodes] > SUSPECT) & (np.bincount(nodes)[nodes] == 1)
    witnesses = np.bincount(labels[rows], ~suspect)[labels[rows]]
    rows = rows[suspect & (witnesses >= FEWEST_WITNESSES)]
    rows = rows[np.argsort(-slip[base.node_of[rows]], kind="stable")]
    return np.array([rows, labels[rows]])


def _summary(labels: int, support: Support, informed: bool) -> str:
    changes = []
    if informed:
        weight = "count in full" if support.trust == FULL_TRUST else "count a little"
        changes.append(f"the names and guesses {weight if support.trust else 'are left out'}")
    if support.distance:
        changes.append("distances now follow what tells the classes apart")
    if support.trend:
        changes.append("the labels' broad trend counts too")
    told = ", and ".join(changes) or "only the confidence has changed"
    return f"Refit at {labels:,} labels: {told}."
