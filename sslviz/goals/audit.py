"""An audit has the person label a random sample of the inferred rows, with the predictions hidden.

The draw is an entry in the log. The answers are ordinary ones after it, so they spread, survive a
crash and can be undone like any other. It has a page of its own, and so runs beside any goal.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.goals.goal import Check, Claim
from sslviz.goals.statement import right_in_words
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.annotations import SEEN, Kind
from sslviz.log.classes import Name
from sslviz.log.freezes import freezes_in_force
from sslviz.log.targets import Recall
from sslviz.phrases import counted
from sslviz.result import Question, Result
from sslviz.stats.interval import share_right

TITLE = "Audit"
MOST_ROWS = 2000
"""So many are drawn at the start, for the audit to be extended later."""


@dataclass(frozen=True, eq=False)
class Audit:
    ledger: Ledger
    number: int
    """This entry began it, and is its ID."""
    draw: actions.StartAudit
    count: int
    models: str = ""
    """This is the key of the guesses that language models have made by now."""

    @property
    def asked(self) -> list[int]:
        return list(dict.fromkeys(map(int, self.draw.asked[: self.count])))

    @cached_property
    def answers(self) -> dict[int, int | None]:
        """By row, this is the first answer since the draw. None stands for "cannot tell"."""
        answers: dict[int, int | None] = {}
        later = (entry for entry in self.ledger.standing() if entry.number > self.number)
        for each in (each for entry in later for each in actions.annotations_of(entry.action)):
            if each.kind in (*SEEN, Kind.skip):
                for row, answer in zip_longest(each.rows, each.values):
                    answers.setdefault(int(row), answer)
        return {row: answers[row] for row in self.asked if row in answers}

    @property
    def waiting(self) -> list[int]:
        """These rows have no answer yet. The audit is over when there are none."""
        return [row for row in self.asked if row not in self.answers]

    @property
    def spare(self) -> int:
        """It can be extended by so many rows."""
        return len(self.draw.rows) - self.count

    @cached_property
    def checks(self) -> list[Check]:
        """Once it is over, each row has its prediction and its answer here, by today's names."""
        pairs = zip(self.draw.predictions[: self.count], self.draw.asked, strict=False)
        return [(self._name(id), self._name(self.answers[int(row)])) for id, row in pairs]

    @property
    def tally(self) -> tuple[int, int, int]:
        """So many predictions were right, so many wrong, and of so many nobody could tell."""
        right = sum(predicted == answer for predicted, answer in self.checks)
        unsure = sum(answer is None for _, answer in self.checks)
        return right, self.count - right - unsure, unsure

    @property
    def interval(self) -> tuple[float, float]:
        right, _, unsure = self.tally
        return share_right(right, unsure, self.count, self.draw.population)

    @cached_property
    def stale(self) -> str | None:
        """It says why the predictions are no longer the audited ones, but for its own answers."""
        before = self.ledger.at(self.number)
        then, now = before.state, self.ledger.state
        if now.size != self.draw.size or now.additions != then.additions:
            return "The rows have changed"
        own = list(self.answers)
        if not np.array_equal(np.delete(then.labels, own), np.delete(now.labels, own)):
            return "The labels have changed"
        if (frozen := _freezing_all(before)) and frozen == _freezing_all(self.ledger):
            return None
        if self.models != self.draw.models:
            return "A language model's guesses have changed"
        changed = _predicting_by(then, then) != _predicting_by(now, then)
        return "The classes or settings have changed" if changed else None

    def claim(self) -> Claim:
        (right, wrong, unsure), (low, high) = self.tally, self.interval
        low, high = math.floor(1000 * low) / 1000, math.ceil(1000 * high) / 1000
        predictions = counted(self.draw.population, "prediction")
        either = f" In {unsure:,} nobody could tell, and the range allows for either."
        return Claim(
            TITLE,
            f"Between {low:.1%} and {high:.1%} of the {predictions} were "
            f"{right_in_words(self.ledger.schema)}, with 95% confidence.",
            "This is about the predictions when the audit began, and not about the given labels.",
            [
                f"Of the {predictions}, {self.count:,} were drawn at random. A person answered "
                "each without seeing the prediction.",
                f"The prediction was right in {right:,} and wrong in {wrong:,}."
                + (either if unsure else ""),
                "The range is a confidence sequence for sampling without replacement, so it is "
                "valid whenever the checks stop (Waudby-Smith and Ramdas 2020).",
            ],
            self.stale and f"This audit is out of date. {self.stale} since.",
            self.checks,
        )

    def _name(self, id: int | None) -> Name:
        schema = self.ledger.schema
        if id is None:
            return None
        if now := schema.by_id.get(schema.successor(int(id))):
            return now.name
        gone = schema.every_class.get(id) or self.ledger.schema_at(self.number).every_class[id]
        return f"{gone.name} (deleted)"


