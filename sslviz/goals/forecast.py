"""A forecast says how many answers a batch still needs, by going on or by starting afresh.

It rests on the model's doubts, which the random checks correct. A bad one costs only answers.
"""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from sslviz.arrays import Array
from sslviz.goals.attempt import Attempt
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.phrases import counted
from sslviz.result import Result
from sslviz.stats import planning, sequential

FEWEST_ANSWERS = 12
"""Before this many, the model's opinion of itself is no ground for a plan."""
FAULTS = 2.5
"""A prediction of doubt d is taken to be wrong with the chance d² times this. Confidence is learned
from questions, which are the hard rows, so it is too modest about the easy ones. Guesses are often
wrong where nothing shows it, so their doubts stay as they are."""
WIDTH = 3
"""A range of answers is at most so many times as high at its end as at its start."""
LEAST_DOUBT = 0.02
"""An imported or bulk label is wrong with this chance even if all its neighbours agree."""
NEARLY_ALL = 0.7


class Forecast:
    def __init__(
        self, result: Result, target: Accuracy, rows: range, attempt: Attempt | None
    ) -> None:
        self._result, self._attempt, state = result, attempt, result.state
        self.unchecked = rows.start + np.flatnonzero(state.unchecked[rows.start : rows.stop])
        """Random checks of a new attempt would be drawn from these rows."""
        answered = np.count_nonzero(state.answered[rows.start : rows.stop])
        self.skipped = int(np.count_nonzero(state.skipped[rows.start : rows.stop]))
        self.disputed = int(len(rows) - len(self.unchecked) - answered - self.skipped)
        self.allowed = target.allowed(len(rows))
        self.spare = self.allowed - self.skipped - self.disputed
        """So many of the unchecked rows may be wrong."""
        steps = [entry.action for entry in result.ledger.steps]
        earlier = sum(isinstance(s, actions.Freeze) and s.first == rows.start for s in steps)
        self._alpha = sequential.alpha_of(earlier)
        self._surprises = [1.0, *(s.surprise for s in steps if isinstance(s, actions.Thaw))]

    @cached_property
    def instructive(self) -> Array:
        """These unchecked rows are no copies of a row that was answered or skipped."""
        node_of = self._result.graph.node_of
        read = node_of[~self._result.state.unchecked]
        return self.unchecked[~np.isin(node_of[self.unchecked], read, kind="table")]

    @property
    def can_plan(self) -> bool:
        enough = self._result.state.given >= FEWEST_ANSWERS
        return enough or len(self.unchecked) <= self.spare or not len(self.instructive)

    @property
    def answers(self) -> int | None:
        if self.spare < 0 or not (self._attempt or self.can_plan):
            return None
        likeliest = self.onward_answers if self._attempt else self.afresh.answers
        return max(1, round(likeliest))

    @property
    def span(self) -> tuple[int, int] | None:
        """The answers that are left probably lie in this range, which ends at reading every row."""
        if (likeliest := self.answers) is None:
            return None
        high = max(min(rounded(likeliest * WIDTH**0.5), len(self.unchecked)), 1)
        return min(rounded(high / WIDTH, math.ceil), high), high

    @property
    def fewest_answers(self) -> int:
        """A new attempt takes so many if every label is right."""
        return sequential.fewest_checks(len(self.unchecked), max(self.spare, 0), self._alpha)

    @property
    def reads_nearly_all(self) -> bool:
        left = self.answers or self.fewest_answers
        return left > max(NEARLY_ALL * len(self.unchecked), FEWEST_ANSWERS)

    @cached_property
    def afresh(self) -> planning.Budget:
        confidence = self._result.beliefs.confidence[self._result.graph.node_of]
        doubts = np.minimum(self.surprise * self.doubts(self.unchecked, confidence), 1)
        return planning.plan_afresh(doubts, self.spare, self._alpha, self._result.state.given)

    @cached_property
    def onward(self) -> planning.Budget:
        attempt = self._attempt
        assert attempt
        doubts = np.minimum(self.surprise * self.frozen_doubts, 1)
        return planning.plan_onward(doubts, self.spare, attempt.alpha, attempt.draws, attempt.found)

    @property
    def onward_answers(self) -> float:
        assert self._attempt
        return self.onward.answers + len(self._attempt.wanting_answers)

    @cached_property
    def frozen_doubts(self) -> Array:
        assert self._attempt
        rows = self._attempt.rows.start + self._attempt.unread
        return self.doubts(rows, self._result.row_confidence)

    @cached_property
    def surprise(self) -> float:
        """The random checks have found so many times more faults than the model expects."""
        attempt, before = self._attempt, self._surprises[-1]
        if not attempt:
            return before
        return planning.surprise(attempt.draws, attempt.found, self.frozen_doubts.sum(), before)

    def doubts(self, rows: Array, confidence: Array) -> Array:
        """Return the chance that each row's label is wrong, given the model's `confidence` (n,).

        The model is certain of a given label, so that is judged by how many neighbours differ.
        """
        result, doubts = self._result, 1 - confidence[rows]
        if "guesses" not in result.setup.trusts:
            doubts = np.minimum(FAULTS * doubts**2, np.sqrt(doubts))
        is_given = result.state.labels[rows] >= 0
        given, graph = rows[is_given], result.graph
        near = graph.first_row[graph.neighbours.indices[graph.node_of[given]]]
        differing = (result.row_classes[near] != result.row_classes[given, None]).sum(axis=1)
        share = differing / max(near.shape[1], 1)
        doubts[is_given] = LEAST_DOUBT + (1 - 2 * LEAST_DOUBT) * share**2
        return doubts


def rounded(count: float, way: Callable[[float], int] = round) -> int:
    """Round to the two digits that a forecast deserves at most."""
    unit = 1 if count < 20 else 5 if count < 100 else 10 ** (len(str(int(count))) - 2)
    return way(count / unit) * unit


def in_words(span: tuple[int, int], noun: str) -> str:
    low, high = span
    return counted(high, noun) if low == high else f"{low:,} to {counted(high, noun)}"
