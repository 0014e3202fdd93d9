"""This module finds the pictures or sound of a table, where a column holds bytes or paths."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from sslviz.errors import InputError
from sslviz.io.file import File
from sslviz.io.files import read_pictures
from sslviz.io.roles import Role, detect_roles
from sslviz.io.sounds import with_sounds
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import is_text, spread, trimmed
from sslviz.table.media import MEDIA, PICTURES, SOUNDS, Medium
from sslviz.table.table import Table
from sslviz.table.vectors import holds_vectors

NONE = "none"
SAMPLE = 20
MOST_NUMBERS = 3
"""More columns of numbers than this are likely features that were made from the media."""


def with_media(
    table: Table, folder: Path | None, options: ReadOptions, progress: Progress
) -> Table:
    """Add the media that a table holds or names. With no `folder` to look in, open no file."""
    if table.media is not None or table.array is not None:
        return table
    sample = table.frame.iloc[spread(len(table), SAMPLE)]
    embedded = embedded_columns(sample)
    named = {str(name): medium for name, cells in sample.items() if (medium := named_medium(cells))}
    finder = _Finder(folder) if folder and (named or options.media_column) else None
    found = [name for name in named if finder and any(map(finder.find, trimmed(sample[name])))]
    choices = [*embedded, *found]
    if options.media_column is not None:
        column = NONE if options.media_column == NONE else table.find(options.media_column)
    elif choices:
        column = NONE if not embedded and _has_features(table) else choices[0]
    elif named and not _has_features(table):
        return _noting(table, _not_found(*next(iter(named.items()))))
    else:
        return table
    media = {column: PICTURES} | named | embedded
    answers = {name: f"The {media[name].noun}s in {name!r}" for name in [*choices, column]}
    answers[NONE] = "The other columns"
    assumed = Assumption("media_column", "What are the items?", answers, column)
    table = replace(table, assumptions=(*table.assumptions, assumed))
    if column == NONE:
        return table

    files: list[File | None] = []
    if column in embedded:
        for row, content in enumerate(embedded_contents(table.frame[column]), 1):
            files.append(File.in_memory(f"Row {row:,}", content) if content else None)
    elif finder:
        paths = map(finder.find, trimmed(table.frame[column]))
        files = [File.on_disk(path.name, path) if path else None for path in paths]
    if not any(files):
        raise InputError(_not_found(column, media[column]))
    table = replace(
        table, roles={**table.roles, column: "ignored" if column in embedded else "shown"}
    )
    if media[column] == SOUNDS:
        return with_sounds(table, files, options, progress)
    return _with_pictures(table, column, files, progress)


def _with_pictures(
    table: Table, column: str, files: list[File | None], progress: Progress
) -> Table:
    pictures, originals = read_pictures(files, progress)
    missing = [row + 1 for row, picture in enumerate(pictures) if picture is None]
    if len(missing) == len(pictures):
        raise InputError(_not_found(column, PICTURES))
    if missing:
        rows = ", ".join(f"{row:,}" for row in missing[:5]) + " and more" * (len(missing) > 5)
        note = f"The picture is missing or damaged in {counted(len(missing), 'row')}: {rows}."
        table = _noting(table, note)
    return replace(
        table, media=[each or PICTURES.missing for each in pictures], originals=originals
    )


def embedded_columns(frame: pd.DataFrame) -> dict[str, Medium]:
    """Return the columns that hold media, bare or as Hugging Face's {bytes, path}."""
    found: dict[str, Medium] = {}
    for name, cells in frame.items():
        if "binary" in str(cells.dtype):
            contents = list(filter(None, embedded_contents(cells.dropna().head(3))))
            for medium in MEDIA.values():
                if name not in found and any(map(medium.suffix_of, contents)):
                    found[str(name)] = medium
    return found


def embedded_contents(column: pd.Series) -> Iterator[bytes | None]:
    for cell in column:
        content: Any = cell.get("bytes") if isinstance(cell, dict) else cell
        yield content if isinstance(content, bytes) else None


class _Finder:
    """This finds a file by its path as written, or else by the path's end in a subfolder."""

    def __init__(self, folder: Path) -> None:
        try:
            subfolders = sorted(path for path in folder.iterdir() if path.is_dir())[:100]
        except OSError:
            subfolders = []
        self.folder, self.subfolders = folder, subfolders

    def find(self, cell: str) -> Path | None:
        if not cell.lower().endswith(PICTURES.suffixes + SOUNDS.suffixes) or "://" in cell:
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


def named_medium(column: pd.Series) -> Medium | None:
    """Return the medium whose files most of the cells name, if there is one."""
    cells = [cell.lower() for cell in trimmed(column) if cell] if is_text(column) else []
    for medium in MEDIA.values():
        if 2 * sum(cell.endswith(medium.suffixes) for cell in cells) > len(cells):
            return medium
    return None


def _has_features(table: Table) -> bool:
    roles = detect_roles(table)
    numbers = [name for name, role in roles.items() if role == Role.number]
    prose = [n for n, role in roles.items() if role == Role.text]
    if any(holds_vectors(table.frame[name]) for name in numbers):
        return False  # Embeddings stay the features, and the media are shown.
    has_prose = not all(named_medium(table.frame[name].head(SAMPLE)) for name in prose)
    return has_prose or len(numbers) > MOST_NUMBERS


def _not_found(column: str, medium: Medium) -> str:
    return (
        f"Found none of the {medium.noun}s that {column!r} names, and nothing is fetched from the "
        "web. Put them beside the table and give its path, or drop a zip with the table and them."
    )


def _noting(table: Table, note: str) -> Table:
    return replace(table, notes=(*table.notes, note))
