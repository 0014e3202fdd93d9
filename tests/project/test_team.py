"""Several people on one project."""

import numpy as np
import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.data import load
from sslviz.errors import InputError
from sslviz.log import actions, label_by_name, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import add_field
from sslviz.log.votes import tally
from sslviz.project import Project
from sslviz.project.team import Leases, questions_for, second_opinions
from sslviz.result import Question
from sslviz.review import team
from sslviz.stats.agreement import agreement
from tests.projects import label, labeled_project


def noisy(truth, error_rates, classes, rng):
    wrong = rng.random((len(error_rates), len(truth))) < np.array(error_rates)[:, None]
    return (truth + wrong * rng.integers(1, classes, wrong.shape)) % classes


def test_votes_find_each_persons_accuracy_and_beat_a_count_of_heads():
    rng = np.random.default_rng(0)
    truth = rng.integers(5, size=3000)
    answers = noisy(truth, [0.3, 0.05, 0.1], 5, rng)
    answers[np.arange(3000) % 3, np.arange(3000)] = -1
    votes = tally(answers, np.full(3000, -1), 5)
    assert votes.right / votes.answered == pytest.approx([0.7, 0.95, 0.9], abs=0.03)
    # Two votes that differ are a tie, so a count of heads is right as often as the mean voter.
    assert np.mean(votes.winners == truth) > 0.92 > np.mean([0.7, 0.95, 0.9]) + 0.05


def test_alpha_is_that_of_krippendorffs_worked_example():
    printed = ["123321412   ", "1233224125 3", " 3332342251 ", "12332441251 "]
    answers = np.array([[int(cell) if cell != " " else -1 for cell in row] for row in printed])
    assert agreement(answers).alpha == pytest.approx(0.743, abs=5e-4)


def test_alphas_interval_covers_the_truth_and_stays_open_when_a_few_rows_agree():
    rng = np.random.default_rng(0)
    true_alpha = 1 - (1 - 0.9**2 - 0.1**2 / 3) / 0.75
    found = [agreement(noisy(rng.integers(4, size=40), [0.1, 0.1], 4, rng)) for _ in range(60)]
    assert np.mean([each.low <= true_alpha <= each.high for each in found]) >= 0.93
    assert agreement(np.array([[0, 1, 2], [0, 1, 2]])).low < 0.3


def test_a_dispute_stands_until_the_owner_rules_and_a_guest_cannot_rule():
    project, _ = labeled_project(0, rows=40)
    label(project, [5], "cat", who="first")
    seen = project.snapshot().position
    label(project, [6], "cat", who="first")
    project.do(label_by_name([5, 6], ["dog", "dog"]), actions.Origin(who="second"), seen=seen)
    label(project, [5], "dog", why="question")
    state = project.ledger.state
    assert state.consensus.disputed.tolist() == [5, 6] and not state.answered.any()
    assert team.votes(state, 5) == {"dog": ["owner", "second"], "cat": ["first"]}
    assert team.confusions(state) == [("cat", "dog", 2)]

    before = team.people(project.ledger).answers, team.shared_answers(state)
    label(project, [5], "cat", Kind.ruling)
    state = Project(project.path).ledger.state
    assert team.people(project.ledger).answers.equals(before[0])
    assert np.array_equal(team.shared_answers(state), before[1])
    assert state.consensus.disputed.tolist() == [6] and state.names(state.labels[5]) == "cat"
    for action in [
        label_by_name([6], ["dog"], Kind.ruling),
        label_by_name([6], ["dog"], source="sample"),
        actions.DeleteClass(0),
        actions.Configure({"k": 3}),
    ]:
        with pytest.raises(InputError, match="Only the project's owner"):
            project.do(action, actions.Origin(who="second"))
    project.do(actions.unlabel([6]), actions.Origin(who="second"))
    assert team.votes(project.ledger.state, 6) == {"cat": ["first"]}


def test_an_export_can_hold_every_answer_and_those_never_become_features(tmp_path):
    project, _ = labeled_project(0, rows=40)
    label(project, [0, 1], "cat", who="first")
    label(project, [1, 2], "=dog", who="second")
    assert main(["export", "animals", "--answers", "-o", str(tmp_path / "out.csv")]) == 0
    added = pd.read_csv(tmp_path / "out.csv", keep_default_na=False).iloc[:3, -4:]
    assert added.to_dict("list") == {
        "sslviz_disputed": [False, True, False],
        "sslviz_answer_first": ["cat", "cat", ""],
        "sslviz_answer_owner": ["", "", ""],
        "sslviz_answer_second": ["", "'=dog", "'=dog"],
    }
    assert load(tmp_path / "out.csv").feature_names == list("abcd")


def test_the_chosen_share_of_answers_goes_to_somebody_else_once():
    project, truth = labeled_project(0)
    project.do(actions.Configure({"second_share": 0.25}))
    label(project, range(200), truth[:200], who="first")
    waiting = second_opinions(project.ledger.state, "second").tolist()
    assert len(waiting) == 50 and not len(second_opinions(project.ledger.state, "first"))
    label(project, waiting[:1], "cat", who="second")
    project.do(actions.skip(waiting[1:2]), actions.Origin(who="second"))
    assert second_opinions(project.ledger.state, "second").tolist() == waiting[2:]
    assert second_opinions(project.ledger.state, "third").tolist() == waiting[1:]
    assert project.ledger.state.given == 200


def test_no_question_is_dealt_to_two_people():
    leases, offers = Leases(), [Question(row, "") for row in range(5)]
    dealt = [
        leases.deal(who, offers, 2, showing) for who, showing in (("a", [2]), ("b", []), ("a", []))
    ]
    assert [[each.row for each in hand] for hand in dealt] == [[0, 1], [3, 4], [0, 1]]


def test_second_opinions_and_agreement_are_each_field_s_own():
    project, _ = labeled_project(0, rows=40)
    project.journal.do(add_field("topics", ["card", "pin"], tags=True))
    project.do(actions.Configure({"second_share": 1.0}))
    field, ours = project.field(1), [["card"], ["card", "pin"], [], ["pin"]]
    field.do(tag_by_name(range(4), ours))
    results = {id: project.field(id).settled() for id in (0, 1)}
    offers = [Question(0, "", fields=(0,)), Question(9, "", fields=(0, 1))]
    dealt = questions_for("Ann", results, offers, Leases(), 3)
    assert [(q.row, q.blind, q.fields) for q in dealt] == [(0, True, (0, 1)), (9, False, (0, 1))]

    field.do(tag_by_name(range(4), [["card", "pin"], *ours[1:]]), actions.Origin(who="Ann"))
    field.do(actions.tag([0], [0], 2, Kind.bulk), actions.Origin(who="Bo"))
    assert not len(second_opinions(field.ledger.state, "Bo"))
    table = team.agreement_by_tag(field.ledger.state)
    assert table.differ.to_dict() == {"pin": 1, "card": 0} and table.alpha["card"] == 1
    assert table.alpha["pin"] == agreement(np.array([[0, 1, 0, 1], [1, 1, 0, 1]])).alpha
    whole = agreement(team.shared_answers(field.ledger.state))
    assert whole.alpha == agreement(np.array([[0, 1, 2, 3], [1, 1, 2, 3]])).alpha
    for view in (field, field.tag(1)):
        assert team.people(view.ledger).answers.to_dict() == {"Ann": 4, "Bo": 0, "owner": 4}
