import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import sslviz
from sslviz import Labeler
from sslviz.learners.forest import Forest
from sslviz.learners.learner import Evidence
from sslviz.log import actions
from tests.learners.learning import by_one_column, features_of, first, learned

X, TRUTH = by_one_column()
FEATURES = features_of(X)


@pytest.fixture(scope="module")
def forest():
    return Forest(FEATURES, Forest.fit(FEATURES, Evidence(FEATURES.graph, first(TRUTH, 30)), 0))


def by_each_tree(forest, labels, row):
    """Return (trees, K) the mean of the other labels in the row's leaf, or NaN for none."""
    means = []
    for tree in forest._trees:
        leaves = tree.apply(FEATURES.columns)
        others = (leaves == leaves[row]) & (labels >= 0) & (np.arange(len(X)) != row)
        means.append(np.eye(3)[labels[others]].mean(axis=0) if others.any() else [np.nan] * 3)
    return np.array(means)


def test_a_leaf_has_the_mean_of_its_labels_also_of_those_since_the_trees_grew(forest):
    labels = first(TRUTH, 45)
    scores = forest.opinion(Evidence(FEATURES.graph, labels)).scores
    for row in (50, 200, 499):
        expected = by_each_tree(forest, labels, row).mean(axis=0)
        np.testing.assert_allclose(scores[:, row], expected, atol=1e-5)


def test_a_label_is_left_out_by_the_trees_that_never_saw_it(forest):
    labels = first(TRUTH, 45)
    scores = forest.left_out(Evidence(FEATURES.graph, labels)).scores
    for row in (0, 29, 40):
        unseen = forest._draws[:, row] == 0 if row < 30 else slice(None)
        expected = np.nanmean(by_each_tree(forest, labels, row)[unseen], axis=0)
        np.testing.assert_allclose(scores[:, row], expected, atol=1e-5)


@pytest.mark.parametrize("columns", [40, 140])
def test_a_class_that_follows_from_one_column_is_found_also_in_a_wide_table(columns):
    points, truth = by_one_column(columns=columns)
    labeler = Labeler(points)
    for _ in range(50):
        labeler.label(row := labeler.suggest(), truth[row])
    assert np.mean(labeler.predictions().label == truth) > 0.95


def test_it_finds_a_column_among_sparse_words():
    words = sparse.random_array((len(X), 2000), density=0.01, rng=0)
    features = features_of(sparse.hstack([words * 5, X[:, 3:4]], "csr"))
    fit, beliefs = learned(features, first(TRUTH, 60))
    assert fit.weights["forest"] > 0.5 and np.mean(beliefs.best == TRUTH) > 0.9


def test_a_table_keeps_its_forest_under_the_cosine_and_expected_sizes_still_count():
    session = sslviz.open(pd.DataFrame(X).add_prefix("x"))
    for row in range(40):
        session.label(row, str(TRUTH[row]))
    session._project.do(actions.Configure({"distance": "cosine"}))
    assert np.mean(session.predictions().label == TRUTH.astype(str)) > 0.85
    session._project.do(
        actions.Configure({"rule": "class-mass", "priors": {"0": 1, "1": 1, "2": 50}})
    )
    assert np.mean(session.predictions().label == "2") > 0.6
