"""The log of a project has a ledger for each field, which gets that field's part of every entry.

An action that names no field is about field 0, unless it concerns the whole project. Undo is the
project's: it takes back a person's latest entry in all the fields that had a part in it.
"""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.log import actions
from sslviz.log.actions import Action, Entry, Origin
from sslviz.log.annotations import OWNER
from sslviz.log.ledger import Extension, Intent, Ledger, add_classes, entries_since
from sslviz.log.schema import Schema
from sslviz.log.settings import Settings
from sslviz.phrases import listed

MOST_FIELDS = 20
_BLANK = -1
"""This ledger gets only what concerns the whole project. A new field begins as a copy of it."""


class Log:
    """It never changes, so any thread may read it. `then` makes a longer one."""

    def __init__(self, size: int, settings: Settings) -> None:
        start = Schema(size, settings)
        self.ledgers = {0: Ledger.of(start), _BLANK: Ledger.of(replace(start, exists=False))}
        """By ID, this holds the removed fields too. An ID is never used again."""
        self.entries: list[Entry] = []
        self.latest_by: dict[str, Entry] = {}
        """This is each person's latest edit, undo or redo since the baseline."""
        self.acknowledged: dict[str, int] = {}
        """This is the highest sequence number from each sender."""
        self._undone: dict[str, tuple[Entry, ...]] = {}

    @property
    def fields(self) -> dict[int, Ledger]:
        return {id: ledger for id, ledger in self.ledgers.items() if ledger.schema.exists}

    @property
    def first(self) -> int:
        """This is the ID of the first field that is still there."""
        return next(iter(self.fields))

    @property
    def position(self) -> int:
        return self.entries[-1].number if self.entries else 0

    def ledger(self, field: int | None = None) -> Ledger:
        """Return the ledger of a field, or of the first. One that is gone raises `InputError`."""
        if (ledger := self.fields.get(self.first if field is None else field)) is None:
            raise InputError("That field was removed. Undo brings it back.")
        return ledger

    def find(self, name: str) -> int:
        """Return the ID of the field with that name."""
        ids = {ledger.schema.title: id for id, ledger in self.fields.items()}
        if name not in ids:
            raise InputError(f"There is no field {name!r}. The fields are {listed(list(ids))}.")
        return ids[name]

    def known_entries(self) -> Array:
        """Return the IDs of its entries, and of those of the copies that it was merged from."""
        parts = (part for entry in self.entries[:1] for part in parts_of(entry.action).values())
        inherited = (part.entries for part in parts if isinstance(part, actions.Inherit))
        own = [entry.id for entry in self.entries]
        return np.unique(np.concatenate([np.asarray(ids, np.int64) for ids in (own, *inherited)]))

    def since(self, position: int) -> list[Entry]:
        return entries_since(self.entries, position)

    def to_undo(self, who: str = OWNER) -> Entry | None:
        numbers = [e.number for each in self.ledgers.values() if (e := each.to_undo(who))]
        return self.since(max(numbers) - 1)[0] if numbers else None

    def to_redo(self, who: str = OWNER) -> Entry | None:
        return next(reversed(self._undone.get(who, ())), None)

    def doing(self, action: "Action | Change", origin: Origin = Origin()) -> "Log":
        """Return it with one more entry, or itself if the change comes to nothing."""
        if not (done := action(self) if callable(action) else action):
            return self
        return self.then(Entry(self.position + 1, done, origin, time.time(), secrets.randbits(63)))

    def then(self, *entries: Entry, repairing: bool = False) -> "Log":
        """Return it with these entries at the end, as `Ledger.then` does."""
        new = copy(self)
        for name in ("ledgers", "entries", "latest_by", "acknowledged", "_undone"):
            setattr(new, name, getattr(self, name).copy())
        extensions: dict[int, Extension] = {}
        for entry in entries:
            new.entries.append(entry)
            for id, part in new._parts(entry).items():
                if id not in new.ledgers:
                    new._finish(extensions)
                    new.ledgers[id] = new.ledgers[_BLANK]
                if id not in extensions:
                    extensions[id] = Extension(new.ledgers[id], repairing)
                    new.ledgers[id] = extensions[id].new
                extensions[id].take(entry._replace(action=part))
        new._finish(extensions)
        if not repairing:
            new._check(self)
        return new

    def _finish(self, extensions: dict[int, Extension]) -> None:
        while extensions:
            extensions.popitem()[1].finish()

    def _parts(self, entry: Entry) -> Mapping[int, Action]:
        """Note the entry, and return each ledger's part in it."""
        action, who = entry.action, entry.origin.who
        if entry.origin.sender:
            self.acknowledged[entry.origin.sender] = entry.origin.sequence
        if isinstance(action, actions.Baseline):
            self._undone, self.latest_by = {}, {}
        if is_edit(action) or isinstance(action, actions.Undo | actions.Redo):
            self.latest_by[who] = entry
        if isinstance(action, actions.Undo):
            undone = self.to_undo(who)
            self._undone[who] = (*self._undone.get(who, ()), *filter(None, [undone]))
            return self._having(undone, lambda ledger: ledger.to_undo(who), action)
        if isinstance(action, actions.Redo):
            redone, self._undone[who] = self.to_redo(who), self._undone.get(who, ())[:-1]
            return self._having(redone, lambda ledger: ledger.to_redo(who), action)
        if is_edit(action):
            self._undone[who] = ()
        parts = parts_of(action)
        shared = next(filter(None, map(_for_all_fields, parts.values())), None)
        return (dict.fromkeys(self.ledgers, shared) if shared else {}) | parts

    def _having(
        self, entry: Entry | None, top: Callable[[Ledger], Entry | None], action: Action
    ) -> Mapping[int, Action]:
        tops = {id: top(ledger) for id, ledger in self.ledgers.items()}
        ids = [id for id, own in tops.items() if entry and own and own.number == entry.number]
        return dict.fromkeys(ids, action)

    def _check(self, before: "Log") -> None:
        titles = [ledger.schema.title for ledger in self.fields.values()]
        if not titles:
            raise InputError("A project needs a field, so its last one cannot be removed.")
        if len(titles) > max(MOST_FIELDS, len(before.fields)):
            raise InputError(f"A project can have {MOST_FIELDS} fields at most.")
        if twice := [title for title in titles if titles.count(title) > 1]:
            raise InputError(f"There is already a field {twice[0]!r}. Choose another name.")


