"""Goals in a field of tags, and in one field of several."""

import numpy as np
import pytest

from sslviz.goals import Stage
from sslviz.goals.recall import start_search
from sslviz.log import actions, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import add_field
from sslviz.log.targets import Accuracy
from sslviz.loop.across import Offer, questions_across
from sslviz.project import Project
from tests.projects import animals, answer_to_the_end, project_of, question


@pytest.fixture
def tagged():
    frame, truth = animals(spread=1.0)
    project = project_of(frame)
    project.journal.do(add_field("traits", ["furry", "flies", "pet"], tags=True))
    traits = {"cat": ["furry", "pet"], "dog": ["furry"], "owl": ["flies"]}
    return project.field(1), [traits[name] for name in truth]


def answer(field, truth):
    while asked := question(field):
        field.do(tag_by_name([asked.row], [truth[asked.row]]))


def test_a_proof_of_whole_rows_says_so_holds_and_goes_stale_with_a_new_tag(tagged):
    field, truth = tagged
    field.do(actions.SetGoal(Accuracy(0.9)))
    answer(field, truth)
    reopened = Project(field.path).field(1).settled()
    [claim] = reopened.goals.claims()
    assert "90% of the 240 rows are right in all their tags" in claim.sentence and not claim.caveat
    assert (
        np.mean([a == b for a, b in zip(reopened.predictions().label, truth, strict=True)]) >= 0.9
    )
    assert reopened.state.given < 120
    field.do(tag_by_name([0], [["loud"]]))
    assert field.settled().goals.status().stage == Stage.stale


def test_proofs_of_single_tags_stand_side_by_side(tagged):
    field, truth = tagged
    for id in (2, 1):
        field.tag(id).do(actions.SetGoal(Accuracy(0.9)))
        answer(field, truth)
    claims = Project(field.path).field(1).settled().goals.claims()
    assert [claim.caveat for claim in claims] == [None, None]
    assert "right about the tag “flies”" in claims[0].sentence
    shown = field.tag(2).settled().predictions().label == "pet"
    assert shown.tolist() == ["pet" in tags for tags in field.settled().predictions().label]
    assert np.mean(shown == ["pet" in tags for tags in truth]) >= 0.9


def test_a_search_for_one_tag_finds_its_rows(tagged):
    field, truth = tagged
    field.tag(1).do(start_search("flies", 0.8, 0))
    answer(field, truth)
    state = field.ledger.state
    assert field.settled().goals.status().stage == Stage.proved
    assert state.class_sizes[1] >= 0.8 * sum("flies" in tags for tags in truth)


def frozen(field, labels, tag=None):
    """Set a goal, and freeze these labels for it."""
    view = field if tag is None else field.tag(tag)
    view.do(actions.SetGoal(Accuracy(0.9)))
    view.do(actions.Freeze(labels, [], 24, 0))


@pytest.mark.parametrize("tag_first", [False, True])
def test_a_goal_that_is_taken_up_again_never_checks_other_labels_than_are_exported(
    tagged, tag_first
):
    field, _ = tagged
    steps = [([0] * 240, None), ([1] * 240, 1)][:: -1 if tag_first else 1]
    for labels, tag in steps:
        frozen(field, labels, tag)
    first = field.tag(1) if tag_first else field
    first.do(actions.SetGoal(Accuracy(0.9)))
    assert not first.settled().freezes


def test_a_proof_of_one_tag_outlasts_other_goals_but_not_a_merge_into_the_tag(tagged):
    field, truth = tagged
    field.tag(1).do(actions.SetGoal(Accuracy(0.9)))
    answer(field, truth)
    field.tag(2).do(actions.SetGoal(Accuracy(0.9)))
    assert field.tag(1).settled().goals.status() is None
    field.do(actions.SetGoal(None))
    assert [claim.caveat for claim in field.settled().goals.claims()] == [None]
    field.do(tag_by_name([0], [["loud"]]))
    assert [claim.caveat for claim in field.settled().goals.claims()] == [None]
    field.do(actions.MergeClasses([3], 1))
    assert "A change to the tags" in field.settled().goals.claims()[0].caveat


def test_a_proof_of_whole_rows_stands_while_answers_about_one_tag_confirm_it(tagged):
    field, truth = tagged
    field.do(actions.SetGoal(Accuracy(0.9)))
    answer(field, truth)
    view, unread = field.tag(1), field.settled().inferred_rows[:60]
    labels = view.settled().row_classes[unread]
    view.do(actions.label(unread, labels))
    assert field.settled().goals.status().stage == Stage.proved
    view.do(actions.label(unread, 1 - labels, Kind.bulk))
    assert "out of date" in field.settled().goals.claims()[0].caveat


def test_a_tag_s_view_hides_the_row_that_a_check_of_whole_rows_waits_for(tagged):
    field, _ = tagged
    frozen(field, [0] * 240)
    hidden = field.settled().goals.hidden_rows()
    assert hidden.any() and np.array_equal(field.tag(0).settled().goals.hidden_rows(), hidden)


def test_a_field_that_is_proved_is_no_longer_asked():
    frame, truth = animals(spread=1.0)
    project = project_of(frame)
    project.journal.do(add_field("other", ["a", "b"], tags=False))

    def asked():
        snapshots = {id: project.field(id).settled(3) for id in project.log.fields}
        return questions_across({id: Offer(s.goals, s.questions) for id, s in snapshots.items()})

    assert asked()[0].fields == (0, 1)
    project.do(actions.SetGoal(Accuracy(0.8)))
    answer_to_the_end(project, truth)
    assert {each.fields for each in asked()} == {(1,)}
