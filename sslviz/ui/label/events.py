"""This module turns each event from the Label page into an action."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sslviz.errors import InputError
from sslviz.log import Ledger, Log, actions, label_by_name, tag_by_name
from sslviz.log.annotations import OWNER, Annotation, Kind
from sslviz.log.conflicts import ROWS_CHANGED, Conflict
from sslviz.log.fields import joined, parts_of
from sslviz.log.tag_values import as_set
from sslviz.provenance import GIVEN
from sslviz.ui.exchange import OUTDATED, Event, Fields, chosen_class, index
from sslviz.ui.label import exploring
from sslviz.ui.label.solved import Solved


def interpret(solved: Solved, event: Event, log: Log) -> actions.Action | None:
    """An event is about the `field` that it names. Only one from a grid may be about a `tag`."""
    kind = event["type"]
    if kind == "undo":
        return actions.Undo() if log.to_undo(solved.who) else None
    if kind == "redo":
        return actions.Redo() if log.to_redo(solved.who) else None
    if kind == "answers":
        each = [Fields({**event, "answers": [], **Fields(one)}) for one in event["answers"]]
        done = filter(None, (interpret(solved, one, log) for one in each))
        return joined({id: part for action in done for id, part in parts_of(action).items()})
    if kind not in EVENTS:
        raise InputError(OUTDATED)
    view = solved.project.field(event.get("field", log.first))
    if kind in ABOUT_THE_MAP and "tag" in event:
        view = view.tag(event["tag"])
    named = Fields(event | {"field": view.field_id})
    return view.change(partial(EVENTS[kind], solved, named))(log)


def _rows(solved: Solved, event: Event, ledger: Ledger) -> list[int]:
    """A picked point stands for those of its copies that have a label, if any has."""
    node_of = solved.snapshot.graph.node_of
    same_rows = ledger.state.additions == solved.snapshot.state.additions
    if not same_rows or not solved.has_rows_of(event["points"]):
        raise Conflict(ROWS_CHANGED)
    row = index(event["row"], len(node_of))
    if not event.get("picked") or node_of[row] >= len(solved.layout):
        return [row]
    copies = np.flatnonzero(node_of == node_of[row])
    return copies[ledger.state.labels[copies] >= 0].tolist() or [row]


def _label(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate:
    """A point that was picked on the map is shown with its label, unlike a question."""
    rows, (id, new) = _rows(solved, event, ledger), chosen_class(event, ledger)
    return actions.label(rows, [id] * len(rows), new=new, overrules=bool(event.get("picked")))


def _tags(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate:
    """It decides the tags that it is `about`. Those in `classes` and the new `names` apply."""
    rows, (ids, new) = _rows(solved, event, ledger), ledger.class_ids(map(str, event["names"]))
    applying = [*(index(id, ledger.next_id) for id in event["classes"]), *ids]
    about = as_set([*applying, *(id for id in ledger.schema.by_id if id in event["about"])])
    sets, overrules = [as_set(applying)] * len(rows), bool(event.get("picked"))
    return actions.tag(rows, sets, about, new=new, overrules=overrules)


def _skip(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate:
    """A question may be about a labeled row, as a second look. Skipping it keeps the label."""
    rows = _rows(solved, event, ledger)
    if event.get("picked") and ledger.state.labels[rows[0]] >= 0:
        raise InputError("That has a label already, so there is nothing to skip.")
    return actions.skip(rows)


def _unlabel(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate:
    rows = _rows(solved, event, ledger)
    if solved.who != OWNER and (ledger.state.said(solved.who, np.array(rows))["label"] < 0).all():
        raise InputError("That label is somebody else's. You can give your own answer instead.")
    return actions.unlabel(rows)


def _reveal(solved: Solved, event: Event, ledger: Ledger) -> actions.Action | None:
    """Give a sample's known answer to a question. It never takes the place of an answer."""
    rows = _rows(solved, event, ledger)
    if not (answers := solved.answers.get(event["field"])) or ledger.state.answered[rows[0]]:
        return actions.skip(rows)
    by_name = tag_by_name if ledger.schema.has_tags else label_by_name
    return by_name(rows, [answers.of(rows[0], ledger.state)] * len(rows), source="sample")(ledger)


def _unskip(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate | None:
    """Remove the skips, and put back the bulk or imported labels that this takes with them."""
    state = ledger.state
    # A row with some tags decided keeps them, and its skip with them.
    rows = np.flatnonzero(state.skipped & ~(state.has_tags & (state.agreed["label"] >= 0)))
    annotations = [*actions.unlabel(rows).annotations]
    kept = state.agreed[rows]
    for kind, source in np.unique(kept[kept["label"] >= 0][["kind", "source"]]).tolist():
        alike = (kept["kind"] == kind) & (kept["source"] == source)
        labels = rows[alike], kept["label"][alike]
        annotations.append(Annotation(Kind(kind), *labels, source=GIVEN[source]))
    return actions.Annotate(annotations) if len(rows) else None


EVENTS: dict[str, Callable[[Solved, Event, Ledger], actions.Action | None]] = {
    "label": _label,
    "tags": _tags,
    "ticked": exploring.label_ticked,
    "split": exploring.split,
    "themes": exploring.name_themes,
    "skip": _skip,
    "reveal": _reveal,
    "unlabel": _unlabel,
    "renew": lambda _, __, now: actions.SetGoal(now.state.target) if now.state.target else None,
    "unskip": _unskip,
}
ABOUT_THE_MAP = "ticked", "split", "themes"
