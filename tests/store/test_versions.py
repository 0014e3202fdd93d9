"""A project of each released format still opens, whole. Never make these files again."""

import io
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.data import read_table
from sslviz.goals import audit
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.models import Model
from sslviz.project import Project, add_project_file
from sslviz.project.export import export_fields
from sslviz.store import Catalog, Store, migration, trained
from sslviz.store.runs import StoredRuns, score_table
from tests.projects import question

FORMATS = Path(__file__).with_name("formats")
FIRST = FORMATS / "version-1.sslviz"


@pytest.fixture
def project():
    """It holds every kind of action, a refit, a map, an audit, a model and a run."""
    return Project(add_project_file(FIRST.read_bytes(), "old"))


def cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False).loc[:, :"sslviz_source"]


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.iterdump(), database.execute("PRAGMA user_version").fetchone()]


def undo_all(project):
    steps = 0
    while project.ledger.to_undo():
        steps += bool(project.do(actions.Undo()))
    return steps


def test_its_rows_and_labels_are_those_that_it_exported(project):
    now = project.settled()
    exported = export_fields([now])
    pd.testing.assert_frame_equal(exported.iloc[:, :-2], cells(FIRST.with_suffix(".csv")))
    assert [(each.name, each.key) for each in now.state.classes] == [("cat", "c"), ("Hund", "d")]
    assert now.state.settings.k == 8 and now.fit
    assert project.map.layout.shape == (120, 2) and not project.map.drawing


def test_its_audit_model_and_runs_are_there(project):
    finished = audit.audits_of(project.ledger)[0]
    assert finished.tally[0] == finished.count == 5
    assert finished.stale is None
    assert trained.last_training(project.store).given == 45
    model = Model.from_bytes(trained.model_file(project.store))
    labels = model.predict(read_table(FIRST.with_suffix(".csv"))).label
    assert labels[:40].tolist() == ["cat", "Hund"] * 20
    (run,) = StoredRuns(project.store, "curves").read().values()
    assert score_table(run.scores).to_numpy().tolist() == [["mlp", 10, 0, 0.75]]


def test_its_history_can_still_be_undone(project):
    assert (undo_all(project), project.ledger.state.given) == (15, 2)


def test_migrating_keeps_a_copy_which_goes_with_the_project(home):
    home.mkdir()
    path = Path(shutil.copy(FIRST, home))
    (listing,) = Catalog().listings()
    assert (listing.given, listing.problem) == (45, None) and dump(path) == dump(FIRST)
    Project(path)
    assert dump(migration.old_copy(path, 1)) == dump(FIRST)
    assert [each.given for each in Catalog().listings()] == [45]
    Catalog().delete(path)
    assert not list(home.glob("*.sslviz*"))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_statement_of_the_migration_loses_nothing(tmp_path):
    def migrate_until(path, statements):
        connect = sqlite3.connect

        def counting(*arguments, **options):
            database = connect(*arguments, **options)
            database.execute("PRAGMA cache_size = 1")  # So that changes reach the file at once.
            database.set_trace_callback(
                lambda _: next(statements, None) is None and os.kill(os.getpid(), signal.SIGKILL)
            )
            return database

        sqlite3.connect = counting
        try:
            migration.migrate(Store(path))
        finally:
            os._exit(0)

    for allowed in range(0, 1000, 3):
        path = Path(shutil.copy(FIRST, tmp_path / f"{allowed}.sslviz"))
        if not (child := os.fork()):
            migrate_until(path, iter(range(allowed)))
        if os.waitpid(child, 0)[1] == 0:
            break
        assert dump(path) == dump(FIRST)
    assert allowed > 40 and Store(path).version() == 3
    assert Project(tmp_path / "30.sslviz").ledger.state.given == 45


def test_a_file_that_cannot_be_written_is_exported_and_left_as_it_is(tmp_path, monkeypatch):
    path = Path(shutil.copy(FIRST, tmp_path))
    monkeypatch.setattr(os, "access", lambda place, _: place != path)
    assert main(["export", str(path), "-o", str(tmp_path / "out.csv")]) == 0
    assert cells(tmp_path / "out.csv").equals(cells(FIRST.with_suffix(".csv")))
    assert path.read_bytes() == FIRST.read_bytes()


def stored_export(project):
    now = project.settled()
    exported = export_fields([now], answers=True)
    return pd.read_csv(io.StringIO(exported.to_csv(index=False)))


@pytest.mark.parametrize("name", ["version-2", "version-2-team", "version-3"])
def test_given_and_proved_labels_sources_and_votes_are_those_that_it_exported(name):
    project = Project(add_project_file((FORMATS / f"{name}.sslviz").read_bytes(), "old"))
    then = pd.read_csv(FORMATS / f"{name}.csv").drop(columns="sslviz_confidence")
    pd.testing.assert_frame_equal(stored_export(project)[then.columns], then)
    assert project.snapshot().goals.claims()[0].caveat is None


def test_version_2_keeps_its_classes_its_claims_and_its_history():
    """It holds every kind of action, a column of guesses, added rows and a second person."""
    project = Project(add_project_file((FORMATS / "version-2.sslviz").read_bytes(), "old"))
    now = project.settled()
    assert now.position == 77 and now.state.by_name["owl"].description == "hunts at night"
    assert [each.key for each in now.state.classes] == ["c", "d", "o", "y"]
    proof = now.goals.claims()[0]
    assert proof.sentence.startswith("At least 80% of the 130 rows") and len(proof.checks) == 18
    assert audit.audits_of(now.ledger)[0].tally == (4, 1, 0)
    assert (undo_all(project), project.ledger.state.given) == (57, 4)


def test_a_stored_proof_says_what_it_trusted_and_a_new_one_checks_its_lasso_labels():
    """Its proof of 90% took no check, since a lasso had labeled nearly every row."""
    path = add_project_file((FORMATS / "version-2-team.sslviz").read_bytes(), "old")
    project = Project(path)
    assert not any("colleague" in entry.origin.place for entry in project.ledger.entries)
    assert (
        "the same of 54 imported or bulk labels" in project.snapshot().goals.claims()[0].assumption
    )
    project.do(actions.SetGoal(Accuracy(0.9)))
    assert question(project) and project.snapshot().goals.status().stage != "proved"


def test_a_log_of_version_2_with_a_gap_opens_with_all_that_it_holds(tmp_path):
    path = Path(shutil.copy(FORMATS / "version-2.sslviz", tmp_path))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM log WHERE number IN (7, 8)")
    (project := Project(path)).do(actions.skip([129]))
    # One of the two rows has a guest's answer too.
    assert Project(path).snapshot().state.given == 49 and project.ledger.position == 78