class AuditGoal:
    leads = False

    def __init__(self, result: Result) -> None:
        self._ledger, self._models = result.ledger, result.models.key

    def status(self) -> None:
        return None

    def questions(self, count: int) -> list[Question]:
        return [Question(row, "An audit", blind=True) for row in self.blind_rows()[:count]]

    def beliefs(self) -> None:
        return None

    def blind_rows(self) -> list[int]:
        audit = under_way(self._ledger)
        return audit.waiting if audit else []

    def due_step(self, seed: Callable[[], int]) -> None:
        return None

    def claims(self) -> list[Claim]:
        audits = audits_of(self._ledger, self._models)
        finished = (each for each in audits if each.count and not each.waiting)
        return [audit.claim()] if (audit := next(finished, None)) else []


def audits_of(ledger: Ledger, models: str = "") -> list[Audit]:
    """Return them all, the latest first. One that was put aside has a count of 0."""
    audits: list[Audit] = []
    for number, step, *_ in ledger.steps:
        if isinstance(step, actions.StartAudit):
            audits.insert(0, Audit(ledger, number, step, step.count, models))
        elif isinstance(step, actions.ResizeAudit) and audits:
            audits[0] = Audit(ledger, audits[0].number, audits[0].draw, step.count, models)
    return audits


def under_way(ledger: Ledger) -> Audit | None:
    """One whose rows were taken out of the project again cannot go on."""
    audit = next(iter(audits_of(ledger)), None)
    return audit if audit and audit.draw.size <= ledger.state.size and audit.waiting else None


def next_audit(result: Result, count: int, seed: int) -> actions.StartAudit | actions.ResizeAudit:
    """Check `count` more rows. The same predictions keep their draw, so nobody can fish for one."""
    if result.state.has_tags:
        raise InputError("An audit is about one tag. Choose the tag first.")
    if not 1 <= count <= MOST_ROWS:
        raise InputError(f"An audit takes from 1 to {MOST_ROWS:,} rows, not {count:,}.")
    for latest in audits_of(result.ledger, result.models.key)[:1]:
        if latest.spare and not latest.stale:
            return actions.ResizeAudit(latest.count + min(count, latest.spare))
    if not len(inferred := result.inferred_rows):
        raise InputError("No row has a prediction, so there is nothing to audit.")
    rows = np.random.default_rng(seed).choice(inferred, min(MOST_ROWS, len(inferred)), False)
    sizes = min(count, len(rows)), result.state.size, len(inferred)
    drawn = rows, result.row_classes[rows], _first_alike(result, rows)
    return actions.StartAudit(*sizes, *drawn, result.models.key)


def confusions(checks: list[Check]) -> list[tuple[Name, Name, int]]:
    """Return each wrong label with its answer and its count, the commonest first."""
    wrong = Counter(pair for pair in checks if pair[1] not in (pair[0], None))
    return [(label, answer, count) for (label, answer), count in wrong.most_common()]


def _freezing_all(ledger: Ledger) -> list[int]:
    """Return the entries that froze the labels, if they leave no row to be predicted anew."""
    freezes = freezes_in_force(ledger)
    rows = sum(len(each.freeze.rows) for each in freezes)
    return [each.number for each in freezes] if rows == ledger.state.size else []


def _predicting_by(state: Labeling, then: Labeling) -> object:
    """Return what predictions follow from, but for labels and the classes typed since `then`."""
    classes = [
        (each.id, each.wording, each.merged_into)
        for each in state.every_class.values()
        if each.wording or each.id in then.every_class
    ]
    settings = state.settings
    sought = state.target.id if isinstance(state.target, Recall) else None
    changes = state.reverted_at, state.split_at
    return classes, settings.graph, settings.rule, settings.refit, changes, sought


def _first_alike(result: Result, rows: Array) -> Array:
    """Copies may differ in a column that is only shown, and then their answers may differ too."""
    graph, dataset = result.graph, result.dataset
    first: dict[Hashable, int] = {}
    asked = []
    for row, node in zip(rows, graph.node_of[rows], strict=True):
        look = graph.counts[node] > 1 and dataset and repr(dataset.item(row))
        asked.append(first.setdefault((node, look), row))
    return np.array(asked)
