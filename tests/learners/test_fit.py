from collections import namedtuple
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import Fit, Model, WeakLabels, learn, left_out
from sslviz.learners.distance import learn_projection
from sslviz.learners.fit import LEARNERS
from sslviz.learners.selection import select_model
from tests.graphs import hidden_in_noise, seeds

X, TRUTH = hidden_in_noise()
GIVEN = np.arange(len(X)) < 40
LABELS = np.where(GIVEN, TRUTH, -1)
EUCLIDEAN, COSINE = GraphSettings(), GraphSettings(distance="cosine")


def learned(points, labels, wanted=EUCLIDEAN):
    model = learn(build_graph(points, wanted), wanted, WeakLabels(), labels, 0)
    return model, model.beliefs(model.setup().reading)


@pytest.mark.parametrize("noise", [14, 140])
def test_the_feature_that_parts_the_classes_is_stretched_most(noise):
    points, truth = hidden_in_noise(noise=noise)
    stretch = np.linalg.norm(learn_projection(points, truth, GIVEN, 0), axis=1)
    assert stretch[0] > 2 * stretch[1:].max()


@pytest.mark.filterwarnings("error")
def test_a_class_for_every_label_is_learned_without_a_warning():
    _, beliefs = learned(X, np.where(GIVEN, np.arange(len(X)), -1))
    assert np.isfinite(beliefs.probabilities).all()


def test_model_selection_is_not_fooled_by_a_distance_that_was_fitted_to_random_labels():
    base, right = build_graph(X), []
    for rng in map(np.random.default_rng, range(4)):
        labels = np.where(GIVEN, rng.permutation(TRUTH), -1)
        right.append(select_model(base, EUCLIDEAN, labels, None, 0).hidden.own_chances().mean())
    assert np.mean(right) < 0.56


def test_words_and_one_feature_get_a_calibration_and_no_distance():
    for points, wanted in [(sparse.csr_array(X), COSINE), (X[:, :1], EUCLIDEAN)]:
        fit = learned(points, LABELS, wanted)[0].fit
        assert fit.calibration != Fit().calibration and fit.projection is None


def test_an_empty_row_neither_stops_a_refit_nor_gains_a_class_from_it():
    model, beliefs = learned(np.vstack([X, 0 * X[:2]]), np.r_[LABELS, 0, -1], COSINE)
    assert model.fit.projection is not None
    assert beliefs.best[-1] == -1 and np.mean(beliefs.best[:-1] == TRUTH) > 0.9
    assert len(left_out(model.solution).nodes) == GIVEN.sum()


@pytest.mark.parametrize("guesses", [{}, {"guess": np.where(np.arange(len(X)) % 3, TRUTH, 0)}])
def test_a_fit_from_bytes_gives_the_same_beliefs_and_cannot_be_changed(guesses):
    base, weak_labels = build_graph(X), WeakLabels(guesses=guesses, key="key")
    labels = np.r_[1 - LABELS[0], LABELS[1:]]
    model = learn(base, EUCLIDEAN, weak_labels, labels, 0)
    fit = Fit.from_bytes(model.fit.to_bytes())
    again = Model(base, EUCLIDEAN, fit, weak_labels, labels, 0)
    before, after = (each.beliefs(each.setup().reading) for each in (model, again))
    assert np.array_equal(before.probabilities, after.probabilities)
    assert fit.summary == model.fit.summary
    assert np.array_equal(fit.label_errors, model.fit.label_errors)
    assert guesses or fit.label_errors.tolist() == [[0], [1]]
    assert fit.classes.tolist() == ([0, 1] if guesses else [])
    with pytest.raises(ValueError, match="read-only"):
        fit.projection[0] = 0


class Parity:
    """This learner knows that a node's class is the parity of its number."""

    summary = "parity counts"
    parameters_type = namedtuple("Period", "period")

    def __init__(self, points, parameters):
        self.all = np.eye(2)[:, np.arange(len(points)) % parameters.period]

    @staticmethod
    def fit(points, labels, seed):
        return Parity.parameters_type(2)

    def update(self, labeled, targets):
        return SimpleNamespace(scores=lambda: self.all, left_out=lambda: targets)


def test_a_learner_that_is_only_listed_is_selected_stored_and_used(monkeypatch):
    monkeypatch.setitem(LEARNERS, "parity", Parity)
    base = build_graph(X[:, 1:])
    fit = Fit.from_bytes(learn(base, EUCLIDEAN, WeakLabels(), LABELS, 0).fit.to_bytes())
    model = Model(base, EUCLIDEAN, fit, WeakLabels(), LABELS, 0)
    assert fit.summary.endswith("parity counts.")
    assert np.mean(model.beliefs(model.setup().reading).best == TRUTH) > 0.99


@pytest.mark.filterwarnings("error")
@settings(max_examples=12, deadline=None)
@given(seeds)
def test_any_few_rows_with_any_weak_labels_give_finite_beliefs(seed):
    rng = np.random.default_rng(seed)
    rows, classes = rng.integers(1, 30), rng.integers(1, 4)
    graph = build_graph(rng.integers(2, size=(rows, rng.integers(1, 5))), COSINE)
    labels, guesses = (
        np.where(rng.random(rows) < rng.choice([0.1, 0.5, 1]), rng.integers(classes, size=rows), -1)
        for _ in range(2)
    )
    shape = rng.choice([0, 2]), rng.integers(1, 3), graph.points.shape[1]
    names = dict(enumerate(rng.integers(1, 3, size=shape)))
    columns = {"guess": guesses} if (guesses >= 0).any() else {}
    model = learn(graph, COSINE, WeakLabels(graph.points, names, columns), labels, 0)
    beliefs = model.beliefs(model.setup().reading)
    assert np.allclose(beliefs.probabilities.sum(axis=0)[beliefs.best >= 0], 1, atol=1e-4)
    assert (beliefs.best[graph.empty] == -1).all() and (beliefs.confidence <= 1).all()
