"""Labeling begins on a sample, and ends as if the whole graph had been there all along."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from scipy import sparse

from sslviz.data import ImportOptions, prepare
from sslviz.graph import GraphSettings, build_graph
from sslviz.graph.sampled import sampled_graph
from sslviz.learners import set_up
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.loop import loop
from sslviz.project import Project, contents, create_project, early
from sslviz.ui.label import tab
from tests.graphs import blobs
from tests.projects import animals, label, table_of
from tests.ui.test_tab import Tab

FRAME, TRUTH = animals(600)


@pytest.fixture
def dataset():
    dataset = prepare(table_of(FRAME), ImportOptions())
    return replace(dataset, layout=dataset.features[:, :2])


@pytest.fixture
def built(monkeypatch):
    """The whole graph is held up until this is set."""
    built = Event()
    monkeypatch.setattr(tab, "SPREAD_SECONDS", 60)
    monkeypatch.setattr(early, "SAMPLE", 100)
    monkeypatch.setattr(early, "LARGE", 500)
    monkeypatch.setattr(
        contents, "build_graph", lambda *a, **kw: built.wait(60) and build_graph(*a, **kw)
    )
    yield built
    built.set()


def answer(tab):
    row = tab.layers["questions"][0]["row"]
    return tab.event("label", row=row, name=TRUTH[row])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_sampled_graph_is_the_graph_of_its_rows_and_one_node_more(form):
    X, rows = form(blobs(200)[0]), np.arange(0, 200, 4)
    graph = sampled_graph(X, rows, GraphSettings(), empty=np.zeros(200, bool))
    assert np.allclose(
        graph.weights[:50, :50].toarray() * 50 / 51, build_graph(X[rows]).weights.toarray()
    )
    assert graph.first_row[:50].tolist() == rows.tolist() and graph.counts[50] == 150
    assert not graph.linked[50] and graph.empty[50]


def test_answers_on_the_sample_count_for_all_rows(dataset, built):
    project = Project(create_project(dataset), ThreadPoolExecutor(1))
    tab = Tab(project)
    for _ in range(14):
        scene = tab.send(answer(tab))
    assert (scene["given"], scene["waiting"], scene["unreached"]) == (14, 500, 0)
    assert len(tab.layers["layout"]) == len(tab.layers["numbers"]) == 100
    assert project.worker.latest.early and not project.worker.latest.fit
    found = tab.tab.reply("group", {"points": scene["points"], "words": ""})
    assert len(found["rows"]) == len(found["nodes"])

    on_its_way = answer(tab)
    built.set()
    while tab.send()["waiting"]:
        time.sleep(0.01)
    assert not tab.send(on_its_way)["refusals"] and len(tab.layers["numbers"]) == 600

    patient = Project(create_project(dataset))
    for entry in project.ledger.standing():
        (answer_given,) = entry.action.annotations
        label(patient, answer_given.rows, TRUTH[answer_given.rows])
    assert project.settled().predictions().equals(patient.settled().predictions())


def test_labels_that_are_there_already_are_in_the_sample(dataset, built):
    label(Project(path := create_project(dataset)), range(9), TRUTH[:9])
    snapshot = Project(path, ThreadPoolExecutor(1)).worker.snapshot(may_be_early=True)
    assert snapshot.graph.linked[snapshot.graph.node_of[:9]].all()


def test_an_export_and_a_goal_wait_for_the_whole_graph(dataset, built):
    project = Project(create_project(dataset), ThreadPoolExecutor(1))
    label(project, range(9), TRUTH[:9])
    export = ThreadPoolExecutor(1).submit(project.settled)
    project.do(actions.SetGoal(Accuracy(0.9)))
    assert not export.done()
    built.set()
    assert export.result(60).graph.size == 600


def test_reopening_shows_the_last_map_and_takes_answers_before_the_loop_is_there(
    dataset, built, monkeypatch
):
    built.set()
    label(first := Project(create_project(dataset)), range(9), TRUTH[:9])
    last = Tab(first)
    first.worker.snapshot()  # The preview is stored by then.
    solvable = Event()
    monkeypatch.setattr(loop, "set_up", lambda *args: solvable.wait(60) and set_up(*args))
    tab = Tab(Project(first.path, ThreadPoolExecutor(1)))
    assert tab.scene["reopening"] and len(tab.layers["layout"]) == 600
    assert np.array_equal(tab.layers["numbers"], last.layers["numbers"])
    assert tab.layers["questions"][0]["row"] == last.layers["questions"][0]["row"]
    for _ in range(10):
        scene = tab.send(answer(tab))
    assert scene["given"] == 19 and scene["reopening"]
    solvable.set()
    while tab.send()["reopening"]:
        time.sleep(0.01)
    assert tab.tab.project.worker.latest.state.given == 19
