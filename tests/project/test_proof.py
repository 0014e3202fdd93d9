"""A proof in a project file, with the real model."""

import numpy as np
import pytest

from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.project import Project
from sslviz.project.export import export_fields
from tests.projects import label, labeled_project, question


@pytest.fixture
def checking():
    """A project whose next question is its first random check, and the true classes."""
    project, truth = labeled_project(rows=150, spread=2)
    project.do(actions.SetGoal(Accuracy(0.8)))
    while not (asked := question(project)).blind:
        label(project, [asked.row], truth[[asked.row]])
    return project, truth


def test_two_programs_share_one_sample_and_a_third_finds_the_statement(checking):
    first, truth = checking
    second, frozen = Project(first.path), first.snapshot().predictions().label
    while asked := question(first):
        assert question(second) == asked
        assert second.snapshot().goals.hidden_rows()[asked.row] == asked.blind
        label(second, [asked.row], truth[[asked.row]])
        first, second = second, first

    reopened = Project(first.path).settled()
    (statement,) = reopened.goals.claims()
    assert statement.sentence == "At least 80% of the 150 rows are right, with 95% confidence."
    assert not statement.caveat and [statement] == first.settled().goals.claims()
    assert reopened.ledger.position == first.ledger.position and reopened.freezes[0].attempt == 0
    exported = export_fields([reopened]).sslviz_label
    assert exported.tolist() == np.where(reopened.state.labels >= 0, truth, frozen).tolist()


def test_a_refit_moves_no_frozen_label(checking):
    project, truth = checking
    project.do(actions.Configure({"refit": True}))
    project.do(actions.SetGoal(Accuracy(0.8)))
    while not (asked := question(project)).blind:
        label(project, [asked.row], truth[[asked.row]])
    frozen, fit = project.snapshot().row_classes, project.snapshot().fit
    rows = project.snapshot().inferred_rows[:70]
    label(project, rows, project.ledger.state.names(frozen[rows]))
    assert np.array_equal(project.settled().row_classes, frozen)
    assert project.snapshot().fit is not fit
