"""This module reads a list of classes with their descriptions, from a file or pasted text."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from sslviz.errors import InputError
from sslviz.io.decoding import decode, unfenced
from sslviz.io.files import read_file
from sslviz.io.read import read_table
from sslviz.phrases import listed
from sslviz.table import limits
from sslviz.table.cells import cell_text, trimmed
from sslviz.table.class_names import tidy
from sslviz.table.table import Table

NAME = ("name", "class", "label", "class name", "class_name")
"""The column of names may be called any of these."""
_HEADER = re.compile(rf"(?=.*[,;\t|])(?=.*\b(?:{'|'.join(NAME)})\b).*\bdescription\b[^ ]*", re.I)
_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")


def read_classes(source: Path | bytes, *, name: str | None = None) -> dict[str, str]:
    """Return each class with its description, which may be empty, in the order of the file."""
    name = name or ("classes.txt" if isinstance(source, bytes) else source.name)
    suffix = Path(name).suffix.lower()
    if suffix not in ("", ".txt", ".md", ".names", ".json", ".csv", ".tsv"):
        return _from_table(read_table(source, name=name))
    try:
        content = source if isinstance(source, bytes) else read_file(source)
    except OSError as error:
        raise InputError(f"Cannot read {str(source)!r}: {error.strerror}.") from error
    text = decode(content, name)[0]
    first, *rest = text.strip().splitlines()
    if suffix == ".csv" and (
        (re.search("[,;]", first) and rest) or first.strip('" ').lower() in NAME
    ):
        return _from_table(read_table(content, name=name))
    return parse_classes(text)


def parse_classes(text: str, known: Collection[str] = ()) -> dict[str, str]:
    """Parse a class on each line, perhaps with a description after a tab or a colon.

    A table with its header, JSON, and a single line of names with commas are read too. After
    the name of a `known` class, even one word is a description.
    """
    text = unfenced(text).strip()
    if (parsed := _from_json(text)) is not None:
        return parsed
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and _HEADER.fullmatch(lines[0].strip()):
        return _from_table(read_table(text.encode(), name="The list of classes"))
    if len(lines) == 1 and ": " not in text and "\t" not in text:
        lines = re.split("[,;]", text)
    if all(_BULLET.match(line.lstrip()) for line in lines):
        lines = [_BULLET.sub("", line.lstrip(), count=1) for line in lines]
    mark = ": " if "\t" not in text and _colons_describe(lines, known) else "\t"
    return as_classes(line.partition(mark)[::2] for line in lines)


def as_classes(classes: Mapping[str, str] | Iterable[str | tuple[str, str]]) -> dict[str, str]:
    """Return each distinct name with its description, as a project keeps them."""
    if isinstance(classes, str):
        raise InputError(f"Give the classes as a list of names, not as one text: {classes[:60]!r}.")
    described: dict[str, str] = {}
    for each in classes.items() if isinstance(classes, Mapping) else classes:
        pair = each if isinstance(each, tuple) else (each, "")
        name, description = (tidy(cell_text(part)) for part in pair)
        if name:
            described[name] = described.get(name) or description
        limits.check_count(len(described), limits.most().classes, "classes")
    return described


def _colons_describe(lines: list[str], known: Collection[str]) -> bool:
    """Say whether colons start descriptions. In `Bill: refund` beside `Bill: late` they do not."""
    parts = [line.partition(": ") for line in dict.fromkeys(lines)]
    lengths = [len(tail.split()) for _, colon, tail in parts if colon]
    distinct = len({head.strip() for head, _, _ in parts}) == len(parts)
    about_known = any(colon and head.strip() in known for head, colon, _ in parts)
    return distinct and (about_known or sum(lengths) >= 2 * len(lengths) > 0)


def _from_json(text: str) -> dict[str, str] | None:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(content, list) and any(isinstance(each, dict) for each in content):
        return _from_table(read_table(text.encode(), name="classes.json"))
    return as_classes(content) if isinstance(content, list | dict) else None


def _from_table(table: Table) -> dict[str, str]:
    columns = {name.casefold(): trimmed(cells).tolist() for name, cells in table.frame.items()}
    key = next((key for key in NAME if key in columns), None)
    if key is None:
        raise InputError(
            f"{table.name} has no column 'name', only {listed(list(table.frame))}. Give a table "
            "with the columns name and description, or a text file with a class on each line."
        )
    descriptions = columns.get("description", [""] * len(table))
    return as_classes(zip(columns[key], descriptions, strict=True))
