"""Names and guesses help at once, and do little harm when they are bad."""

import numpy as np
import pytest
from hypothesis import given, settings

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import WeakLabels, learn
from sslviz.learners.prior import PriorParameters, infer_prior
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
    return WeakLabels(GRAPH.points, dict(enumerate(vectors[:, None])), key="names")


def guessed(*columns):
    return WeakLabels(guesses=dict(enumerate(columns)), key="guesses")


def at_once(weak_labels):
    prior = infer_prior(GRAPH, weak_labels, NO_LABELS)
    return np.mean(prior.classes[prior.shares.argmax(axis=0)] == TRUTH)


def after_answers(weak_labels, labels=LABELS):
    model = learn(GRAPH, COSINE, weak_labels, labels, 0)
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
def test_bad_weak_labels_end_up_as_none(bad):
    without = np.mean(after_answers(WeakLabels()) == TRUTH)
    assert at_once(bad) < 0.3 and np.mean(after_answers(bad) == TRUTH) > without - 0.01


def test_a_class_that_nobody_listed_gets_its_rows():
    best = after_answers(named(NAMES[:-1]))
    assert np.mean(best[TRUTH == CLASSES - 1] == CLASSES - 1) > 0.8


def merged(*classes):
    """Return weak labels in which the first of these classes stands for the names of all."""
    names = {id: NAMES[[id]] for id in range(CLASSES) if id not in classes}
    return WeakLabels(GRAPH.points, names | {classes[0]: NAMES[list(classes)]}, key="merged")


def test_a_merged_class_has_the_summed_shares_of_its_names():
    apart = infer_prior(GRAPH, named(NAMES), NO_LABELS).shares
    apart[5] += apart[2]
    prior = infer_prior(GRAPH, merged(5, 2), NO_LABELS)
    assert prior.classes.tolist() == [0, 1, 3, 4, 5, 6, 7]
    assert np.allclose(prior.shares, np.delete(apart, 2, axis=0), atol=1e-3)


def test_rows_follow_the_merge_of_a_class_that_has_no_label():
    labels = np.where(LABELS == 2, -1, LABELS)
    assert np.mean(after_answers(merged(5, 2), labels)[TRUTH == 2] == 5) > 0.9


def test_an_answer_pulls_the_nearest_name_of_its_class():
    texts, names = named(NAMES).directions
    clear = (TRUTH == 2) & (texts @ names[2] > texts @ names[5])
    apart = infer_prior(GRAPH, named(NAMES), np.where(clear, 2, -1)).shares
    apart[5] += apart[2]
    together = infer_prior(GRAPH, merged(5, 2), np.where(clear, 5, -1)).shares
    assert clear.sum() > 20 and np.allclose(together, np.delete(apart, 2, axis=0), atol=1e-3)


def test_an_empty_row_gets_nothing_from_names_or_from_its_own_guess():
    graph = build_graph(np.vstack([GRAPH.points, np.zeros(24)]), COSINE)
    weak_labels = WeakLabels(
        graph.points, dict(enumerate(NAMES[:, None])), {"guess": np.r_[SHIFTED, 0]}
    )
    shares = infer_prior(graph, weak_labels, np.full(401, -1)).shares
    assert not shares[:, -1].any() and np.allclose(shares[:, :-1].sum(axis=0), 1, atol=1e-4)


@settings(max_examples=5)
@given(seeds)
def test_a_stored_prior_keeps_its_likeliest_classes_and_loses_those_that_are_gone(seed):
    prior = infer_prior(GRAPH, guessed(SHIFTED), NO_LABELS)
    prior = prior._replace(shares=np.random.default_rng(seed).dirichlet([0.2] * CLASSES, 400).T)
    stored = PriorParameters.pack(prior)
    assert np.abs(stored.unpack(GRAPH, 1, ()).shares - prior.shares).mean() < 0.005
    assert stored.unpack(GRAPH, 1, {2}).classes.tolist() == [0, 1, 3, 4, 5, 6, 7]
