"""A ledger is the log of one field together with the state that it leads to.

An entry costs the same however long the log is. Only `Ledger.at` replays it.
"""

import secrets
import time
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import fields
from typing import Any, NamedTuple, Self, TypeAlias, cast

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.log import actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.annotations import LABELS, OWNER, Kind, Numbers
from sslviz.log.classes import Name, NewClass
from sslviz.log.labeling import Labeling
from sslviz.log.one_tag import start_of_view, viewed
from sslviz.log.records import Patch, Recorder, Records
from sslviz.log.schema import Schema
from sslviz.log.settings import Settings
from sslviz.log.tag_values import TagValues, as_set
from sslviz.log.tagging import Tagging
from sslviz.stats.drawing import NEVER


class _Done(NamedTuple):
    """This is an edit that stands, with what undoes it."""

    entry: Entry
    patches: list[Patch]


class Ledger:
    """It never changes, so any thread may read it. `then` makes a longer one."""

    def __init__(self, size: int, settings: Settings) -> None:
        self.start = self.schema = Schema(size, settings)
        self.state = Labeling(size, settings)
        self.tag_values = TagValues()
        self.entries: list[Entry] = []
        self.steps: list[Entry] = []
        """These entries set goals and drew samples. Undo takes none of them off this list."""
        self.baseline = 0
        """Undo does not pass this entry."""
        self.next_id = 0
        """The next new class gets this ID. That of an undone class is not used again."""
        self._done: dict[str, list[_Done]] = {}
        self._undone: dict[str, list[Entry]] = {}
        self.schema_edits: list[Entry] = []
        self._schemas = [(0, self.schema)]
        self._reads = np.zeros((0, 3), np.int32)  # Entry, row and kind, in the order of the log.
        self._views: dict[int, tuple[object, int, _TagLedger]] = {}

    @classmethod
    def of(cls, start: Schema) -> Self:
        """Return an empty one that begins with this schema."""
        ledger = cls(start.size, start.settings)
        ledger.start = ledger.schema = start
        ledger.state, ledger._schemas = _state(start, {}, ledger.tag_values), [(0, start)]
        return ledger

    @property
    def position(self) -> int:
        """This is the number of the last entry."""
        return self.entries[-1].number if self.entries else 0

    def then(self, *entries: Entry, repairing: bool = False) -> Self:
        """Return it with these entries at the end. One that cannot be done raises `InputError`.

        A log that is read from a file may have lost entries. With `repairing`, a class that it no
        longer introduces gets a name, and an entry that still cannot be done changes nothing.
        """
        extension = Extension(self, repairing)
        for entry in entries:
            extension.take(entry)
        return cast(Self, extension.finish())

    def doing(self, action: "actions.Action | Intent", origin: Origin = Origin()) -> "Ledger":
        """Return it with one more entry, or itself if the intent comes to nothing."""
        if not (done := action(self) if callable(action) else action):
            return self
        return self.then(Entry(self.position + 1, done, origin, time.time(), secrets.randbits(63)))

    def since(self, position: int) -> list[Entry]:
        return entries_since(self.entries, position)

    def at(self, position: int) -> "Ledger":
        """Replay the log up to that entry."""
        if not (later := len(self.since(position))):
            return self
        return Ledger.of(self.start).then(*self.entries[:-later], repairing=True)

    def of_tag(self, id: int) -> "Ledger":
        """Return the view of one tag as two classes. It is kept, to be extended next time."""
        id, schema = int(id), self.schema
        tag, merged = schema.find(id), [each for each, heir in schema.heirs.items() if heir == id]
        merges = (e for e in self.schema_edits if isinstance(e.action, actions.MergeClasses))
        merged_at = max((e.number for e in merges if e.action.into in (id, *merged)), default=0)  # type: ignore[union-attr]
        key, position, view = self._views.get(id, (None, 0, None))
        if not view or key != (tag, merged_at, merged):
            position, view = 0, _TagLedger.of(start_of_view(self.start, tag, merged_at))
        if position < self.position:
            parts = ((each, viewed(each.action, id, merged)) for each in self.since(position))
            view = view.then(
                *(e._replace(action=part) for e, part in parts if part), repairing=True
            )
            assert isinstance(self.state, Tagging)
            view.state, view.field = self.state.of_tag(id, view.schema), (self.start, self.entries)
            view.id, self._views[id] = id, ((tag, merged_at, merged), self.position, view)
        return view

    def schema_at(self, position: int) -> Schema:
        place = bisect_right(self._schemas, position, key=lambda pair: pair[0])
        return self._schemas[max(place - 1, 0)][1]

    def standing(self, last: int | None = None) -> list[Entry]:
        """Return the edits that are in force, or the `last` so many, the earliest first."""
        tail = slice(None if last is None else -last, None)
        edits = (done.entry for stack in self._done.values() for done in stack[tail])
        return sorted(edits, key=lambda entry: entry.number)[tail]

    def to_undo(self, who: str = OWNER) -> Entry | None:
        stack = self._done.get(who)
        return stack[-1].entry if stack and stack[-1].entry.number > self.baseline else None

    def to_redo(self, who: str = OWNER) -> Entry | None:
        return next(reversed(self._undone.get(who, [])), None)

    def first_read(self, kinds: Collection[Kind], after: int = 0) -> Array:
        """(n,) Return the first entry `after` that one to annotate each row so, or `NEVER`.

        Undo takes back an answer, but not that its row was read. To decide only some of a row's
        tags is not to read it.
        """
        entry, row, kind = self._reads.T
        counts = (
            (entry > after) & (row < self.schema.size) & np.isin(kind, list(kinds), kind="table")
        )
        times = np.full(self.schema.size, NEVER, np.int32)
        np.minimum.at(times, row[counts], entry[counts])
        return times

    def class_ids(self, names: Iterable[Name]) -> tuple[list[int], list[NewClass]]:
        """Return each name's class, and the new classes that this takes."""
        ids = {each.name: each.id for each in self.schema.classes}
        names = list(names)
        unknown = [name for name in dict.fromkeys(names) if name not in ids]
        new = [NewClass(id, name) for id, name in enumerate(unknown, self.next_id)]
        ids |= {each.name: each.id for each in new}
        return [ids[name] for name in names], new


