"""These tests check what all estimators promise."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from sslviz.errors import InputError
from sslviz.models import HarmonicClassifier, LapRLSClassifier, SSLMLPClassifier

X, TRUTH = make_blobs(60, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
Y = np.where(np.arange(60) < 15, TRUTH, -1)
NAMES = np.array(["ant", "bee", "cat"], object)


MODELS = {
    "laprls": LapRLSClassifier(),
    "ssl-mlp": SSLMLPClassifier(epochs=10, learning_rate=0.1, random_state=0),
    "harmonic": HarmonicClassifier(refit=False),
}
with_own_graph = pytest.mark.parametrize("model", ["laprls", "ssl-mlp"], indirect=True)


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_own_checks(model):
    statuses = [result["status"] for result in check_estimator(model)]
    assert statuses.count("passed") > 45


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array])
def test_in_a_pipeline(model, form):
    pipeline = make_pipeline(StandardScaler(with_mean=False), model).fit(form(X), Y)
    assert pipeline.score(form(X), TRUTH) == pipeline.score(X, TRUTH) == 1


@pytest.mark.parametrize("form", [np.asarray, list, lambda y: y.astype(str)])
def test_names_may_stand_beside_minus_one(model, form):
    model.fit(X, form(np.where(Y < 0, -1, NAMES[Y])))
    assert model.classes_.tolist() == ["ant", "bee", "cat"]
    assert model.predict(X).tolist() == NAMES[TRUTH].tolist()


@pytest.mark.parametrize(
    ("blank", "form"), [(None, list), (np.nan, list), (None, pd.Categorical), (pd.NA, pd.array)]
)
@pytest.mark.parametrize("names", [NAMES, np.array([1, 5, 7], object)])
def test_a_blank_is_unlabeled(model, blank, form, names):
    model.fit(X, form([names[y] if y >= 0 else blank for y in Y]))
    assert model.predict(X).tolist() == names[TRUTH].tolist()


def test_minus_one_and_one_alone_are_two_classes(model):
    y = np.where(TRUTH == 0, 1, -1)
    with pytest.warns(UserWarning, match="-1 is read as a class"):
        assert model.fit(X, y).score(X, y) == 1


@with_own_graph
def test_rows_of_zeros_among_soft_targets_are_unlabeled(model):
    soft = np.eye(3)[Y] * (Y >= 0)[:, None]
    assert model.fit(X, soft).score(X, TRUTH) == 1


def test_position_and_scale_do_not_matter(model):
    moved = 1e-3 * X + 1e6
    assert model.fit(moved, Y).score(moved, TRUTH) == 1


@with_own_graph
def test_a_graph_with_no_edges_is_no_obstacle(model):
    assert model.fit(X, Y, graph=sparse.csr_array((60, 60))).score(X, TRUTH) == 1


@pytest.mark.parametrize(
    ("y", "graph", "message"),
    [
        (np.full(60, -1), None, "No row has a label"),
        (Y[:50], None, "X has 60 rows"),
        (np.ones((60, 3)), None, "sum to 1"),
        (Y, np.eye(50), r"shape \(50, 50\)"),
        (Y, -np.eye(60), "weight -1"),
    ],
)
@with_own_graph
def test_bad_input_is_named(model, y, graph, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, y, graph=graph)


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "high", None])
@with_own_graph
def test_a_bad_weight_is_named(model, value):
    with pytest.raises(InputError, match="graph_weight is"):
        model.set_params(graph_weight=value).fit(X, Y)
