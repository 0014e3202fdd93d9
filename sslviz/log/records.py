"""Each person has a record of their latest annotation of each row.

An annotation changes only its author's records, and a merged or deleted class is resolved when a
record is read. So undo puts a few records back, however long the log is and whoever worked since.
"""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple, TypeAlias

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError, check_choice
from sslviz.log.annotations import LABELS, OWNER, Annotation, Kind, Numbers
from sslviz.log.schema import Schema
from sslviz.provenance import GIVEN

RECORD = np.dtype(
    [
        ("label", "i4"),  # A class's ID, or -1.
        ("since", "i4"),  # The entry that first labeled the row, which orders the labels.
        ("at", "i4"),  # The entry that last said anything about the row, or 0.
        ("first_answer", "i4"),
        ("answers", "u1"),  # How often the person was asked about this row alone.
        ("kind", "i1"),
        ("source", "i1"),  # A place in GIVEN.
        ("is_vote", "?"),
        ("skipped", "?"),
        ("reviewed", "?"),  # The person looked at an earlier label, and kept or changed it.
    ],
    align=True,
)


class Slot(Enum):
    own = "own"
    ruling = "ruling"
    clearing = "clearing"
    """Its `at` is when the owner last removed a row's labels. Earlier records are void."""


Records: TypeAlias = Mapping[tuple[str, Slot], Array]
"""By person and slot, these are (n,) arrays of RECORD."""
CLEARINGS = OWNER, Slot.clearing


class Patch(NamedTuple):
    """A patch holds the records that an annotation replaced."""

    key: tuple[str, Slot]
    rows: Array
    before: Array


def blank(size: int) -> Array:
    records = np.zeros(size, RECORD)
    records["label"] = -1
    return records


def standing(records: Records, key: tuple[str, Slot], rows: Array, schema: Schema) -> Array:
    """Return a copy of these rows' records, as merges, deletions and clearings have left them."""
    if key not in records:
        return blank(len(rows))
    found = records[key].take(rows)
    labels = schema.successors(found["label"])
    void = (labels < 0) & (found["label"] >= 0)
    if CLEARINGS in records:
        void |= found["at"] < records[CLEARINGS]["at"][rows]
    found["label"] = labels
    found[void] = blank(1)
    return found


class Recorder:
    """A recorder applies annotations. It copies a person's records once, if at all."""

    def __init__(self, records: Records) -> None:
        self.records = dict(records)
        self._copied: set[tuple[str, Slot]] = set()

    def resize(self, size: int) -> None:
        for key, records in self.records.items():
            if len(records) != size:
                self.records[key] = np.append(records[:size], blank(max(size - len(records), 0)))

    def restore(self, patches: list[Patch]) -> None:
        for key, rows, before in reversed(patches):
            self._writable(key, 0)[rows] = before

    def write(self, annotation: Annotation, who: str, at: int, schema: Schema) -> list[Patch]:
        """Record the annotation as made by the entry `at`, and return what undoes that."""
        kind, rows = annotation.kind, _checked(annotation.rows, schema.size)
        if annotation.field:
            raise InputError(f"There is no field {annotation.field}.")
        own = standing(self.records, (who, Slot.own), rows, schema)
        overrules = annotation.overrules and who == OWNER
        new, rules = blank(len(rows)), np.full(len(rows), kind == Kind.ruling)
        if kind in LABELS:
            new = _labeled(own, annotation, at, schema)
            rules |= overrules and self._others_voted(who, rows, schema)
        elif kind == Kind.skip:
            new = own
            new["skipped"], new["answers"] = True, new["answers"] + (new["answers"] == 1)
        new["at"] = at

        votes = ~rules | annotation.as_vote
        patches = [self._put((who, Slot.own), rows[votes], new[votes], schema)]
        if kind != Kind.skip and (rules.any() or (who, Slot.ruling) in self.records):
            rulings = np.where(rules, new, blank(1))
            patches.append(self._put((who, Slot.ruling), rows, rulings, schema))
        if kind == Kind.removal and overrules:
            patches.append(self._put(CLEARINGS, rows, new, schema))
        return patches

    def _others_voted(self, who: str, rows: Array, schema: Schema) -> Array:
        voted = np.zeros(len(rows), bool)
        for key in self.records:
            if key[0] != who:
                voted |= standing(self.records, key, rows, schema)["is_vote"]
        return voted

    def _put(self, key: tuple[str, Slot], rows: Array, new: Array, schema: Schema) -> Patch:
        records = self._writable(key, schema.size)
        patch = Patch(key, rows, records[rows])
        records[rows] = new
        return patch

    def _writable(self, key: tuple[str, Slot], size: int) -> Array:
        if key not in self._copied:
            self._copied.add(key)
            old = self.records.get(key)
            # NumPy copies plain bytes many times as quickly as it copies fields.
            self.records[key] = blank(size) if old is None else old.view("u1").copy().view(RECORD)
        return self.records[key]


def _labeled(old: Array, annotation: Annotation, at: int, schema: Schema) -> Array:
    """Return the records that follow `old`. A bulk label that repeats an answer leaves it one."""
    check_choice("source", annotation.exported_source, GIVEN)
    labels = np.asarray(annotation.values, np.int32)
    for id in np.unique(labels).tolist():
        schema.find(id)
    seen, had_label = annotation.kind in (Kind.answer, Kind.ruling), old["label"] >= 0
    new = blank(len(old))
    new["label"], new["since"] = labels, np.where(had_label, old["since"], at)
    new["kind"] = Kind.answer if seen else annotation.kind
    new["source"] = GIVEN.index(annotation.exported_source)
    new["is_vote"] = seen or annotation.as_vote
    new["reviewed"] = had_label & annotation.overrules & seen
    if seen and len(old) == 1:
        new["answers"] = np.minimum(old["answers"], 9) + 1
        new["first_answer"] = np.where(old["answers"], old["first_answer"], labels)
    repeats = (old["kind"] == Kind.answer) & (old["label"] == labels) & ~new["is_vote"]
    new[repeats] = old[repeats]
    return new


def _checked(rows: Numbers, size: int) -> Array:
    checked = np.asarray(rows)
    if checked.ndim != 1 or (checked.size and checked.dtype.kind not in "iu"):
        raise InputError(f"Rows are given by their whole numbers, not as {rows!r:.60}.")
    outside = checked[(checked < 0) | (checked >= size)]
    if outside.size:
        raise InputError(f"There is no row {outside[0]}. Use 0 to {size - 1}.")
    return checked.astype(np.intp)
