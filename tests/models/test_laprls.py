import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.kernel_ridge import KernelRidge

from sslviz.errors import InputError
from sslviz.models import LapRLSClassifier
from sslviz.models.inputs import read_labels


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    return rng.normal(size=(20, 3)), np.r_[np.arange(9) % 3, np.full(11, -1)]


def test_it_minimizes_the_papers_objective_on_a_directed_graph(data):
    X, y = data
    w = np.random.default_rng(1).random((20, 20)) ** 4
    model = LapRLSClassifier(graph_weight=2.0, ridge=0.01).fit(X, y, graph=w)
    kernel = np.exp(-cdist(X, X, "sqeuclidean") / (2 * X.var(axis=0).sum()))

    def cost(alpha):
        f = kernel @ alpha
        fit = np.square(f[:9] - np.eye(3)[y[:9]]).sum() / 9
        smoothness = (w * cdist(f, f, "sqeuclidean")).sum() / w.sum()
        return fit + 0.01 * np.trace(alpha.T @ f) + 2.0 * smoothness

    alpha, steps = model.dual_coef_, 1e-4 * np.eye(60).reshape(60, 20, 3)
    slopes = [(cost(alpha + step) - cost(alpha - step)) / 2e-4 for step in steps]
    np.testing.assert_allclose(slopes, 0, atol=1e-6)


def test_without_the_graph_it_is_kernel_ridge(data):
    X, y = data
    model = LapRLSClassifier(graph_weight=0, ridge=0.01).fit(X, y)
    ridge = KernelRidge(alpha=0.09, kernel="rbf", gamma=0.5 / X.var(axis=0).sum())
    expected = ridge.fit(X[:9], np.eye(3)[y[:9]]).predict(X)
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-5)


def test_sparse_rows_give_the_same_scores(data):
    X, y = data
    X -= X.mean(axis=0)  # Sparse rows are not centred.
    expected = LapRLSClassifier().fit(X, y).decision_function(X)
    model = LapRLSClassifier().fit(sparse.csr_matrix(X), y)
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-4)


def test_two_labels_are_enough_for_two_moons():
    X, truth = make_moons(300, noise=0.05, random_state=0)
    y = np.full(300, -1)
    y[np.unique(truth, return_index=True)[1]] = 0, 1
    assert LapRLSClassifier(graph_weight=10, kernel_width=0.5).fit(X, y).score(X, truth) > 0.97


def test_held_out_scores_equal_a_fit_without_those_labels(data):
    X, y = data
    w = sparse.csr_array(np.random.default_rng(1).random((20, 20)) ** 4)
    model = LapRLSClassifier(graph_weight=2.0, ridge=0.01).fit(X, y, graph=w)
    given = read_labels(y, 20)
    found = model._solve(given, w, None, 2.0).held_out(given.targets, [np.arange(3)])
    # With 6 labels of 9, the same objective has weights half as large again.
    rest = LapRLSClassifier(graph_weight=3.0, ridge=0.015).fit(X, np.r_[[-1] * 3, y[3:]], graph=w)
    np.testing.assert_allclose(found, rest.decision_function(X[:3]), atol=1e-5)


def test_auto_uses_a_graph_that_helps_and_drops_one_that_misleads():
    X, truth = make_moons(200, noise=0.05, random_state=0)
    y = np.where(np.arange(200) < 10, truth, -1)
    model = LapRLSClassifier(graph_weight="auto", kernel_width=0.5)
    assert model.fit(X, y).graph_weight_ > 0
    assert model.fit(X, y, graph=1.0 * (truth[:, None] != truth)).graph_weight_ == 0


def test_fits_that_share_a_memo_equal_those_that_do_not(data):
    X, y = data
    memo = {}
    for labels, ridge in [(y, 0.01), (y[::-1], 0.01), (y, 0.1)]:
        model = LapRLSClassifier(ridge=ridge)
        alone = model.fit(X, labels).dual_coef_
        np.testing.assert_array_equal(model.fit(X, labels, memo=memo).dual_coef_, alone)
    assert len(memo) == 2


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match=r"at most 12,000 rows, and 100,000 would need 80\.0 GB"):
        LapRLSClassifier().fit(np.zeros((100_000, 2)), np.arange(100_000) % 2)
