"""What each person said about the rows, and the one label that follows from it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.loop.votes import tally

OPEN, SKIPPED = -1, -2
"""The marks of a row with no label. One with a label is marked by its source's place in GIVEN."""


class Said(NamedTuple):
    """Statements about the rows, each array (n,)."""

    labels: Array
    """A class's ID, or -1."""
    marks: Array
    since: Array
    """The number of the entry that first labeled the row, which orders the answers; else 0."""
    at: Array
    """The number of the entry that last said anything about the row, or 0."""
    ruled: Array
    """Whether the label is a ruling on other people's answers, which no vote overturns."""

    @classmethod
    def nothing(cls, size: int) -> "Said":
        blanks = (-1, np.int32), (OPEN, np.int8), (0, np.int32), (0, np.int32), (False, bool)
        return cls(*(np.full(size, blank, kind) for blank, kind in blanks))


class Consensus(NamedTuple):
    agreed: Said
    shared: Array
    """The rows that several people have labeled."""
    disputed: Array
    """Those of them on which people differ, with no ruling. Their label follows from the votes."""
    records: dict[str, tuple[float, int]]
    """By person, how many of their answers to the shared rows look right, and out of how many."""


def consensus(said: Mapping[str, Said], size: int, classes: int) -> Consensus:
    """It does not depend on the order in which people came."""
    if len(said) < 2:
        nothing = np.zeros(0, np.intp)
        return Consensus(
            next(iter(said.values()), None) or Said.nothing(size), nothing, nothing, {}
        )
    people = sorted(said)
    spoken = np.flatnonzero(sum(each.at > 0 for each in said.values()))
    words = Said(
        *(
            np.array([a[spoken] for a in field])
            for field in zip(*map(said.get, people), strict=True)
        )
    )
    voted = words.labels >= 0
    is_shared = voted.sum(axis=0) > 1
    answers = words.labels[:, is_shared]
    rulings = _unanimous(np.where(words.ruled[:, is_shared], answers, -1))
    votes = tally(answers, rulings, classes)
    labels = words.labels.max(axis=0)
    labels[is_shared] = votes.winners

    # The last word for that label speaks for the row. With no label, anybody's skip does.
    speaker = np.where(words.labels == labels, words.at, -1).argmax(axis=0), np.arange(len(spoken))
    agreed = Said.nothing(size)
    for whole, field in zip(agreed, words, strict=True):
        whole[spoken] = field[speaker]
    agreed.marks[spoken] = np.where(labels >= 0, agreed.marks[spoken], words.marks.min(axis=0))
    agreed.since[spoken] = np.where(voted, words.since, words.since.max(axis=0)).min(axis=0)
    shared = spoken[is_shared]
    disputed = shared[(_unanimous(answers) < 0) & (rulings < 0)]
    records = zip(votes.right.tolist(), votes.answered.tolist(), strict=True)
    return Consensus(agreed, shared, disputed, dict(zip(people, records, strict=True)))


def _unanimous(answers: Array) -> Array:
    """(rows,) the class on which all who answered agree, or else -1."""
    highest = answers.max(axis=0)
    return np.where(((answers < 0) | (answers == highest)).all(axis=0), highest, -1)
