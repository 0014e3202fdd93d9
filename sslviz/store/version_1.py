"""This migration leads from version 1 of the project file to version 2.

Version 1 named classes by their names, kept audits in a document, and had one column for an
action's sender and its purpose. It recorded neither who answered nor when.
"""

import json
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

PURPOSES = "audit", "doubt-kept", "doubt-changed", "table"
LOG = """CREATE TABLE log (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, fields TEXT NOT NULL, arrays BLOB,
    why TEXT NOT NULL, who TEXT NOT NULL, sender TEXT NOT NULL, sequence INTEGER NOT NULL,
    place TEXT NOT NULL, time REAL, given INTEGER NOT NULL
)"""
OUTCOMES = """CREATE TABLE outcomes (
    number INTEGER PRIMARY KEY, given INTEGER NOT NULL, changed INTEGER, accuracy REAL
)"""


def upgrade(database: Connection) -> None:
    stored = database.execute("SELECT name, content FROM documents").fetchall()
    documents = {name: json.loads(content) for name, content in stored}
    old = database.execute("SELECT * FROM log ORDER BY number").fetchall()
    for statement in ("DROP TABLE log", LOG, OUTCOMES, "DELETE FROM documents"):
        database.execute(statement)
    draws = (documents.pop("audits", None) or {}).get("draws", [])
    for number, (kind, fields, sender, sequence, outcome) in enumerate(_entries(old, draws), 1):
        why, sender = (sender, "") if sender in PURPOSES else ("", sender)
        row = number, kind, json.dumps(fields), why, sender, sequence, outcome[0]
        database.execute("INSERT INTO log VALUES (?,?,?,NULL,?,'owner',?,?,'',NULL,?)", row)
        database.execute("INSERT INTO outcomes VALUES (?,?,?,?)", [number, *outcome])

    for kind in ("curves", "race"):
        documents[f"runs/{kind}"] = (documents.pop(f"studies/{kind}", None) or {}).get("studies")
    (documents.get("training") or {}).pop("version", None)
    kept = [(name, json.dumps(each)) for name, each in documents.items() if each is not None]
    database.executemany("INSERT INTO documents VALUES (?,?)", kept)


def _entries(old: list[Any], draws: list[dict[str, Any]]) -> Iterator[tuple[Any, ...]]:
    """Yield the entries without the refits, and each audit after the entry that it followed."""
    classes = _ClassIds()
    for number, kind, fields, _, sender, sequence, *outcome in old:
        if kind != "Refit":
            yield kind, classes.translate(kind, json.loads(fields)), sender, sequence, outcome
        for draw in draws:
            if draw["position"] == number:
                fields = {name: draw[name] for name in ("size", "population", "rows", "asked")}
                fields["guesses"] = [classes.ids[name] for name in draw["guesses"]]
                fields["count"] = len(draw["rows"])
                yield "StartAudit", fields, "audit", 0, (outcome[0], None, None)


class _ClassIds:
    """It follows which ID each name stands for, through undo and redo."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}
        self._count = 0
        self._done: list[dict[str, int]] = []
        self._undone: list[dict[str, int]] = []

    def translate(self, kind: str, fields: dict[str, Any]) -> dict[str, Any]:
        if kind in ("Undo", "Redo"):
            source, sink = (self._done, self._undone)[:: 1 if kind == "Undo" else -1]
            if source:
                sink.append(self.ids)
                self.ids = source.pop()
            return fields
        self._done, self._undone = [] if kind == "Baseline" else [*self._done, self.ids], []
        ids = self.ids = dict(self.ids)
        match kind:
            case "Label" | "AddClasses":
                names = fields.pop("names")
                unknown = [name for name in dict.fromkeys(names) if name not in ids]
                new = [(id, name, "") for id, name in enumerate(unknown, self._count)]
                self._count += len(new)
                ids |= {name: id for id, name, _ in new}
                labels = {"classes": [ids[name] for name in names]} if kind == "Label" else {}
                return fields | labels | {"new": new}
            case "RenameClass":
                ids[fields["to"]] = ids.pop(fields["name"])
                return {"id": ids[fields["to"]], "name": fields["to"]}
            case "MergeClasses":
                merged = dict.fromkeys(name for name in fields["names"] if name != fields["into"])
                return {"ids": [ids.pop(name) for name in merged], "into": ids[fields["into"]]}
            case "DeleteClass":
                return {"id": ids.pop(fields["name"])}
        return fields
