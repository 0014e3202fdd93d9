"""The way to a proof of accuracy: learn, freeze the guesses, check them, and conclude.

Each decision takes the plan that is forecast to need the fewest answers from here on.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.loop.attempts import Attempt, premises
from sslviz.loop.goals import Accuracy
from sslviz.loop.result import Question, Result
from sslviz.loop.said import OPEN, SKIPPED
from sslviz.loop.statement import Statement, statement_of
from sslviz.phrases import counted
from sslviz.stats import planning, sequential
from sslviz.stats.drawing import NEVER

FEWEST_ANSWERS = 12
"""Before this many, the model's opinion of itself is no ground for a plan."""
TURNS = 3
"""While it learns, one question in this many is the strategy's. The others are doubtful rows."""
OPTIMISM = 0.5
"""The share of the model's doubt that a plan believes at first. Random checks correct too much
hope, but nothing would correct too little, since none are made before the freeze."""
WORTH_RESTARTING = 0.7
"""Go back to learning once that is forecast to take less than this share of going on."""
NEARLY_ALL = 0.7

DOUBTFUL = "The guess most likely to be wrong"
TAKEN_BACK = "Until it has an answer, this row counts as wrong"
RANDOM = "A random check, so the guess is hidden"


class Stage(StrEnum):
    learning = "learning"
    checking = "checking"
    proved = "proved"
    stale = "stale"
    """It was proved, and something has changed. Nothing more happens until the goal is renewed."""
    blocked = "blocked"
    """More rows are skipped or disputed than may be wrong."""


class Proof(NamedTuple):
    """How a goal stands."""

    target: float
    proved: bool
    answers_left: int | None
    """Roughly. None while nothing can be said."""
    message: str
    """The statement once it is proved. Until then, what is going on or what is in the way."""


