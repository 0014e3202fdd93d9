"""A statement is what an attempt has proved of a batch.

It is stale once those labels differ, or the answers that it rests on are withdrawn.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sslviz.goals.attempt import Attempt
from sslviz.goals.goal import Claim
from sslviz.log import Ledger, actions
from sslviz.log.freezes import freezes_in_force, overlap
from sslviz.log.targets import Accuracy
from sslviz.phrases import counted, percent
from sslviz.stats.sequential import ALPHA


@dataclass(frozen=True, eq=False)
class Statement:
    ledger: Ledger
    number: int
    """This entry concluded it."""
    proved: actions.Conclude
    attempt: Attempt | None
    """This is its attempt as it stands now, if the labels are still frozen by that."""

    @property
    def rows(self) -> range:
        return range(self.proved.first, self.proved.first + self.proved.count)

    @property
    def sentence(self) -> str:
        rows = f"the {len(self.rows):,} rows"
        if len(self.rows) < self.ledger.state.size:
            rows += f" from {self.rows.start + 1:,} to {self.rows.stop:,}"
        share, confidence = percent(self.proved.share), percent(1 - ALPHA)
        return f"At least {share} of {rows} are right, with {confidence} confidence."

    @property
    def assumption(self) -> str:
        state, rows = self.ledger.state, slice(self.rows.start, self.rows.stop)
        answers = int(np.count_nonzero(state.answered[rows]))
        others = int(np.count_nonzero(state.labels[rows] >= 0)) - answers
        said = f"This takes the {counted(answers, 'answered row')} as right."
        if others and self.proved.trusted_all:
            return (
                f"{said} It takes {counted(others, 'other given label')} as right too, unchecked."
            )
        if others:
            return f"{said} The {counted(others, 'other given label')} got no such trust."
        return said

    @cached_property
    def stale(self) -> str | None:
        """It says what has changed since, and what would renew it."""
        if not self.attempt:
            return (
                "The classes or the goal have changed since, and the labels with them. "
                "Undo that, or renew the proof."
            )
        attempt = self.attempt
        if self.proved.trusted_all:
            attempt = Attempt(self.ledger, attempt.frozen, trusts_all=True)
        if not attempt.shows(Accuracy(self.proved.share)):
            return "Answers or labels have changed since. It takes more checks to renew it."
        if attempt.digest != self.proved.digest:
            return "Labels have changed since. If the changes are right, renewing takes no check."
        return None

    def claim(self) -> Claim:
        """This replays the log, to tell the attempt as it was when it ended."""
        then = self.ledger.at(self.number)
        frozen = next(f for f in freezes_in_force(then) if f.freeze.first == self.proved.first)
        attempt, names = Attempt(then, frozen, self.proved.trusted_all), then.state.names
        rows = attempt.sample.checked
        answers = np.where(attempt.trusted[rows], attempt.given[rows], -1)
        return Claim(
            "Proof of accuracy",
            self.sentence,
            self.assumption,
            _method(attempt, Accuracy(self.proved.share).allowed(self.proved.count)),
            self.stale and f"Out of date: this is not about today's labels. {self.stale}",
            list(zip(names(attempt.labels[rows]), names(answers), strict=True)),
        )


def statements_of(ledger: Ledger, attempts: list[Attempt]) -> list[Statement]:
    """Return the latest for each batch that is still there, stale or not, in the rows' order."""
    found: list[Statement] = []
    for number, step, *_ in ledger.steps:
        if isinstance(step, actions.Conclude):
            own = (a for a in attempts if a.rows.start == step.first and a.frozen.number < number)
            new = Statement(ledger, number, step, next(own, None))
            found = [*(each for each in found if not overlap(each.rows, new.rows)), new]
    present = (each for each in found if each.rows.stop <= ledger.state.size)
    return sorted(present, key=lambda each: each.rows.start)


def _method(attempt: Attempt, allowed: int) -> list[str]:
    drawn, missed = len(attempt.draws), int(attempt.draws.faulty.sum())
    frozen, unknown = int(np.count_nonzero(attempt.sample.read_at)), len(attempt.unknown)
    others = frozen - len(attempt.unread) - drawn
    sentences = [
        f"With {counted(len(attempt.rows) - frozen, 'row')} answered, the labels of the other "
        f"{frozen:,} were frozen. Each later answer changed only its own row.",
        drawn and f"Drawn at random, and asked with the label hidden: {_tally(drawn, missed)}.",
        others and f"Read as doubtful, or by choice: {_tally(others, attempt.found - missed)}.",
        unknown and f"Skipped or disputed, and so counted as wrong: {counted(unknown, 'row')}.",
    ]
    if len(attempt.unread) + unknown <= allowed:
        sentences += [f"The target allows {allowed:,} wrong, and no more than that are unread."]
    else:
        sentences += [
            f"The random checks rule out more than {allowed:,} wrong rows, by a sequential test "
            "for sampling without replacement, which holds whenever one stops.",
            f"This was attempt {attempt.frozen.attempt + 1}, at a risk of "
            f"{100 * attempt.alpha:.2g}%. All attempts together risk at most {percent(ALPHA)}.",
        ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]


def _tally(rows: int, wrong: int) -> str:
    return f"{counted(rows, 'row')}, with {counted(wrong, 'wrong label')}"
