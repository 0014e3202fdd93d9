import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import sslviz
from sslviz.errors import InputError
from sslviz.learners.entropy import MOST_ROWS, descend, label_entropy
from sslviz.progress import Cancelled


def scattered(seed, classes):
    rng = np.random.default_rng(seed)
    y = np.r_[np.arange(classes), rng.integers(classes, size=3), np.full(20, -1)]
    return rng.normal(size=(len(y), 3)), rng.permutation(y), rng.uniform(0.7, 2, 3)


def stripes():
    """Return two classes that differ across, in rows that lie much farther apart along."""
    rng = np.random.default_rng(0)
    truth = np.arange(400) % 2
    X = np.c_[rng.uniform(0, 40, 400), truth * 0.5 + rng.normal(0, 0.05, 400)]
    return X, np.where(np.arange(400) < 10, truth, -1), truth


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 4))
def test_the_gradient_agrees_with_finite_differences(seed, classes):
    X, y, scales = scattered(seed, classes)
    differences = [
        (label_entropy(X, y, scales * nudge).entropy - label_entropy(X, y, scales / nudge).entropy)
        for nudge in np.exp(1e-5 * np.eye(3))
    ]
    gradient = label_entropy(X, y, scales).gradient
    np.testing.assert_allclose(gradient, np.array(differences) / 2e-5, rtol=1e-5, atol=1e-8)


def test_without_smoothing_the_values_are_the_harmonic_function():
    X, y, scales = scattered(0, 3)
    W = np.exp(-(((X[:, None] - X) / scales) ** 2).sum(axis=2))
    np.testing.assert_allclose(label_entropy(X, y, scales, 0).values, sslviz.harmonic(W, y))


def test_the_descent_finds_the_feature_that_matters():
    X, y, truth = stripes()
    steps = list(descend(X, y))
    first, last = (np.mean(step.values.argmax(axis=1) == truth) for step in (steps[0], steps[-1]))
    assert np.all(np.diff([step.entropy for step in steps]) < 0)
    assert steps[-1].scales[0] > 5 * steps[-1].scales[1]
    assert first < 0.9 < 0.99 < last


def test_class_numbers_may_have_gaps_and_rows_may_be_alike():
    last = list(descend(np.ones((5, 2)), np.array([7, 3, -1, -1, -1])))[-1]
    np.testing.assert_allclose(last.values, [[0, 1], [1, 0], *[[0.5, 0.5]] * 3])


def test_progress_can_stop_the_descent():
    def stop(share, doing):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(descend(*stripes()[:2], progress=stop))


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        (np.eye(3), [0, 0, -1], "two classes"),
        (np.eye(3), [0, 1, 1], "no label"),
        (np.eye(3), [0, 1], "one per row"),
        (sparse.eye_array(3), [0, 1, -1], "dense"),
        (np.zeros((MOST_ROWS + 1, 1)), np.zeros(MOST_ROWS + 1), "sample"),
    ],
)
def test_unusable_input_is_refused(X, y, words):
    with pytest.raises(InputError, match=words):
        next(descend(X, y))
