"""Several people on one project, and copies that are labeled apart."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sslviz.cli import main
from sslviz.data import load
from sslviz.errors import InputError
from sslviz.loop import Question, actions, label_by_name
from sslviz.loop.votes import tally
from sslviz.project import Project
from sslviz.project.merging import merge_projects
from sslviz.project.team import Leases, second_opinions
from sslviz.review import team
from sslviz.stats.agreement import agreement
from tests.projects import animals, id_of, label, labeled_project, project_of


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
    label(project, [5], "dog", why=actions.QUESTION)
    state = project.ledger.state
    assert state.consensus.disputed.tolist() == [5, 6] and (state.undisputed < 0).all()
    assert team.votes(state, 5) == {"dog": ["owner", "second"], "cat": ["first"]}
    assert team.confusions(state) == [("cat", "dog", 2)]

    label(project, [5], "cat", why=actions.SETTLED)
    state = Project(project.path).ledger.state
    assert state.consensus.disputed.tolist() == [6] and state.names(state.labels[5]) == "cat"
    for action, why in [
        (label_by_name([6], ["dog"]), actions.SETTLED),
        (label_by_name([6], ["dog"], "sample"), ""),
        (actions.DeleteClass(0), ""),
        (actions.Configure({"k": 3}), ""),
    ]:
        with pytest.raises(InputError, match="Only the project's owner"):
            project.do(action, actions.Origin(why, "second"))
    project.do(actions.Unlabel([6]), actions.Origin(who="second"))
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
    project.do(actions.Skip(waiting[1:2]), actions.Origin(who="second"))
    assert second_opinions(project.ledger.state, "second").tolist() == waiting[2:]
    assert second_opinions(project.ledger.state, "third").tolist() == waiting[1:]
    assert project.ledger.state.given == 200


def test_no_question_is_dealt_to_two_people():
    leases, offers = Leases(), [Question(row, "") for row in range(5)]
    dealt = [
        leases.deal(who, offers, 2, showing) for who, showing in (("a", [2]), ("b", []), ("a", []))
    ]
    assert [[each.row for each in hand] for hand in dealt] == [[0, 1], [3, 4], [0, 1]]


def copy_of(project, path):
    project.store.copy_to(path)
    return Project(path)


def essence(project):
    state = project.ledger.state
    said = {who: state.names(each.labels).tolist() for who, each in state.said.items()}
    disputed, labels = state.consensus.disputed.tolist(), state.names(state.labels).tolist()
    return state.classes, state.settings, said, disputed, labels, state.marks.tolist()


def test_copies_are_merged_by_the_command_and_their_conflicts_are_disputes(tmp_path, capsys):
    mine, truth = labeled_project(rows=40)
    theirs = copy_of(mine, tmp_path / "theirs.sslviz")
    label(mine, [20, 21], "cat")
    mine.do(actions.RenameClass(id_of(mine, "cat"), "lynx"))
    label(theirs, [20, 21, 22], ["cat", "dog", "fox"])
    command = ["merge", str(mine.path), str(theirs.path), "-o", str(tmp_path / "both.sslviz")]
    assert main(command) == 0 and "15 given labels, 1 disputed" in capsys.readouterr().err
    state = Project(tmp_path / "both.sslviz").ledger.state
    assert state.names(state.labels[:12]).tolist() == [n.replace("cat", "lynx") for n in truth[:12]]
    assert state.names(state.labels[[20, 22]]).tolist() == ["lynx", "fox"]
    assert team.votes(state, 21) == {"lynx": ["owner"], "dog": [theirs.store.place()]}
    assert main(command) == 2 and "exists" in capsys.readouterr().err
    with pytest.raises(InputError, match="different rows"):
        merge_projects([mine, project_of(animals(40, seed=1)[0])])


names, ids = st.sampled_from(["cat", "dog", "fox"]), st.integers(0, 3)
rows = st.lists(st.integers(10, 15), min_size=1, max_size=3)
work = st.lists(
    st.one_of(
        st.builds(lambda some, name: label_by_name(some, [name] * len(some)), rows, names),
        st.builds(lambda some, name: label_by_name(some, [name] * len(some)), rows, names),
        st.builds(actions.Unlabel, rows),
        st.builds(actions.Skip, rows),
        st.builds(actions.RenameClass, ids, st.sampled_from(["elk", "yak"])),
        st.just(actions.Undo()),
    ),
    max_size=5,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=12)
@given(work, work)
def test_merging_twice_or_in_another_order_gives_the_same(tmp_path_factory, ours, others):
    mine, _ = labeled_project(rows=20)
    theirs = copy_of(mine, tmp_path_factory.mktemp("copy") / "theirs.sslviz")
    for project, action in [*itertools.product([mine], ours), *itertools.product([theirs], others)]:
        try:
            project.do(action)
        except InputError:
            continue
    merged = Project(merge_projects([mine, theirs]))
    for copies in ([theirs, mine], [merged, theirs], [mine, merged, merged]):
        assert essence(Project(merge_projects(copies))) == essence(merged)