@dataclass(frozen=True, eq=False)
class Proving:
    result: Result
    goal: Accuracy

    @cached_property
    def stage(self) -> Stage:
        statement, attempt = self.statement, self._attempt
        if statement and self._meets_goal(statement):
            if not statement.stale:
                return Stage.proved
            if attempt is None or (self._shown and len(attempt.draws) <= statement.claim.drawn):
                return Stage.stale
        if self.skips_block:
            return Stage.blocked
        return Stage.checking if attempt else Stage.learning

    @cached_property
    def statement(self) -> Statement | None:
        return statement_of(self.result.ledger)

    @property
    def allowed(self) -> int:
        return self.goal.allowed(self.result.state.size)

    @cached_property
    def skipped(self) -> Array:
        return np.flatnonzero(self.result.state.marks == SKIPPED)

    def due(self, seed: int) -> actions.Freeze | actions.Thaw | actions.Conclude | None:
        """The step to log before the next question.

        A freeze or a thaw is for good, so it follows only an answer or the setting of the goal.
        Any other edit can then be undone at no cost.
        """
        state, attempt = self.result.state, self._attempt
        if self.stage == Stage.checking and attempt and self._shown:
            counts = state.size, state.given - self._disputed, len(attempt.draws)
            return actions.Conclude(self.goal.target, *counts, list(state.by_id), attempt.digest)
        log = (entry.action for entry in reversed(self.result.ledger.entries))
        last = next(action for action in log if not isinstance(action, actions.Refit))
        if not isinstance(last, actions.Label | actions.Skip | actions.SetGoal):
            return None
        if self.stage == Stage.learning and self._can_plan and self._learned_enough:
            guesses = self.result.beliefs.best[self.result.graph.node_of]
            answered = np.flatnonzero(state.marks != OPEN)
            rests_on = list(state.by_id), premises(self.result.ledger.standing)
            return actions.Freeze(guesses, answered, *rests_on, self._spare, seed)
        if self.stage == Stage.checking and (
            self._afresh.answers < WORTH_RESTARTING * self._onward.answers
        ):
            return actions.Thaw(self._surprise)
        return None

    def questions(self, count: int = 1) -> list[Question] | None:
        """The best, then doubtful rows to spare. None leaves the choice to the strategy."""
        attempt = self._attempt
        if self.stage in (Stage.proved, Stage.blocked) or (attempt and self.stage == Stage.stale):
            return []
        if attempt is None:
            return self._close_calls(count) if self.stage == Stage.learning else None
        checked, drawn = attempt.drawn
        rows = attempt.taken_back[:count].tolist()
        if drawn is not None:
            doubtful = _most_doubtful(attempt.unread, self._frozen_doubts, count)
            doubtful.insert(1 if self._onward.chosen else 0, drawn)
            rows = list(dict.fromkeys(rows + doubtful))[:count]
        return [
            Question(row, RANDOM, blind=True)
            if row == drawn or row in checked
            else Question(row, DOUBTFUL if attempt.read_at[row] == NEVER else TAKEN_BACK)
            for row in rows
        ]

    @cached_property
    def answers_left(self) -> int | None:
        """Roughly. None while nothing can be said."""
        if self.stage == Stage.proved or self._shown:
            return 0
        if self.skips_block or not (self._attempt or self._can_plan):
            return None
        if attempt := self._attempt:
            return max(1, round(self._onward.answers) + len(attempt.taken_back))
        return max(1, round(self._afresh.answers))

    @property
    def fewest_answers(self) -> int:
        """What a new attempt takes if every guess is right."""
        return sequential.fewest_checks(len(self._open), max(self._spare, 0), self._next_alpha)

    @property
    def skips_block(self) -> bool:
        return self._spare < 0

    @property
    def skips_hinder(self) -> bool:
        return 2 * self._spare < self.allowed

    @property
    def reads_nearly_all(self) -> bool:
        """Whether the goal will take about as long as reading every row that is left."""
        if self.stage not in (Stage.learning, Stage.checking):
            return False
        left = self.fewest_answers if self.answers_left is None else self.answers_left
        return left > max(NEARLY_ALL * len(self._open), FEWEST_ANSWERS)

    def summary(self) -> Proof:
        said = " ".join(filter(None, [self.headline, self.note]))
        return Proof(self.goal.target, self.stage == Stage.proved, self.answers_left, said)

    @property
    def headline(self) -> str:
        if self.stage == Stage.proved and self.statement:
            return self.statement.sentence
        if self.stage == Stage.stale:
            return "The proof is out of date."
        if self.stage == Stage.blocked:
            return "Too many rows count as wrong."
        doing = "Learning from your answers." if self.stage == Stage.learning else "Checking."
        if (left := self.answers_left) is None:
            return doing
        return f"{doing} About {counted(rounded(left), 'answer')} to go."

    @property
    def note(self) -> str | None:
        if self.statement and self.stage in (Stage.proved, Stage.stale):
            return self.statement.stale or self.statement.assumption
        if self.skips_hinder:
            counts = {"skipped": len(self.skipped), "disputed": self._disputed}
            held = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
            return f"The goal allows {counted(self.allowed, 'wrong row')}, including the {held}."
        if self.reads_nearly_all:
            return "This goal takes reading nearly every row. A lower one would be quicker."
        return None

    def _close_calls(self, count: int) -> list[Question] | None:
        """Once the classes have their regions, most of the faults are at the borders."""
        state, node_of = self.result.state, self.result.graph.node_of
        answered = state.size - len(self._open)
        if state.given < max(FEWEST_ANSWERS, 2 * len(state.classes)) or not answered % TURNS:
            return None
        doubts = 1 - self.result.row_confidence[self._unlike_any_answered]
        rows = _most_doubtful(self._unlike_any_answered, doubts, count)
        by_node = {node_of[row]: Question(row, DOUBTFUL) for row in rows}
        return list(by_node.values()) or None

    @cached_property
    def _unlike_any_answered(self) -> Array:
        """The open rows, without the copies of those that are labeled or skipped."""
        node_of, marks = self.result.graph.node_of, self.result.state.marks
        return np.flatnonzero(~np.isin(node_of, node_of[marks != OPEN], kind="table"))

    @property
    def _attempt(self) -> Attempt | None:
        return self.result.ledger.attempts.current

    @cached_property
    def _shown(self) -> bool:
        attempt = self._attempt
        return bool(attempt and not len(attempt.taken_back) and attempt.shows(self.allowed))

    def _meets_goal(self, statement: Statement) -> bool:
        """Setting the goal again asks for a new statement."""
        standing = reversed(self.result.ledger.standing)
        set_at = next((e.number for e in standing if isinstance(e.action, actions.SetGoal)), 0)
        return statement.entry > set_at and statement.claim.target >= self.goal.target

    @property
    def _spare(self) -> int:
        """How many of the unread rows may be wrong."""
        return self.allowed - len(self.skipped) - self._disputed

    @cached_property
    def _disputed(self) -> int:
        state = self.result.state
        return state.given - int(np.count_nonzero(state.undisputed >= 0))

    @cached_property
    def _open(self) -> Array:
        return np.flatnonzero(self.result.state.marks == OPEN)

    @property
    def _can_plan(self) -> bool:
        if self.result.state.given >= FEWEST_ANSWERS or len(self._open) <= self._spare:
            return True
        return not len(self._unlike_any_answered)

    @property
    def _learned_enough(self) -> bool:
        """Copies teach nothing, so with only those left there is nothing more to wait for."""
        return not self._afresh.chosen or not len(self._unlike_any_answered)

    @property
    def _next_alpha(self) -> float:
        return sequential.alpha_of(self.result.ledger.attempts.count)

    @cached_property
    def _frozen_doubts(self) -> Array:
        assert self._attempt
        return 1 - self.result.row_confidence[self._attempt.unread]

    @cached_property
    def _surprise(self) -> float:
        """How many times more faults the random checks have found than the model expects."""
        _, thaw = self.result.ledger.attempts.latest(actions.Thaw)
        before = thaw.surprise if thaw else OPTIMISM
        if not (attempt := self._attempt):
            return before
        return planning.surprise(attempt.draws, attempt.found, self._frozen_doubts.sum(), before)

    @cached_property
    def _afresh(self) -> planning.Plan:
        doubts = 1 - self.result.beliefs.confidence[self.result.graph.node_of[self._open]]
        doubts = np.minimum(self._surprise * doubts, 1)
        return planning.plan_afresh(doubts, self._spare, self._next_alpha, self.result.state.given)

    @cached_property
    def _onward(self) -> planning.Plan:
        attempt = self._attempt
        assert attempt
        doubts = np.minimum(self._surprise * self._frozen_doubts, 1)
        return planning.plan_onward(
            doubts, self._spare, attempt.alpha, attempt.draws, attempt.found
        )


def proving_of(result: Result) -> Proving | None:
    goal = result.state.goal
    return Proving(result, goal) if isinstance(goal, Accuracy) else None


def rounded(count: int) -> int:
    """To no more digits than a forecast deserves."""
    return count if count < 20 else round(count, -1 if count < 300 else 2 - len(str(count)))


def _most_doubtful(rows: Array, doubts: Array, count: int) -> list[int]:
    """Of equals the first, so that the best question does not hang on how many are asked for."""
    if len(rows) > count:
        high = doubts >= np.partition(doubts, -count)[-count]
        rows, doubts = rows[high], doubts[high]
    return rows[np.argsort(-doubts, kind="stable")[:count]].tolist()
