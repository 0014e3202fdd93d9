"""This module turns each event from the Label page into an action."""

from collections.abc import Callable

import numpy as np

from sslviz.errors import InputError
from sslviz.log import Ledger, actions
from sslviz.log.annotations import OWNER, Annotation, Kind
from sslviz.log.conflicts import ROWS_CHANGED, Conflict
from sslviz.provenance import GIVEN
from sslviz.ui.exchange import OUTDATED, Event, chosen_class, index
from sslviz.ui.label import exploring
from sslviz.ui.label.solved import Solved


def interpret(solved: Solved, event: Event, ledger: Ledger) -> actions.Action | None:
    if event["type"] not in EVENTS:
        raise InputError(OUTDATED)
    return EVENTS[event["type"]](solved, event, ledger)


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


def _reveal(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate:
    """Give a sample's known answer to a question. It never takes the place of an answer."""
    rows = _rows(solved, event, ledger)
    if not solved.answers or ledger.state.answered[rows[0]]:
        return actions.skip(rows)
    [id], new = ledger.class_ids([solved.answers.of(rows[0], ledger.state)])
    return actions.label(rows, [id] * len(rows), new=new, source="sample")


def _unskip(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate | None:
    """Remove the skips, and put back the bulk or imported labels that this takes with them."""
    state = ledger.state
    rows = np.flatnonzero(state.skipped)
    annotations = [*actions.unlabel(rows).annotations]
    kept = state.agreed[rows]
    for kind, source in np.unique(kept[kept["label"] >= 0][["kind", "source"]]).tolist():
        alike = (kept["kind"] == kind) & (kept["source"] == source)
        labels = rows[alike], kept["label"][alike]
        annotations.append(Annotation(Kind(kind), *labels, source=GIVEN[source]))
    return actions.Annotate(annotations) if len(rows) else None


EVENTS: dict[str, Callable[[Solved, Event, Ledger], actions.Action | None]] = {
    "label": _label,
    "ticked": exploring.label_ticked,
    "split": exploring.split,
    "themes": exploring.name_themes,
    "skip": _skip,
    "reveal": _reveal,
    "unlabel": _unlabel,
    "undo": lambda solved, _, ledger: actions.Undo() if ledger.to_undo(solved.who) else None,
    "redo": lambda solved, _, ledger: actions.Redo() if ledger.to_redo(solved.who) else None,
    "renew": lambda _, __, now: actions.SetGoal(now.state.target) if now.state.target else None,
    "unskip": _unskip,
}
