"""An attempt at a proof: frozen guesses, and what the answers since then say about them.

All of it follows from the log. Undo takes back an answer, but not that its row was read, and it
never takes back a freeze. So no sequence of actions gives another sample or a share of α twice.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.loop.actions import Entry
from sslviz.loop.goals import Accuracy
from sslviz.loop.labeling import Labeling
from sslviz.loop.said import OPEN
from sslviz.stats import drawing, sequential
from sslviz.stats.drawing import NEVER

Step = TypeVar("Step", actions.Freeze, actions.Thaw, actions.Conclude)

UPSETS = {
    actions.AddRows: "The rows have changed",
    actions.MergeClasses: "The classes have changed",
    actions.SplitClass: "The classes have changed",
    actions.DeleteClass: "The classes have changed",
    actions.Configure: "The settings have changed",
    actions.RevertRefit: "The settings have changed",
}
"""Doing or undoing one of these edits sets the frozen guesses aside."""


@dataclass(frozen=True, eq=False)
class Attempt:
    number: int
    """From 0, over the whole life of the project."""
    freeze: actions.Freeze
    state: Labeling
    later: Sequence[Entry]
    """The log since the freeze."""

    @property
    def alpha(self) -> float:
        return sequential.alpha_of(self.number)

    @cached_property
    def guesses(self) -> Array:
        return np.asarray(self.freeze.guesses, np.int32)

    @cached_property
    def read_at(self) -> Array:
        """(n,) the first entry to answer each row since the freeze, 0 if before it, or `NEVER`."""
        times = first_read(self.later, self.state.size)
        times[np.asarray(self.freeze.answered, np.intp)] = 0
        return times

    @cached_property
    def unread(self) -> Array:
        return np.flatnonzero(self.read_at == NEVER)

    @cached_property
    def unknown(self) -> Array:
        """Rows that were read and are skipped, taken back or disputed. They count as wrong."""
        return np.flatnonzero((self.read_at < NEVER) & (self.state.undisputed < 0))

    @property
    def taken_back(self) -> Array:
        """Those of `unknown` that wait for an answer, the earliest first."""
        rows = self.unknown[self.state.marks[self.unknown] == OPEN]
        return rows[np.argsort(self.read_at[rows], kind="stable")]

    @cached_property
    def faulty(self) -> Array:
        """(n,) whether a row was read since the freeze, and its guess not confirmed."""
        labels, since = self.state.undisputed, (self.read_at > 0) & (self.read_at < NEVER)
        return since & ((labels != self.guesses) | (labels < 0))

    @cached_property
    def found(self) -> int:
        return int(np.count_nonzero(self.faulty))

    @cached_property
    def drawn(self) -> tuple[Array, int | None]:
        """The rows of the random checks so far, and that of the next."""
        order = drawing.shuffled(self.state.size, self.freeze.seed, self.number)
        return drawing.drawn_rows(order, self.read_at)

    @cached_property
    def draws(self) -> sequential.Draws:
        """Each is aimed at the last target that was set before it was drawn."""
        rows = self.drawn[0]
        aims = np.full(len(rows), self.freeze.allowed)
        for number, action, *_ in self.later:
            if isinstance(action, actions.SetGoal) and action.target:
                allowed = Accuracy(action.target).allowed(self.state.size)
                aims[1:][self.read_at[rows[:-1]] > number] = allowed
        return drawing.as_draws(rows, self.read_at, self.faulty, aims)

    @cached_property
    def digest(self) -> str:
        """Of every row's label, as an export would have it."""
        labels = np.where(self.state.labels >= 0, self.state.labels, self.guesses)
        return hashlib.sha256(labels.astype("<i4").tobytes()).hexdigest()[:16]

    def shows(self, allowed: int) -> bool:
        """Whether it proves that at most `allowed` rows of the whole file are wrong."""
        spare = allowed - len(self.unknown)
        return spare >= len(self.unread) or (
            spare >= 0 and sequential.rejects(self.draws, self.found + spare + 1, self.alpha)
        )


@dataclass(frozen=True, eq=False)
class Attempts:
    """Every attempt so far, of which only the latest can still stand."""

    log: Sequence[Entry]
    steps: Sequence[Entry]
    """The entries that froze, thawed or concluded."""
    standing: Sequence[Entry]
    state: Labeling

    @property
    def count(self) -> int:
        return sum(isinstance(step.action, actions.Freeze) for step in self.steps)

    def latest(self, kind: type[Step]) -> tuple[int, Step] | tuple[Literal[0], None]:
        """The last step of this kind, after the number of its entry."""
        for number, action, *_ in reversed(self.steps):
            if isinstance(action, kind):
                return number, action
        return 0, None

    @cached_property
    def current(self) -> Attempt | None:
        """The attempt whose guesses are the labels now."""
        number, freeze = self.latest(actions.Freeze)
        if freeze is None or self.set_aside:
            return None
        return Attempt(self.count - 1, freeze, self.state, self.log[number:])

    @cached_property
    def set_aside(self) -> str | None:
        """Why the guesses of the latest freeze no longer apply, if they do not."""
        frozen_at, freeze = self.latest(actions.Freeze)
        if freeze is None:
            return None
        if self.latest(actions.Thaw)[0] > frozen_at:
            return "The guesses have been learned anew"
        if changed := set(freeze.premises) ^ set(premises(self.standing)):
            return UPSETS[type(self.log[max(changed) - 1].action)]
        # A check may bring a new class. After the last one, a new class is one that no check knew.
        concluded_at, claim = self.latest(actions.Conclude)
        now = set(self.state.by_id)
        known = set(claim.classes) if claim and concluded_at > frozen_at else now
        if not set(freeze.classes) <= now <= known:
            return UPSETS[actions.DeleteClass]
        return None if isinstance(self.state.goal, Accuracy) else "The goal was dropped"


def first_read(entries: Sequence[Entry], size: int) -> Array:
    """(n,) the number of the first of `entries` to label or skip each row, or `NEVER`."""
    times = np.full(size, NEVER)
    for number, action, *_ in reversed(entries):
        if isinstance(action, actions.Label | actions.Skip):
            rows = np.asarray(action.rows, np.intp)
            times[rows[rows < size]] = number
    return times


def premises(standing: Sequence[Entry]) -> list[int]:
    """The numbers of the edits on which guesses rest, other than answers."""
    return [number for number, action, *_ in standing if type(action) in UPSETS and _bears(action)]


def _bears(action: actions.Action) -> bool:
    return not isinstance(action, actions.Configure) or set(action.changes) != {"strategy"}
