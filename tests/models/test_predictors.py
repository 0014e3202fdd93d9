import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse

from sslviz.models.predictors import Line, Trees, logistic_regression, random_forest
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
