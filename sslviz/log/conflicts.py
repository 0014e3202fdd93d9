"""An action is about what was on screen. If somebody else has changed that since, it is refused."""

from collections.abc import Iterator

import numpy as np

from sslviz.errors import InputError
from sslviz.log import actions
from sslviz.log.annotations import OWNER, Annotation, Kind
from sslviz.log.fields import Log, is_edit, parts_of
from sslviz.log.ledger import Ledger
from sslviz.log.targets import Recall
from sslviz.phrases import counted

NOTHING_DONE = "Nothing was changed. Look again, and repeat it if it still holds."
ROWS_CHANGED = "The project's rows have changed meanwhile."


class Conflict(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} {NOTHING_DONE}")


def check_allowed(action: actions.Action, who: str) -> None:
    """A guest labels, adds classes, and takes back their own work. All else is the owner's."""
    for_guests = actions.Annotate | actions.AddClasses | actions.Undo | actions.Redo
    for part in parts_of(action).values():
        annotations = actions.annotations_of(part)
        privileged = any(a.kind in (Kind.ruling, Kind.imported) or a.source for a in annotations)
        if who != OWNER and (privileged or not isinstance(part, for_guests)):
            raise InputError("Only the project's owner can do that.")


def check_seen(log: Log, action: actions.Action, origin: actions.Origin, seen: int) -> None:
    """Refuse what changed after the position `seen`. A sender knows of its own later actions."""
    if isinstance(action, actions.Undo | actions.Redo):
        if any(entry.origin.who == origin.who for entry in _unseen(log.since(seen), origin)):
            raise Conflict("Something else was done meanwhile, and would have been affected.")
        return
    for id, part in parts_of(action).items():
        if id in log.ledgers and (others := _unseen(log.ledgers[id].since(seen), origin)):
            _check_field(log.ledgers[id], part, origin, seen, others)


def _unseen(entries: list[actions.Entry], origin: actions.Origin) -> list[actions.Entry]:
    return [
        entry
        for entry in entries
        if (is_edit(entry.action) or isinstance(entry.action, actions.Undo | actions.Redo))
        and not (origin.sender and entry.origin.sender == origin.sender)
    ]


def _check_field(
    ledger: Ledger,
    action: actions.Action,
    origin: actions.Origin,
    seen: int,
    others: list[actions.Entry],
) -> None:
    then, now = ledger.schema_at(seen), ledger.schema
    for id in set(_classes(action)) & set(then.by_id):
        name = then.by_id[id].name
        if id not in now.by_id:
            raise Conflict(f"The class {name!r} was merged or deleted meanwhile.")
        if now.by_id[id].name != name:
            raise Conflict(f"The class {name!r} was renamed {now.by_id[id].name!r} meanwhile.")
    if isinstance(action, actions.SplitClass) and any(
        action.id in _classes(entry.action) for entry in others
    ):
        raise Conflict("The labels of that class have changed meanwhile.")
    for annotation in actions.annotations_of(action):
        taken_out = now.additions[: len(then.additions)] != then.additions
        if taken_out or np.max(annotation.rows, initial=0) >= then.size:
            raise Conflict(ROWS_CHANGED)
        if annotation.kind != Kind.skip:
            _check_rows(ledger, annotation, origin.who, [entry.number for entry in others])


def _check_rows(ledger: Ledger, annotation: Annotation, who: str, unseen: list[int]) -> None:
    """Beside another person's answer this one is a second vote, unless it overrules that."""
    state, rows = ledger.state, np.asarray(annotation.rows, np.intp)
    overrules = who == OWNER and (annotation.overrules or annotation.kind == Kind.ruling)
    wanted = np.asarray(annotation.values) if len(annotation.values) else -1
    lost = np.full(len(rows), -1)
    for person, slot in state.records:
        if overrules or person == who:
            said = state.said(person, rows, slot)
            differs = (said["label"] >= 0) & (said["label"] != wanted)
            lost = np.where(differs & np.isin(said["at"], unseen), said["label"], lost)
    if len(places := np.flatnonzero(lost >= 0)) == 1 and state.has_tags:
        raise Conflict(f"Row {rows[places[0]] + 1:,} was tagged meanwhile.")
    if len(places) == 1:
        name = state.by_id[lost[places[0]]].name
        raise Conflict(f"Row {rows[places[0]] + 1:,} was labeled {name!r} meanwhile.")
    if len(places):
        raise Conflict(f"{counted(len(places), 'row')} of these got another label meanwhile.")


def _classes(action: actions.Action) -> Iterator[int]:
    for annotation in actions.annotations_of(action):
        yield from annotation.classes
    match action:
        case actions.DescribeClasses(ids):
            yield from ids
        case actions.MergeClasses(ids, into):
            yield from (*ids, into)
        case actions.RenameClass(id) | actions.DeleteClass(id) | actions.SplitClass(id):
            yield id
        case actions.SetGoal(Recall(_, id)):
            yield id
