import json

import numpy as np
import pytest

from sslviz import Labeler
from sslviz.cli import main
from sslviz.errors import InputError
from sslviz.goals.recall import RANDOM, start_search
from sslviz.log import actions
from sslviz.log.annotations import Kind
from sslviz.project import Project
from sslviz.project.team import questions_for
from tests.projects import animals, answer_to_the_end, id_of, label, labeled_project, question


def standing(project):
    return project.snapshot().goals.leading


@pytest.fixture
def searching():
    project, truth = labeled_project(rows=120, spread=1)
    project.do(start_search("owl", 0.8, 0))
    return project, truth


def test_hits_come_first_then_blind_checks_and_the_proof_survives_reopening(searching):
    project, truth = searching
    asked = answer_to_the_end(project, truth)
    left = np.count_nonzero(truth[12:] == "owl")
    assert {truth[each.row] for each in asked[:left]} == {"owl"}
    checks = [each.row for each in asked if each.blind and each.reason == RANDOM]
    assert len(checks) > 10 and len(asked) < 75

    again = standing(Project(project.path))
    assert again.search.proved and set(checks) <= set(again.search.sample.checked)
    assert (
        again.status().headline
        == "At least 80% of the rows of “owl” are found, with 95% confidence."
    )


def test_the_search_asks_about_the_row_that_the_export_gives_the_highest_probability():
    project, truth = labeled_project(rows=150, spread=6)
    before = project.settled().probabilities()["owl"]
    project.do(start_search("owl", 0.8, 0))
    assert np.allclose(
        np.sort(project.settled().probabilities()["owl"]), np.sort(before), atol=1e-5
    )
    for _ in range(8):
        snapshot = project.settled(questions=1)
        chances, asked = snapshot.probabilities(), snapshot.questions[0]
        unread = chances["owl"][snapshot.state.labels < 0]
        assert asked.blind or unread[asked.row] == pytest.approx(unread.max(), abs=1e-5)
        assert chances.idxmax(axis=1).tolist() == snapshot.predictions().label.tolist()
        label(project, [asked.row], truth[asked.row])


def test_undo_reopens_the_search_and_leads_to_the_same_checks(searching):
    project, truth = searching
    asked = answer_to_the_end(project, truth)
    for _ in range(8):
        project.do(actions.Undo())
    assert not standing(project).search.proved
    assert answer_to_the_end(project, truth) == asked[-8:]


def test_a_check_that_loses_its_label_is_asked_again_and_no_other_is_wasted(searching):
    project, truth = searching
    first = next(each for each in answer_to_the_end(project, truth) if each.blind)
    project.do(actions.unlabel([first.row]))
    assert not standing(project).search.proved
    assert answer_to_the_end(project, truth) == [first]


def test_an_undone_lasso_leaves_its_rows_unread(searching):
    project, _ = searching
    before = question(project)
    label(project, range(20, 120), "cat")
    assert standing(project).search.unread == 8
    project.do(actions.Undo())
    assert (standing(project).search.unread, question(project)) == (108, before)


def test_bulk_labels_are_unread_and_imported_decisions_are_read_and_counted(searching):
    project, truth = searching
    label(project, range(20, 120), "cat", Kind.bulk)
    assert standing(project).search.unread == 108
    label(project, range(100, 120), truth[100:], Kind.imported)
    assert standing(project).search.unread == 88
    answer_to_the_end(project, truth)
    assert standing(project).search.found >= 0.8 * 40
    assert "and 20 imported decisions" in standing(project).status().note


def test_a_team_has_one_open_check_at_a_time(searching):
    project, truth = searching
    while not (asked := question(project)).blind:
        label(project, [asked.row], truth[asked.row])
    snapshot = project.settled(questions=14)
    dealt = [
        questions_for(who, {0: snapshot}, snapshot.questions, project.leases, 7)
        for who in ("Ann", "Bo")
    ]
    assert [sum(each.blind for each in hand) for hand in dealt] == [1, 0] and dealt[1]
    order = standing(project).search.sample.order
    unread = order[project.ledger.state.is_open[order]]
    assert [each.row for each in dealt[0]][:3] != unread[:3].tolist()


def test_a_new_target_aims_only_later_draws_and_no_undo_gives_another_order(searching):
    project, truth = searching
    answer_to_the_end(project, truth)
    before = standing(project).search
    for action in (start_search("owl", 0.95, 1), actions.Undo(), start_search("owl", 0.5, 2)):
        project.do(action)
        after = standing(project).search
        assert np.array_equal(after.sample.order, before.sample.order)
        assert after.most_missed == before.most_missed
        assert np.array_equal(after._draws.allowed, before._draws.allowed)


def test_the_goal_follows_a_rename_and_ends_with_its_class(searching):
    project, _ = searching
    owl = id_of(project, "owl")
    project.do(actions.RenameClass(owl, "bird"))
    assert "bird" in standing(project).status().title
    project.do(actions.MergeClasses([owl], id_of(project, "cat")))
    assert standing(project) is None and not project.snapshot().goals.claims()
    project.do(actions.Undo())
    assert standing(project).status().target == 0.8


def test_a_labeler_starts_with_no_hit_and_comes_back_to_a_skipped_row():
    frame, truth = animals(45, spread=1)
    labeler = Labeler(frame.to_numpy(), refit=False)
    labeler.find("dog")
    assert labeler.proof().answers_left is None
    labeler.skip(skipped := int(np.flatnonzero(truth == "dog")[0]))
    asked = []
    while (row := labeler.suggest()) is not None:
        said = labeler.proof().message
        labeler.label(row, truth[row])
        asked.append(row)
    assert asked[-1] == skipped and "waits for 1 skipped row" in said
    assert labeler.proof().proved and set(np.flatnonzero(truth == "dog")) <= set(asked)
    with pytest.raises(InputError, match="between 0 and 1"):
        labeler.find("dog", 95)


def test_simulate_prints_the_rows_read_by_seed(tmp_path, capsys):
    frame, truth = animals(150, spread=1)
    frame.assign(label=truth).to_csv(file := tmp_path / "animals.csv", index=False)
    command = ["simulate", str(file), "--label-column", "label", "--seeds", "2"]
    assert main([*command, "--find", "owl", "--recall", "0.9", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    # The classes are far apart, so only the starting miss is read beside 45 of the 50 owls.
    assert (found["rows"], found["read_to_reach"], found["recall"]) == (150, [46, 46], [1, 1])
    assert all(51 < read < 120 for read in found["read_to_stop"])

    assert main([*command, "--find", "Owl"]) == 2
    assert "'owl'" in capsys.readouterr().err
    assert main([*command, "--recall", "0.9"]) == 2
