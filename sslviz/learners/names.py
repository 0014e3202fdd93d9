"""This module predicts a text's class from the classes' names.

A name is weak when it is compared with one text at a time. Most of what it gives comes from the
unlabeled rows: it moves to the middle of the texts that it attracts.
"""

from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sslviz.arrays import Array, Sparse
from sslviz.learners.features import Features, WeakLabels
from sslviz.learners.weak import (
    FIRST_ROUND,
    LABEL_WEIGHT,
    ROUNDS,
    Answers,
    WeakLearner,
    corrected,
    summing_to_one,
)
from sslviz.propagation.rules import inverse
from sslviz.table.cells import spread

TEMPERATURE = 0.065
"""The softmax over cosines has this temperature."""
BALANCE = 0.5
"""A balance of 0 leaves the classes' sizes as they come, and 1 makes them equal."""
SMOOTHING, SWEEPS = 0.75, 6
NAME_WEIGHT = 0.5
"""In a centre, a name weighs so much against its texts' mean."""
TELLING = 0.55
"""Names count before any answer if their `relevance` is higher than this."""
KEYWORD = 2.2
"""Among words a name is found in few of its texts, so its relevance is raised by this factor."""


class Names(WeakLearner):
    title: ClassVar[str] = "the class names"

    @staticmethod
    def usual_trust(features: Features) -> float:
        if not features.weak.names:
            return 0
        return 9 if relevance(features.weak) > TELLING else 0.1

    @staticmethod
    def infer(features: Features, classes: Array, answers: Answers) -> Array:
        texts, names = features.weak.directions
        owners = [id for id, wordings in features.weak.names.items() for _ in wordings]
        shares = _from_names(features.walk, texts, names, np.searchsorted(classes, owners), answers)
        return shares * (texts.any(axis=1) & features.graph.linked)[:, None]


def relevance(weak: WeakLabels) -> float:
    """Return how much the texts vary along the names, against how much along other texts.

    Names of the texts' topics have about 1. "Urgent" and "not urgent" have far less, since they
    point where the texts hardly differ. Among words, most names must each be found in the texts,
    or the common word "not" would pass for a topic.
    """
    assert weak.texts is not None
    texts = normalize(weak.texts[spread(weak.texts.shape[0], 1000)])
    names, mean = normalize(np.vstack(list(weak.names.values()))), texts.mean(axis=0)
    some = texts[spread(texts.shape[0], 100)]
    some = some.toarray() if sparse.issparse(some) else some

    def variance(directions: Array) -> Array:
        return np.var(texts @ normalize(directions).T, axis=0)

    # A text also varies along its own direction by itself, which tells nothing of the others.
    own = np.square(some - mean).sum(axis=1).mean() / texts.shape[0]
    usual = max(variance(some - mean).mean() - own, 1e-12)
    if sparse.issparse(texts):
        return float(KEYWORD * np.quantile(variance(names), 0.25, method="lower") / usual)
    return float(variance(names - names.mean(axis=0)).mean() / usual)


def _from_names(walk: Sparse, texts: Array, names: Array, named: Array, answers: Answers) -> Array:
    """Return shares (m, K) by a soft k-means of the `texts` x that is anchored at the `names` a.

    `named` gives each name's class. Each name has a centre μ, and a class sums its centres' shares.
    A round assigns the texts to the centres, and then moves the centres:

        Q_ik ∝ v_k^b exp(cos(Ax_i, μ_k) / T)      v makes the centres equally large
        S ← (1 - α) Q + α D⁻¹W S                  for a few sweeps, from S = Q
        m_k = Σ_i S_ik³ x_i / Σ_i S_ik³           S is first corrected by the answers
        A = (C + tr(C) / r · I)^(-1/2)            C (r, r) is the covariance about the means m
        μ_k = unit(A m_k) + λ unit(A a_k)

    b is `BALANCE`, T is `TEMPERATURE`, α is `SMOOTHING` and λ is `NAME_WEIGHT`. The first round has
    A = I, and μ_k = a_k + λ times the sum of its answered texts. v is the scaling of Sinkhorn and
    Knopp (1967), and the sweeps are label spreading (Zhou et al. 2004) with a random walk.
    """
    unnamed = np.setdiff1d(np.arange(answers.targets.shape[1]), named)
    order = np.argsort(owners := np.r_[named, unnamed], kind="stable")
    anchors = np.pad(names, [(0, len(unnamed)), (0, 0)])[order]
    starts = np.flatnonzero(np.diff(owners[order], prepend=-1))
    answers = _by_nearest_anchor(answers, texts[answers.nodes] @ anchors.T, starts)
    points = texts
    centres = normalize(anchors + NAME_WEIGHT * answers.targets.T @ texts[answers.nodes])
    first = shares = _assign(walk, points, centres)
    for _ in range(ROUNDS - 1):
        weights = corrected(walk, shares, answers) ** 3
        weights[answers.nodes] = LABEL_WEIGHT * answers.targets
        means = summing_to_one(weights.T) @ texts
        whitening = _whitening(texts - means[weights.argmax(axis=1)])
        points = normalize(texts @ whitening)
        pulled = normalize(means @ whitening) + NAME_WEIGHT * normalize(anchors @ whitening)
        shares = _assign(walk, points, normalize(pulled))
    return np.add.reduceat((1 - FIRST_ROUND) * shares + FIRST_ROUND * first, starts, 1)


def _by_nearest_anchor(answers: Answers, cosines: Array, starts: Array) -> Answers:
    """Give each answer to the nearest anchor of its class. Each class's begin at its `starts`."""
    targets, each = np.zeros(cosines.shape, np.float32), np.arange(len(cosines))
    for place, own in enumerate(np.split(cosines, starts[1:], axis=1)):
        targets[each, starts[place] + own.argmax(axis=1)] = answers.targets[:, place]
    return Answers(answers.nodes, targets)


def _assign(walk: Sparse, points: Array, centres: Array) -> Array:
    own = softmax(points @ centres.T / np.float32(TEMPERATURE), axis=1) * centres.any(axis=1)
    scale = np.ones(len(centres), np.float32)
    for _ in range(10):  # Sinkhorn's scaling to classes of one size.
        scale = 1 / (inverse(own @ scale) @ own + 1e-6)
    shares = own = summing_to_one(own * scale**BALANCE)
    for _ in range(SWEEPS):
        shares = (1 - SMOOTHING) * own + SMOOTHING * (walk @ shares)
    return shares


def _whitening(gaps: Array) -> Array:
    variances, axes = np.linalg.eigh(gaps.T @ gaps / len(gaps))
    return axes / np.sqrt(np.maximum(variances, 0) + variances.mean() + 1e-12)
