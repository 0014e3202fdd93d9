"""Names and guesses help at once, and do little harm when they are bad."""

import numpy as np
import pytest
from hypothesis import given, settings

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import Features, Guess, WeakLabels, believe, first_fit, set_up
from sslviz.learners.guesses import Guesses, NeighboursGuesses
from sslviz.learners.learner import Evidence
from sslviz.learners.names import TELLING, Names, relevance
from sslviz.learners.weak import Answers
from tests.graphs import seeds, some_labels
from tests.learners.learning import learned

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
    return WeakLabels(guesses=dict(enumerate(map(Guess, columns))), key="guesses")


def prior_of(weak, labels=NO_LABELS, graph=GRAPH):
    features, kind = Features(graph, COSINE, weak), Names if weak.names else NeighboursGuesses
    return kind(features, kind.fit(features, Evidence(graph, labels), 0)).prior


def at_once(weak):
    prior = prior_of(weak)
    return np.mean(prior.classes[prior.shares.argmax(axis=0)] == TRUTH)


def after_answers(weak, labels=LABELS):
    return learned(Features(GRAPH, COSINE, weak), labels)[1].best


def test_the_unlabeled_rows_make_names_far_better_than_the_nearest_one():
    nearest = (GRAPH.points @ (NAMES.T / np.linalg.norm(NAMES, axis=1))).argmax(axis=1)
    assert at_once(named(NAMES)) > np.mean(nearest == TRUTH) + 0.1


def test_neighbours_correct_a_column_that_confuses_classes_and_a_second_column_helps():
    assert at_once(guessed(SHIFTED)) > np.mean(SHIFTED == TRUTH) + 0.15
    other = np.where(np.random.default_rng(1).random(400) < 0.7, TRUTH, (TRUTH + 3) % CLASSES)
    assert at_once(guessed(SHIFTED, other)) > at_once(guessed(SHIFTED))


@settings(max_examples=10)
@given(seeds)
def test_before_the_first_refit_a_column_stands_and_names_fill_its_gaps(seed):
    rng = np.random.default_rng(seed)
    ids, labels = np.where(rng.random(400) < 0.8, SHIFTED, -1), some_labels(TRUTH, 8, rng)
    weak = WeakLabels(GRAPH.points, named(CENTRES).names, {"a": Guess(ids, rng.random(400))})
    features = Features(GRAPH, COSINE, weak)
    setup = set_up(features, first_fit(features, guesses_stand=True))
    best, free = believe(setup.solve(labels), setup).best, labels < 0
    assert np.array_equal(best[free & (ids >= 0)], ids[free & (ids >= 0)])
    assert np.mean((best == TRUTH)[ids < 0]) > 0.6


def test_twenty_answers_win_back_scattered_errors():
    labels = some_labels(TRUTH, 20, np.random.default_rng(1))
    assert (
        np.mean(after_answers(guessed(SHIFTED), labels) == TRUTH) > at_once(guessed(SHIFTED)) - 0.02
    )


def test_a_column_that_the_features_cannot_better_is_kept():
    graph = build_graph(np.random.default_rng(0).standard_normal((400, 10)))
    best = learned(Features(graph, weak=guessed(SHIFTED)), LABELS)[1].best
    assert np.mean(best == TRUTH) >= np.mean(SHIFTED == TRUTH)


def test_a_surer_guess_is_likelier():
    ranks = np.linspace(0, 1, 400)
    features = Features(GRAPH, COSINE, WeakLabels(guesses={"a": Guess(TRUTH, ranks)}))
    assert (np.diff(Guesses(features, None).prior.shares.max(axis=0)) > 0).all()


def test_names_that_point_where_the_texts_hardly_differ_get_no_trust_unasked():
    texts = np.c_[GRAPH.points, 0.02 * RNG.standard_normal((400, 2))]
    topical = WeakLabels(texts, dict(enumerate(np.pad(CENTRES, [(0, 0), (0, 2)])[:, None])))
    aside = WeakLabels(texts, dict(enumerate((np.eye(26)[-2:] + 0.1 * texts[0])[:, None])))
    assert relevance(topical) > TELLING > relevance(aside)
    assert set_up(Features(GRAPH, COSINE, aside)).prior is None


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


def whole_shares(weak, labels=NO_LABELS):
    """Return (K, m) all shares, of which a fit stores only the largest."""
    rows = np.flatnonzero(labels >= 0)
    answers = Answers(rows, (labels[rows, None] == weak.classes).astype(np.float32))
    return Names.infer(Features(GRAPH, COSINE, weak), weak.classes, answers).T


def test_a_merged_class_has_the_summed_shares_of_its_names():
    apart = whole_shares(named(NAMES))
    apart[5] += apart[2]
    prior = prior_of(merged(5, 2))
    assert prior.classes.tolist() == [0, 1, 3, 4, 5, 6, 7]
    assert np.allclose(whole_shares(merged(5, 2)), np.delete(apart, 2, axis=0), atol=1e-3)


def test_rows_follow_the_merge_of_a_class_that_has_no_label():
    labels = np.where(LABELS == 2, -1, LABELS)
    assert np.mean(after_answers(merged(5, 2), labels)[TRUTH == 2] == 5) > 0.9


def test_an_answer_pulls_the_nearest_name_of_its_class():
    texts, names = named(NAMES).directions
    clear = (TRUTH == 2) & (texts @ names[2] > texts @ names[5])
    apart = whole_shares(named(NAMES), np.where(clear, 2, -1))
    apart[5] += apart[2]
    together = whole_shares(merged(5, 2), np.where(clear, 5, -1))
    assert clear.sum() > 20 and np.allclose(together, np.delete(apart, 2, axis=0), atol=1e-3)


def test_an_empty_row_gets_nothing_from_names_or_from_its_own_guess():
    graph = build_graph(np.vstack([GRAPH.points, np.zeros(24)]), COSINE)
    weak_labels = WeakLabels(
        graph.points, dict(enumerate(NAMES[:, None])), {"guess": Guess(np.r_[SHIFTED, 0])}
    )
    shares = set_up(Features(graph, COSINE, weak_labels)).prior.shares
    assert not shares[:, -1].any() and np.allclose(shares[:, :-1].sum(axis=0), 1, atol=1e-4)


def test_a_stored_prior_keeps_its_likeliest_classes_and_loses_those_that_are_gone():
    features = Features(GRAPH, COSINE, named(NAMES))
    assert (
        np.abs(prior_of(features.weak).shares - Names(features, None).prior.shares).mean() < 0.005
    )
    assert set_up(features, gone={2}).prior.classes.tolist() == [0, 1, 3, 4, 5, 6, 7]
