"""The goal of accuracy learns, freezes the labels, checks them at random, and concludes.

Rows that are added after a freeze are a batch of their own, with their own checks and statement.
The goal works on the first batch that has no statement for its target.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from sslviz.goals.attempt import Attempt
from sslviz.goals.forecast import FEWEST_ANSWERS, Forecast, in_words
from sslviz.goals.goal import Claim, Stage, Status
from sslviz.goals.statement import Statement, right_in_words, statements_of
from sslviz.log import actions
from sslviz.log.annotations import SEEN, Kind
from sslviz.log.targets import Accuracy
from sslviz.phrases import counted, percent
from sslviz.result import Question, Result, highest
from sslviz.stats.drawing import NEVER

TURNS = 3
"""While it learns, one question in this many is the strategy's. The others are doubtful rows."""
WORTH_RESTARTING = 0.7
"""It goes back to learning once that is forecast to take less than this share of going on."""

DOUBTFUL = "Of the unchecked rows, this one is the likeliest to be wrong."
UNKNOWN = "Until it has an answer, this row counts as wrong."
RANDOM = "It is a random check, so its prediction is hidden."


class AccuracyGoal:
    """It works toward the `target`, which by default is the one that is set."""

    def __init__(self, result: Result, target: Accuracy | None = None) -> None:
        self._result, self._state = result, result.state
        self.leads = isinstance(result.state.target, Accuracy)
        self._target = target or result.state.target

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self._result.ledger, self.attempts)

    @cached_property
    def batch(self) -> "Batch | None":
        """This is the batch to work on. There is none once all are proved."""
        assert isinstance(self._target, Accuracy)
        attempts = {attempt.rows.start: attempt for attempt in self.attempts}
        statements = {each.rows.start: each for each in self.statements}
        first = 0
        while first < self._state.size:
            attempt = attempts.get(first)
            stop = min((start for start in attempts if start > first), default=self._state.size)
            rows = attempt.rows if attempt else range(first, stop)
            batch = Batch(self._result, self._target, rows, attempt, statements.get(first))
            if not batch.is_proved:
                return batch
            first = rows.stop
        return None

    def status(self) -> Status | None:
        assert self._target
        share = self._target.share
        title = f"Goal: {percent(share)} {right_in_words(self._state)}"
        if batch := self.batch:
            remedy = "renew" if batch.stage == Stage.stale else None
            remedy = remedy or ("unskip" if batch.hindered and batch.forecast.skipped else None)
            said = batch.answers_left, batch.headline, batch.note
            return Status(title, share, batch.stage, *said, remedy)
        sentences = " ".join(each.sentence for each in self.statements)
        note = self.statements[0].assumption
        if len(self.statements) > 1:
            note = f"Each of the {len(self.statements)} proofs assumes that the answers are right."
        return Status(title, share, Stage.proved, 0, sentences, note)

    def questions(self, count: int) -> list[Question] | None:
        return self.batch.questions(count) if self.batch else []

    def beliefs(self) -> None:
        return None

    def blind_rows(self) -> list[int]:
        questions = self.leads and self.questions(2)
        return [each.row for each in questions or () if each.blind]

    def due_step(self, seed: Callable[[], int]) -> actions.SamplingStep | None:
        return self.batch.due_step(seed) if self.batch else None

    def claims(self) -> list[Claim]:
        claims = [each.claim() for each in self.statements]
        left = self._state.size - sum(len(each.rows) for each in self.statements)
        if claims and left and not claims[-1].caveat:
            caveat = f"No proof covers {counted(left, 'added row')} yet."
            claims[-1] = replace(claims[-1], caveat=caveat)
        return claims

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [Attempt(self._result.ledger, frozen) for frozen in self._result.freezes]


