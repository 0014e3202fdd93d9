"""This module says what an action did, and what undo would take back, in the page's words."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np

from sslviz.log import Ledger, Log, actions
from sslviz.log.actions import Entry
from sslviz.log.annotations import OWNER, Annotation, Kind, Numbers
from sslviz.log.fields import parts_of
from sslviz.log.schema import Schema
from sslviz.log.targets import AboutTag, Recall, Shares
from sslviz.phrases import counted, percent, points

LONGEST_NAME = 40


def what_happened(log: Log, who: str = OWNER) -> str | None:
    """Describe this person's latest action, as in "Merged 9 into 4: 177 rows"."""
    match latest := log.latest_by.get(who):
        case None:
            return None
        case Entry(_, actions.Undo()):
            undone = what_redo_brings_back(log, who)
            return undone and f"Undone: {undone}"
        case Entry(_, actions.Redo()):
            redone = what_undo_takes_back(log, who)
            return redone and f"Redone: {redone}"
    return describe(log, latest)


def what_undo_takes_back(log: Log, who: str = OWNER) -> str | None:
    entry = log.to_undo(who)
    return describe(log, entry) if entry else None


def what_redo_brings_back(log: Log, who: str = OWNER) -> str | None:
    entry = log.to_redo(who)
    return describe(log, entry) if entry else None


def describe(log: Log, edit: Entry) -> str:
    """The text holds the user's own names, so show it literally."""
    parts = parts_of(edit.action)
    said = {
        id: _in_field(log.ledgers[id], edit._replace(action=part)) for id, part in parts.items()
    }
    first, rows = next(iter(parts.values())), _rows_of(parts.values())
    is_about_labels = isinstance(first, actions.Annotate | actions.SetGoal)
    if len(parts) > 1 and isinstance(first, actions.Annotate):
        kinds = (each.kind for part in parts.values() for each in actions.annotations_of(part))
        skipped = sum(kind == Kind.skip for kind in kinds)
        if skipped >= len(parts):
            return f"Skipped {_rows(rows)}"
        answered = f"Answered {counted(len(parts) - skipped, 'field')} of {_rows(rows)}"
        return f"{answered}, and skipped {skipped}" if skipped else answered
    if len(parts) > 1 and isinstance(first, actions.AddRows):
        labels = sum(len(a.rows) for part in parts.values() for a in actions.annotations_of(part))
        return f"Added {counted(first.count, 'row')} with {counted(labels, 'label')}"
    if len(log.fields) > 1 and is_about_labels:
        [(id, text)] = said.items()
        return f"{_short(log.ledgers[id].schema.title)}: {text}"
    return next(iter(said.values()))


def _rows_of(parts: Iterable[actions.Action]) -> list[int]:
    annotations = (each for part in parts for each in actions.annotations_of(part))
    return (
        np.unique(np.concatenate([[], *(each.rows for each in annotations)])).astype(int).tolist()
    )


def _in_field(ledger: Ledger, edit: Entry) -> str:
    before = ledger.schema_at(edit.number - 1)

    def was(id: int) -> str:
        return _short(before.every_class[id].name) if id in before.every_class else "a class"

    match edit.action:
        case actions.Annotate([Annotation(Kind.skip, rows)]):
            return f"Skipped {_rows(rows)}"
        case actions.Annotate([Annotation(Kind.removal, rows), *_]):
            whose = "the label of" if edit.origin.who == OWNER else "your answer about"
            return f"Removed {whose} {_rows(rows)}"
        case actions.Annotate([Annotation(tags=tags, about=about) as first, *others], new) if len(
            tags
        ):
            known = {id: _short(name) for id, name, *_ in (*new, *ledger.schema.classes)}
            ids = sorted({id for each in (first, *others) for id in each.classes})
            names, rows = ", ".join(known.get(id) or was(id) for id in ids), _rows_of([edit.action])
            if ids:
                return f"Tagged {_rows(rows)} with {names}"
            lacking = (
                f"the tag {was(about.bit_length() - 1)}" if about.bit_count() == 1 else "any tag"
            )
            return f"Marked {_rows(rows)} as without {lacking}"
        case actions.OpenField(name):
            return f"Added the field {_short(name)}"
        case actions.RenameField(name):
            return f"Renamed the field {_short(before.title)} to {_short(name)}"
        case actions.RemoveField():
            return f"Removed the field {_short(before.title)}"
        case actions.Annotate(annotations, new):
            rows = _rows_of([edit.action])
            ids = sorted({id for each in annotations for id in each.classes})
            if len(ids) != 1:
                return f"Labeled {_rows(rows)} with {len(ids)} classes"
            known = {id: _short(name) for id, name, *_ in (*new, *ledger.schema.classes)}
            verb = "Kept" if edit.origin.why == "doubt-kept" else "Labeled"
            name = known.get(ids[0]) or was(ids[0])
            return f"{verb} {_rows(rows)} as {name}{', a new class' if new else ''}"
        case actions.AddClasses(new):
            added = f"the class {_short(new[0].name)}" if len(new) == 1 else None
            return f"Added {added or counted(len(new), 'class')}"
        case actions.RenameClass(id, name):
            return f"Renamed {was(id)} to {_short(name)}"
        case actions.DescribeClasses(ids):
            return f"Described {was(ids[0]) if len(ids) == 1 else counted(len(ids), 'class')}"
        case actions.DescribeField():
            return "Changed the question"
        case actions.MergeClasses(ids, into):
            merged = [id for id in ids if id != into]
            moved = counted(_given(ledger, before, merged), "row")
            return f"Merged {', '.join(map(was, merged))} into {was(into)}: {moved}"
        case actions.SplitClass(id, [_, examples]):
            parts = counted(len(np.unique(examples.values)), "part")
            return f"Split {was(id)} into {parts}, by {_rows(examples.rows)}"
        case actions.DeleteClass(id):
            return f"Deleted {was(id)} and its {counted(_given(ledger, before, [id]), 'label')}"
        case actions.AddRows(_, count, annotations):
            labels = sum(len(each.rows) for each in annotations)
            return f"Added {counted(count, 'row')} with {counted(labels, 'label')}"
        case actions.Configure(changes):
            return f"Changed {counted(len(changes), 'setting')}"
        case actions.RevertRefit():
            return "Reverted the refit"
        case actions.SetGoal(AboutTag(share, id, target)):
            aim = "finding {} of" if isinstance(target, Recall) else "{} right about"
            return f"Set the goal of {aim.format(percent(share))} {was(id)}"
        case actions.SetGoal(Recall(share, id), new):
            name = _short(new[0].name) if new and new[0].id == id else was(id)
            return f"Set the goal of finding {percent(share)} of {name}"
        case actions.SetGoal(Shares(margin)):
            return f"Set the goal of each share to within {points(margin)}"
        case actions.SetGoal(target):
            return (
                f"Set the goal of {percent(target.share)} right" if target else "Dropped the goal"
            )
    raise ValueError(f"{edit.action} is no edit.")


def _given(ledger: Ledger, before: Schema, ids: list[int]) -> int:
    """Count the rows that were given these classes. A record keeps its class through a merge."""
    then = replace(ledger.state, every_class=before.every_class)
    return sum(then.class_sizes.get(id, 0) for id in ids)


def _rows(rows: Numbers) -> str:
    return f"row {rows[0] + 1:,}" if len(rows) == 1 else counted(len(rows), "row")


def _short(name: Hashable) -> str:
    text = str(name)
    return text if len(text) <= LONGEST_NAME else f"{text[:LONGEST_NAME]}…"
