"""What an action did, and what undoing it would take back, in the words of the page."""

from collections.abc import Hashable

import numpy as np

from sslviz.loop import Ledger, actions
from sslviz.loop.actions import Entry
from sslviz.phrases import counted, percent

LONGEST_NAME = 40


def latest_deed(ledger: Ledger, who: str = actions.OWNER) -> Entry | None:
    """The latest edit, undo or redo of this person's."""
    for entry in reversed(ledger.entries[ledger.baseline :]):
        is_deed = isinstance(entry.action, actions.Edit | actions.Undo | actions.Redo)
        if is_deed and entry.origin.who == who:
            return entry
    return None


def what_happened(ledger: Ledger, who: str = actions.OWNER) -> str | None:
    """Such as "Merged 9 into 4: 177 rows", of this person's latest deed."""
    match deed := latest_deed(ledger, who):
        case None:
            return None
        case Entry(_, actions.Undo()):
            undone = what_redo_brings_back(ledger, who)
            return undone and f"Undone: {undone}"
        case Entry(_, actions.Redo()):
            redone = what_undo_takes_back(ledger, who)
            return redone and f"Redone: {redone}"
    return describe(ledger, deed)


def what_undo_takes_back(ledger: Ledger, who: str = actions.OWNER) -> str | None:
    entry = ledger.to_undo(who)
    return describe(ledger, entry) if entry else None


def what_redo_brings_back(ledger: Ledger, who: str = actions.OWNER) -> str | None:
    entry = ledger.to_redo(who)
    return describe(ledger, entry) if entry else None


def describe(ledger: Ledger, edit: Entry) -> str:
    """Counts of rows are those of given labels. The text is the user's: show it literally."""
    match edit.action:
        case actions.Label(rows, classes, _, new):
            if len(ids := np.unique(classes)) != 1:
                return f"Labeled {_rows(rows)}"
            names = {id: name for id, name, *_ in (*new, *ledger.state.classes)}
            name = names.get(ids[0]) or _before(ledger, edit)[ids[0]][0]
            verb = "Kept" if edit.origin.why == actions.KEPT else "Labeled"
            return f"{verb} {_rows(rows)} as {_short(name)}{', a new class' if new else ''}"
        case actions.Unlabel(rows):
            return f"Removed the label of {_rows(rows)}"
        case actions.Skip(rows):
            return f"Skipped {_rows(rows)}"
        case actions.AddClasses(new):
            added = f"the class {_short(new[0].name)}" if len(new) == 1 else None
            return f"Added {added or counted(len(new), 'class')}"
        case actions.RenameClass(id, name):
            return f"Renamed {_before(ledger, edit)[id][0]} to {_short(name)}"
        case actions.DescribeClasses([id]):
            return f"Described {_before(ledger, edit)[id][0]}"
        case actions.DescribeClasses(ids):
            return f"Described {counted(len(ids), 'class')}"
        case actions.MergeClasses(ids, into):
            before = _before(ledger, edit)
            merged = [before[id] for id in ids if id != into]
            moved = counted(sum(given for _, given in merged), "row")
            return f"Merged {', '.join(name for name, _ in merged)} into {before[into][0]}: {moved}"
        case actions.SplitClass(id, rows, classes):
            parts = counted(len(np.unique(classes)), "part")
            return f"Split {_before(ledger, edit)[id][0]} into {parts}, by {_rows(rows)}"
        case actions.DeleteClass(id):
            name, given = _before(ledger, edit)[id]
            return f"Deleted {name} and its {counted(given, 'label')}"
        case actions.AddRows(_, count, rows):
            return f"Added {counted(count, 'row')} with {counted(len(rows), 'label')}"
        case actions.Configure(changes):
            return f"Changed {counted(len(changes), 'setting')}"
        case actions.RevertRefit():
            return "Reverted the refit"
        case actions.SetGoal(target):
            return f"Set the goal of {percent(target)} right" if target else "Dropped the goal"
        case actions.Find(id, target):
            name = ledger.at(edit.number).state.by_id[id].name
            return f"Set the goal of finding {percent(target)} of {_short(name)}"
    raise ValueError(f"{edit.action} is no edit.")


def _before(ledger: Ledger, edit: Entry) -> dict[int, tuple[str, int]]:
    """By ID, each class's name and how many given labels it had before the edit."""
    state = ledger.at(edit.number - 1).state
    given = np.bincount(state.labels[state.labels >= 0], minlength=ledger.next_id)
    return {each.id: (_short(each.name), int(given[each.id])) for each in state.classes}


def _rows(rows: actions.Numbers) -> str:
    return f"row {rows[0] + 1:,}" if len(rows) == 1 else counted(len(rows), "row")


def _short(name: Hashable) -> str:
    text = str(name)
    return text if len(text) <= LONGEST_NAME else f"{text[:LONGEST_NAME]}…"
