"""The mathematics of the learners of tags, against brute force and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer

from sslviz.learners.linear import fit_linear
from sslviz.learners.tags.ridge import HEIGHT, WIDTH, CentredKernel, TagRidge
from sslviz.learners.tags.stacking import Term, Usual, best_cut, cuts_by_tag, fit_weights
from tests.learners.learning import features_of


@pytest.mark.parametrize("seed", range(3))
def test_each_tag_is_a_gaussian_process_on_the_nodes_where_it_is_known(seed):
    rng = np.random.default_rng(seed)
    features = replace(features_of(rng.normal(size=(60, 4))), is_table=False)
    X, nodes, others = features.columns.astype(float), np.arange(0, 40, 2), np.array([1, 45])
    gamma = 1 / (WIDTH * X.var(axis=0).sum())
    kernel = KernelCenterer().fit_transform(HEIGHT * rbf_kernel(X, gamma=gamma))
    nested = rng.permutation(20) < np.array([[20], [20], [12], [5], [0]])
    known = np.vstack([nested, rng.random((2, 20)) < 0.6])
    targets = rng.normal(size=known.shape).astype("f4")
    ridge = TagRidge(CentredKernel(features, seed), nodes, known, 0.3)

    def smoother(places):
        some = nodes[places]
        return np.linalg.solve(kernel[some][:, some] + 0.3 * np.eye(len(some)), kernel[some])

    for tag, places in enumerate(map(np.flatnonzero, known)):
        wanted = targets[tag, places] @ smoother(places)
        np.testing.assert_allclose(ridge.predict(targets)[tag], wanted, atol=1e-3)
        for place in places:
            rest = places[places != place]
            surprise = targets[tag, place] - targets[tag, rest] @ smoother(rest)[:, nodes[place]]
            assert ridge.surprises(targets)[tag, place] == pytest.approx(surprise, abs=1e-3)
        posterior = kernel - kernel[:, nodes[places]] @ smoother(places)
        between, variance = ridge.covariances(tag, others)
        np.testing.assert_allclose(between, posterior[others][:, ridge.kernel.landmarks], atol=1e-3)
        np.testing.assert_allclose(variance, posterior[others, others] + 0.3, atol=1e-3)


def test_stacking_is_logistic_regression_on_the_counted_pairs():
    rng = np.random.default_rng(0)
    scores, counted = rng.normal(size=(3, 5, 80)), rng.random((5, 80)) < 0.7
    applies = (2 * scores[0] - scores[1] + rng.logistic(size=(5, 80)) > 0).astype("f4")
    weights = fit_weights([Term(None, each, Usual(0, 2)) for each in scores], applies, counted)
    peer = LogisticRegression(C=4, fit_intercept=False).fit(scores[:, counted].T, applies[counted])
    np.testing.assert_allclose(weights, peer.coef_[0], atol=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_no_other_cut_has_a_better_expected_f1(seed):
    chances = np.random.default_rng(seed).beta(0.2, 1, 2000)

    def f1(cut):
        return 2 * chances[chances > cut].sum() / (np.sum(chances > cut) + chances.sum())

    assert f1(best_cut(chances)) >= max(map(f1, np.linspace(0, 1, 200))) - 1e-5


@pytest.mark.parametrize("chance", [0.04, 0.3, 0.6])
def test_where_nothing_tells_the_rows_apart_the_likelier_outcome_is_predicted(chance):
    chances = np.full((3, 100), chance)
    assert ((chances > cuts_by_tag(chances)) == (chance > 0.5)).all()


def test_the_linear_model_is_ridge_regression():
    rng = np.random.default_rng(0)
    dense, thin, targets = rng.normal(size=(50, 4)), rng.random((50, 6)) < 0.2, rng.random((50, 3))
    targets[:, 2] = 0
    slopes = fit_linear([dense, sparse.csr_array(thin, dtype="f4")], targets, 0.5)
    peer = Ridge(0.5, fit_intercept=False).fit(np.c_[dense, thin], targets)
    np.testing.assert_allclose(np.vstack(slopes), peer.coef_.T, atol=1e-3)
