import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from sslviz.graph import build_graph
from sslviz.learners import believe
from sslviz.learners.trend import LANDMARKS, OFFSET, RIDGE, Trend, choose_kernel
from sslviz.loop import Ledger, Loop, Settings, actions, label_by_name

LABELED = np.arange(60)


def overlapping(rows, pattern=(0, 1), seed=0):
    truth = np.resize(pattern, rows)
    return np.random.default_rng(seed).standard_normal((rows, 6)) + 0.6 * truth[:, None], truth


def labeled_loop(X, truth):
    loop = Loop(Ledger.empty(len(X), Settings()), lambda wanted: build_graph(X, wanted))
    loop.apply(label_by_name(LABELED, truth[LABELED].tolist()))
    loop.adopt_refit()
    return loop


@pytest.mark.parametrize(("rows", "tolerance"), [(LANDMARKS, 1e-4), (10 * LANDMARKS, 0.02)])
def test_it_is_kernel_ridge_regression(rows, tolerance):
    X, truth = overlapping(rows, (0, 1, 2))
    targets = np.eye(3)[truth[LABELED]]
    kernel = rbf_kernel(X, X[LABELED], gamma=1 / X.var(axis=0).sum()) + OFFSET
    peer = KernelRidge(RIDGE, kernel="precomputed").fit(kernel[LABELED], targets - 1 / 3)
    shares = Trend(X, choose_kernel(X, 0)).shares(LABELED, targets.T)
    assert np.abs(shares.T - 1 / 3 - peer.predict(kernel)).mean() < tolerance


def test_leaving_one_out_is_fitting_without_it():
    X, truth = overlapping(100, (0, 1, 2))
    trend, targets = Trend(X, choose_kernel(X, 0)), np.eye(3)[:, truth[LABELED]]
    refitted = [
        trend.shares(np.delete(LABELED, i), np.delete(targets, i, 1))[:, i] for i in LABELED
    ]
    np.testing.assert_allclose(trend.left_out(LABELED, targets).T, refitted, atol=1e-4)


def test_it_helps_where_uneven_classes_overlap():
    gains = []
    for seed in range(3):
        X, truth = overlapping(500, (0, 0, 0, 1), seed)
        loop = labeled_loop(X, truth)
        alone = believe(loop.field).best
        gains.append(np.mean(loop.result().row_classes == truth) - np.mean(alone == truth))
    assert np.mean(gains) > 0.02


def test_it_is_left_out_where_only_the_graph_sees_the_classes():
    stripe = np.arange(600) % 10
    stripes = np.column_stack([np.random.default_rng(0).uniform(0, 2, 600), stripe])
    assert "trend" not in labeled_loop(stripes, stripe % 2).ledger.fit.parameters


def test_a_replay_takes_the_trend_from_the_fit_and_not_from_the_constants(monkeypatch):
    X, truth = overlapping(200)
    loop = labeled_loop(X, truth)
    assert "trend" in loop.ledger.fit.parameters
    for constant in ("RIDGE", "OFFSET", "LANDMARKS"):
        monkeypatch.setattr(f"sslviz.learners.trend.{constant}", 30)
    replayed = Loop(loop.ledger, lambda wanted: build_graph(X, wanted))
    assert np.allclose(replayed.result().probabilities(), loop.result().probabilities(), atol=1e-5)


def test_it_follows_the_labels_as_a_class_comes_and_all_of_them_go():
    loop = labeled_loop(*overlapping(200))
    loop.apply(label_by_name([100], ["new"]))
    assert set(loop.result().predictions().label) == {0, 1, "new"}
    for id, left in enumerate([{1, "new"}, {"new"}, {None}]):
        loop.apply(actions.DeleteClass(id))
        assert set(loop.result().predictions().label) == left
