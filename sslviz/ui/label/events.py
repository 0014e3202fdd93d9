"""What each event from the Label page comes to."""

from collections.abc import Callable

import numpy as np

from sslviz.errors import InputError
from sslviz.loop import Ledger, actions
from sslviz.project.conflicts import Conflict
from sslviz.ui.exchange import OUTDATED, Event, index, labeling
from sslviz.ui.label import exploring, proof
from sslviz.ui.label.solved import Solved


def interpret(solved: Solved, event: Event, ledger: Ledger) -> actions.Action | None:
    if event["type"] not in EVENTS:
        raise InputError(OUTDATED)
    return EVENTS[event["type"]](solved, event, ledger)


def _rows(solved: Solved, event: Event, ledger: Ledger) -> list[int]:
    """A picked point stands for those of its copies that have a label, if any has."""
    labels, node_of = ledger.state.labels, solved.snapshot.graph.node_of
    same_rows = ledger.state.additions == solved.snapshot.state.additions
    if not same_rows or not solved.has_rows_of(event["points"]):
        raise Conflict("The project's rows have changed meanwhile.")
    row = index(event["row"], len(labels))
    if event["why"] != actions.CLICK or node_of[row] >= len(solved.layout):
        return [row]
    copies = np.flatnonzero(node_of == node_of[row])
    return copies[labels[copies] >= 0].tolist() or [row]


def _label(solved: Solved, event: Event, ledger: Ledger) -> actions.Label:
    return labeling(_rows(solved, event, ledger), event, ledger)


def _skip(solved: Solved, event: Event, ledger: Ledger) -> actions.Skip:
    """A question may be about a labeled row, as a second look. Skipping it keeps the label."""
    rows = _rows(solved, event, ledger)
    if event["why"] == actions.CLICK and ledger.state.labels[rows[0]] >= 0:
        raise InputError("That has a label already, so there is nothing to skip.")
    return actions.Skip(rows)


def _reveal(solved: Solved, event: Event, ledger: Ledger) -> actions.Label | actions.Skip:
    """A sample's known answer to a question. It never takes the place of a given label."""
    rows = _rows(solved, event, ledger)
    if not solved.answers or ledger.state.labels[rows[0]] >= 0:
        return actions.Skip(rows)
    ids, new = ledger.class_ids([solved.answers.of(rows[0], ledger.state)])
    return actions.Label(rows, ids, "sample", new)


EVENTS: dict[str, Callable[[Solved, Event, Ledger], actions.Action | None]] = {
    "label": _label,
    "ticked": exploring.label_ticked,
    "split": exploring.split,
    "skip": _skip,
    "reveal": _reveal,
    "unlabel": lambda *about: actions.Unlabel(_rows(*about)),
    "undo": lambda solved, _, ledger: actions.Undo() if ledger.to_undo(solved.who) else None,
    "redo": lambda solved, _, ledger: actions.Redo() if ledger.to_redo(solved.who) else None,
    "renew": lambda _, __, ledger: proof.renew(ledger),
    "unskip": lambda _, __, ledger: proof.unskip(ledger),
    "revert": lambda *_: actions.RevertRefit(),
}
