import multiprocessing
import sys

import numpy as np
import pytest
from distributed import LocalCluster
from sklearn.datasets import make_blobs, make_moons

from sslviz.errors import InputError
from sslviz.experiments.compare import ComparisonPlan, compare, mean_accuracies
from sslviz.experiments.methods import METHODS, MethodResult, Overrides
from sslviz.progress import Cancelled
from sslviz.store.runs import Score

X, Y = make_blobs(160, n_features=8, centers=3, cluster_std=7, random_state=0)
FIXED = Overrides(1.0, 0.0, 0.01, False, hidden_units=8, k=5)
PLAN = ComparisonPlan((6, 12), seeds=2, overrides=FIXED)


@pytest.fixture(scope="module")
def here():
    return sorted(compare(X, Y, PLAN, jobs=1))


def cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )


def test_every_score_of_the_plan_comes_once(here):
    assert [(score.series, score.labels, score.seed) for score in here] == sorted(PLAN.points)
    assert len(here) == 4 * len(METHODS)
    assert len({score.accuracy for score in here}) > 4


def test_overrides_reach_both_perceptrons(here):
    recipes = {score.series: tuple(score.chosen.values()) for score in here}
    assert recipes["ssl-mlp"] == (1.0, 0.0, 0.01, False)
    assert recipes["mlp"] == (0.0, 0.0, 0.01, False)


def test_processes_give_the_same_results(here):
    assert sorted(compare(X, Y, PLAN, jobs=2)) == here


@pytest.mark.parametrize("jobs", [1, 2])
def test_progress_counts_the_scores_that_were_yielded(jobs):
    plan, heard = ComparisonPlan((6,), seeds=3, methods=("harmonic",)), []
    scores = compare(X, Y, plan, jobs=jobs, progress=lambda share, doing: heard.append(doing))
    for yielded, _ in enumerate(scores):
        assert heard[-1] in {f"{count} of 3 scores done" for count in range(yielded + 1)}
    assert yielded == 2 and heard[-1] != "0 of 3 scores done"


def test_a_cluster_gives_the_same_results(here):
    with cluster(2) as local:
        assert sorted(compare(X, Y, PLAN, scheduler=local.scheduler_address)) == here


def test_a_cluster_with_no_workers_is_refused():
    with cluster(0) as local, pytest.raises(InputError, match="has no workers"):
        list(compare(X, Y, PLAN, scheduler=local.scheduler_address))


def test_a_scheduler_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match='pip install "distributed>='):
        list(compare(X, Y, PLAN, scheduler="tcp://127.0.0.1:8786"))


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_cancelling_ends_the_workers_quietly():
    before = set(multiprocessing.active_children())

    def cancel_once_they_run(share, doing):
        if set(multiprocessing.active_children()) - before:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(compare(X, Y, PLAN, jobs=2, progress=cancel_once_they_run))
    assert set(multiprocessing.active_children()) <= before


def test_methods_get_the_same_labels_and_no_test_row(monkeypatch):
    seen = []

    def spy(task, y, seed):
        seen.append((task, y))
        return MethodResult(np.zeros(task.test.shape[0], int))

    for name in METHODS:
        monkeypatch.setitem(METHODS, name, METHODS[name]._replace(predict=spy))
    test = np.arange(160) >= 100
    labels = np.where(np.arange(160) % 10 == 0, None, Y)
    scores = list(compare(X, labels, ComparisonPlan((9,), seeds=1), test=test, jobs=1))

    scored = test & (np.arange(160) % 10 > 0)
    assert {score.accuracy for score in scores} == {np.mean(Y[scored] == 0)}
    for task, y in seen:
        assert np.array_equal(task.train, X[:100])
        assert task.graph.size == 100
        assert np.array_equal(y, seen[0][1])
        assert np.bincount(y[y >= 0]).tolist() == [3, 3, 3]


def test_the_graph_helps_on_two_moons():
    moons, truth = make_moons(400, noise=0.06, random_state=0)
    plan = ComparisonPlan((2,), seeds=1, methods=("ssl-mlp", "mlp", "harmonic"))
    accuracy = {score.series: score.accuracy for score in compare(moons, truth, plan, jobs=1)}
    assert min(accuracy["ssl-mlp"], accuracy["harmonic"]) > 0.97
    assert accuracy["mlp"] < 0.9


def test_a_single_label_is_a_single_class():
    plan = ComparisonPlan((1,), seeds=4, overrides=FIXED)
    assert {score.accuracy for score in compare(X, np.arange(160) % 2, plan, jobs=1)} == {0.5}


def test_accuracies_are_averaged_over_seeds():
    scores = [Score("mlp", 5, 0, 0.5), Score("mlp", 9, 0, 0.9), Score("mlp", 5, 1, 0.75)]
    assert mean_accuracies(scores).to_dict() == {"mlp": {5: 0.625, 9: 0.9}}


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ComparisonPlan(labels=(0,)), "number of labels is 0"),
        (lambda: ComparisonPlan(seeds=0), "number of seeds is 0"),
        (lambda: ComparisonPlan(methods=("svm",)), "Unknown method 'svm'"),
        (lambda: Overrides(hidden_units=0), "hidden_units is 0"),
        (lambda: list(compare(X, Y, ComparisonPlan((500,)))), "Cannot draw 500"),
        (lambda: list(compare(X, Y * 0, PLAN)), "two classes"),
        (lambda: list(compare(X, Y, PLAN, test=np.zeros(160))), "No test row"),
        (lambda: list(compare(np.tile(X, (200, 1)), np.tile(Y, 200), PLAN)), "LapRLS takes"),
    ],
)
def test_what_cannot_run_is_refused_at_once(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
