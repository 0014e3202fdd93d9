"""The bookkeeping of an estimate of shares, on predictions that the test decides."""

from itertools import count
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from sslviz.errors import InputError
from sslviz.goals import Stage
from sslviz.goals.shares import SharesGoal, show_shares
from sslviz.log import Ledger, Settings, actions, add_classes, label_by_name, tag_by_name
from sslviz.log.annotations import Annotation, Kind
from sslviz.log.classes import NewClass
from sslviz.log.targets import Shares

ROWS = 300
TRUTH = np.random.default_rng(0).choice(3, ROWS + 100, p=[0.6, 0.3, 0.1])
CHANCES = 0.1 + 0.7 * np.eye(3)[np.where(np.arange(ROWS + 100) % 5, TRUTH, 0)]


class Run:
    def __init__(self, margin=0.1, tags=False):
        self.ledger, self.seeds, self.tags = Ledger(ROWS, Settings()), count(), tags
        self.do(actions.OpenField("kind", tags))
        self.do(add_classes("abc"))
        self.do(actions.SetGoal(Shares(margin)))

    def do(self, action, who="owner"):
        while action:
            self.ledger = self.ledger.doing(action, actions.Origin(who=who))
            size = self.ledger.schema.size
            self.goal = SharesGoal(
                SimpleNamespace(
                    ledger=self.ledger,
                    state=self.ledger.state,
                    dataset=None,
                    graph=SimpleNamespace(node_of=np.arange(size), empty=np.zeros(size, bool)),
                    setup=SimpleNamespace(
                        features=SimpleNamespace(weak=SimpleNamespace(guesses={}))
                    ),
                    probabilities=lambda size=size: pd.DataFrame(CHANCES[:size]),
                    row_classes=CHANCES[:size].argmax(axis=1),
                )
            )
            action = self.goal.leads and self.goal.due_step(lambda: next(self.seeds))

    @property
    def row(self):
        if (questions := self.goal.questions(5)) is None:
            return int(self.ledger.state.is_open.argmax())
        assert len(questions) <= 1 and all(each.blind for each in questions)
        return questions[0].row if questions else None

    def answer(self, most=1000, skipping=()):
        asked = []
        while len(asked) < most and (row := self.row) is not None:
            name = "abc"[TRUTH[row]]
            said = tag_by_name([row], [{name, "c"}]) if self.tags else label_by_name([row], [name])
            self.do(actions.skip([row]) if row in skipping else said)
            asked.append(row)
        return asked

    @property
    def claim(self):
        [claim] = self.goal.claims()
        return claim

    @property
    def table(self):
        return self.claim.shares.table()

    def steps(self, kind):
        return [each.action for each in self.ledger.steps if isinstance(each.action, kind)]


def holds(table, shares):
    return bool(((table["low"] <= shares + 1e-9) & (shares <= table["high"] + 1e-9)).all())


def test_it_hides_the_estimates_until_the_margin_is_reached():
    run = Run()
    assert run.goal.status().stage == Stage.learning
    with pytest.raises(InputError, match="No random check"):
        run.do(show_shares(None))
    run.answer(30)
    assert run.goal.status().stage == Stage.checking and not run.goal.claims()
    assert run.goal.blind_rows() == [run.row]
    assert len(run.answer()) < 50 and run.goal.status().stage == Stage.proved
    table = run.table
    assert holds(table, np.bincount(TRUTH[:ROWS]) / ROWS) and table["share"].sum() == pytest.approx(
        1
    )
    assert table[["low", "high"]].sub(table["share"], axis=0).abs().max(axis=None) <= 0.1
    assert run.claim.caveat is None and "the 300 rows is estimated" in run.claim.sentence


def test_no_undo_or_dropped_goal_draws_again():
    run = Run()
    asked = run.answer(25)
    for _ in range(26):
        run.do(actions.Undo())
    assert run.ledger.state.target is None
    run.do(actions.SetGoal(Shares(0.05)))
    assert run.answer(25) == asked and len(run.steps(actions.DrawSample)) == 1


def test_bulk_and_imported_labels_are_checked_like_predictions():
    plain, run = Run(), Run()
    asked = plain.answer()
    run.answer(10)
    others = np.flatnonzero(run.ledger.state.is_open)
    for kind, rows in [(Kind.bulk, others[::2]), (Kind.imported, others[1::2])]:
        run.do(label_by_name(rows, ["c"] * len(rows), kind))
    assert run.answer() == asked[10:] and run.table.equals(plain.table)


def test_a_chosen_row_does_not_count_before_its_turn():
    plain, run = Run(), Run()
    chosen = np.setdiff1d(np.flatnonzero(TRUTH[:ROWS] == 2), plain.answer())
    run.answer(10)
    run.do(label_by_name(chosen, ["c"] * len(chosen)))
    run.answer()
    assert run.table["share"].to_numpy() == pytest.approx(plain.table["share"], abs=0.02)


