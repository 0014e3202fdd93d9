"""What has been proved about a labeling, in words, and whether it still applies."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.loop.attempts import Attempt
from sslviz.loop.goals import Accuracy
from sslviz.loop.ledger import Ledger
from sslviz.phrases import counted, percent
from sslviz.proof.sequential import ALPHA


class Checks(NamedTuple):
    """The random checks in the order drawn, each array (T,). Classes are IDs, and -1 is none."""

    rows: Array
    guesses: Array
    answers: Array


@dataclass(frozen=True, eq=False)
class Statement:
    ledger: Ledger
    entry: int
    """The number of the entry that concluded it."""
    claim: actions.Conclude

    @property
    def sentence(self) -> str:
        return (
            f"At least {percent(self.claim.target)} of the {self.claim.rows:,} rows are right, "
            f"with {percent(1 - ALPHA)} confidence."
        )

    @property
    def assumption(self) -> str:
        return f"This counts the {counted(self.claim.given, 'given label')} as right."

    @cached_property
    def stale(self) -> str | None:
        """What has changed since, and what would renew it. None while it still applies."""
        attempts = self.ledger.attempts
        if not (attempt := attempts.current):
            if attempts.latest(actions.Thaw)[0] > self.entry:
                return f"{attempts.set_aside} since. It takes new random checks to renew it."
            return f"{attempts.set_aside} since. Undo that, or renew it with new random checks."
        if not attempt.shows(Accuracy(self.claim.target).allowed(self.claim.rows)):
            return "Answers have changed since. It takes more checks to renew it."
        if attempt.digest != self.claim.labels:
            return "Labels have changed since. If the changes are right, renewing takes no check."
        return None

    @cached_property
    def attempt(self) -> Attempt:
        """As it was at the conclusion. This replays the log."""
        attempt = self.ledger.at(self.entry).attempts.current
        assert attempt
        return attempt

    @property
    def checks(self) -> Checks:
        rows = self.attempt.drawn[0]
        return Checks(rows, self.attempt.guesses[rows], self.attempt.state.labels[rows])

    @property
    def method(self) -> list[str]:
        """Sentences for a reader who was not there."""
        attempt, claim = self.attempt, self.claim
        drawn, missed = len(attempt.draws), int(attempt.draws.faulty.sum())
        frozen = int(np.count_nonzero(attempt.read_at))
        others = frozen - len(attempt.unread) - drawn
        return [
            f"After {counted(claim.rows - frozen, 'answer')}, the guesses for the other "
            f"{counted(frozen, 'row')} were frozen. Each later answer changed only its own row.",
            f"Of these, {drawn:,} were drawn at random and asked about with the guess hidden. "
            f"The guess was wrong in {missed:,}.",
            f"Another {others:,} were read because their guess was doubtful, or by choice. "
            f"The guess was wrong in {attempt.found - missed:,}.",
            f"A row that was skipped counts as wrong, and there were {len(attempt.unknown):,}. "
            + self.assumption,
            f"That more than {Accuracy(claim.target).allowed(claim.rows):,} of all rows are wrong "
            "was rejected by a sequential test for sampling without replacement, which holds at "
            "whatever moment one stops (Waudby-Smith and Ramdas 2020).",
            f"This was attempt {attempt.number + 1}, at a risk of {attempt.alpha:.2%}. "
            f"All attempts together risk at most {percent(ALPHA)}.",
        ]


def statement_of(ledger: Ledger) -> Statement | None:
    """The latest, whether or not it is stale."""
    number, claim = ledger.attempts.latest(actions.Conclude)
    return Statement(ledger, number, claim) if claim else None
