"""This module turns a column of chat messages into text that reads as a conversation."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from sslviz.table.cells import as_text, spread, texts
from sslviz.table.table import Table

SPEAKER = ("role", "from", "speaker", "author", "sender")
CONTENT = ("content", "value", "text", "message", "body", "utterance", "parts")
"""A message names its speaker and its words by one of these keys each."""
SAMPLE = 20


def with_conversations(table: Table) -> Table:
    """Add a column of text beside each column of messages, whose own cells stay as they are."""
    for name, cells in table.frame.items():
        if cells.dtype.kind in "biufmM" or "binary" in str(cells.dtype) or not _holds_chats(cells):
            continue
        text = f"{name} (text)"
        table = replace(
            table,
            frame=table.frame.assign(**{text: texts(list(map(_transcript, as_text(cells))))}),
            roles={**table.roles, str(name): "ignored", text: "text"},
            notes=(*table.notes, f"Read the messages in {name!r} as a conversation, in {text!r}."),
        )
    return table


def _holds_chats(cells: pd.Series) -> bool:
    sample = [cell for cell in as_text(cells.iloc[spread(len(cells), SAMPLE)]) if cell]
    return 2 * sum(bool(_messages(cell)) for cell in sample) > len(sample)


def _messages(cell: str) -> list[dict[str, Any]]:
    """Return the messages of a cell in JSON, or none if it holds something else."""
    try:
        items = json.loads(cell) if cell.startswith("[") and "{" in cell[:20] else []
    except (ValueError, RecursionError):
        return []
    if not all(isinstance(each, dict) and each.keys() & SPEAKER for each in items):
        return []
    return [each for each in items if each.keys() & CONTENT]


def _transcript(cell: str) -> str:
    turns = [(_first(each, SPEAKER), _words(_first(each, CONTENT))) for each in _messages(cell)]
    if not turns:
        return "" if cell == "[]" else cell
    return "\n\n".join(f"{speaker}: {words}" for speaker, words in turns if words)


def _first(message: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((message[key] for key in keys if message.get(key) is not None), "")


def _words(content: Any) -> str:
    """Return the text of a message, which may come in parts among pictures and calls of tools."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_words, content)))
    return _words(_first(content, CONTENT)) if isinstance(content, dict) else str(content).strip()
