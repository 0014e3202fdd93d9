import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import WeakLabels, learn, left_out
from sslviz.learners.distance import learn_projection, learned_graph, search_afresh
from sslviz.learners.trial import hold_trial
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


def test_the_trial_is_not_fooled_by_a_distance_that_was_fitted_to_random_labels():
    base, right = build_graph(X), []
    for rng in map(np.random.default_rng, range(4)):
        labels = np.where(GIVEN, rng.permutation(TRUTH), -1)
        right.append(hold_trial(base, EUCLIDEAN, labels, None, 0).hidden.own_chances().mean())
    assert np.mean(right) < 0.56


def test_words_and_one_feature_get_a_calibration_and_no_distance():
    for points, wanted in [(sparse.csr_array(X), COSINE), (X[:, :1], EUCLIDEAN)]:
        parameters = learned(points, LABELS, wanted)[0].fit.parameters
        assert "calibration" in parameters and "projection" not in parameters


def test_an_empty_row_neither_stops_a_refit_nor_gains_a_class_from_it():
    model, beliefs = learned(np.vstack([X, 0 * X[:2]]), np.r_[LABELS, 0, -1], COSINE)
    assert "projection" in model.fit.parameters
    assert beliefs.best[-1] == -1 and np.mean(beliefs.best[:-1] == TRUTH) > 0.9
    assert len(left_out(model.field).nodes) == GIVEN.sum()


def test_the_votes_that_version_1_stored_are_coordinates_of_the_learned_graph():
    stored = {
        "projection": np.eye(X.shape[1], dtype="f4"),
        "votes": 100 * np.eye(2, dtype="f2")[TRUTH],
    }
    here, there = learned_graph(
        build_graph(X), EUCLIDEAN, stored, 0, search_afresh
    ).weights.nonzero()
    assert np.array_equal(TRUTH[here], TRUTH[there])


@pytest.mark.filterwarnings("error")
@settings(max_examples=12, deadline=None)
@given(seeds)
def test_any_few_rows_with_any_knowledge_give_finite_beliefs(seed):
    rng = np.random.default_rng(seed)
    rows, classes = rng.integers(1, 30), rng.integers(1, 4)
    graph = build_graph(rng.integers(2, size=(rows, rng.integers(1, 5))), COSINE)
    labels, guesses = (
        np.where(rng.random(rows) < rng.choice([0.1, 0.5, 1]), rng.integers(classes, size=rows), -1)
        for _ in range(2)
    )
    names = dict(enumerate(rng.integers(1, 3, size=(rng.choice([0, 2]), graph.points.shape[1]))))
    columns = {"guess": guesses} if (guesses >= 0).any() else {}
    model = learn(graph, COSINE, WeakLabels(graph.points, names, columns), labels, 0)
    beliefs = model.beliefs(model.setup().reading)
    assert np.allclose(beliefs.probabilities.sum(axis=0)[beliefs.best >= 0], 1, atol=1e-4)
    assert (beliefs.best[graph.empty] == -1).all() and (beliefs.confidence <= 1).all()
