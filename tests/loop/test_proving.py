"""The proof's bookkeeping, on a model whose guesses and confidence the test decides."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.loop import Ledger, Result, Settings, actions, label_by_name
from sslviz.loop.goals import Accuracy
from sslviz.loop.proving import Proving, Stage
from sslviz.loop.said import OPEN
from sslviz.loop.statement import statement_of

TAUGHT = 12


class Guesses:
    def __init__(self, best, confidence):
        self.best, self.confidence = best, confidence

    def chance(self, nodes, ids):
        return np.where(self.best[nodes] == ids, self.confidence[nodes], 1 - self.confidence[nodes])


class Desk:
    """Three classes. The first rows are labeled, and the guesses for the last `wrong` are wrong."""

    def __init__(self, rows=400, wrong=0, target=0.9, seed=0, doubtful=0):
        self.truth, self.seed = np.arange(rows) % 3, seed
        guesses = (self.truth + (np.arange(rows) >= rows - wrong)) % 3
        self.beliefs = Guesses(guesses, np.full(rows, 0.998))
        self.beliefs.confidence[rows - doubtful :] = np.linspace(0.5, 0.1, doubtful)
        self.ledger = Ledger.empty(rows, Settings())
        self.do(label_by_name(range(TAUGHT), self.truth[:TAUGHT].tolist()))
        self.do(actions.SetGoal(target))

    def do(self, action):
        while action:
            action = action(self.ledger) if callable(action) else action
            self.ledger = self.ledger.then(actions.Entry(len(self.ledger) + 1, action))
            graph = SimpleNamespace(node_of=np.arange(len(self.truth)))
            self.result = Result(self.ledger, graph, graph, self.beliefs)
            goal = self.ledger.state.goal
            self.proving = goal and Proving(self.result, goal)
            action = self.proving and self.proving.due(self.seed)

    @property
    def row(self):
        """While it learns, any open row will do."""
        if (questions := self.proving.questions()) is None:
            return int(np.flatnonzero(self.ledger.state.marks == OPEN)[0])
        return questions[0].row if questions else None

    @property
    def attempt(self):
        return self.ledger.attempts.current

    @property
    def wrong(self):
        return np.count_nonzero(self.result.row_classes != self.truth)

    def label(self, *rows):
        self.do(actions.Label(rows, self.truth[list(rows)]))

    def answer(self, count=10_000):
        rows = []
        while len(rows) < count and (row := self.row) is not None:
            rows.append(row)
            self.label(row)
        return rows


def proved(**options):
    desk = Desk(**options)
    desk.answer()
    assert desk.proving.stage == Stage.proved
    return desk


def test_at_most_one_run_in_twenty_claims_a_target_that_is_just_missed():
    """With one wrong guess too many, a claim is false exactly if it comes before one is found."""
    false = 0
    for seed in range(200):
        desk = Desk(rows=60, wrong=16, target=0.75, seed=seed)
        while desk.wrong > 15 and desk.answer(1):
            pass
        false += desk.wrong > 15
    assert 0 < false <= 10


def test_the_statement_says_what_was_done():
    desk = Desk(wrong=8)
    desk.beliefs.confidence[-5:] = 0.1
    rows = desk.answer()
    statement = desk.proving.statement
    assert statement.sentence == "At least 90% of the 400 rows are right, with 95% confidence."
    assert f"the {TAUGHT + len(rows)} given labels" in statement.assumption
    assert statement.checks.rows.tolist() == [row for row in rows if row < 395]
    assert statement.checks.answers.tolist() == desk.truth[statement.checks.rows].tolist()
    assert statement.method[2].endswith("5 rows, with 5 wrong guesses.") and not statement.stale


def test_doubtful_rows_come_first_with_their_guess_and_random_ones_are_blind():
    desk = Desk()
    desk.beliefs.confidence[200] = 0.0
    assert [(each.row, each.blind) for each in desk.proving.questions()] == [(200, False)]
    desk.answer(1)
    assert desk.proving.questions()[0].blind


def test_while_it_learns_two_questions_in_three_are_the_most_doubtful_rows():
    desk = Desk(doubtful=100)
    assert desk.proving.stage == Stage.learning
    assert desk.answer(6) == [12, 399, 398, 13, 397, 396]


def test_the_labels_stay_frozen_when_the_model_changes_its_mind():
    desk = Desk()
    desk.beliefs = Guesses(desk.truth.copy(), desk.beliefs.confidence)
    desk.beliefs.best[100] = 0
    desk.label(50)
    assert desk.wrong == 0 and desk.result.predictions().confidence[100] < 0.01
    desk.do(actions.SetGoal(None))
    assert desk.wrong == 1


DODGES = [
    actions.Undo(),
    actions.Redo(),
    actions.SetGoal(None),
    actions.SetGoal(0.9),
    actions.Configure({"strategy": "margin"}),
    "answer",
    "skip",
    "lasso",
]


@given(st.lists(st.sampled_from(DODGES), max_size=12))
def test_nothing_gets_rid_of_a_row_once_it_is_drawn(dodges):
    desk = Desk()
    desk.do(actions.Baseline())
    shown = [desk.row]
    for dodge in dodges:
        if isinstance(dodge, str):
            lasso = dodge == "lasso"
            rows = [shown[-1], *range(100, 200 if lasso else 100)]
            desk.do(actions.Skip(rows)) if dodge == "skip" else desk.label(*rows)
        else:
            desk.do(dodge)
        if desk.attempt and desk.attempt.drawn[1] not in shown:
            shown.append(desk.attempt.drawn[1])
    desk.do(actions.SetGoal(0.9))
    done, waiting = desk.attempt.drawn
    assert desk.attempt.number == 0 and [*done, waiting][: len(shown)] == shown


def test_an_answer_that_is_taken_back_is_asked_again_and_meanwhile_counts_as_wrong():
    desk = proved()
    last = desk.proving.statement.checks.rows[-1]
    desk.do(actions.Undo())
    assert desk.proving.statement.stale and desk.attempt.draws.faulty[-1]
    assert desk.proving.questions()[0][::2] == (last, True)
    assert desk.answer() == [last] and desk.proving.stage == Stage.proved


def test_skipped_rows_count_as_wrong_until_they_are_answered():
    desk = Desk(target=0.98)
    for _ in range(9):
        desk.do(actions.Skip([desk.row]))
    assert desk.proving.stage == Stage.blocked and desk.row is None
    assert "allows 8 wrong rows, including the 9 skipped" in desk.proving.summary().message
    desk.do(actions.Unlabel(desk.proving.skipped))
    desk.answer()
    assert desk.proving.stage == Stage.proved and not len(desk.attempt.unknown)


def test_it_goes_back_to_learning_with_less_alpha_when_the_model_has_become_much_better():
    desk = Desk(wrong=150)
    desk.answer(3)
    desk.beliefs = Guesses(desk.truth, desk.beliefs.confidence)
    desk.answer()
    assert desk.proving.stage == Stage.proved and desk.ledger.state.given < 120
    assert (desk.attempt.number, desk.attempt.alpha) == (1, pytest.approx(0.005))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (actions.MergeClasses([1], 0), "classes have changed"),
        (actions.DeleteClass(1), "classes have changed"),
        (actions.AddClasses([actions.NewClass(3, "new")]), "classes have changed"),
        (actions.Configure({"k": 5}), "settings have changed"),
        (actions.Label([0], [1]), "renewing takes no check"),
        (actions.SetGoal(None), "goal was dropped"),
    ],
)
def test_a_change_makes_it_stale_and_undo_brings_it_back(change, words):
    desk = proved()
    desk.do(change)
    assert words in statement_of(desk.ledger).stale
    assert not desk.proving or desk.proving.stage == Stage.stale
    desk.do(actions.Undo())
    assert desk.proving.stage == Stage.proved and desk.ledger.attempts.count == 1


def test_an_answer_that_agrees_or_a_new_name_leaves_it_standing():
    desk = proved()
    desk.label(int(desk.attempt.unread[0]))
    desk.do(actions.RenameClass(1, "one"))
    assert desk.proving.stage == Stage.proved


def test_renewing_takes_no_check_after_a_correction_and_new_ones_after_new_settings():
    desk = proved()
    desk.do(actions.Label([0], [1]))
    desk.do(actions.SetGoal(0.9))
    assert desk.proving.stage == Stage.proved
    desk.do(actions.Configure({"k": 5}))
    desk.do(actions.SetGoal(0.9))
    assert len(desk.answer()) > 30 and desk.attempt.number == 1


def test_the_proof_of_a_lower_target_is_none_of_a_higher_one():
    desk = Desk(target=0.95)
    desk.answer(30)
    desk.do(actions.SetGoal(0.8))
    answers = desk.answer()
    assert len(answers) < 14 and desk.proving.stage == Stage.proved
    desk.do(actions.SetGoal(0.95))
    assert desk.proving.stage == Stage.checking and not desk.proving.statement.stale


@pytest.mark.parametrize(("target", "warned"), [(0.95, False), (0.999, True)])
def test_the_answers_left_are_about_right_and_reading_nearly_all_is_foretold(target, warned):
    desk = Desk(rows=200, target=target)
    forecast = desk.proving.answers_left
    assert ("nearly every row" in desk.proving.summary().message) == warned
    assert forecast == pytest.approx(len(desk.answer()), rel=0.2)


def test_targets_are_exact_shares():
    assert [Accuracy(0.9).allowed(100), Accuracy(0.98).allowed(3080)] == [10, 61]
    for target in (0.0, 1.0, 98, float("nan"), "0.9", True):
        with pytest.raises(InputError, match="between 0 and 1"):
            Accuracy(target)
