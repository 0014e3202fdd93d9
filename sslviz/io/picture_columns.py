"""This module finds a table's pictures, where a column holds their bytes or their paths."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from sslviz.errors import InputError
from sslviz.io.files import File, read_file, read_pictures
from sslviz.io.roles import Role, detect_roles
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.table import thumbnails
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import is_text, spread, trimmed
from sslviz.table.table import Table
from sslviz.table.vectors import holds_vectors

NONE = "none"
SAMPLE = 20
MOST_NUMBERS = 3
"""More columns of numbers than this are likely features that were made from the pictures."""


def with_pictures(
    table: Table, folder: Path | None, options: ReadOptions, progress: Progress
) -> Table:
    """Add the pictures that a table holds or names. With no `folder` to look in, open no file."""
    if table.pictures is not None or table.array is not None:
        return table
    sample = table.frame.iloc[spread(len(table), SAMPLE)]
    embedded = embedded_column(sample)
    named = [name for name, cells in sample.items() if names_pictures(cells)]
    finder = _Finder(folder) if folder and (named or options.picture_column) else None
    found = [name for name in named if finder and any(map(finder.find, trimmed(sample[name])))]
    choices = [embedded, *found] if embedded else found
    if options.picture_column is not None:
        column = NONE if options.picture_column == NONE else table.find(options.picture_column)
    elif choices:
        column = embedded or (NONE if _has_features(table) else found[0])
    else:
        return _noting(table, _not_found(named[0])) if named and not _has_features(table) else table
    answers: dict[str | int, str] = {n: f"The pictures in {n!r}" for n in [*choices, column]}
    answers[NONE] = "The other columns"
    assumed = Assumption("picture_column", "What are the items?", answers, column)
    table = replace(table, assumptions=(*table.assumptions, assumed))
    if column == NONE:
        return table

    files: list[File | None] = []
    if column == embedded:
        for row, content in enumerate(embedded_pictures(table.frame[column]), 1):
            files.append(File(f"Row {row:,}", partial(bytes, content or b""), None))
    elif finder:
        paths = map(finder.find, trimmed(table.frame[column]))
        files = [File(p.name, partial(read_file, p), p) if p else None for p in paths]
    pictures, originals = read_pictures(files, progress)
    missing = [row + 1 for row, picture in enumerate(pictures) if picture is None]
    if len(missing) == len(pictures):
        raise InputError(_not_found(column))
    if missing:
        rows = ", ".join(f"{row:,}" for row in missing[:5]) + " and more" * (len(missing) > 5)
        note = f"The picture is missing or damaged in {counted(len(missing), 'row')}: {rows}."
        table = _noting(table, note)
    return replace(
        table,
        pictures=[picture or thumbnails.MISSING for picture in pictures],
        originals=originals,
        roles={**table.roles, column: "ignored" if column == embedded else "shown"},
    )


def embedded_column(frame: pd.DataFrame) -> str | None:
    """Return the first column that holds pictures, bare or as Hugging Face's {bytes, path}."""
    for name, cells in frame.items():
        if "binary" in str(cells.dtype):
            contents = filter(None, embedded_pictures(cells.dropna().head(3)))
            if any(thumbnails.thumbnail(content, str(name), 1) for content in contents):
                return str(name)
    return None


def embedded_pictures(column: pd.Series) -> Iterator[bytes | None]:
    for cell in column:
        content: Any = cell.get("bytes") if isinstance(cell, dict) else cell
        yield content if isinstance(content, bytes) else None


class _Finder:
    """This finds a picture by its path as written, or else by the path's end in a subfolder."""

    def __init__(self, folder: Path) -> None:
        try:
            subfolders = sorted(path for path in folder.iterdir() if path.is_dir())[:100]
        except OSError:
            subfolders = []
        self.folder, self.subfolders = folder, subfolders

    def find(self, cell: str) -> Path | None:
        if not cell.lower().endswith(thumbnails.SUFFIXES) or "://" in cell:
            return None
        path = PurePosixPath(cell.replace("\\", "/"))
        if cell.startswith(("//", "\\\\")):  # Opening a share would reach another host.
            path = PurePosixPath(path.name)
        try:
            if (self.folder / path).is_file():
                return self.folder / path
            within = path.name if path.is_absolute() or ":" in cell else path
            places = (folder / within for folder in (self.folder, *self.subfolders))
            found = [place for place in places if place.is_file()]
        except (OSError, ValueError):
            return None
        return found[0] if len(found) == 1 else None


def names_pictures(column: pd.Series) -> bool:
    if not is_text(column):
        return False
    cells = [cell.lower() for cell in trimmed(column) if cell]
    return 2 * sum(cell.endswith(thumbnails.SUFFIXES) for cell in cells) > len(cells)


def _has_features(table: Table) -> bool:
    roles = detect_roles(table)
    numbers = [name for name, role in roles.items() if role == Role.number]
    prose = [n for n, role in roles.items() if role == Role.text]
    if any(holds_vectors(table.frame[name]) for name in numbers):
        return False  # Embeddings stay the features, and the pictures are shown.
    has_prose = not all(names_pictures(table.frame[name].head(SAMPLE)) for name in prose)
    return has_prose or len(numbers) > MOST_NUMBERS


def _not_found(column: str) -> str:
    return (
        f"Found none of the pictures that {column!r} names, and nothing is fetched from the web. "
        "Put them beside the table and give its path, or drop a zip with the table and them."
    )


def _noting(table: Table, note: str) -> Table:
    return replace(table, notes=(*table.notes, note))
