from collections import namedtuple
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse

from sslviz import Labeler
from sslviz.learners import Fit, Guess, WeakLabels, believe, learn, set_up
from sslviz.learners.distance import learn_projection
from sslviz.learners.fit import LEARNERS
from sslviz.learners.judging import judge
from sslviz.learners.learner import Learner, Opinion
from tests.graphs import hidden_in_noise, seeds
from tests.learners.learning import features_of, learned

X, TRUTH = hidden_in_noise()
GIVEN = np.arange(len(X)) < 40
LABELS = np.where(GIVEN, TRUTH, -1)


def from_bytes(features, fit, labels):
    setup = set_up(replace(features, learned_graphs={}), Fit.from_bytes(fit.to_bytes()))
    return believe(setup.solve(labels), setup)


@pytest.mark.parametrize("noise", [14, 140])
def test_the_feature_that_parts_the_classes_is_stretched_most(noise):
    points, truth = hidden_in_noise(noise=noise)
    stretch = np.linalg.norm(learn_projection(points, truth, GIVEN, 0), axis=1)
    assert stretch[0] > 2 * stretch[1:].max()


@pytest.mark.filterwarnings("error")
def test_a_class_for_every_label_is_learned_without_a_warning():
    _, beliefs = learned(features_of(X), np.where(GIVEN, np.arange(len(X)), -1))
    assert np.isfinite(beliefs.probabilities).all()


def test_the_combiner_is_not_fooled_by_learners_that_were_fitted_to_random_labels():
    features, right = features_of(X), []
    for rng in map(np.random.default_rng, range(4)):
        labels = np.where(GIVEN, rng.permutation(TRUTH), -1)
        right.append(judge(features, labels, 0).held_out.own_chances().mean())
    assert np.mean(right) < 0.56


def test_words_and_one_feature_get_a_calibration_and_no_distance():
    for features in (features_of(sparse.csr_array(X), "cosine"), features_of(X[:, :1])):
        fit, _ = learned(features, LABELS)
        assert fit.calibration != Fit().calibration
        assert not fit.parameters["harmonic"].projection.size


def test_an_empty_row_neither_stops_a_refit_nor_gains_a_class_from_it():
    features = features_of(np.vstack([X, 0 * X[:2]]), "cosine")
    fit, beliefs = learned(features, np.r_[LABELS, 0, -1])
    assert fit.parameters["harmonic"].projection.size
    assert beliefs.best[-1] == -1 and np.mean(beliefs.best[:-1] == TRUTH) > 0.9


@pytest.mark.parametrize("guesses", [{}, {"a": Guess(np.where(np.arange(len(X)) % 3, TRUTH, 0))}])
def test_a_fit_from_bytes_gives_the_same_beliefs_and_cannot_be_changed(guesses):
    features = replace(features_of(X), weak=WeakLabels(guesses=guesses, key="key"))
    labels = np.r_[1 - LABELS[0], LABELS[1:]]
    fit, before = learned(features, labels)
    assert np.array_equal(before.probabilities, from_bytes(features, fit, labels).probabilities)
    stored = Fit.from_bytes(fit.to_bytes())
    assert np.array_equal(stored.label_errors, fit.label_errors)
    assert guesses or stored.label_errors.tolist() == [[0], [1]]
    assert stored.classes.tolist() == ([0, 1] if guesses else [])
    with pytest.raises(ValueError, match="read-only"):
        stored.parameters["harmonic"].projection[0] = 0


class Parity(Learner):
    """This learner knows that a node's class is the parity of its number."""

    title = "parity"
    parameters_type = namedtuple("Period", "period")

    @staticmethod
    def usual_weight(features, trusted):
        return 0.1

    @classmethod
    def fit(cls, features, evidence, seed):
        return cls.parameters_type(2)

    def opinion(self, evidence):
        return Opinion(np.eye(2)[:, np.arange(evidence.graph.size) % self.parameters.period])

    def left_out(self, evidence):
        return Opinion(self.opinion(evidence).scores[:, evidence.nodes])


def test_a_learner_that_is_only_listed_is_weighed_stored_and_used(monkeypatch):
    monkeypatch.setitem(LEARNERS, "parity", Parity)
    features = features_of(X[:, 1:])
    fit, _ = learn(features, LABELS, 0)
    assert fit.weights["parity"] > 0.8
    assert np.mean(from_bytes(features, fit, LABELS).best == TRUTH) > 0.99


def test_in_large_data_most_refits_keep_the_graph_and_its_solution(monkeypatch):
    monkeypatch.setattr("sslviz.learners.features.LARGE", 100)
    labeler, solutions = Labeler(X), {}
    for count in range(1, 70):
        labeler.label(row := labeler.suggest(), TRUTH[row])
        labeler.predictions()
        solutions.setdefault(labeler._loop._solution(), count)
    assert len(solutions) == 2 and list(solutions.values())[1] >= 33
    assert np.mean(labeler.predictions().label == TRUTH) > 0.99


@pytest.mark.filterwarnings("error")
@settings(max_examples=12, deadline=None)
@given(seeds)
def test_any_few_rows_with_any_weak_labels_give_finite_beliefs(seed):
    rng = np.random.default_rng(seed)
    rows, classes = rng.integers(1, 30), rng.integers(1, 4)
    points = rng.integers(2, size=(rows, rng.integers(1, 5)))
    features = features_of(points, rng.choice(["cosine", "euclidean"]))
    graph = features.graph
    labels, guesses = (
        np.where(rng.random(rows) < rng.choice([0.1, 0.5, 1]), rng.integers(classes, size=rows), -1)
        for _ in range(2)
    )
    shape = rng.choice([0, 2]), rng.integers(1, 3), graph.points.shape[1]
    names = dict(enumerate(rng.integers(1, 3, size=shape)))
    columns = {"guess": Guess(guesses, rng.random(rows))} if (guesses >= 0).any() else {}
    _, beliefs = learned(replace(features, weak=WeakLabels(graph.points, names, columns)), labels)
    assert np.allclose(beliefs.probabilities.sum(axis=0)[beliefs.best >= 0], 1, atol=1e-4)
    assert (beliefs.best[graph.empty] == -1).all() and (beliefs.confidence <= 1).all()
