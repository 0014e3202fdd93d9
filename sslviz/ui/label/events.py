"""What the person did in the browser, applied exactly once each and in order.

The browser sends every event again until it is acknowledged. Each has an `origin`, which is new
whenever the page loads, and a `sequence` number. The project's log keeps both.
"""

import base64
from typing import Any

import numpy as np

from sslviz.errors import InputError, StorageError
from sslviz.loop import Plan, actions, label_by_name
from sslviz.project import Project, Snapshot

Event = dict[str, Any]


class Receipts:
    """One tab's memory of its refused events, which the log does not hold."""

    def __init__(self) -> None:
        self._refused: dict[str, int] = {}
        self._refusal: dict[str, str] | None = None

    def take(self, project: Project, events: list[Event]) -> dict[str, Any]:
        """Commit the new events. One that cannot be saved holds up the rest, to be tried again."""
        done = {
            origin: max(project.ledger.acknowledged(origin), self._refused.get(origin, 0))
            for origin in {event["origin"] for event in events}
        }
        unsaved = None
        try:
            for event in events:
                if event["sequence"] > done[event["origin"]]:
                    self._commit(project, event)
                    done[event["origin"]] = event["sequence"]
            project.sync()
        except StorageError as error:
            unsaved = str(error)
        return {"acknowledged": done, "unsaved": unsaved, "refusal": self._refusal}

    def _commit(self, project: Project, event: Event) -> None:
        origin, sequence = event["origin"], event["sequence"]
        try:
            project.do(_action(project, event), actions.Origin(sender=origin, sequence=sequence))
            self._refusal = None
        except InputError as error:
            self._refused[origin] = sequence
            self._refusal = {"origin": origin, "message": str(error)}


def _action(project: Project, event: Event) -> actions.Action | Plan:
    snapshot = project.snapshot()
    match event["type"]:
        case "label":
            rows = _rows(snapshot, event)
            return label_by_name(rows, [event["name"]] * len(rows))
        case "reveal" if snapshot.answers:
            rows = _rows(snapshot, event)
            names = [snapshot.answers.of(row, snapshot.state) for row in rows]
            return label_by_name(rows, names, "sample")
        case "unlabel":
            return actions.Unlabel(_rows(snapshot, event))
        case "skip":
            return actions.Skip(_rows(snapshot, event))
        case "undo":
            return actions.Undo()
        case "redo":
            return actions.Redo()
        case "revert":
            return actions.RevertRefit()
    raise InputError("That no longer applies to this project.")


def _rows(snapshot: Snapshot, event: Event) -> list[int]:
    """Every row in a lasso. Of one point's copies, those that have a label, or else the first."""
    graph = snapshot.graph
    if "lasso" in event:
        bits = np.frombuffer(base64.b64decode(event["lasso"]), np.uint8)
        return np.flatnonzero(np.unpackbits(bits, count=graph.size)[graph.node_of]).tolist()
    copies = np.flatnonzero(graph.node_of == event["node"])
    return copies[snapshot.state.labels[copies] >= 0].tolist() or copies[:1].tolist()
