"""This module estimates how often a model is right on new rows, from rows that it never saw.

Chosen questions are the hard rows, and random checks are drawn from the rest. New rows are like
both together, so each is a stratum with its own sample.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from sslviz.arrays import Array
from sslviz.goals.attempt import Attempt
from sslviz.goals.audit import audits_of
from sslviz.phrases import counted
from sslviz.result import Result
from sslviz.stats.drawing import NEVER
from sslviz.stats.sequential import ALPHA

FEWEST_CHECKS = 10


class Score(NamedTuple):
    """This is an accuracy with its 95% interval, measured on so many rows."""

    accuracy: float
    low: float
    high: float
    rows: int

    def __str__(self) -> str:
        low, high = np.floor(1000 * self.low) / 1000, np.ceil(1000 * self.high) / 1000
        return (
            f"{self.accuracy:.1%} (from {low:.1%} to {high:.1%} with 95% confidence, "
            f"measured on {counted(self.rows, 'row')})"
        )


class Stratum(NamedTuple):
    """Of `size` rows, a random sample had `right` predicted right among `drawn`."""

    size: int
    right: int
    drawn: int

    @classmethod
    def of(cls, size: int, right: Array) -> "Stratum":
        return cls(size, int(right.sum()), len(right))


def score_of(*strata: Stratum) -> Score:
    """Weigh the strata by size. Each gets an exact binomial interval, at its share of the risk."""
    strata = tuple(each for each in strata if each.size)
    found = []
    for _, right, drawn in strata:
        level = 1 - ALPHA / len(strata)
        ends = binomtest(right, drawn).proportion_ci(level) if drawn else (0, 1)
        found.append((right / drawn if drawn else 0.5, *ends))
    middle, low, high = np.average(found, axis=0, weights=[each.size for each in strata]).tolist()
    return Score(middle, low, high, sum(each.drawn for each in strata))


class Checks(NamedTuple):
    """These `rows` are a random sample of `population` rows, which left out those `answered`."""

    rows: Array
    answers: Array
    """Each has the ID of its class here, or its set of tags, or -1 if nobody could tell."""
    population: int
    answered: Array


def random_checks(result: Result) -> Checks | None:
    """Return the largest random sample that a proof or an audit has had answered."""
    found = [*_of_proofs(result), *_of_audits(result)]
    largest = max(found, key=lambda each: np.count_nonzero(each.answers >= 0), default=None)
    return largest if largest and np.count_nonzero(largest.answers >= 0) >= FEWEST_CHECKS else None


def _of_proofs(result: Result) -> Sequence[Checks]:
    """A row that was read for its doubt before its turn came still has its place in the sample."""
    found = []
    for frozen in result.freezes:
        attempt = Attempt(result.ledger, frozen)
        order, read_at, first = attempt.sample.order, attempt.sample.read_at, attempt.rows.start
        order = order[read_at[order] > 0]
        drawn = order[np.cumsum(read_at[order] == NEVER) == 0]
        answers = np.where(attempt.trusted, attempt.given, -1)
        before = np.flatnonzero((read_at == 0) & attempt.trusted)
        found.append(Checks(first + drawn, answers[drawn], len(order), first + before))
    return found


def _of_audits(result: Result) -> Sequence[Checks]:
    found, state = [], result.state
    for audit in audits_of(result.ledger):
        if audit.count and not audit.waiting and audit.draw.size <= state.size:
            rows, asked = (np.array(x[: audit.count]) for x in (audit.draw.rows, audit.draw.asked))
            answers = np.where(state.answered[asked], state.labels[asked], -1)
            before = result.ledger.at(audit.number).state.answered
            before = np.flatnonzero(before & state.answered[: len(before)])
            found.append(Checks(rows, answers, audit.draw.population, before))
    return found
