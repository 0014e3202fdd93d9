import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor

from sslviz.models.predictors import (
    TREES,
    TRIED_SHARE,
    Line,
    Trees,
    logistic_regression,
    random_forest,
)
from sslviz.models.scaling import Scaling
from tests.graphs import seeds


@pytest.mark.parametrize("as_matrix", [np.asarray, sparse.csr_array])
@settings(max_examples=4, deadline=None)
@given(seeds)
def test_the_arrays_predict_what_scikit_learn_does_even_with_a_class_absent(as_matrix, seed):
    rng = np.random.default_rng(seed)
    X, new = (as_matrix(rng.standard_normal((60, 5)).astype(np.float32)) for _ in range(2))
    present = np.sort(rng.permutation(4)[: rng.integers(2, 5)])
    y, scaling = np.resize(present, 60), Scaling.of(X)
    expected = {
        Line: logistic_regression(scaling.apply(X), y).predict_proba(scaling.apply(new)),
        Trees: random_forest(X, y, 0).predict_proba(new),
    }
    for kind, chances in expected.items():
        found = kind.fit(X, y, 4, scaling).probabilities(new, scaling)
        np.testing.assert_allclose(found[:, present], chances, atol=1e-5)


@pytest.mark.parametrize("count", [1, 3])
def test_the_arrays_predict_tags_as_scikit_learn_does(count):
    rng = np.random.default_rng(0)
    X, new = rng.standard_normal((2, 60, 5)).astype(np.float32)
    applies, scaling = X[:, :count] > 0.3, Scaling.of(X)
    forest = RandomForestRegressor(TREES, max_features=TRIED_SHARE, random_state=0)
    expected = forest.fit(X, applies.squeeze()).predict(new).reshape(60, count)
    np.testing.assert_allclose(Trees.fit_tags(X, applies)[0].probabilities(new, scaling), expected)

    chances = np.where(np.arange(60)[:, None] < 10, np.nan, applies)
    found = Line.fit_tags(X, chances, scaling).probabilities(new, scaling)
    for tag in range(count):
        known = logistic_regression(scaling.apply(X[10:]), applies[10:, tag])
        expected = known.predict_proba(scaling.apply(new))[:, 1]
        np.testing.assert_allclose(found[:, tag], expected, atol=0.01)
