"""These tests check the contract that every strategy keeps, and what sets each apart."""

import numpy as np
import pytest

from sslviz import Labeler
from sslviz.learners import Features, believe, set_up
from sslviz.propagation import LEAK, HarmonicSolution
from sslviz.queries import STRATEGIES, Situation, rank_questions, spread_out, value_of_asking
from sslviz.queries.risk import errors_saved
from tests.graphs import blob_graph, blobs, some_labels


def situation(graph, labels, dense=True):
    solution = HarmonicSolution(graph, labels, dense=dense)
    return Situation(
        solution,
        believe(solution, set_up(Features(graph))),
        np.flatnonzero(labels < 0),
        np.random.default_rng(0),
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_row_is_asked_once_and_in_the_same_order_for_a_seed(strategy):
    X, y = blobs(25)

    def questions():
        labeler = Labeler(X, seed=3, strategy=strategy, refit=False)
        while (row := labeler.suggest()) is not None:
            assert labeler.suggest() == row
            labeler.label(row, y[row])
            yield row

    asked = list(questions())
    assert sorted(asked) == list(range(25))
    assert list(questions()) == asked


def test_sigma_optimality_shrinks_the_variance_of_the_sum_most():
    graph, truth = blob_graph(40)
    labels = some_labels(truth, 3, np.random.default_rng(0))
    W = graph.weights.toarray()
    system = np.diag(W.sum(axis=1) + LEAK) - W
    free = np.flatnonzero(labels < 0)
    left = [np.linalg.inv(system[np.ix_(*[free[free != row]] * 2)]).sum() for row in free]
    assert rank_questions(situation(graph, labels), "sigma")[0][0] == free[np.argmin(left)]


@pytest.mark.parametrize(("classes", "tolerance"), [(2, 1e-3), (8, 0.1)])
def test_the_errors_saved_equal_trying_every_answer_and_an_unseen_class(classes, tolerance):
    graph, truth = blob_graph(60, spread=5, classes=classes)
    labels = some_labels(truth, 3 * classes, np.random.default_rng(0))
    now, free = situation(graph, labels), np.flatnonzero(labels < 0)
    known = np.pad((now.beliefs.probabilities * now.beliefs.reach)[:, free].T, ((0, 0), (0, 1)))
    odds = known + (1 - known.sum(axis=1, keepdims=True)) / known.shape[1]
    W = graph.weights.toarray()
    G = np.linalg.inv((np.diag(W.sum(axis=1) + LEAK) - W)[np.ix_(free, free)])

    def saved(k):
        answers = np.eye(odds.shape[1])
        after = (odds + np.outer(G[k] / G[k, k], answer - odds[k]) for answer in answers)
        return odds[k] @ [each.max(axis=1).sum() for each in after] - odds.max(axis=1).sum()

    slow = np.array([saved(k) for k in range(len(free))])
    assert np.abs(errors_saved(now, free, 60) - slow).max() < tolerance * slow.max()


@pytest.mark.parametrize("dense", [True, False])
def test_the_sampled_choice_saves_most_of_what_the_exact_one_does(dense):
    graph, truth = blob_graph(1500, classes=8, spread=3, features=8)
    shares = []
    for seed in range(3):
        labels = some_labels(truth, 8, np.random.default_rng(seed))
        exact = situation(graph, labels)
        saved = np.zeros(graph.size)
        saved[exact.open_nodes] = errors_saved(exact, exact.open_nodes, graph.size)
        chosen = rank_questions(situation(graph, labels, dense), "expected-error")[0][0]
        shares.append(saved[chosen] / saved.max())
    assert np.mean(shares) > 0.6


def test_expected_error_finds_every_class_from_no_labels():
    X, y = blobs(600, classes=8, spread=1.5, features=10)
    labeler, found = Labeler(X), set()
    for _ in range(8):
        row = labeler.suggest()
        labeler.label(row, y[row])
        found.add(y[row])
    assert len(found) == 8


def test_spare_questions_come_from_other_regions():
    graph, truth = blob_graph(200, classes=4, spread=0.5)
    now = situation(graph, np.full(200, -1))
    assert len(set(truth[spread_out(now, now.open_nodes, 4)])) == 4


def test_asking_is_worth_most_where_no_label_reaches():
    graph, truth = blob_graph(150, spread=0.5)
    labels = np.full(150, -1)
    labels[[np.argmax(truth == 0), np.argmax(truth == 1)]] = 0, 1
    value = value_of_asking(situation(graph, labels))
    assert value[truth == 2].min() > value[truth != 2].max()
    assert not value[labels >= 0].any()
