"""This module reads JSON and JSON Lines, telling them apart by content and not by suffix."""

import json
import re
from itertools import chain
from typing import Any

from sslviz.errors import InputError
from sslviz.io import label_studio
from sslviz.phrases import listed
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import from_values
from sslviz.table.table import Table, frame_of

LINE_END = re.compile("\r\n|\r|\n")
_ESCAPED_HALF = re.compile(r"\\u[dD][89a-fA-F]")
_HALF = re.compile("[\ud800-\udfff]")

Record = dict[str, Any]


def read_json(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    text = content.decode()
    notes: tuple[str, ...] = ()
    try:
        whole = _parse(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" and name.lower().endswith(".json"):
            raise InputError(
                f"Line {error.lineno:,} of {name} is not valid JSON, at "
                f"{text[error.pos : error.pos + 30]!r}: {error.msg}. Mend it, or save it again."
            ) from error
        records = _lines(text, name, progress)
    else:
        is_one_line = isinstance(whole, dict) and not name.lower().endswith(".json")
        records, notes = ([whole], ()) if is_one_line else _records(whole, name)
    limits.check_shape(len(records), 1)
    roles: dict[str, str] = {}
    if label_studio.are_tasks(records):
        records, roles, notes = label_studio.as_rows(records, name)
    names = list(dict.fromkeys(chain.from_iterable(records)))
    limits.check_shape(len(records), len(names))
    columns = (from_values([record.get(key) for record in records]) for key in names)
    return Table(name, frame_of(names, columns, len(records)), notes=notes, roles=roles)


def _records(whole: Any, name: str) -> tuple[list[Record], tuple[str, ...]]:
    """Find the records: a list of objects or texts, perhaps under a key, or a table from pandas."""
    if _all(whole, dict):
        return whole, ()
    if _all(whole, str):
        return [{"text": text} for text in whole], ()
    if isinstance(whole, dict) and whole:
        values = list(whole.values())
        if _all(whole.get("columns"), str) and _all(whole.get("data"), list):
            return [dict(zip(whole["columns"], row, strict=True)) for row in whole["data"]], ()
        if keys := [key for key, value in whole.items() if value and _all(value, dict)]:
            key = max(keys, key=lambda key: len(whole[key]))
            others = [other for other in whole if other != key]
            note = f"Read the list {key!r}, and left out {listed(others)}."
            return whole[key], (note,) * bool(others)
        if _all(values, list) and len(set(map(len, values))) == 1:
            return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)], ()
        if _all(values, dict) and all(key.isdecimal() for key in values[0]):
            rows = dict.fromkeys(chain.from_iterable(values))
            return [{key: cells.get(row) for key, cells in whole.items()} for row in rows], ()
        if _all(values, dict):
            return [{"key": key} | record for key, record in whole.items()], ()
    raise InputError(
        f'{name} holds no list of items. Save a list of objects, such as [{{"text": "hello"}}].'
    )


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)


def _lines(text: str, name: str, progress: Progress) -> list[Record]:
    lines = LINE_END.split(text)
    limits.check_shape(len(lines) - 1, 1)
    records = []
    for number, line in enumerate(lines, 1):
        if number % 10_000 == 0:
            progress(number / len(lines), "Reading rows")
        if not line.strip():
            continue
        try:
            record = _parse(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"Line {number:,} of {name} is not a JSON object: {line[:40]!r}. "
                'Write one whole object on each line, such as {"text": "hello"}.'
            )
        records.append(record)
    return records


def _parse(text: str) -> Any:
    """Parse JSON, and replace any half of an emoji, which no file can store."""
    content = json.loads(text)
    if _ESCAPED_HALF.search(text):
        return json.loads(_HALF.sub("\ufffd", json.dumps(content, ensure_ascii=False)))
    return content
