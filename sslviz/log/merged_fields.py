"""The fields of several copies of a project are matched by where they came from, as classes are.

A field of classes and one of tags stay apart. A field goes only if every copy has removed it.
"""

import itertools
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sslviz.log import actions
from sslviz.log.fields import Log
from sslviz.log.ledger import Ledger
from sslviz.log.matching import Member, free_name, match
from sslviz.log.schema import LONGEST_NAME, UNNAMED

_ONLY = "only"
"""This is an origin of the field of a project that started with no other."""


class MergedField(NamedTuple):
    copies: dict[int, Ledger]
    """By the place of each copy that has the field, this is its ledger there."""
    name: str
    has_tags: bool
    exists: bool
    origins: list[str]
    renamed: actions.Entry | None
    """This entry was the last in any copy to rename it."""


def merge_fields(copies: Sequence[Log]) -> dict[int, MergedField]:
    """Return the fields by ID. Those of the copy with the most rows keep theirs.

    The merged project has that copy's rows, which bring guesses and answers to a field by its ID.
    """
    ledgers = {
        (place, id): ledger
        for place, log in enumerate(copies)
        for id, ledger in log.ledgers.items()
        if id >= 0
    }
    origins = {(place, id): _origins(copies[place], id) for place, id in ledgers}
    titles = {member: each.schema.title for member, each in ledgers.items() if each.schema.exists}

    def are_of_one_kind(group: set[Member]) -> bool:
        states = [ledgers[member].state for member in group]
        return len({state.has_tags for state in states if state.has_tags or state.given}) < 2

    longest = max(range(len(copies)), key=lambda place: copies[place].ledger().schema.size)
    spare, fields = itertools.count(max(copies[longest].ledgers) + 1), {}
    for group in map(sorted, match(origins, titles, are_of_one_kind)):
        id = dict(group)[longest] if longest in dict(group) else next(spare)
        own = sorted({origin for member in group for origin in origins[member]})
        fields[id] = _joined({member[0]: ledgers[member] for member in group}, own)
    return _named_apart(dict(sorted(fields.items())))


def _origins(log: Log, id: int) -> list[str]:
    """Projects that were started apart from one file share the fields that the file brought."""
    ledger, found = log.ledgers[id], []
    for entry in ledger.schema_edits:
        if isinstance(entry.action, actions.Inherit):
            return list(entry.action.origins or [_ONLY] * (id == 0))
        if isinstance(entry.action, actions.OpenField):
            found.append(f"{entry.id}/{id}")
    started = {n: each.schema_at(each.baseline) for n, each in log.ledgers.items()}
    if started[id].exists:
        found.append(f"file/{started[id].title}")
        found += [_ONLY] * (sum(each.exists for each in started.values()) == 1)
    return found


def _joined(copies: dict[int, Ledger], origins: list[str]) -> MergedField:
    schemas = [ledger.schema for ledger in copies.values()]
    renames = [
        (entry.time or 0, ledger.schema.name, entry)
        for ledger in copies.values()
        for entry in ledger.schema_edits
        if isinstance(entry.action, actions.RenameField)
    ]
    unrenamed = 0, max(each.name for each in schemas), None
    _, name, renamed = max(renames, key=lambda rename: rename[:2], default=unrenamed)
    has_tags, exists = any(s.has_tags for s in schemas), any(s.exists for s in schemas)
    return MergedField(copies, name, has_tags, exists, origins, renamed)


def _named_apart(fields: dict[int, MergedField]) -> dict[int, MergedField]:
    taken: set[Hashable] = set()
    for id, each in fields.items():
        title = each.name or UNNAMED
        if each.exists and (free := free_name(title, taken, LONGEST_NAME - 5)) != title:
            fields[id] = each._replace(name=str(free))
    return fields
