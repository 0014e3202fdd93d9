"""Names and guesses: they help at once, and do little harm when they are bad."""

import numpy as np
import pytest
from hypothesis import given, settings

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import WeakLabels, learn
from sslviz.learners.prior import infer_prior, pack_prior, unpack_prior
from tests.graphs import seeds, some_labels

COSINE, CLASSES = GraphSettings(distance="cosine"), 8
RNG = np.random.default_rng(0)
TRUTH = np.arange(400) % CLASSES
CENTRES = RNG.standard_normal((CLASSES, 24))
GRAPH = build_graph(CENTRES[TRUTH] + 0.9 * RNG.standard_normal((400, 24)), COSINE)
NAMES = CENTRES + 1.3 * RNG.standard_normal(CENTRES.shape)
SHIFTED = np.where(RNG.random(400) < 0.7, TRUTH, (TRUTH + 1) % CLASSES)
NO_LABELS, LABELS = np.full(400, -1), some_labels(TRUTH, 30, RNG)


def named(vectors):
    return WeakLabels(GRAPH.points, dict(enumerate(vectors)), key="names")


def guessed(*columns):
    return WeakLabels(guesses=dict(enumerate(columns)), key="guesses")


def at_once(knowledge):
    prior = infer_prior(GRAPH, knowledge, NO_LABELS)
    return np.mean(prior.classes[prior.shares.argmax(axis=0)] == TRUTH)


def after_answers(knowledge, labels=LABELS):
    model = learn(GRAPH, COSINE, knowledge, labels, 0)
    return model.beliefs(model.setup().reading).best


def test_the_unlabeled_rows_make_names_far_better_than_the_nearest_one():
    nearest = (GRAPH.points @ (NAMES.T / np.linalg.norm(NAMES, axis=1))).argmax(axis=1)
    assert at_once(named(NAMES)) > np.mean(nearest == TRUTH) + 0.1


def test_neighbours_correct_a_column_that_confuses_classes_and_a_second_column_helps():
    assert at_once(guessed(SHIFTED)) > np.mean(SHIFTED == TRUTH) + 0.15
    other = np.where(np.random.default_rng(1).random(400) < 0.7, TRUTH, (TRUTH + 3) % CLASSES)
    assert at_once(guessed(SHIFTED, other)) > at_once(guessed(SHIFTED))


def test_where_neighbours_say_nothing_the_column_stands():
    graph = build_graph(np.random.default_rng(0).standard_normal((400, 10)))
    prior = infer_prior(graph, guessed(SHIFTED), NO_LABELS)
    assert np.array_equal(prior.shares.argmax(axis=0), SHIFTED)


@pytest.mark.parametrize(
    "bad",
    [named(np.roll(NAMES, 1, axis=0)), guessed(RNG.integers(CLASSES, size=400))],
    ids=["names dealt to the wrong classes", "random guesses"],
)
def test_bad_knowledge_ends_up_as_none(bad):
    without = np.mean(after_answers(WeakLabels()) == TRUTH)
    assert at_once(bad) < 0.3 and np.mean(after_answers(bad) == TRUTH) > without - 0.01


def test_a_class_that_nobody_listed_gets_its_rows():
    best = after_answers(named(NAMES[:-1]))
    assert np.mean(best[TRUTH == CLASSES - 1] == CLASSES - 1) > 0.8


def test_an_empty_row_gets_nothing_from_names_or_from_its_own_guess():
    graph = build_graph(np.vstack([GRAPH.points, np.zeros(24)]), COSINE)
    knowledge = WeakLabels(graph.points, dict(enumerate(NAMES)), {"guess": np.r_[SHIFTED, 0]})
    shares = infer_prior(graph, knowledge, np.full(401, -1)).shares
    assert not shares[:, -1].any() and np.allclose(shares[:, :-1].sum(axis=0), 1, atol=1e-4)


@settings(max_examples=5)
@given(seeds)
def test_a_stored_prior_keeps_its_likeliest_classes_and_loses_those_that_are_gone(seed):
    prior = infer_prior(GRAPH, guessed(SHIFTED), NO_LABELS)
    prior = prior._replace(shares=np.random.default_rng(seed).dirichlet([0.2] * CLASSES, 400).T)
    stored = pack_prior(prior) | {"trust": prior.trust}
    assert np.abs(unpack_prior(stored, ()).shares - prior.shares).mean() < 0.005
    assert unpack_prior(stored, {2}).classes.tolist() == [0, 1, 3, 4, 5, 6, 7]
