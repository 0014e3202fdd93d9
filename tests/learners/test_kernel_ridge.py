from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from sklearn import kernel_ridge as peer
from sklearn.metrics.pairwise import rbf_kernel

from sslviz.learners import kernel_ridge, propagate
from sslviz.learners.kernel import OFFSET
from sslviz.learners.kernel_ridge import KernelRidge, Penalty
from sslviz.learners.learner import Evidence
from tests.graphs import seeds
from tests.learners.learning import features_of, first, learned, overlapping

X, TRUTH = overlapping(150, (0, 1, 2))
FEATURES = features_of(X)


def by_scikit_learn(labels):
    rows = labels >= 0
    kernel = rbf_kernel(X, X[rows], gamma=1 / X.var(axis=0).sum()) + OFFSET
    fitted = peer.KernelRidge(0.3, kernel="precomputed")
    return fitted.fit(kernel[rows], np.eye(3)[labels[rows]] - 1 / 3).predict(kernel).T + 1 / 3


@settings(max_examples=10)
@given(seeds)
def test_it_is_kernel_ridge_regression_whatever_labels_came_and_went(seed):
    ridge, rng = KernelRidge(FEATURES, Penalty(0.3)), np.random.default_rng(seed)
    for share in rng.random(5) ** 2:
        labels = np.where(rng.random(len(X)) < share, TRUTH, first(TRUTH, 3))
        found = ridge.opinion(Evidence(FEATURES.graph, labels)).scores
        np.testing.assert_allclose(found, by_scikit_learn(labels), atol=1e-3)


def test_leaving_one_out_is_fitting_without_it():
    labels, rows = first(TRUTH, 40), np.arange(len(X))
    refitted = [by_scikit_learn(np.where(rows == i, -1, labels))[:, i] for i in range(40)]
    found = KernelRidge(FEATURES, Penalty(0.3)).left_out(Evidence(FEATURES.graph, labels))
    np.testing.assert_allclose(found.scores.T, refitted, atol=1e-3)


def test_of_too_many_labels_the_unused_are_scored_like_any_node(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "MOST_LABELS", 60)
    ridge, evidence = KernelRidge(FEATURES, Penalty()), Evidence(FEATURES.graph, TRUTH)
    same = np.isclose(ridge.left_out(evidence).scores, ridge.opinion(evidence).scores, atol=1e-4)
    assert same.all(axis=0).sum() == len(X) - 60


def test_it_helps_where_uneven_classes_overlap():
    gains = []
    for seed in range(3):
        points, truth = overlapping(500, (0, 0, 0, 1), seed)
        features, labels = features_of(points), first(truth, 60)
        alone = propagate(features.graph, labels).best
        gains.append(np.mean(learned(features, labels)[1].best == truth) - np.mean(alone == truth))
    assert np.mean(gains) > 0.02


@pytest.mark.parametrize("with_words", [True, False])
def test_a_keyword_that_the_embedding_misses_decides_the_class(with_words):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=300)
    words = sparse.csr_array(0.5 * np.c_[truth, rng.random((300, 60)) < 0.05], dtype=np.float32)
    features = features_of(rng.standard_normal((300, 16)), "cosine")
    features = replace(features, words=lambda: words if with_words else None)
    right = np.mean(learned(features, first(truth, 60))[1].best == truth)
    assert right > 0.9 if with_words else right < 0.7
