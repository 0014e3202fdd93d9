import numpy as np
import pytest
from scipy.special import beta

from sslviz.goals import audit
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.project import Project
from sslviz.review import auditing
from sslviz.stats.interval import share_right
from tests.projects import id_of, label, labeled_project


def latest(project):
    return audit.audits_of(project.ledger)[0]


def stale(project):
    return latest(project).stale


def answer_all(project, truth):
    for row in latest(project).waiting:
        label(project, [row], truth[row], why="audit")
    return latest(project)


@pytest.fixture
def audited():
    project, truth = labeled_project(spread=5)
    auditing.start_audit(project, 30)
    answer_all(project, truth)
    return project, truth


@pytest.mark.parametrize("accuracy", [0.97, 0.9, 0.6])
def test_the_interval_covers_the_truth_at_every_look_at_once(accuracy):
    right, rng = np.arange(300) < 300 * accuracy, np.random.default_rng(0)

    def always_covers(order):
        looks = ((int(order[:drawn].sum()), drawn) for drawn in range(5, 61, 5))
        intervals = (share_right(found, 0, drawn, 300) for found, drawn in looks)
        return all(low <= accuracy <= high + 1e-9 for low, high in intervals)

    assert np.mean([always_covers(rng.permutation(right)) for _ in range(300)]) >= 0.95


def test_on_many_rows_its_ends_are_where_the_likelihood_is_a_twentieth_of_the_priors():
    mixture = beta(44 + 3, 6 + 1) / beta(3, 1)
    for end in share_right(44, 0, 50, 1_000_000):
        assert end**44 * (1 - end) ** 6 / mixture == pytest.approx(0.05, rel=0.01)


def test_rows_that_nobody_could_tell_widen_the_interval_both_ways():
    assert share_right(8, 2, 10, 10) == (0.8, 1)


def test_it_scores_the_predictions_from_before_its_own_answers_also_when_extended():
    project, truth = labeled_project(spread=5)
    before = project.snapshot().predictions()
    auditing.start_audit(project, 20)
    answer_all(project, truth)
    for _ in range(2):
        auditing.start_audit(project, 40)
    rows = answer_all(project, truth).asked
    assert len(rows) == 60 and set(before.source[rows]) == {"propagated"}
    reopened = latest(Project(project.path))
    assert reopened.tally[0] == np.sum(before.label[rows] == truth[rows]) < 60
    assert reopened.stale is None


def test_later_labeling_makes_it_stale_until_that_is_undone(audited):
    project, _ = audited
    label(project, [0], "fox")
    assert stale(project) == "The labels have changed"
    project.do(actions.Undo())
    assert stale(project) is None
    project.do(actions.Configure({"k": 4}))
    assert stale(project) == "The classes or settings have changed"


def test_what_changes_no_label_leaves_it_standing(audited):
    project, _ = audited
    project.do(actions.Configure({"second_share": 0.5, "strategy": "margin"}))
    project.do(actions.SetGoal(Accuracy(0.9)))
    assert stale(project) is None


def test_no_setting_outdates_an_audit_of_frozen_labels():
    project, truth = labeled_project(spread=5)
    project.do(actions.SetGoal(Accuracy(0.5)))
    while questions := project.settled(questions=1).questions:
        label(project, [questions[0].row], truth[questions[0].row])
    auditing.start_audit(project, 10)
    answer_all(project, truth)
    before = project.settled().row_classes
    project.do(actions.Configure({"k": 4}))
    assert np.array_equal(project.settled().row_classes, before) and stale(project) is None


def test_copies_of_one_file_draw_other_samples_unless_they_are_given_a_seed(tmp_path):
    def sample(seed):
        project.store.copy_to(path := tmp_path / "copy.sslviz")
        auditing.start_audit(copy := Project(path, seed=seed), 20)
        return latest(copy).asked

    project, _ = labeled_project()
    assert sample(None) != sample(None) and sample(3) == sample(3)


def test_renaming_a_class_changes_neither_its_result_nor_its_standing(audited):
    project, _ = audited
    before = latest(project).tally
    project.do(actions.RenameClass(id_of(project, "cat"), "lynx"))
    assert (stale(project), latest(project).tally) == (None, before)


def test_an_answer_is_taken_back_and_an_audit_is_cut_short():
    project, truth = labeled_project()
    auditing.start_audit(project, 20)
    rows = latest(project).waiting
    assert np.flatnonzero(project.snapshot().goals.hidden_rows()).tolist() == sorted(rows)
    for row in rows[:5]:
        label(project, [row], truth[row], why="audit")
    project.do(actions.Undo())
    assert latest(project).waiting == rows[4:]
    auditing.end_audit(project, latest(project).number)
    assert latest(project).asked == rows[:4]


def test_starting_over_draws_the_same_rows():
    project, _ = labeled_project()
    auditing.start_audit(project, 20)
    first = latest(project)
    auditing.end_audit(project, first.number)
    assert not project.snapshot().goals.claims()
    auditing.start_audit(project := Project(project.path), 20)
    assert latest(project).asked == first.asked
