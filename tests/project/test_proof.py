"""A proof in a project file, with the real model."""

import numpy as np
import pytest

from sslviz.loop import actions
from sslviz.loop.statement import statement_of
from sslviz.project import Project
from sslviz.project.export import export_frame
from sslviz.review.audit import hidden_rows
from tests.projects import label, labeled_project


def question(project):
    project.sync()
    with project.solving() as loop:
        return next(iter(loop.questions()), None)


@pytest.fixture
def checking():
    """A project whose next question is its first random check, and the true classes."""
    project, truth = labeled_project(rows=150, spread=2)
    project.do(actions.SetGoal(0.8))
    while not (asked := question(project)).blind:
        label(project, [asked.row], truth[[asked.row]])
    return project, truth


def test_two_programs_share_one_sample_and_a_third_finds_the_statement(checking):
    first, truth = checking
    second, frozen = Project(first.path), first.snapshot().predictions().label
    while asked := question(first):
        assert question(second) == asked
        assert hidden_rows(second.snapshot())[asked.row] == asked.blind
        label(second, [asked.row], truth[[asked.row]])
        first, second = second, first

    reopened = Project(first.path).settled()
    statement = statement_of(reopened.ledger)
    assert statement.sentence == "At least 80% of the 150 rows are right, with 95% confidence."
    assert not statement.stale and statement.method == statement_of(first.ledger).method
    assert len(reopened.ledger) == len(first.ledger) and reopened.ledger.attempts.count == 1
    exported = export_frame(reopened.dataset, reopened.predictions()).sslviz_label
    assert exported.tolist() == np.where(reopened.state.labels >= 0, truth, frozen).tolist()


def test_a_refit_moves_no_frozen_label(checking):
    project, truth = checking
    project.do(actions.Configure({"refit": True}))
    project.do(actions.SetGoal(0.8))
    while not (asked := question(project)).blind:
        label(project, [asked.row], truth[[asked.row]])
    frozen, refits = project.snapshot().row_classes, len(project.ledger.refits)
    rows = project.snapshot().inferred_rows[:70]
    label(project, rows, project.ledger.state.names(frozen[rows]))
    assert np.array_equal(project.settled().row_classes, frozen)
    assert len(project.ledger.refits) > refits
