import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs, make_moons

from sslviz.graph import build_graph
from sslviz.models import SSLMLPClassifier, step_through
from sslviz.models.inputs import read_graph
from sslviz.progress import Cancelled

X, TRUTH = make_blobs(60, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
Y = np.where(np.arange(60) < 15, TRUTH, -1)


def fixed(**settings):
    plain = {"graph_weight": 0, "entropy_weight": 0, "weight_decay": 1e-4, "pretrain": False}
    return SSLMLPClassifier(**plain | {"hidden_units": 16, "random_state": 0} | settings)


def test_one_label_on_each_moon_is_enough():
    moons, truth = make_moons(300, noise=0.06, random_state=0)
    y = np.full(300, -1)
    y[np.unique(truth, return_index=True)[1]] = 0, 1
    new = make_moons(200, noise=0.06, random_state=1)
    model = SSLMLPClassifier(random_state=0).fit(moons, y)
    assert model.score(*new) > 0.98
    assert model.held_out_ is None
    assert fixed().fit(moons, y).score(*new) < 0.9


def test_the_baseline_learns_nothing_from_the_unlabeled_rows():
    mirrored = np.vstack([X[:15], 2 * X[15:].mean(axis=0) - X[15:]])  # The same centre and scale.
    found = [fixed().fit(rows, Y).predict_proba(X) for rows in (X, mirrored)]
    np.testing.assert_allclose(*found, atol=1e-4)


def test_a_directed_edge_carries_a_label_against_the_features():
    rows, y = np.array([[0.0], [1], [9], [10]]), [0, -1, -1, 1]
    crossed = sparse.csr_array(([1.0, 1.0], ([1, 2], [3, 0])), shape=(4, 4))
    model = fixed(graph_weight=1, learning_rate=0.1, weight_decay=0)
    assert model.fit(rows, y, graph=crossed).predict(rows).tolist() == [0, 1, 0, 1]


def test_soft_targets_are_met():
    rows, targets = [[0], [1]], [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]]
    np.testing.assert_allclose(fixed().fit(rows, targets).predict_proba(rows), targets, atol=0.01)


def test_the_entropy_term_softens_the_answers():
    sure, soft = (fixed(entropy_weight=w).fit(X, Y).predict_proba(X).max(axis=1) for w in (0, 1))
    assert soft.mean() < sure.mean() - 0.1


@pytest.mark.parametrize("solver", ["adam", "sgd"])
@pytest.mark.parametrize("batch_size", [16, 60])
def test_every_solver_descends(solver, batch_size):
    model = fixed(graph_weight=1, solver=solver, batch_size=batch_size, epochs=40).fit(X, Y)
    totals = model.loss_curve_.sum(axis=1)
    assert totals[-1] < totals[0] / 5
    assert model.score(X, TRUTH) == 1


def test_copies_of_a_row_have_its_edges():
    graph = build_graph(X[[0, 1, 0, 2]])
    w = graph.weights.toarray()
    expected = [[w[i, 0], w[i, 1], 0, w[i, 2]] for i in (0, 1, 0, 2)]
    np.testing.assert_array_equal(read_graph(graph, 4).toarray(), expected)


def test_the_callback_hears_the_trials_and_then_the_model():
    heard = []
    model = SSLMLPClassifier(epochs=6, random_state=0).fit(X, Y, callback=heard.append)
    shares, finals = [u.share for u in heard], [u.final for u in heard]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert finals == sorted(finals)
    assert any(u.losses and not u.final for u in heard)
    np.testing.assert_array_equal([u.losses for u in heard if u.final], model.loss_curve_)


@pytest.mark.parametrize("when", [0, 0.5, 0.99])
def test_cancelling_leaves_no_half_trained_model(when):
    def cancel(update):
        if update.share >= when:
            raise Cancelled

    model = SSLMLPClassifier(epochs=20)
    with pytest.raises(Cancelled):
        model.fit(X, Y, callback=cancel)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)


def test_stepping_through_ends_where_fit_does():
    model = fixed(graph_weight=1, epochs=5)
    frames = [model.predict_proba(X) for _ in step_through(model, X, Y)]
    assert len(frames) == 5
    assert not np.allclose(frames[0], frames[1])
    np.testing.assert_array_equal(frames[-1], model.fit(X, Y).predict_proba(X))


@pytest.mark.parametrize("settings", [{}, {"graph_weight": 1, "pretrain": True}])
def test_tags_are_learned_though_no_row_is_known_in_both(settings):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 2, (120, 2))
    rows, y = 6 * truth + rng.normal(size=truth.shape), np.full(truth.shape, np.nan)
    y[:12, 0], y[12:24, 1], y[24:60] = truth[:12, 0], truth[12:24, 1], -1
    model = SSLMLPClassifier(output="sigmoid", epochs=40, random_state=0, **settings).fit(rows, y)
    assert model.score(rows, truth) > 0.95
    assert model.held_out_.labels == 24


@pytest.mark.parametrize(
    ("y", "cause"),
    [([0, 1], "a column for each tag"), ([[2], [0]], "from 0 to 1"), ([[-1], [-1]], "No row has")],
)
def test_what_is_not_a_matrix_of_tags_is_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        SSLMLPClassifier(output="sigmoid").fit([[0], [1]], y)
