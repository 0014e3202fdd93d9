import numpy as np
import pytest
from sklearn import kernel_ridge
from sklearn.metrics.pairwise import rbf_kernel

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import WeakLabels, believe, learn
from sslviz.learners.kernel_ridge import LANDMARKS, OFFSET, RIDGE, KernelRidge

LABELED = np.arange(60)


def overlapping(rows, pattern=(0, 1), seed=0):
    truth = np.resize(pattern, rows)
    return np.random.default_rng(seed).standard_normal((rows, 6)) + 0.6 * truth[:, None], truth


def model_of(X, truth):
    labels = np.where(np.arange(len(X)) < len(LABELED), truth, -1)
    return learn(build_graph(X), GraphSettings(), WeakLabels(), labels, 0)


def predicted(model):
    return model.beliefs(model.setup().reading).best


@pytest.mark.parametrize(("rows", "tolerance"), [(LANDMARKS, 1e-4), (10 * LANDMARKS, 0.02)])
def test_it_is_kernel_ridge_regression(rows, tolerance):
    X, truth = overlapping(rows, (0, 1, 2))
    targets = np.eye(3)[truth[LABELED]]
    kernel = rbf_kernel(X, X[LABELED], gamma=1 / X.var(axis=0).sum()) + OFFSET
    peer = kernel_ridge.KernelRidge(RIDGE, kernel="precomputed")
    peer.fit(kernel[LABELED], targets - 1 / 3)
    shares = KernelRidge(X, KernelRidge.fit(X, truth, 0)).update(LABELED, targets.T).scores()
    assert np.abs(shares.T - 1 / 3 - peer.predict(kernel)).mean() < tolerance


def test_leaving_one_out_is_fitting_without_it():
    X, truth = overlapping(100, (0, 1, 2))
    ridge, targets = KernelRidge(X, KernelRidge.fit(X, truth, 0)), np.eye(3)[:, truth[LABELED]]
    refitted = [
        ridge.update(np.delete(LABELED, i), np.delete(targets, i, 1)).scores()[:, i]
        for i in LABELED
    ]
    np.testing.assert_allclose(ridge.update(LABELED, targets).left_out().T, refitted, atol=1e-4)


def test_it_helps_where_uneven_classes_overlap():
    gains = []
    for seed in range(3):
        X, truth = overlapping(500, (0, 0, 0, 1), seed)
        model = model_of(X, truth)
        alone = believe(model.solution).best
        gains.append(np.mean(predicted(model) == truth) - np.mean(alone == truth))
    assert np.mean(gains) > 0.02


def test_it_is_left_out_where_only_the_graph_sees_the_classes():
    stripe = np.arange(600) % 10
    stripes = np.column_stack([np.random.default_rng(0).uniform(0, 2, 600), stripe])
    assert not model_of(stripes, stripe % 2).fit.learners


def test_it_follows_the_labels_as_a_class_comes_and_all_of_them_go():
    model = model_of(*overlapping(200))
    labels = np.where(np.arange(200) == 100, 2, model.labels)
    assert model.fit.learners
    for id, left in enumerate([{0, 1, 2}, {1, 2}, {2}, {-1}]):
        model.update(np.where(labels >= id, labels, -1))
        assert set(predicted(model)) == left
