"""A statement is what an attempt has proved of a batch.

It is stale once those labels differ, or the answers that it rests on are withdrawn.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sslviz.goals.attempt import Attempt
from sslviz.goals.goal import TEST, Claim
from sslviz.log import Ledger, actions
from sslviz.log.freezes import freezes_in_force, overlap
from sslviz.log.schema import Schema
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
        right = right_in_words(self.ledger.schema)
        return f"At least {share} of {rows} are {right}, with {confidence} confidence."

    @property
    def assumption(self) -> str:
        state, rows = self.ledger.state, slice(self.rows.start, self.rows.stop)
        answers = int(np.count_nonzero(state.answered[rows]))
        others = int(np.count_nonzero(state.labels[rows] >= 0)) - answers
        said = f"This assumes that the answers about {counted(answers, 'row')} are right."
        if others and self.proved.trusted_all:
            return f"{said} It assumes the same of {counted(others, 'imported or bulk label')}."
        if others:
            return f"{said} Imported, bulk and disputed labels ({others:,}) are not taken on trust."
        return said

    @cached_property
    def stale(self) -> str | None:
        """It says what has changed since, and what would renew it."""
        if not self.attempt:
            schema = self.ledger.schema
            changed = "tags" if schema.is_about_tags else "classes"
            return (
                f"A change to the {changed} or the goal has changed the labels. "
                "Undo that change, or renew the proof."
            )
        attempt = self.attempt
        if self.proved.trusted_all:
            attempt = Attempt(self.ledger, attempt.frozen, trusts_all=True)
        if not attempt.shows(Accuracy(self.proved.share)):
            return "Some answers or labels have changed. Renewing the proof takes more checks."
        if attempt.digest != self.proved.digest:
            return (
                "Some labels have changed. If you meant that, renew the proof: it takes no checks."
            )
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
            self.stale and f"This proof is out of date. {self.stale}",
            list(zip(names(attempt.labels[rows]), names(answers), strict=True)),
        )


def right_in_words(schema: Schema) -> str:
    """Say in what sense rows are right."""
    if schema.tag is not None:
        return f"right about the tag “{schema.tag}”"
    return "right in all their tags" if schema.has_tags else "right"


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
        f"After the answers about {counted(len(attempt.rows) - frozen, 'row')}, the labels of the "
        f"other {frozen:,} were frozen. From then on, an answer changed only its own row.",
        drawn and f"Random checks, with the label hidden, covered {_tally(drawn, missed)}.",
        others
        and f"Checks of doubtful or chosen rows covered {_tally(others, attempt.found - missed)}.",
        unknown and f"Skipped or disputed rows count as wrong. That applies to {unknown:,}.",
        attempt.found
        and "A checked row now has its answer as its label, so the wrong labels that were found "
        "are corrected.",
        f"In all, {len(attempt.rows) - frozen:,} + {drawn + others:,} + {len(attempt.unread):,} = "
        f"{counted(len(attempt.rows), 'row')} were read before the freeze, checked after it, and "
        "never read.",
    ]
    if len(attempt.unread) + unknown <= allowed:
        sentences += [
            f"The target allows {counted(allowed, 'wrong row')}. It holds even if every row that "
            "nobody checked is wrong."
        ]
    else:
        sentences += [
            f"The random checks rule out more than {counted(allowed, 'wrong row')} in the end, "
            f"which is {allowed / len(attempt.rows):.1%} of the {len(attempt.rows):,}. {TEST}.",
            f"This was attempt {attempt.frozen.attempt + 1}. Its chance of a false claim is at "
            f"most {100 * attempt.alpha:.2g}%, and that of all attempts together is at most "
            f"{percent(ALPHA)}.",
        ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]


def _tally(rows: int, wrong: int) -> str:
    return f"{counted(rows, 'row')} and found {counted(wrong, 'wrong label')}"
