"""An action is about what was on screen. If somebody else has changed that since, it is refused."""

from collections.abc import Iterator

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.loop import Ledger, actions
from sslviz.phrases import counted

NOTHING_DONE = "Nothing was changed. Look again, and repeat it if it still holds."


class Conflict(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} {NOTHING_DONE}")


def check_seen(ledger: Ledger, action: actions.Action, origin: actions.Origin, seen: int) -> None:
    """`seen` is the length of the log on screen. A sender knows of its own later actions."""
    others = [
        entry
        for entry in ledger.entries[seen:]
        if isinstance(entry.action, actions.Edit | actions.Undo | actions.Redo)
        and not (origin.sender and entry.origin.sender == origin.sender)
    ]
    if not others:
        return
    if isinstance(action, actions.Undo | actions.Redo):
        if any(entry.origin.who == origin.who for entry in others):
            raise Conflict("Something else was done meanwhile, and would have been affected.")
        return
    then, now = ledger.at(seen).state, ledger.state
    for id in set(_classes(action)) & set(then.by_id):
        name = then.by_id[id].name
        if id not in now.by_id:
            raise Conflict(f"The class {name!r} was merged or deleted meanwhile.")
        if now.by_id[id].name != name:
            raise Conflict(f"The class {name!r} was renamed {now.by_id[id].name!r} meanwhile.")
    if isinstance(action, actions.SplitClass):
        if not np.array_equal(then.labels == action.id, now.labels == action.id):
            raise Conflict("The labels of that class have changed meanwhile.")
        action = actions.Label(action.rows, action.classes)
    if isinstance(action, actions.Label | actions.Unlabel | actions.Skip):
        if now.additions[: len(then.additions)] != then.additions:
            raise Conflict("Rows were taken out of the project meanwhile.")
        _check_rows(ledger, then.labels, action, origin, seen)


def _check_rows(
    ledger: Ledger,
    before: Array,
    action: actions.Label | actions.Unlabel | actions.Skip,
    origin: actions.Origin,
    seen: int,
) -> None:
    """A row may have lost its label, or got the one that it is to get: nothing is lost then."""
    if isinstance(action, actions.Skip):
        return
    rows, said = np.asarray(action.rows, np.intp), ledger.state.agreed
    if rows.size and rows.max() >= len(before):
        raise Conflict("The project's rows have changed meanwhile.")
    own = [e.number for e in ledger.entries[seen:] if origin.sender == e.origin.sender != ""]
    labels = said.labels[rows]
    if isinstance(action, actions.Label) and not _overrules(origin):
        # Beside another person's answer this one is a second vote, and replaces nothing.
        own += [e.number for e in ledger.entries[seen:] if e.origin.who != origin.who]
    wanted = np.asarray(action.classes) if isinstance(action, actions.Label) else -1
    changed = (labels >= 0) & (labels != before[rows]) & (labels != wanted)
    lost = rows[changed & ~np.isin(said.at[rows], own)]
    if len(lost) == 1:
        name = ledger.state.by_id[said.labels[lost[0]]].name
        raise Conflict(f"Row {lost[0] + 1:,} was labeled {name!r} meanwhile.")
    if len(lost):
        raise Conflict(f"{counted(len(lost), 'row')} of these got another label meanwhile.")


def _overrules(origin: actions.Origin) -> bool:
    return origin.who == actions.OWNER and origin.why in (*actions.KNOWINGLY, actions.SETTLED)


def _classes(action: actions.Action) -> Iterator[int]:
    match action:
        case actions.Label(_, ids) | actions.DescribeClasses(ids):
            yield from np.unique(ids).tolist()
        case actions.MergeClasses(ids, into):
            yield from (*ids, into)
        case actions.SplitClass(id, _, ids):
            yield from (id, *np.unique(ids).tolist())
        case actions.RenameClass(id) | actions.DeleteClass(id) | actions.Find(id):
            yield id
