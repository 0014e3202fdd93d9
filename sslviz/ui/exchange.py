"""This is the server's half of `web/common/link.js`. It takes each event exactly once.

The browser sends every event again until it is acknowledged. Besides its `type`, each names its
`project`, says `why` it was given and which position of the log was `seen`, and has a `sequence`
number from its `sender`, which is new whenever the page loads.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

import numpy as np

from sslviz.errors import InputError, StorageError
from sslviz.log import Ledger, Log, actions
from sslviz.log.classes import NewClass
from sslviz.project import Project

OUTDATED = "This page is older than the app. Refresh it."

Event = dict[str, Any]
Interpreter = Callable[[Event, Log], actions.Action | None]
"""It turns an event into an action. It runs inside the write, so it must not call the project."""


FIELD_TYPES: dict[type, str] = {
    str: "type why who project sender points name replace shown opened lasso words meaning",
    int: "sequence seen after class row node like count showing field tag",
    list: "events wants names classes answers about fields",
    dict: "has view",
}
"""The browser's messages have these fields, of these types."""
_TYPES = {name: kind for kind, names in FIELD_TYPES.items() for name in names.split()}


class Fields(dict[str, Any]):
    """The browser sent these. A missing or mistyped field is a refusal, and no server's fault."""

    def __init__(self, sent: object) -> None:
        if not isinstance(sent, dict):
            raise InputError(OUTDATED)
        super().__init__({n: v for n, v in sent.items() if isinstance(v, _TYPES.get(n, object))})

    def __missing__(self, name: str) -> NoReturn:
        raise InputError(OUTDATED)


def index(sent: object, size: int) -> int:
    """Check a row's or a node's number that the browser sent."""
    if not isinstance(sent, int) or not 0 <= sent < size:
        raise InputError("The project has no such row. Refresh the page.")
    return sent


class Inbox:
    """An inbox takes one tab's events. It remembers the refused ones, and the log the rest."""

    def __init__(self, project: Project, who: str) -> None:
        self.project, self.who = project, who
        self._done: dict[str, int] = {}
        self._refused: dict[tuple[str, int], str] = {}

    def take(self, events: Sequence[Event], interpret: Interpreter) -> dict[str, Any]:
        """Commit the new events. One that cannot be saved holds up the rest, to be tried again."""
        events, unsaved = list(map(Fields, events)), None
        for event in events:
            if event["sequence"] > self._done.get(event["sender"], 0):
                try:
                    self._commit(event, interpret)
                except StorageError as error:
                    unsaved = str(error)
                    break
                self._done[event["sender"]] = event["sequence"]
        refusals = [
            {"sender": event["sender"], "sequence": event["sequence"], "message": message}
            for event in events
            if (message := self._refused.get((event["sender"], event["sequence"])))
        ]
        receipt = {"acknowledged": dict(self._done), "unsaved": unsaved, "refusals": refusals}
        return receipt | {"who": self.who}

    def _commit(self, event: Event, interpret: Interpreter) -> None:
        sender, sequence = event["sender"], event["sequence"]
        origin = actions.Origin(event.get("why", ""), self.who, sender, sequence)
        try:
            if event["project"] != self.project.id:
                raise InputError("That was meant for another project. Nothing was changed.")
            if event["who"] != self.who:
                raise InputError("What was done under another name was dropped. Refresh the page.")
            # An undo that was sent on the heels of a refused answer must not take an older one.
            if reason := self._refused.get((sender, event.get("after", 0))):
                raise InputError(reason)
            self.project.journal.do(partial(interpret, event), origin, seen=event["seen"])
        except InputError as error:
            self._refused[sender, sequence] = str(error)


def chosen_class(event: Event, ledger: Ledger) -> tuple[int, list[NewClass]]:
    """The event has the ID of a `class`, or the `name` of one that the person asked to add."""
    [id], new = ([event["class"]], []) if "class" in event else ledger.class_ids([event["name"]])
    return id, new


def packed(data: Mapping[str, Any]) -> bytes:
    """Join the length of a JSON header, the header, and the arrays' bytes."""
    arrays = {name: value for name, value in data.items() if isinstance(value, np.ndarray)}
    header = {
        "values": {name: value for name, value in data.items() if name not in arrays},
        "arrays": [[name, array.dtype.name, array.nbytes] for name, array in arrays.items()],
    }
    text = json.dumps(header, allow_nan=False).encode()
    return b"".join([len(text).to_bytes(4), text, *(array.tobytes() for array in arrays.values())])