class _TagLedger(Ledger):
    """This is the view of one tag. Only `Ledger.of_tag` may extend it, which sets its state."""

    id: int
    field: tuple[Schema, list[Entry]]
    """The field began with this schema, and has these entries."""

    def at(self, position: int) -> Ledger:
        start, entries = self.field
        earlier = [entry for entry in entries if entry.number <= position]
        return Ledger.of(start).then(*earlier, repairing=True).of_tag(self.id)


def entries_since(entries: list[Entry], position: int) -> list[Entry]:
    return entries[bisect_right(entries, position, key=lambda entry: entry.number) :]


def _state(schema: Schema, records: Records, values: TagValues) -> Labeling:
    parts = {each.name: getattr(schema, each.name) for each in fields(Schema)}
    if schema.has_tags:
        return Tagging(**parts, records=records, values=values)
    return Labeling(**parts, records=records)


class Extension:
    """It appends entries to a copy of a ledger, which nobody else sees until it is finished."""

    def __init__(self, old: Ledger, repairing: bool) -> None:
        self._repairing, self._recorder = repairing, Recorder(old.state.records, old.tag_values)
        self._reads, self._edited = [old._reads], False
        self._copied: set[str] = set()
        self.new = copy(old)
        for name, value in vars(old).items():
            if isinstance(value, list | dict):
                setattr(self.new, name, value.copy())

    def take(self, entry: Entry) -> None:
        new = self.new
        with suppress(*[InputError] * self._repairing):
            self._apply(entry)
        new.entries.append(entry)
        if new.schema is not new._schemas[-1][1]:
            new._schemas.append((entry.number, new.schema))

    def finish(self) -> Ledger:
        new = self.new
        new._reads = np.concatenate(self._reads)
        if self._edited:
            new.state = _state(new.schema, self._recorder.records, new.tag_values)
        return new

    def _apply(self, entry: Entry) -> None:
        new, action, who = self.new, entry.action, entry.origin.who
        if isinstance(action, actions.Edit):
            self._do(self._repaired(entry) if self._repairing else entry, entry.number)
            new._undone[who] = []
            self._note_reads(entry)
        elif isinstance(action, actions.Undo) and new.to_undo(who):
            self._undo(who)
        elif isinstance(action, actions.Redo) and (undone := new.to_redo(who)):
            self._do(undone, entry.number)
            new._undone[who] = new._undone[who][:-1]
        elif isinstance(action, actions.Baseline):
            new.baseline, new._undone = entry.number, {}
        if isinstance(action, actions.SamplingStep | actions.SetGoal):
            new.steps.append(entry)

    def _do(self, entry: Entry, at: int) -> None:
        new, who, patches = self.new, entry.origin.who, []
        schema = new.schema.after(entry)
        if schema.has_tags != new.schema.has_tags and self._recorder.has_labels:
            raise InputError("This field has labels already. Add another field for the tags.")
        self._recorder.resize(schema.size)
        for annotation in actions.annotations_of(entry.action) if schema.tag is None else ():
            patches += self._recorder.write(annotation, who, at, schema)
        if schema is not new.schema:
            new.schema, new.next_id = schema, max(new.next_id - 1, *schema.every_class, -1) + 1
            new.schema_edits.append(entry)
        self._stack(who).append(_Done(entry, patches))

    def _undo(self, who: str) -> None:
        new = self.new
        entry, patches = self._stack(who)[-1]
        edits = [each for each in new.schema_edits if each is not entry]
        schema = new.schema
        self._recorder.restore(patches)
        if len(edits) < len(new.schema_edits):
            schema = _schema_without_undone(new.start, edits, self._recorder)
        self._recorder.resize(schema.size)
        self._stack(who).pop()
        new.schema, new.schema_edits = schema, edits
        new._undone[who] = [*new._undone.get(who, []), entry]

    def _stack(self, who: str) -> list[_Done]:
        if who not in self._copied:
            self._copied.add(who)
            self.new._done[who] = self.new._done.get(who, [])[:]
        self._edited = True
        return self.new._done[who]

    def _note_reads(self, entry: Entry) -> None:
        if isinstance(entry.action, actions.AddRows):  # Earlier rows of these numbers were undone.
            reads = np.concatenate(self._reads)
            self._reads = [reads[reads[:, 1] < entry.action.first]]
        every = as_set(self.new.schema.by_id) if self.new.schema.has_tags else 0
        for each in actions.annotations_of(entry.action):
            if each.kind in LABELS and every & ~each.about:
                continue
            reads = np.full((len(each.rows), 3), [entry.number, 0, each.kind], np.int32)
            reads[:, 1] = each.rows
            self._reads.append(reads)

    def _repaired(self, entry: Entry) -> Entry:
        if not isinstance(action := entry.action, actions.Annotate):
            return entry
        used = {id for each in action.annotations for id in each.classes}
        lost = used - {*self.new.schema.every_class, *(each.id for each in action.new)}
        found = [NewClass(id, f"recovered class {id}") for id in sorted(lost)]
        return entry._replace(action=actions.Annotate(action.annotations, [*action.new, *found]))


