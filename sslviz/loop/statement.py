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
from sslviz.stats.sequential import ALPHA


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
        allowed, skipped = Accuracy(claim.target).allowed(claim.rows), len(attempt.unknown)
        sentences = [
            f"With {counted(claim.rows - frozen, 'row')} answered, the guesses for the other "
            f"{frozen:,} were frozen. Each later answer changed only its own row.",
            drawn and f"Drawn at random, and asked with the guess hidden: {_tally(drawn, missed)}.",
            others and f"Read as doubtful, or by choice: {_tally(others, attempt.found - missed)}.",
            skipped and f"Skipped or disputed, and so counted as wrong: {counted(skipped, 'row')}.",
        ]
        if len(attempt.unread) + skipped <= allowed:
            sentences += [f"The target allows {allowed:,} wrong, and no more than that are unread."]
        else:
            sentences += [
                f"That more than {allowed:,} of all rows are wrong was rejected by a sequential "
                "test for sampling without replacement, which holds whenever one stops.",
                f"This was attempt {attempt.number + 1}, at a risk of {100 * attempt.alpha:.2g}%. "
                f"All attempts together risk at most {percent(ALPHA)}.",
            ]
        return [sentence for sentence in sentences if isinstance(sentence, str)]


def statement_of(ledger: Ledger) -> Statement | None:
    """The latest, whether or not it is stale."""
    number, claim = ledger.attempts.latest(actions.Conclude)
    return Statement(ledger, number, claim) if claim else None


def _tally(rows: int, wrong: int) -> str:
    return f"{counted(rows, 'row')}, with {counted(wrong, 'wrong guess')}"
