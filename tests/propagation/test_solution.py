import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.exceptions import ConvergenceWarning

from sslviz.graph import build_graph
from sslviz.propagation import LEAK, HarmonicSolution, Prior, leave_one_out
from tests.graphs import blob_graph, blobs, seeds, solved, some_labels

GRAPH, TRUTH = blob_graph(150, spread=4)
W = GRAPH.weights.toarray()
either_solver = pytest.mark.parametrize(("dense", "tolerance"), [(True, 1e-9), (False, 2e-4)])


@either_solver
@settings(max_examples=8)
@given(seeds)
def test_any_run_of_labels_undos_and_relabels_equals_a_solve_from_scratch(dense, tolerance, seed):
    rng = np.random.default_rng(seed)
    labels = np.full(GRAPH.size, -1)
    solution = HarmonicSolution(GRAPH, labels, dense=dense)
    solution.solver.prepare(0)
    few = rng.choice(GRAPH.size, 8, replace=False)
    for row in rng.choice(few, 25):
        labels[row] = rng.choice([-1, 0, 2, 5])
        solution.update(labels)
        assert solution.classes.tolist() == sorted(set(labels) - {-1})
        assert np.allclose(
            solution.values.T, solved(W, labels, solution.classes, LEAK), atol=tolerance
        )


@either_solver
def test_many_labels_at_once_and_their_removal(dense, tolerance):
    rng = np.random.default_rng(0)
    few, many = some_labels(TRUTH, 5, rng), some_labels(TRUTH, 100, rng)
    solution = HarmonicSolution(GRAPH, few, dense=dense)
    for labels in (many, few):
        solution.update(labels)
        assert np.allclose(
            solution.values.T, solved(W, labels, solution.classes, LEAK), atol=tolerance
        )


@either_solver
def test_errors_do_not_pile_up_over_hundreds_of_steps(dense, tolerance):
    rng = np.random.default_rng(1)
    labels = np.full(GRAPH.size, -1)
    solution = HarmonicSolution(GRAPH, labels, dense=dense)
    solution.solver.prepare(0)
    for row in rng.integers(60, size=300):
        labels[row] = TRUTH[row] if labels[row] < 0 else -1
        solution.update(labels)
    assert np.allclose(solution.values.T, solved(W, labels, solution.classes, LEAK), atol=tolerance)


@either_solver
def test_labels_spread_what_a_prior_got_wrong_and_can_be_left_out(dense, tolerance):
    rng = np.random.default_rng(0)
    prior = Prior(np.array([0, 2]), rng.dirichlet([1, 1], GRAPH.size).T, 0.8)
    P = np.insert(0.8 * prior.shares.T, 1, 0, axis=1)
    C = np.linalg.inv(np.diag(W.sum(axis=1) + LEAK) - W)

    def regression(rows):
        residuals = np.eye(3)[TRUTH[rows]] - P[rows]
        return P + C[:, rows] @ np.linalg.solve(C[np.ix_(rows, rows)], residuals)

    labels = some_labels(TRUTH, 12, rng)
    solution = HarmonicSolution(GRAPH, labels, prior, dense=dense)
    solution.solver.prepare(0)
    for row in (np.argmax(labels >= 0), np.argmax(labels < 0)):
        labels[row] = TRUTH[row] if labels[row] < 0 else -1
        solution.update(labels)
    rows, hidden = leave_one_out(solution)
    assert np.allclose(solution.values.T, regression(rows), atol=tolerance)
    without = [regression(rows[rows != row])[row].clip(0) for row in rows]
    assert np.allclose(hidden.T, without, atol=10 * tolerance)


def test_rough_solves_leave_labels_out_nearly_as_the_exact_ones_do():
    graph, truth = blob_graph(1500, classes=6, spread=3, features=8)
    labels = some_labels(truth, 30, np.random.default_rng(0))
    exact, rough = (
        leave_one_out(HarmonicSolution(graph, labels, dense=dense))[1] for dense in (True, False)
    )
    assert np.allclose(rough, exact, atol=1e-3)


def test_a_solve_that_gives_up_says_so(monkeypatch):
    monkeypatch.setattr("sslviz.propagation.iterative.MOST_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        solution = HarmonicSolution(
            GRAPH, some_labels(TRUTH, 4, np.random.default_rng(0)), dense=False
        )
    assert not solution.solver.converged


def test_a_column_solved_ahead_is_used_only_if_it_still_holds():
    labels = some_labels(TRUTH, 4, np.random.default_rng(2))
    solution = HarmonicSolution(GRAPH, labels, dense=False)
    expected, other, last = np.flatnonzero(labels < 0)[:3]
    for prepared, answered in ((expected, expected), (last, other), (last, last)):
        solution.solver.prepare(prepared)
        labels[answered] = 1
        solution.update(labels)
    assert np.allclose(solution.values.T, solved(W, labels, solution.classes, LEAK), atol=2e-4)


def test_copies_with_different_labels_share_their_node():
    X, _ = blobs(40)
    solution = HarmonicSolution(
        build_graph(np.vstack([X, X[:1], X[:1]])), np.r_[0, np.full(39, -1), 1, 1]
    )
    assert np.allclose(solution.values[:, 0], [1 / 3, 2 / 3])


def test_the_estimate_that_steers_questions_on_a_large_graph_is_near_the_exact_one():
    graph, truth = blob_graph(1500, classes=6, spread=3, features=8)
    labels = some_labels(truth, 12, np.random.default_rng(0))
    exact, estimated = (
        HarmonicSolution(graph, labels, dense=dense).solver for dense in (True, False)
    )
    nodes, others = np.split(np.flatnonzero(labels < 0), [200])

    ratio = estimated.variances(nodes) / exact.variances(nodes)
    assert np.median(np.abs(np.log(ratio))) < 0.3
    for measure in (
        lambda s: s.covariances(nodes, others),
        lambda s: s.total_covariances(labels < 0),
    ):
        error = np.linalg.norm(measure(estimated) - measure(exact))
        assert error < 0.25 * np.linalg.norm(measure(exact))