def _schema_without_undone(start: Schema, edits: Sequence[Entry], recorder: Recorder) -> Schema:
    with suppress(InputError):
        for entry in edits:
            start = start.after(entry)
        if recorder.fits(start):
            return start
    raise InputError("That cannot be undone: somebody's later work rests on it.")


Intent: TypeAlias = Callable[[Ledger], actions.Action | None]
"""An intent is shown the ledger at the last moment, and gives an action. None does nothing."""


def label_by_name(
    rows: Numbers, names: Sequence[Name], kind: Kind = Kind.answer, **options: Any
) -> Intent:
    """Give each row the class of the name beside it. Classes appear as they are used."""

    def intent(ledger: Ledger) -> actions.Annotate:
        ids, new = ledger.class_ids(names)
        return actions.label(rows, ids, kind, new, **options)

    return intent


def tag_by_name(
    rows: Numbers, names: Sequence[Iterable[Name]], kind: Kind = Kind.answer, **options: Any
) -> Intent:
    """Give each row the tags beside it, and no others. Tags appear as they are used."""

    def intent(ledger: Ledger) -> actions.Annotate:
        every = list(dict.fromkeys(name for own in names for name in own))
        ids, new = ledger.class_ids(every)
        by_name = dict(zip(every, ids, strict=True))
        sets = [as_set(by_name[name] for name in own) for own in names]
        return actions.tag(rows, sets, as_set([*ledger.schema.by_id, *ids]), kind, new, **options)

    return intent


def add_classes(names: Iterable[Name] | Mapping[Any, str]) -> Intent:
    """List those that are no class yet. A mapping gives each a description."""
    described = names if isinstance(names, Mapping) else dict.fromkeys(names, "")

    def intent(ledger: Ledger) -> actions.AddClasses:
        _, new = ledger.class_ids(described)
        if not new:
            raise InputError("None of these classes is new.")
        return actions.AddClasses([NewClass(id, n, described[n], True) for id, n, *_ in new])

    return intent
