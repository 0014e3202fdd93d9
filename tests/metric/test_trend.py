import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from sslviz.graph import GraphSettings, build_graph
from sslviz.loop import Ledger, Loop, Settings, actions, label_by_name
from sslviz.metric.trend import LANDMARKS, OFFSET, RIDGE, Trend
from sslviz.metric.trial import try_learning
from sslviz.propagation import believe

LABELED = np.arange(60)


def overlapping(rows, pattern=(0, 1), seed=0):
    truth = np.resize(pattern, rows)
    return np.random.default_rng(seed).standard_normal((rows, 6)) + 0.6 * truth[:, None], truth


def labeled_loop(X, truth):
    loop = Loop(Ledger.empty(len(X), Settings()), lambda wanted: build_graph(X, wanted))
    loop.apply(label_by_name(LABELED.tolist(), truth[LABELED].tolist()))
    loop.adopt_refit()
    return loop


@pytest.mark.parametrize(("rows", "tolerance"), [(LANDMARKS, 1e-4), (10 * LANDMARKS, 0.02)])
def test_it_is_kernel_ridge_regression(rows, tolerance):
    X, truth = overlapping(rows, (0, 1, 2))
    targets = np.eye(3)[truth[LABELED]]
    kernel = rbf_kernel(X, X[LABELED], gamma=1 / X.var(axis=0).sum()) + OFFSET
    peer = KernelRidge(RIDGE, kernel="precomputed").fit(kernel[LABELED], targets - 1 / 3)
    shares = Trend(X, 0).shares(LABELED, targets.T)
    assert np.abs(shares.T - 1 / 3 - peer.predict(kernel)).mean() < tolerance


def test_leaving_one_out_is_fitting_without_it():
    X, truth = overlapping(100, (0, 1, 2))
    trend, targets = Trend(X, 0), np.eye(3)[:, truth[LABELED]]
    refitted = [
        trend.shares(np.delete(LABELED, i), np.delete(targets, i, 1))[:, i] for i in LABELED
    ]
    np.testing.assert_allclose(trend.left_out(LABELED, targets).T, refitted, atol=1e-4)


@pytest.mark.parametrize(("pattern", "least"), [((0, 0, 0, 1), 0.02), ((0, 1), -0.02)])
def test_it_helps_on_uneven_classes_that_overlap_and_costs_little_on_even_ones(pattern, least):
    gains = []
    for seed in range(4):
        X, truth = overlapping(500, pattern, seed)
        loop = labeled_loop(X, truth)
        assert "trend" in loop.ledger.fit.parameters
        alone = believe(loop.field).best
        gains.append(np.mean(loop.result().row_classes == truth) - np.mean(alone == truth))
    assert np.mean(gains) > least


def test_it_is_left_out_where_only_the_graph_sees_the_classes():
    stripe = np.arange(600) % 10
    stripes = np.column_stack([np.random.default_rng(0).uniform(0, 2, 600), stripe])
    given = np.isin(np.arange(600), LABELED)
    assert try_learning(stripes, stripe % 2, given, GraphSettings(), 0).trend == 0


def test_it_follows_the_labels_as_a_class_comes_and_all_of_them_go():
    loop = labeled_loop(*overlapping(200))
    loop.apply(label_by_name([100], ["new"]))
    assert set(loop.result().predictions().label) == {0, 1, "new"}
    for name, left in [(0, {1, "new"}), (1, {"new"}), ("new", {None})]:
        loop.apply(actions.DeleteClass(loop.ledger.state.by_name[name].id))
        assert set(loop.result().predictions().label) == left
