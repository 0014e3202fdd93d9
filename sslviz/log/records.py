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
from sslviz.log.annotations import LABELS, OWNER, SEEN, Annotation, Kind, Numbers
from sslviz.log.schema import Schema
from sslviz.log.tag_values import TagValues, Word, members, with_merged
from sslviz.provenance import GIVEN

RECORD = np.dtype(
    [
        ("label", "i4"),  # A class's ID, a place in a field's `TagValues`, or -1.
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

    def __init__(self, records: Records, values: TagValues) -> None:
        self.records, self.values = dict(records), values
        self._copied: set[tuple[str, Slot]] = set()

    @property
    def has_labels(self) -> bool:
        return any((records["label"] >= 0).any() for records in self.records.values())

    def fits(self, schema: Schema) -> bool:
        """Say whether the schema has all the rows and classes that the records speak of."""
        for records in self.records.values():
            used = set(np.unique(records["label"]).tolist()) - {-1}
            if schema.has_tags:
                used = {id for place in used for id in members(self.values[place].applying)}
            if records["at"][schema.size :].any() or not used <= schema.every_class.keys():
                return False
        return True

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
        own = standing(self.records, (who, Slot.own), rows, schema)
        overrules = annotation.overrules and who == OWNER
        if kind in LABELS and schema.has_tags:
            return self._write_tags(annotation, rows, who, at, schema)
        new, rules = blank(len(rows)), np.full(len(rows), kind == Kind.ruling)
        if kind in LABELS:
            rules |= overrules and self._others_voted(who, rows, schema)
            new = _labeled(own, _classes(annotation, schema), annotation, at)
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

    def _write_tags(
        self, annotation: Annotation, rows: Array, who: str, at: int, schema: Schema
    ) -> list[Patch]:
        """Do for each pair of a row and a tag what `write` does for a row. The others stay."""
        sets, about, heirs = _sets(annotation, schema), annotation.about, schema.heirs
        ruled = [about * (annotation.kind == Kind.ruling)] * len(rows)
        if annotation.overrules and who == OWNER:
            voted = self._tags_others_voted_on(who, rows, schema)
            ruled = [each | about & others for each, others in zip(ruled, voted, strict=True)]
        [made] = _labeled(blank(1), np.zeros(1, int), annotation, at)
        is_seen = annotation.kind in SEEN
        marks = at, int(made["kind"]), int(made["source"]), is_seen, is_seen & annotation.overrules

        def place(slot: Slot, before: int, applying: int, rules: int) -> int:
            value, tags = self.values[before], about & ~rules
            if slot == Slot.ruling:
                value, tags = value.without(with_merged(tags, heirs)), rules
            value = value.updated(applying, Word(tags, *marks), heirs)
            return self.values.place_of(value) if value.decided or not about else -1

        patches = []
        has_rulings = any(ruled) or (who, Slot.ruling) in self.records
        for slot in [Slot.own, Slot.ruling] if has_rulings else [Slot.own]:
            old = standing(self.records, (who, slot), rows, schema)
            cases = list(zip(old["label"].tolist(), sets, ruled, strict=True))
            places = {case: place(slot, *case) for case in dict.fromkeys(cases)}
            labels = np.array([places[case] for case in cases], np.int32)
            new = _labeled(old, labels, annotation, at)
            new["at"], new[labels < 0] = at, blank(1)
            changed = labels != old["label"]
            patches.append(self._put((who, slot), rows[changed], new[changed], schema))
        return patches

    def _tags_others_voted_on(self, who: str, rows: Array, schema: Schema) -> Array:
        voted = np.zeros(len(rows), object)
        for key in self.records:
            if key[0] != who:
                places = standing(self.records, key, rows, schema)["label"].tolist()
                voted |= np.array([self.values[p].merged(schema.heirs)[2] for p in places], object)
        return voted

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


def _classes(annotation: Annotation, schema: Schema) -> Array:
    if len(annotation.tags):
        raise InputError("This field takes one class for each row, and not a list of tags.")
    labels = np.asarray(annotation.values, np.int32)
    for id in np.unique(labels).tolist():
        schema.find(id)
    return labels


def _sets(annotation: Annotation, schema: Schema) -> list[int]:
    if len(annotation.tags) != len(annotation.rows):
        raise InputError("This field takes a list of tags for each row, and not one class.")
    sets = [int(each) for each in annotation.tags]
    for id in {id for tags in set(sets) for id in members(tags)}:
        schema.find(id)
    return sets


def _labeled(old: Array, labels: Array, annotation: Annotation, at: int) -> Array:
    """Return the records that follow `old`. A bulk label that repeats an answer leaves it one."""
    check_choice("source", annotation.exported_source, GIVEN)
    seen, had_label = annotation.kind in SEEN, old["label"] >= 0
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
