"""A labeling is the state that the log leads to: what each person said, and each row's label.

A ruling comes first, then the vote among the answers, and then the latest bulk or imported label.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.log.annotations import Kind
from sslviz.log.records import CLEARINGS, Records, Slot, blank, standing
from sslviz.log.schema import Schema
from sslviz.log.votes import tally


class Consensus(NamedTuple):
    agreed: Array
    """(n,) Each row has the record of the last word for its label."""
    answered: Array
    """(n,) It says whether a person saw the row and gave it its label, and nobody disputes that."""
    shared: Array
    """Several people have voted on these rows."""
    disputed: Array
    """People differ on these rows, and there is no ruling."""
    track_records: dict[str, tuple[float, int]]
    """By person, this is how many of their votes on shared rows look right, out of how many."""


@dataclass(frozen=True, eq=False)
class Labeling(Schema):
    """It never changes, so any thread may read it."""

    records: Records = field(default_factory=dict)

    @cached_property
    def people(self) -> list[str]:
        return sorted(who for who, slot in self.records if slot == Slot.own)

    def said(self, who: str, rows: Array, slot: Slot = Slot.own) -> Array:
        """Return this person's standing records of the rows."""
        return standing(self.records, (who, slot), rows, self)

    def votes(self, who: str, rows: Array) -> Array:
        """Return the class for which this person voted in each row, or -1."""
        said = self.said(who, rows)
        return np.where(said["is_vote"], said["label"], -1)

    def is_ruled(self, rows: Array) -> Array:
        rulings = (self.said(who, rows, Slot.ruling)["label"] >= 0 for who in self.people)
        return np.any([np.zeros(len(rows), bool), *rulings], axis=0)

    def rows_with(self, id: int) -> Array:
        """Return the rows that were given this class."""
        return np.flatnonzero(self.labels == id)

    @cached_property
    def class_sizes(self) -> dict[int, int]:
        """By ID, so many rows were given each class."""
        return dict(enumerate(np.bincount(self.labels[self.labels >= 0]).tolist()))

    def given_over(self, others: Array, first: int = 0) -> Array:
        """Return other labels of the rows from `first` on, with the given ones in their places."""
        given = self.labels[first : first + len(others)]
        return np.where(given >= 0, given, others)

    def asked_again(self, who: str) -> Array:
        """Return the rows that this person was asked about more than once."""
        return np.flatnonzero(self.records[who, Slot.own]["answers"] > 1)

    @cached_property
    def labels(self) -> Array:
        """(n,) Each row has the ID of its given class, or -1."""
        return self.agreed["label"].copy()

    @property
    def agreed(self) -> Array:
        return self.consensus.agreed

    @property
    def answered(self) -> Array:
        return self.consensus.answered

    @cached_property
    def skipped(self) -> Array:
        """(n,) It says whether a row was skipped and has no answer. It may have a bulk label."""
        skipped = self.agreed["skipped"] & ~self.answered
        skipped[self.consensus.disputed] = False
        return skipped

    @cached_property
    def is_open(self) -> Array:
        """(n,) It says whether a row has neither a label nor a skip."""
        return (self.labels < 0) & ~self.skipped

    @cached_property
    def unchecked(self) -> Array:
        """(n,) It says whether a row is neither answered, nor skipped, nor disputed."""
        unchecked = ~(self.answered | self.skipped)
        unchecked[self.consensus.disputed] = False
        return unchecked

    @cached_property
    def given(self) -> int:
        """So many rows have a given label. The count needs no vote, so a write can afford it."""
        cleared = self.records[CLEARINGS]["at"] if CLEARINGS in self.records else 0
        labeled = np.zeros(self.size, bool)
        for records in self.records.values():
            labeled |= (self.successors(records["label"]) >= 0) & (records["at"] >= cleared)
        return int(np.count_nonzero(labeled))

    @cached_property
    def consensus(self) -> Consensus:
        """It does not depend on the order in which people came."""
        agreed, answered = blank(self.size), np.zeros(self.size, bool)
        rows = np.flatnonzero(sum(records["at"] > 0 for records in self.records.values()))
        if not len(rows):
            return Consensus(agreed, answered, rows, rows, {})
        rulers = [who for who in self.people if (who, Slot.ruling) in self.records]
        keys = [(who, Slot.own) for who in self.people] + [(who, Slot.ruling) for who in rulers]
        said = np.stack([standing(self.records, key, rows, self) for key in keys])
        labels, at, count = said["label"].copy(), said["at"].copy(), len(self.people)
        votes = np.where(said["is_vote"][:count], labels[:count], -1)
        rulings, voters = _unanimous(labels[count:]), (votes >= 0).sum(axis=0)
        shared, each = voters > 1, np.arange(len(rows))

        won = labels[np.where(labels >= 0, at, 0).argmax(axis=0), each]
        won = np.where(voters > 0, votes.max(axis=0), won)
        counted = tally(votes[:, shared], rulings[shared], len(self.classes))
        won[shared] = counted.winners
        won = np.where(rulings >= 0, rulings, won)
        differ = shared & (_unanimous(votes) < 0)
        disputed = differ & (rulings < 0)

        backs = labels == won
        latest = np.where(backs, at + (said["is_vote"] << np.int64(32)), -1).argmax(axis=0)
        last = said.ravel().take(latest * len(rows) + each)
        last["skipped"] = said["skipped"].any(axis=0)
        last["since"] = np.where(labels >= 0, said["since"], last["since"]).min(axis=0)
        agreed.put(rows, last)
        seen = backs & (said["kind"] == Kind.answer)
        answered[rows] = np.where(differ, seen[count:].any(axis=0), seen.any(axis=0)) & ~disputed
        records = zip(counted.right.tolist(), counted.answered.tolist(), strict=True)
        track_records = dict(zip(self.people, records, strict=True))
        return Consensus(agreed, answered, rows[shared], rows[disputed], track_records)


def _unanimous(votes: Array) -> Array:
    """Return for each column the class on which all who voted agree, or else -1."""
    highest = votes.max(axis=0, initial=-1)
    return np.where(((votes < 0) | (votes == highest)).all(axis=0), highest, -1)
