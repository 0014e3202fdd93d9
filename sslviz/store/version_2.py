"""This migration leads from version 2 of the project file to version 3.

Version 2 logged its refits, took every label as a vote, and told by a label's `why` what it meant.
Its labels keep their sources and votes, and gain the kind by which a new proof judges them.
"""

import hashlib
import io
import json
import re
from sqlite3 import Connection
from typing import Any

import numpy as np

Fields = dict[str, Any]

KNOWINGLY = "click", "lasso", "grid", "split", "doubt-kept", "doubt-changed", "table"
"""For these reasons a row was labeled with its present label on screen."""
ALL_SHOWN = "click", "split", "doubt-kept", "doubt-changed", "table", "audit"
"""For these reasons, several rows in one entry were all shown, or were copies of one that was."""


def upgrade(database: Connection) -> None:
    database.execute("ALTER TABLE log ADD COLUMN id INTEGER NOT NULL DEFAULT 0")
    database.execute(
        "CREATE TABLE fits (field INTEGER NOT NULL, key TEXT NOT NULL, content BLOB NOT NULL, "
        "PRIMARY KEY (field, key))"
    )
    found = database.execute("SELECT content FROM documents WHERE name = 'home'").fetchall()
    homes = ["", *(json.loads(content) for (content,) in found)]
    database.execute("DELETE FROM documents WHERE name = 'home'")
    numbers = [number for (number,) in database.execute("SELECT number FROM log ORDER BY number")]
    database.execute("DELETE FROM log WHERE kind = 'Refit'")
    old = database.execute("SELECT * FROM log ORDER BY number").fetchall()
    additions = [number for number, kind, *_ in old if kind == "AddRows"]
    for number, kind, text, apart, why, who, sender, sequence, place, time, *_ in old:
        fields = json.loads(text) | (dict(np.load(io.BytesIO(apart))) if apart else {})
        fields = _translated(kind, fields, why, additions, numbers[-1])
        name = {"Label": "annotate", "Unlabel": "annotate", "Skip": "annotate", "Find": "set-goal"}
        kind = name.get(kind) or re.sub("(?<=.)([A-Z])", r"-\1", kind).lower()
        # Copies that are migrated apart give the entries that they share the same ID.
        digest = hashlib.sha256(repr([number, text, who, sender, sequence, time, kind]).encode())
        id = int.from_bytes(digest.digest()[:8]) >> 1
        # A place began with the account's name. Work at the project's home is the owner's anywhere.
        place = "" if place in homes else place.rpartition("-")[2]
        row = kind, *_stored(fields), place, id, number
        database.execute(
            "UPDATE log SET kind=?, fields=?, arrays=?, place=?, id=? WHERE number=?", row
        )
    # Undo must not reach across lost entries, since it may have been meant for one of them.
    for lost in {number + 1 for number in numbers[:-1]} - set(numbers):
        database.execute(
            "INSERT INTO log VALUES (?,'baseline','{}',NULL,'','owner','',0,'',NULL,0,?)",
            [lost, lost],
        )
    _drop_graph_of_version_1(database)


def _translated(kind: str, old: Fields, why: str, additions: list[int], last: int) -> Fields:
    listed = kind == "AddClasses"
    new = [
        {"type": "new-class", "id": id, "name": name, "description": text, "listed": listed}
        for id, name, text, *_ in ([*each, ""] for each in old.get("new", ()))
    ]
    match kind:
        case "Label":
            labels = _labels(old["rows"], old["classes"], old.get("source", "human"), why)
            return {"annotations": [labels], "new": new}
        case "Unlabel":
            return {"annotations": [_annotation("removal", old["rows"], overrules=why != "merge")]}
        case "Skip":
            return {"annotations": [_annotation("skip", old["rows"])]}
        case "AddClasses":
            return {"new": new}
        case "SplitClass":
            opened = _annotation("removal", old["opened"], overrules=True)
            labels = _labels(old["rows"], old["classes"], "human", why or "split")
            return {"id": old["id"], "annotations": [opened, labels], "new": new}
        case "AddRows":
            rows, classes, sources = (np.array(old[x]) for x in ("rows", "classes", "sources"))
            brought = [
                _labels(rows[sources == each], classes[sources == each], each, "import")
                for each in sorted(set(old["sources"]))
            ] or [_annotation("imported", [])]
            return {
                "first": old["first"],
                "count": old["count"],
                "annotations": brought,
                "new": new,
            }
        case "SetGoal":
            return {"target": old["target"] and {"type": "accuracy", "share": old["target"]}}
        case "Find":
            target = {
                "type": "recall",
                "share": old["target"],
                "id": old["id"],
                "seed": old["seed"],
            }
            return {"target": target | {"trusted_until": last}, "new": new}
        case "Freeze":
            added = [number for number in old["premises"] if number in additions]
            kept = {"allowed": old["allowed"], "seed": old["seed"], "additions": added}
            return {"labels": old["guesses"], "excluded": old["answered"], **kept}
        case "Conclude":
            proved = {"share": old["target"], "count": old["rows"], "drawn": old["drawn"]}
            return proved | {"digest": old["labels"], "trusted_all": True}
        case "StartAudit":
            old["predictions"] = old.pop("guesses")
    return old


def _labels(rows: Any, classes: Any, source: str, why: str) -> Fields:
    if why == "settled":
        kind = "ruling"
    elif why != "doubt-kept" and (source == "imported" or why == "import"):
        kind = "imported"
    elif why in ("grid", "lasso") or (len(rows) > 1 and why not in ALL_SHOWN and source == "human"):
        kind = "bulk"
    else:
        kind = "answer"
    options = {"overrules": why in KNOWINGLY, "source": source, "as_vote": True}
    return _annotation(kind, rows, values=classes, **options)


def _annotation(kind: str, rows: Any, **options: Any) -> Fields:
    return {"type": "annotation", "kind": kind, "rows": rows, **options}


def _stored(fields: Fields) -> tuple[str, bytes | None]:
    apart: dict[str, Any] = {}

    def set_apart(array: Any) -> Fields:
        apart[name := f"array{len(apart)}"] = array
        return {"type": "array", "name": name}

    text, buffer = json.dumps(fields, default=set_apart), io.BytesIO()
    np.savez(buffer, **apart)
    return text, buffer.getvalue() if apart else None


def _drop_graph_of_version_1(database: Connection) -> None:
    """That version told copies by another rule. The graph is built again when it is needed."""
    query = "SELECT content FROM parts WHERE folder = 'graph' AND name = 'arrays' ORDER BY piece"
    stored = b"".join(content for (content,) in database.execute(query))
    if stored and "empty" not in np.load(io.BytesIO(stored)):
        database.execute("DELETE FROM parts WHERE folder LIKE 'graph%' OR folder = 'learned'")
