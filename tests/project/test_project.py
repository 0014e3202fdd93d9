"""The one writer: what it commits, what it refuses, and whom it keeps waiting."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from sslviz.data import load_sample, prepare
from sslviz.errors import InputError, StorageError
from sslviz.learners import learn
from sslviz.log import actions, add_classes, label_by_name
from sslviz.project import Project, create_project
from sslviz.project.adding import add_rows, plan_addition, strange_rows
from sslviz.store import Catalog, file
from tests.projects import animals, given, held_up, id_of, label, labeled_project, table_of


def test_the_log_says_who_answered_when_and_why_and_what_came_of_it():
    project, _ = labeled_project()
    before = project.snapshot().predictions().label
    origin = actions.Origin("click", "first", "a tab", 1)
    entry = project.do(label_by_name([20], ["fox"]), origin)
    changed = (before != project.snapshot().predictions().label).sum() - 1
    assert project.do(label_by_name([21], ["fox"]), origin) is None
    project.do(actions.skip([22]))

    reopened = Project(project.path)
    logged = reopened.ledger.entries[entry.number - 1]
    assert (logged.origin[:4], logged.time) == (origin[:4], entry.time)
    assert reopened.journal.outcomes[entry.number].changed == changed > 0


def test_a_failed_write_is_raised_and_changes_nothing(monkeypatch):
    monkeypatch.setattr(file, "LOCK_SECONDS", 0.01)
    project, _ = labeled_project()
    before = project.snapshot()
    rival = sqlite3.connect(project.path, isolation_level=None)
    rival.execute("BEGIN IMMEDIATE")
    with pytest.raises(StorageError, match="locked"):
        label(project, [20], "fox")
    rival.close()
    assert project.snapshot() is before


def test_settings_that_give_no_graph_are_not_logged():
    project, _ = labeled_project()
    with pytest.raises(InputError, match="square pictures"):
        project.do(actions.Configure({"distance": "picture"}))
    assert len(Project(project.path).snapshot().predictions()) == 240


def test_a_deleted_project_says_so():
    project, _ = labeled_project()
    Catalog().delete(project.path)
    with pytest.raises(InputError, match="This project was deleted"):
        project.do(actions.Undo())
    assert not project.path.exists()


@pytest.mark.parametrize("same_length", [False, True])
def test_a_file_that_was_replaced_is_noticed_and_left_whole(tmp_path, same_length):
    project, _ = labeled_project()
    project.store.copy_to(backup := tmp_path / "backup.sslviz")
    label(project, [20], "fox")
    if same_length:
        label(Project(backup), [21], "elk")
    shutil.copy(backup, project.path)
    for use in (lambda: label(project, [22], "fox"), project.sync, project.settled):
        with pytest.raises(InputError, match="was replaced by another file"):
            use()
    assert given(project.path) == given(backup)


def test_a_truncated_file_is_called_damaged():
    project, _ = labeled_project()
    project.path.write_bytes(b"")
    with pytest.raises(InputError, match="is damaged"):
        label(project, [20], "fox")
    assert project.path.read_bytes() == b""


def test_a_long_solve_holds_up_neither_a_write_nor_a_reader_of_the_last_snapshot():
    project, _ = labeled_project()
    before = project.snapshot()
    with ThreadPoolExecutor(1) as other, held_up(project):
        assert other.submit(project.snapshot).result(30) is before
        other.submit(label, project, [20], "fox").result(30)
    assert before.state.given == 12 and project.snapshot().state.given == 13


def test_a_refit_that_was_overtaken_by_the_answers_is_followed_by_the_next():
    first, truth = labeled_project()
    first.do(actions.Configure({"refit": True}))
    with ThreadPoolExecutor(1) as refitter:
        project = Project(first.path, refitter)
        project.snapshot()
        label(project, range(12, 24), truth[12:24])
        while project.snapshot().refitting:  # As long as a page keeps asking.
            refitter.submit(int).result()
    snapshot = project.snapshot()
    at_once, _ = learn(snapshot.setup.features, snapshot.state.labels, 0)
    assert (snapshot.fit.weights, snapshot.fit.calibration) == (
        at_once.weights,
        at_once.calibration,
    )


@pytest.mark.parametrize(
    ("meanwhile", "action", "refusal"),
    [
        (add_classes(["fox"]), actions.DeleteClass(1), None),
        (actions.RenameClass(1, "fox"), actions.DeleteClass(1), "renamed 'fox'"),
        (actions.RenameClass(1, "fox"), actions.label([20], [1]), "renamed 'fox'"),
        (actions.DeleteClass(1), actions.MergeClasses([0], 1), "merged or deleted"),
        (actions.label([20], [0]), actions.label([20], [1]), "Row 21 was labeled"),
        (actions.label([20], [0]), actions.label([20], [0]), None),
        (actions.label([20, 21], [0, 0]), actions.unlabel([20, 21]), "2 rows of these"),
        (actions.label([20], [0]), actions.label([21], [1]), None),
        (actions.label([20], [0]), actions.Undo(), "Something else"),
    ],
)
def test_an_action_is_refused_if_another_tab_changed_what_it_is_about(meanwhile, action, refusal):
    for other_tab in ("this", "other"):
        project, _ = labeled_project(rows=40)
        seen = project.snapshot().position
        Project(project.path).do(meanwhile, actions.Origin(sender=other_tab, sequence=1))
        mine = actions.Origin(sender="this", sequence=2)
        if other_tab == "other" and refusal:
            with pytest.raises(InputError, match=refusal):
                project.do(action, mine, seen=seen)
        elif not isinstance(meanwhile, actions.DeleteClass):
            assert project.do(action, mine, seen=seen).number == seen + 2


def test_a_samples_answers_follow_its_classes_by_id():
    project = Project(create_project(load_sample("digits")))
    for action in (
        actions.DeleteClass(6),
        add_classes(["unreadable"]),
        actions.MergeClasses([9], 4),
        actions.RenameClass(4, "four or nine"),
    ):
        project.do(action)
    now = project.snapshot()
    names = [now.answers.of(row, now.state) for row in (4, 6, 9)]
    assert names == ["four or nine", "6", "four or nine"]


def test_added_rows_keep_the_projects_choices_and_are_one_step_for_undo():
    project, truth = labeled_project()
    project.do(actions.RenameClass(id_of(project, "cat"), "lynx"))
    project.do(actions.DeleteClass(id_of(project, "owl")))
    before = project.snapshot().predictions()
    more = table_of(animals()[0][:5].assign(label=["cat", "cat", "owl", "", "fox"]))
    addition = plan_addition(project, more)
    assert addition.fates[0] == [
        ("cat", 2, "lynx", False),
        ("owl", 1, None, False),
        ("fox", 1, "fox", True),
    ]
    add_rows(project, addition)
    with pytest.raises(InputError, match="Other rows were added"):
        add_rows(project, addition)

    reopened = Project(project.path)
    assert np.array_equal(reopened.dataset.features[-5:], reopened.dataset.features[:5])
    added = {row: name for row, name in given(project.path).items() if row >= len(truth)}
    assert added == {240: "lynx", 241: "lynx", 244: "fox"}
    reopened.do(actions.Undo())
    pd.testing.assert_frame_equal(reopened.snapshot().predictions(), before, atol=1e-5)
    assert Catalog().listings()[0].rows == 240
    reopened.do(actions.Redo())
    assert len(reopened.dataset) == 245


def test_added_rows_leave_the_map_as_it_was_and_strangers_are_named():
    frame, truth = animals(120)
    layout = frame[["a", "b"]].to_numpy("f4")
    project = Project(create_project(replace(prepare(table_of(frame)), layout=layout)))
    label(project, range(30), truth[:30])
    fit = project.settled().fit
    add_rows(
        project, plan_addition(project, table_of(pd.concat([frame[:3] + 0.01, frame[:1] + 50])))
    )
    now = project.snapshot()
    assert fit and now.fit and strange_rows(now, 120).tolist() == [123]
    assert now.predictions().label[120:123].tolist() == truth[:3].tolist()
    grown = Project(project.path).map
    assert not grown.drawing and np.array_equal(grown.layout[:120], layout)
    assert np.abs(grown.layout[120:123] - layout[:3]).max() < 0.15 * np.ptp(layout)


def test_labels_that_were_left_out_stay_out_of_added_rows():
    frame, truth = animals(40)
    table = table_of(frame.assign(label=truth))
    project = Project(create_project(replace(prepare(table), labels=np.full(40, None))))
    add_rows(project, plan_addition(project, table))
    assert given(project.path) == {}
    add_rows(project, plan_addition(project, table), with_labels=True)
    assert given(project.path) == dict(enumerate(truth, 80))
