import numpy as np
import pytest
from hypothesis import given

from sslviz import Labeler
from sslviz.learners.combiner import pool, weigh, worthwhile
from sslviz.learners.learner import Opinion
from tests.graphs import seeds
from tests.learners.learning import features_of, first, learned


@given(seeds)
def test_the_pool_is_the_mean_by_weight_and_nearness(seed):
    rng = np.random.default_rng(seed)
    scores, nearness = rng.dirichlet([1] * 4, (3, 9)).transpose(0, 2, 1), rng.random((3, 9))
    weights = rng.dirichlet([1] * 3)
    found = pool(zip(map(Opinion, scores, nearness), weights, strict=True))
    each = np.broadcast_to((weights[:, None] * nearness)[:, None], scores.shape)
    np.testing.assert_allclose(found.scores, np.average(scores, 0, each), atol=1e-5)
    np.testing.assert_allclose(found.nearness, weights @ nearness, atol=1e-5)


def test_the_weights_that_drew_the_labels_are_found_again():
    rng, true = np.random.default_rng(0), np.array([0.2, 0.5, 0.3])
    scores = rng.dirichlet([0.3] * 4, (3, 5000))
    targets = rng.multinomial(1, np.tensordot(true, scores, 1)).T
    opinions = {name: Opinion(each.T) for name, each in zip("abc", scores, strict=True)}
    usual = {"a": 6, "b": 2, "c": 2}
    found = weigh(opinions, usual, targets, np.ones(5000, bool))
    assert list(found.values()) == pytest.approx(true, abs=0.04)
    unjudged = weigh(opinions, usual, targets, np.zeros(5000, bool))
    assert list(unjudged.values()) == pytest.approx([0.6, 0.2, 0.2])


def test_a_slight_learner_is_dropped_unless_it_is_the_first():
    assert worthwhile({"a": 0.02, "b": 0.02, "c": 0.96}) == pytest.approx(
        {"a": 1 / 49, "c": 48 / 49}
    )


def test_the_graph_carries_classes_that_only_it_can_see():
    angle = np.random.default_rng(0).uniform(1, 12, 900)
    truth = np.arange(900) % 2
    spirals = (angle * np.exp(1j * (angle + np.pi * truth))).view(float).reshape(-1, 2)
    fit, beliefs = learned(features_of(spirals), first(truth, 50))
    assert fit.weights["harmonic"] > 0.6 and np.mean(beliefs.best == truth) > 0.97


@pytest.mark.parametrize("seed", range(3))
def test_on_lopsided_noise_it_is_as_good_as_always_saying_the_commonest_class(seed):
    rng = np.random.default_rng(seed)
    X, truth = rng.standard_normal((600, 15)), rng.random(600) < 0.1
    labeler = Labeler(X)
    for _ in range(24):
        labeler.label(row := labeler.suggest(), truth[row])
    assert np.mean(labeler.predictions().label == truth) > 1 - truth.mean() - 0.01


def test_a_part_of_the_graph_without_a_label_stays_unreached_whoever_carries():
    X = np.random.default_rng(0).standard_normal((400, 20))
    X[300:, 0] += 100
    fit, beliefs = learned(features_of(X), first((X[:, 1] > 0).astype(int), 50))
    assert fit.weights["forest"] > 0.5
    assert (beliefs.best[:300] >= 0).all() and (beliefs.best[300:] == -1).all()
