import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from sslviz.errors import InputError
from sslviz.loop import actions
from sslviz.project import Project
from sslviz.review import audit
from sslviz.stats.interval import judge
from tests.graphs import hidden_in_noise
from tests.projects import id_of, label, labeled_project, project_of


def latest(project):
    return audit.latest_audit(project.ledger)


def stale(project):
    return audit.why_stale(latest(project), project.settled())


def answer_all(project, truth):
    for row in latest(project).waiting:
        label(project, [row], truth[row], why=actions.AUDIT)
    return latest(project)


@pytest.fixture
def audited():
    project, truth = labeled_project(spread=5)
    audit.start_audit(project, 30)
    answer_all(project, truth)
    return project, truth


@pytest.mark.parametrize(("accuracy", "count"), [(0.99, 30), (0.9, 50), (0.6, 100)])
def test_the_interval_covers_the_truth(accuracy, count):
    right, rng = np.arange(1000) < 1000 * accuracy, np.random.default_rng(0)
    samples = (rng.choice(right, count, replace=False) for _ in range(500))
    verdicts = [judge(((True, each) for each in sample), 1000) for sample in samples]
    assert np.mean([each.low <= accuracy <= each.high for each in verdicts]) >= 0.93


def test_on_many_rows_the_interval_is_clopper_and_pearsons():
    verdict = judge([("a", "a")] * 44 + [("a", "b")] * 6, 1_000_000)
    exact = binomtest(44, 50).proportion_ci()
    assert (verdict.low, verdict.high) == pytest.approx(exact, abs=1e-4)
    assert verdict.confusions == [("a", "b", 6)]


def test_rows_that_nobody_could_tell_widen_the_interval_both_ways():
    verdict = judge([("a", "a")] * 8 + [("a", None)] * 2, 10)
    assert (verdict.accuracy, verdict.low, verdict.high) == (1, 0.8, 1)


def test_it_scores_the_guesses_from_before_its_own_answers_also_when_extended():
    project, truth = labeled_project(spread=5)
    before = project.snapshot().predictions()
    audit.start_audit(project, 20)
    first = answer_all(project, truth)
    for _ in range(2):
        audit.extend_audit(project, first, 40)
    rows = answer_all(project, truth).questions
    assert len(rows) == 60 and set(before.source[rows]) == {"propagated"}
    reopened = Project(project.path)
    verdict = latest(reopened).verdict(reopened.ledger)
    assert verdict.accuracy == np.mean(before.label[rows] == truth[rows]) < 1
    assert stale(reopened) is None


def test_its_answers_start_no_refit_and_a_refit_makes_it_stale():
    X, y = hidden_in_noise(rows=120, noise=6)
    project, truth = project_of(pd.DataFrame(X).add_prefix("x")), y.astype(str)
    label(project, range(30), truth[:30])
    audit.start_audit(project, 40)
    fit = project.ledger.fit
    answer_all(project, truth)
    assert fit and stale(project) is None and project.ledger.fit is fit
    project.do(actions.Refit(*project.ledger.basis[:2], None))
    assert stale(project) == "A refit has changed the guesses"


def test_later_labeling_makes_it_stale_until_that_is_undone(audited):
    project, _ = audited
    label(project, [0], "fox")
    assert stale(project) == "The labels have changed"
    with pytest.raises(InputError, match="cannot be extended"):
        audit.extend_audit(project, latest(project), 10)
    project.do(actions.Undo())
    assert stale(project) is None


def test_renaming_a_class_changes_neither_its_result_nor_its_standing(audited):
    project, _ = audited
    before = latest(project).verdict(project.ledger).accuracy
    project.do(actions.RenameClass(id_of(project, "cat"), "lynx"))
    assert (stale(project), latest(project).verdict(project.ledger).accuracy) == (None, before)


def test_an_answer_is_taken_back_and_an_audit_is_cut_short():
    project, truth = labeled_project()
    audit.start_audit(project, 20)
    rows = latest(project).waiting
    assert np.flatnonzero(audit.hidden_rows(project.snapshot())).tolist() == sorted(rows)
    for row in rows[:5]:
        label(project, [row], truth[row], why=actions.AUDIT)
    project.do(actions.Undo())
    assert latest(project).waiting == rows[4:]
    audit.end_audit(project, latest(project).number)
    assert latest(project).questions == rows[:4]


def test_starting_over_draws_the_same_rows():
    project, _ = labeled_project()
    audit.start_audit(project, 20)
    first = latest(project)
    audit.end_audit(project, first.number)
    assert latest(project) is None
    audit.start_audit(project, 20)
    assert latest(project).questions == first.questions
