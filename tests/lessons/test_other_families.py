"""These tests check each method of the ninth lesson against its definition."""

from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.svm import SVC

from sslviz.lessons.board import toy_board
from sslviz.lessons.methods.cotraining import cotrain
from sslviz.lessons.methods.mixture import expectation_maximization
from sslviz.lessons.methods.transductive_svm import COST, transductive_svm
from sslviz.lessons.methods.triangle import excess_disagreement, last_consistent
from sslviz.lessons.toys import SHAPES

seeds = st.integers(0, 10_000)


@given(st.sampled_from(list(SHAPES)), st.integers(2, 4), st.integers(1, 3), seeds)
def test_the_likelihood_of_em_never_falls(shape, classes, labels, seed):
    board = toy_board(shape, 80, classes, 0.3, labels, seed)
    rounds = islice(expectation_maximization(board.places, board.given), 20)
    assert np.diff([likelihood for _, likelihood in rounds]).min() > -1e-9


def test_that_likelihood_is_the_printed_formula():
    board = toy_board("blobs", 60, 3, 0.6, 4, 0)
    X, y = board.places, board.given
    mixture, likelihood = next(islice(expectation_maximization(X, y), 3, None))
    joint = np.column_stack(
        [
            prior * multivariate_normal(mean, axes * spreads**2 @ axes.T).pdf(X)
            for prior, mean, axes, spreads in zip(*mixture, strict=True)
        ]
    )
    printed = np.log(joint[y >= 0, y[y >= 0]]).sum() + np.log(joint[y < 0].sum(axis=1)).sum()
    assert likelihood == pytest.approx(printed / len(X))


def test_the_transductive_svm_starts_as_an_svm_and_every_swap_lowers_its_objective():
    board = toy_board("stripes", 80, 2, 0.25, 1, 4)
    X, y = board.places, board.given
    lines = list(transductive_svm(X, y))
    svm = SVC(kernel="linear", C=COST).fit(X[y >= 0], y[y >= 0])
    np.testing.assert_allclose(lines[0](X), svm.decision_function(X), atol=1e-2)
    swaps = [(a, b) for a, b in pairwise(lines) if a.unlabeled_cost == b.unlabeled_cost]
    assert swaps
    assert all(after.objective < before.objective for before, after in swaps)


def test_one_view_teaches_what_the_other_could_not_know():
    # Point 2 shares its first feature with label 0, and its second with point 3 alone. By its
    # second feature and the given labels, point 3 would be of class 1.
    first, second = np.array([[0, 10, 0.1, 6], [0, 10, 8, 8.1]])[:, :, None]
    *_, taught = cotrain([first, second], np.array([0, 1, -1, -1]), per_round=1)
    assert list(taught) == [0, 1, 0, 0]


@given(seeds)
def test_true_errors_never_break_the_triangle_inequality(seed):
    truth, *predicted = np.random.default_rng(seed).integers(3, size=(6, 12))
    assert excess_disagreement(np.array(predicted), truth).max() < 1e-12


def test_a_model_that_fits_the_labels_and_strays_elsewhere_is_passed_over():
    y = np.array([0, 0, 1, 1, -1, -1, -1, -1])
    predicted = np.array([list(map(int, each)) for each in ("00010011", "00110011", "00111101")])
    np.testing.assert_allclose(excess_disagreement(predicted, y), [0, 0, 3 / 8])
    assert last_consistent(predicted, y) == 1