def test_each_early_look_is_wider_and_the_planned_end_loses_nothing():
    plain, run = Run(), Run()
    plain.answer()
    for _ in range(3):
        run.answer(12)
        run.do(show_shares(None))
        run.do(show_shares(None))
        table = run.table
        assert "stopped early" in run.claim.caveat
        run.answer(1)
        assert run.table.equals(table)
    run.answer()
    alphas = [look.alpha for look in run.steps(actions.ShowShares)]
    assert alphas == pytest.approx([0.05 / 2, 0.05 / 6, 0.05 / 12, 0.05])
    assert run.table.equals(plain.table)


@pytest.mark.parametrize(
    ("answers", "margin", "alpha"), [(30, 0.08, 0.05), (30, 0.2, 0.025), (1000, 0.08, 0.025)]
)
def test_a_margin_that_could_follow_from_the_answers_pays_for_it(answers, margin, alpha):
    run = Run()
    run.answer(answers)
    run.do(actions.SetGoal(Shares(margin)))
    run.answer()
    assert run.claim.shares.look.alpha == alpha and run.claim.shares.reach <= margin


def test_skips_widen_the_intervals_until_they_are_answered():
    run, hard = Run(), set(np.flatnonzero(TRUTH == 1)[::2].tolist())
    asked = run.answer(skipping=hard)
    assert len(asked) < 100 and holds(run.table, np.bincount(TRUTH[:ROWS]) / ROWS)
    assert run.claim.shares.reach > 0.15 and "wider than the goal" in run.claim.caveat
    assert run.goal.status().remedy == "unskip"
    run.do(actions.unlabel(sorted(hard & set(asked))))
    assert set(run.answer()) == hard & set(asked[10:]) and run.claim.shares.reach < 0.12


def test_a_dispute_counts_as_a_skip():
    run = Run()
    row = run.answer()[-1]
    before = run.table
    run.do(label_by_name([row], ["abc"[TRUTH[row] - 1]]), who="Ann")
    assert run.row is None and run.claim.shares.unanswered.tolist() == [row]
    assert (run.table["low"] <= before["low"] + 1e-6).all()
    assert (run.table["high"] >= before["high"] - 1e-6).all()


def test_a_merge_adds_shares_and_a_deleted_class_is_asked_about_again():
    run = Run()
    asked, before = run.answer(), run.table["share"]
    run.do(actions.MergeClasses([1], 0))
    assert run.row is None
    assert run.table["share"].tolist() == pytest.approx([before["a"] + before["b"], before["c"]])
    run.do(actions.Undo())
    run.do(actions.DeleteClass(1))
    assert "no answer" in run.claim.caveat
    assert set(run.answer()) == {row for row in asked if TRUTH[row] == 1}
    assert run.table["share"].to_dict() == pytest.approx(before.to_dict())


def test_answers_from_before_a_split_are_asked_again():
    run = Run()
    earlier = [row for row in run.answer() if TRUTH[row] == 0]
    examples = [Annotation(Kind.answer, earlier[:2], [0, 3])]
    run.do(actions.SplitClass(0, examples, [NewClass(3, "part")]))
    assert run.table.loc["part", "high"] > 0.5
    assert set(run.answer(skipping=earlier[2:3])) == set(earlier[2:])


def test_added_rows_are_drawn_once_and_the_checks_so_far_are_kept():
    run = Run()
    run.answer()
    before = run.table
    run.do(actions.AddRows(ROWS, 100))
    assert "100 added rows" in run.claim.caveat and run.table.equals(before)
    first = run.row
    run.do(actions.Undo())
    assert run.claim.caveat is None and run.row is None
    run.do(actions.AddRows(ROWS, 100))
    asked = run.answer()
    assert asked[0] == first and len(asked) < 30
    assert run.claim.caveat is None and holds(run.table, np.bincount(TRUTH) / len(TRUTH))


def test_a_new_tag_leaves_the_shares_of_the_others():
    run = Run(tags=True)
    asked, before = run.answer(), run.table
    assert holds(before, np.r_[np.bincount(TRUTH[:ROWS])[:2] / ROWS, 1])
    run.do(add_classes("d"))
    assert run.table.loc[["a", "b", "c"]].to_numpy() == pytest.approx(before.to_numpy())
    assert run.table.loc["d", ["low", "high"]].tolist() == [0, 1]
    assert set(run.answer()) == set(asked) and run.table.loc["d", "high"] < 0.1


@pytest.mark.parametrize("margin", [0.0, 3, 0.5, float("nan"), "0.03"])
def test_a_margin_is_a_small_share(margin):
    with pytest.raises(InputError, match=r"such as 0\.03"):
        Shares(margin)
