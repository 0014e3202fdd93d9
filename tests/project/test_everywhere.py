"""The same answers give the same result: in the app, by a command, and in the reopened project."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from sslviz.cli import main
from sslviz.errors import InputError
from sslviz.log import actions, label_by_name
from sslviz.project import Project
from sslviz.project.adding import add_rows, plan_addition
from sslviz.review import auditing
from tests.graphs import hidden_in_noise
from tests.projects import given, label, labeled_project, project_of, table_of

X, Y = hidden_in_noise(rows=90, noise=6)
FRAME, TRUTH = pd.DataFrame(X.round(4)).add_prefix("x"), np.array(["a", "b"], object)[Y]


@pytest.fixture(scope="module")
def elsewhere():
    """Has a real second process act on a project during the `with` block."""
    command = [sys.executable, "-m", "tests.project.second_process"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as process:

        @contextmanager
        def acting(path, labels=(), audits=0):
            print(json.dumps([str(path), labels, audits]), file=process.stdin)
            assert process.stdout.readline() == "open\n"
            yield
            assert process.stdout.readline() == "done\n"

        yield acting


def exported(*command, to):
    assert main([*map(str, command), "-o", str(to)]) == 0
    return pd.read_csv(to).iloc[:, -4:-1].set_axis(["label", "source", "confidence"], axis=1)


def assert_same(one, other):
    one, other = (each.fillna({"label": ""}) for each in (one, other))
    pd.testing.assert_frame_equal(one, other, check_dtype=False, atol=2e-3)


def test_imported_labels_give_a_project_what_they_give_propagate(tmp_path):
    frame = FRAME.assign(label=np.where(np.arange(90) < 40, TRUTH, ""))
    frame.to_csv(tmp_path / "in.csv", index=False)
    snapshot = project_of(frame).settled()
    assert snapshot.fit
    by_command = exported("propagate", tmp_path / "in.csv", to=tmp_path / "out.csv")
    assert_same(snapshot.predictions(), by_command)


def test_two_programs_that_write_at_once_lose_nothing(elsewhere):
    project, _ = labeled_project(0)
    with elsewhere(project.path, [(row, "fox") for row in range(0, 60, 2)]):
        for row in range(1, 60, 2):
            label(project, [row], "elk")
    assert given(project.path) == {row: ("fox", "elk")[row % 2] for row in range(60)}


def test_two_programs_that_audit_at_once_share_one_audit(elsewhere):
    project, _ = labeled_project()
    with elsewhere(project.path, audits=20):
        auditing.start_audit(project, 30)
    logged = [entry.action for entry in Project(project.path).ledger.entries]
    assert sum(isinstance(action, actions.StartAudit) for action in logged) == 1


ids, rows = st.integers(0, 2), st.lists(st.integers(0, 89), min_size=1, max_size=9, unique=True)
other_actions = st.one_of(
    st.builds(lambda some: label_by_name(some[:2], ["c"] * len(some[:2])), rows),
    st.builds(actions.skip, rows),
    st.builds(actions.unlabel, rows),
    st.builds(actions.RenameClass, ids, st.sampled_from("cd")),
    st.builds(lambda id, into: actions.MergeClasses([id], into), ids, ids),
    st.builds(actions.DeleteClass, ids),
    st.sampled_from([{"k": 5}, {"refit": False}, {"refit": True}]).map(actions.Configure),
    st.sampled_from([actions.Undo(), actions.Redo(), actions.RevertRefit()]),
)


def test_whatever_is_done_the_app_the_command_and_a_fresh_start_agree(elsewhere, tmp_path):
    background, fits = ThreadPoolExecutor(1), []

    class Work(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.app = Project(project_of(FRAME).path, background)
            self.answer(list(range(20)))

        @rule(some=rows)
        def answer(self, some):
            self.act(label_by_name(some, TRUTH[some].tolist()))

        @rule(action=other_actions)
        def act(self, action):
            with suppress(InputError):
                self.app.do(action)
            self.app.sync()
            self.app.snapshot()

        @rule(some=rows)
        def answer_elsewhere(self, some):
            with elsewhere(self.app.path, [(row, TRUTH[row]) for row in some]):
                self.app.sync()

        @rule()
        def add_rows(self):
            self.app.sync()
            add_rows(self.app, plan_addition(self.app, table_of(FRAME[:3] + 0.1)))

        @rule()
        def wait_for_the_refit(self):
            self.app.settled()

        @rule()
        def reopen(self):
            self.app = Project(self.app.path, background)

        def teardown(self):
            # A copy without the refits has to learn again what the app learned along the way.
            self.app.store.copy_to(copy := tmp_path / "copy.sslviz")
            with Project(copy).store.writing() as file:
                file.database.execute("DELETE FROM fits")
            shown = self.app.settled()
            fits.append(shown.fit)
            assert_same(shown.predictions(), Project(self.app.path).snapshot().predictions())
            assert_same(shown.predictions(), exported("export", copy, to=tmp_path / "out.csv"))

    run_state_machine_as_test(Work, settings=settings(max_examples=8, stateful_step_count=8))
    assert any(fits)