class Batch:
    """Each decision about a batch takes the way that is forecast to need the fewest answers."""

    def __init__(
        self,
        result: Result,
        target: Accuracy,
        rows: range,
        attempt: Attempt | None,
        statement: Statement | None,
    ) -> None:
        self._result, self._target, self.rows, self.attempt = result, target, rows, attempt
        self._statement = (
            statement if statement and statement.proved.share >= target.share else None
        )
        self._renewed = bool(statement and statement.number < result.state.target_set_at)

    @property
    def is_proved(self) -> bool:
        """Setting the goal again asks for a new proof in place of one that trusted all labels."""
        statement = self._statement
        if not statement or statement.stale:
            return False
        return not (statement.proved.trusted_all and self._renewed)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self._result, self._target, self.rows, self.attempt)

    @cached_property
    def stage(self) -> Stage:
        statement, attempt = self._statement, self.attempt
        if statement and not self._renewed:
            drawn = statement.proved.drawn
            if attempt is None or (self._shown and len(attempt.draws) <= drawn):
                return Stage.stale
        if self.forecast.spare < 0:
            return Stage.blocked
        return Stage.checking if attempt else Stage.learning

    def due_step(self, seed: Callable[[], int]) -> actions.SamplingStep | None:
        """A freeze or a thaw is for good, so it follows only an answer or the setting of the goal.

        Any other edit can then be undone at no cost.
        """
        attempt, forecast, first = self.attempt, self.forecast, self.rows.start
        if self.stage == Stage.checking and attempt and self._shown:
            counts = len(self.rows), len(attempt.draws)
            return actions.Conclude(self._target.share, *counts, attempt.digest, first)
        last = self._result.ledger.entries[-1].action
        kinds = {each.kind for each in actions.annotations_of(last)}
        may_act = isinstance(last, actions.SetGoal) or bool(kinds & {*SEEN, Kind.skip})
        if self.stage == Stage.learning and (
            not len(forecast.instructive)
            or (may_act and forecast.can_plan and not forecast.afresh.chosen)
        ):
            state, part = self._result.state, slice(first, self.rows.stop)
            labels, excluded = self._result.row_classes[part], ~state.unchecked[part]
            where = first, state.additions
            return actions.Freeze(labels, np.flatnonzero(excluded), forecast.spare, seed(), *where)
        if self.stage == Stage.checking and may_act:
            restarts = forecast.afresh.answers < WORTH_RESTARTING * forecast.onward_answers
            return actions.Thaw(forecast.surprise, first) if restarts else None
        return None

    def questions(self, count: int) -> list[Question] | None:
        """Only one random check is open at a time. Doubtful rows follow it, to spare."""
        attempt = self.attempt
        if self.stage == Stage.blocked or (attempt and self.stage == Stage.stale):
            return []
        if attempt is None:
            return self._close_calls(count) if self.stage == Stage.learning else None
        sample, rows = attempt.sample, attempt.wanting_answers[:count].tolist()
        if sample.waiting is not None:
            doubtful = highest(attempt.unread, self.forecast.frozen_doubts, count)
            doubtful.insert(1 if self.forecast.onward.chosen else 0, sample.waiting)
            rows = list(dict.fromkeys(rows + doubtful))[:count]
        return [
            Question(self.rows[row], RANDOM, blind=True)
            if row == sample.waiting or row in sample.checked
            else Question(self.rows[row], DOUBTFUL if sample.read_at[row] == NEVER else UNKNOWN)
            for row in rows
        ]

    @property
    def answers_left(self) -> int | None:
        return 0 if self._shown else self.forecast.answers

    @property
    def hindered(self) -> bool:
        """Skipped and disputed rows take over half of what may be wrong."""
        return 2 * self.forecast.spare < self.forecast.allowed

    @property
    def headline(self) -> str:
        if self.stage == Stage.stale:
            return "The proof is out of date."
        if self.stage == Stage.blocked:
            return "Too many rows count as wrong."
        doing = (
            "Learning from your answers."
            if self.stage == Stage.learning
            else "Checking the labels."
        )
        span = None if self._shown else self.forecast.span
        return f"{doing} Probably {in_words(span, 'answer')} to go." if span else doing

    @property
    def note(self) -> str | None:
        forecast = self.forecast
        if self._statement and self.stage == Stage.stale:
            return self._statement.stale
        if self.hindered:
            counts = {"skipped": forecast.skipped, "disputed": forecast.disputed}
            held = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
            allowed = counted(forecast.allowed, "wrong row")
            return f"The goal allows {allowed}, and the {held} count as wrong."
        if self.rows.start:
            new = counted(len(self.rows), "added row")
            return f"The earlier rows are proved, and keep their labels. Now come the {new}."
        if forecast.reads_nearly_all:
            return "For this goal you must answer nearly every row. A lower one would be quicker."
        return None

    @cached_property
    def _shown(self) -> bool:
        attempt = self.attempt
        return bool(attempt and not len(attempt.wanting_answers) and attempt.shows(self._target))

    def _close_calls(self, count: int) -> list[Question] | None:
        """Once the classes have their regions, most of the faults are at the borders."""
        result, rows = self._result, self.forecast.instructive
        state, read = result.state, np.count_nonzero(~result.state.unchecked)
        too_early = state.given < max(FEWEST_ANSWERS, 2 * len(state.classes))
        node_of = result.graph.node_of
        has_open = not np.isin(node_of[rows], node_of[~state.is_open], kind="table").all()
        if has_open and (too_early or not read % TURNS):
            return None
        doubtful = highest(rows, self.forecast.doubts(rows, result.row_confidence), count)
        return list({node_of[row]: Question(row, DOUBTFUL) for row in doubtful}.values())