Change: TypeAlias = Callable[[Log], Action | None]
"""A change is to a project what an intent is to a field."""


def parts_of(action: Action) -> dict[int, Action]:
    """Return an action's parts by the ID of their field."""
    if isinstance(action, actions.InFields):
        return dict(zip(action.fields, action.parts, strict=True))
    return {0: action}


def joined(parts: Mapping[int, Action | None]) -> Action | None:
    """Return the one action that has these parts."""
    parts = {id: part for id, part in parts.items() if part}
    alone = next(iter(parts.values()), None) if len(parts) < 2 else None
    is_general = isinstance(
        alone, actions.Undo | actions.Redo | actions.Baseline | actions.Configure
    )
    if not parts or is_general or list(parts) == [0]:
        return alone
    return actions.InFields(list(parts), list(filter(None, parts.values())))


def in_field(field: int | None, action: Action | Intent) -> Change:
    """Return the change that does this in a field, or in the first."""

    def change(log: Log) -> Action | None:
        id = log.first if field is None else field
        is_general = isinstance(action, actions.Undo | actions.Redo)
        ledger = log.ledgers[id] if is_general else log.ledger(id)
        done = action(ledger) if callable(action) else action
        # An intent that asks for an undo means the latest edit that it can see.
        if callable(action) and isinstance(done, actions.Undo):
            tops = [getattr(each.to_undo(), "number", 0) for each in (ledger, log)]
            if tops[0] != tops[1]:
                raise InputError("Something was done in another field since. Undo that first.")
        return joined({id: done})

    return change


def add_field(name: str, classes: Iterable[str] | Mapping[str, str] = (), *, tags: bool) -> Change:
    """Add a field, with these classes or tags."""

    def change(log: Log) -> Action | None:
        listing = classes and add_classes(classes)(log.ledgers[_BLANK])
        new = actions.new_classes_of(listing) if listing else ()
        return joined({max(log.ledgers) + 1: actions.OpenField(name, tags, new)})

    return change


def is_edit(action: Action) -> bool:
    return any(isinstance(part, actions.Edit) for part in parts_of(action).values())


def _for_all_fields(action: Action) -> Action | None:
    """Return what an action means for the fields that it does not name, if anything."""
    if isinstance(action, actions.AddRows):
        return actions.AddRows(action.first, action.count)
    return action if isinstance(action, actions.Configure | actions.Baseline) else None
