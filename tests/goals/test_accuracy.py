"""The proof's bookkeeping, on a model whose predictions and confidence the test decides."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.goals import Goals, Stage
from sslviz.goals.accuracy import AccuracyGoal
from sslviz.goals.recall import start_search
from sslviz.learners import Features, set_up
from sslviz.log import Ledger, Settings, actions, label_by_name
from sslviz.log.annotations import Kind
from sslviz.log.classes import NewClass
from sslviz.log.targets import Accuracy
from sslviz.result import Result

TAUGHT = 12


class Predictions:
    def __init__(self, best, confidence):
        self.best, self.confidence = best, confidence

    def chance(self, nodes, ids):
        return np.where(self.best[nodes] == ids, self.confidence[nodes], 1 - self.confidence[nodes])


class Run:
    """Three classes. The first rows are answered, and the last `wrong` are predicted wrongly."""

    def __init__(self, rows=400, wrong=0, target=0.9, seed=0, doubtful=0, before=None):
        self.truth, self.seed = np.arange(rows + 100) % 3, seed
        predicted = (self.truth + np.isin(np.arange(rows + 100), range(rows - wrong, rows))) % 3
        self.beliefs = Predictions(predicted, np.full(rows + 100, 0.998))
        self.beliefs.confidence[rows - doubtful : rows] = np.linspace(0.5, 0.1, doubtful)
        self.ledger = Ledger(rows, Settings())
        self.do(label_by_name(range(TAUGHT), self.truth[:TAUGHT].tolist()))
        self.do(before)
        self.do(actions.SetGoal(Accuracy(target)))

    def do(self, action):
        while action:
            self.ledger = self.ledger.doing(action)
            nodes = np.arange(self.ledger.schema.size)
            near = SimpleNamespace(indices=(nodes[:, None] + [3, 6]) % (len(nodes) // 3 * 3))
            graph = SimpleNamespace(node_of=nodes, first_row=nodes, neighbours=near)
            self.result = Result(
                self.ledger, None, graph, set_up(Features(graph)), self.beliefs, None
            )
            self.goal = AccuracyGoal(self.result)
            action = self.goal.leads and self.goal.due_step(lambda: self.seed)

    @property
    def row(self):
        """While it learns, any open row will do."""
        if (questions := self.goal.questions(1)) is None:
            rows = np.flatnonzero(self.ledger.state.is_open)
            return int(rows[rows >= self.goal.batch.rows.start][0])
        return questions[0].row if questions else None

    @property
    def stage(self):
        return self.goal.status().stage

    @property
    def attempt(self):
        return next(iter(self.goal.attempts), None)

    @property
    def statement(self):
        return self.goal.statements[0]

    @property
    def wrong(self):
        return np.count_nonzero(self.result.row_classes != self.truth[: self.ledger.schema.size])

    def label(self, *rows):
        self.do(actions.label(rows, self.truth[list(rows)]))

    def answer(self, count=10_000):
        rows = []
        while len(rows) < count and (row := self.row) is not None:
            rows.append(row)
            self.label(row)
        return rows


def proved(**options):
    run = Run(**options)
    run.answer()
    assert run.stage == Stage.proved
    return run


def test_the_statement_says_what_was_done():
    run = Run(wrong=8)
    run.beliefs.confidence[395:] = 0.1
    rows = run.answer()
    (claim,) = Goals(run.result).claims()
    assert claim.sentence == "At least 90% of the 400 rows are right, with 95% confidence."
    assert f"answers about {TAUGHT + len(rows)} rows" in claim.assumption
    assert [answer for _, answer in claim.checks] == [row % 3 for row in rows if row < 395]
    assert claim.method[2].endswith("5 rows and found 5 wrong labels.") and not claim.caveat
    run.label(int(run.attempt.unread[0]))
    assert f"about {run.ledger.state.given} rows" in run.statement.assumption


@pytest.mark.parametrize("kind", [Kind.bulk, Kind.imported])
def test_labels_that_nobody_saw_are_checked_like_predictions(kind):
    rows = np.arange(TAUGHT, 400)
    run = Run(target=0.95, before=actions.label(rows, (rows + (rows % 4 == 0)) % 3, kind))
    assert run.wrong == 97 and run.stage != Stage.proved
    assert len(run.answer()) > 100 and run.wrong <= 20 and run.stage == Stage.proved
    right = proved(before=actions.label(rows, rows % 3, kind))
    assert 20 < len(right.attempt.draws) < 40 and "not taken on trust" in right.statement.assumption


def test_a_bulk_label_after_the_freeze_is_no_check_and_counts_as_wrong_where_it_differs():
    run = Run()
    waiting, rows = run.attempt.sample.waiting, run.attempt.unread
    run.do(actions.label(rows, rows % 3, Kind.bulk))
    assert (run.stage, run.row, len(run.attempt.draws)) == (Stage.checking, waiting, 0)
    run.answer()
    rows = run.attempt.unread[:100]
    run.do(actions.label(rows, (rows + 1) % 3, Kind.bulk))
    run.do(actions.SetGoal(Accuracy(0.9)))
    assert run.wrong == 100 and run.stage != Stage.proved
    run.answer()
    assert run.stage == Stage.proved and run.wrong <= 40


def test_added_rows_change_no_proved_label_and_get_their_own_proof():
    run = proved(wrong=10)
    delivered = run.result.row_classes
    run.beliefs.best[:400] = 0
    run.do(actions.AddRows(400, 100, new=[NewClass(3, "new")]))
    assert not run.statement.stale and "the 100 added rows" in run.goal.status().note
    assert run.goal.claims()[0].caveat == "No proof covers 100 added rows yet."
    assert min(run.answer()) >= 400 and np.array_equal(run.result.row_classes[:400], delivered)
    assert [(claim.sentence[:46], claim.caveat) for claim in run.goal.claims()] == [
        ("At least 90% of the 400 rows from 1 to 400 are", None),
        ("At least 90% of the 100 rows from 401 to 500 a", None),
    ]


@pytest.mark.parametrize(
    "change",
    [
        actions.Configure({"second_share": 0.5}),
        actions.Configure({"k": 5}),
        actions.SetGoal(Accuracy(0.9)),
        actions.AddClasses([NewClass(3, "unused")]),
    ],
)
def test_what_changes_no_label_loses_neither_a_check_nor_the_proof(change):
    run = Run()
    run.answer(20)
    run.do(change)
    assert len(run.attempt.draws) == 20
    run = proved()
    run.do(change)
    assert run.stage == Stage.proved and not run.statement.stale


def test_proved_labels_stay_through_a_search_and_its_end():
    run = proved()
    run.beliefs.best[:] = 0
    for action in (start_search(1, 0.9, 0), actions.SetGoal(None)):
        run.do(action)
        assert run.wrong == 0 and not run.statement.stale


def test_doubtful_rows_come_first_with_their_prediction_and_random_ones_are_blind():
    run = Run()
    run.beliefs.confidence[200] = 0.0
    assert [(each.row, each.blind) for each in run.goal.questions(1)] == [(200, False)]
    run.answer(1)
    assert run.goal.questions(1)[0].blind


def test_while_it_learns_two_questions_in_three_are_the_most_doubtful_rows():
    run = Run(doubtful=100)
    assert run.stage == Stage.learning
    assert run.answer(6) == [12, 399, 398, 13, 397, 396]


def test_the_labels_stay_frozen_when_the_model_changes_its_mind():
    run = Run()
    run.beliefs = Predictions(run.truth.copy(), run.beliefs.confidence)
    run.beliefs.best[100] = 0
    run.label(50)
    assert run.wrong == 0 and run.result.predictions().confidence[100] < 0.01
    run.do(actions.SetGoal(None))
    assert run.wrong == 1


DODGES = [
    actions.Undo(),
    actions.Redo(),
    actions.SetGoal(None),
    actions.SetGoal(Accuracy(0.9)),
    actions.Configure({"strategy": "margin"}),
    "answer",
    "skip",
    "lasso",
]


@given(st.lists(st.sampled_from(DODGES), max_size=12))
def test_nothing_gets_rid_of_a_row_once_it_is_drawn(dodges):
    run = Run()
    run.do(actions.Baseline())
    shown = [run.row]
    for dodge in dodges:
        if isinstance(dodge, str):
            lasso = dodge == "lasso"
            rows = [shown[-1], *range(100, 200 if lasso else 100)]
            run.do(actions.skip(rows)) if dodge == "skip" else run.label(*rows)
        else:
            run.do(dodge)
        if run.attempt and run.attempt.sample.waiting not in shown:
            shown.append(run.attempt.sample.waiting)
    run.do(actions.SetGoal(Accuracy(0.9)))
    done, waiting = run.attempt.sample.checked, run.attempt.sample.waiting
    assert run.attempt.frozen.attempt == 0 and [*done, waiting][: len(shown)] == shown


def test_an_answer_that_is_taken_back_is_asked_again_and_meanwhile_counts_as_wrong():
    run = proved()
    last = run.attempt.sample.checked[-1]
    run.do(actions.Undo())
    assert run.statement.stale and run.attempt.draws.faulty[-1]
    assert run.goal.questions(1)[0][::2] == (last, True)
    assert run.answer() == [last] and run.stage == Stage.proved


def test_skipped_rows_count_as_wrong_until_they_are_answered():
    run = Run(target=0.98)
    for _ in range(9):
        run.do(actions.skip([run.row]))
    assert run.stage == Stage.blocked and run.row is None
    assert "allows 8 wrong rows, and the 9 skipped" in (run.goal.status().note or "")
    run.do(actions.unlabel(np.flatnonzero(run.ledger.state.skipped)))
    run.answer()
    assert run.stage == Stage.proved and not len(run.attempt.unknown)


def test_it_goes_back_to_learning_with_less_alpha_when_the_model_has_become_much_better():
    run = Run(wrong=150)
    run.answer(3)
    run.beliefs = Predictions(run.truth, run.beliefs.confidence)
    run.answer()
    assert run.stage == Stage.proved and run.ledger.state.given < 120
    assert (run.attempt.frozen.attempt, run.attempt.alpha) == (1, pytest.approx(0.005))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (actions.MergeClasses([1], 0), "classes or the goal has changed"),
        (actions.DeleteClass(1), "classes or the goal has changed"),
        (actions.label([0], [1]), "it takes no checks"),
        (actions.SetGoal(None), "classes or the goal has changed"),
    ],
)
def test_a_change_makes_it_stale_and_undo_brings_it_back(change, words):
    run = proved()
    run.do(change)
    assert words in run.statement.stale and (not run.goal.leads or run.stage == Stage.stale)
    run.do(actions.Undo())
    assert run.stage == Stage.proved and run.attempt.frozen.attempt == 0


def test_an_answer_that_agrees_or_a_new_name_leaves_it_standing():
    run = proved()
    run.label(int(run.attempt.unread[0]))
    run.do(actions.RenameClass(1, "one"))
    assert run.stage == Stage.proved


def test_renewing_takes_no_check_after_a_correction_and_new_ones_after_a_merge():
    run = proved()
    run.do(actions.label([0], [1]))
    run.do(actions.SetGoal(Accuracy(0.9)))
    assert run.stage == Stage.proved
    run.truth %= 2
    run.beliefs.best %= 2
    run.do(actions.MergeClasses([2], 0))
    run.do(actions.SetGoal(Accuracy(0.9)))
    assert len(run.answer()) > 30 and run.attempt.frozen.attempt == 1


def test_the_proof_of_a_lower_target_is_none_of_a_higher_one():
    run = Run(target=0.95)
    run.answer(30)
    run.do(actions.SetGoal(Accuracy(0.8)))
    answers = run.answer()
    assert len(answers) < 14 and run.stage == Stage.proved
    run.do(actions.SetGoal(Accuracy(0.95)))
    assert run.stage == Stage.checking and not run.statement.stale


@pytest.mark.parametrize(("target", "warned"), [(0.95, False), (0.999, True)])
def test_the_answers_left_are_about_right_and_reading_nearly_all_is_foretold(target, warned):
    run = Run(rows=200, target=target)
    forecast = run.goal.status().answers_left
    assert ("nearly every row" in (run.goal.status().note or "")) == warned
    low, high = run.goal.batch.forecast.span
    assert f"Probably {low} to {high} answers to go." in run.goal.status().headline
    assert forecast == pytest.approx(taken := len(run.answer()), rel=0.2)
    assert low <= taken <= high <= 3 * low


def test_targets_are_exact_shares():
    assert [Accuracy(0.9).allowed(100), Accuracy(0.98).allowed(3080)] == [10, 61]
    for target in (0.0, 1.0, 98, float("nan"), "0.9", True):
        with pytest.raises(InputError, match="between 0 and 1"):
            Accuracy(target)
