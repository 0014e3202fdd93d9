"""This module writes pictures or clips into a zip, with a folder for each class."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd

from sslviz.io.folder_labels import FILE
from sslviz.io.media_columns import embedded_columns, embedded_contents, named_medium
from sslviz.io.sounds import END, START
from sslviz.provenance import LABEL
from sslviz.table.cells import as_text, texts
from sslviz.table.media import SOUNDS
from sslviz.table.originals import fetch
from sslviz.table.table import Table

UNLABELED, LISTING = "unlabeled", "labels.csv"
ORIGINAL, STORED, MISSING = "original", "stored copy", "missing"
"""The column `copy_column` says one of these about each file."""

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|__macosx) *(\..*)?|thumbs\.db", re.IGNORECASE)
_LONGEST = 60


class Originals(NamedTuple):
    found: int
    size: int  # in bytes, of those that are on the disk


def copy_column(table: Table) -> str:
    return f"sslviz_{table.medium.noun}"


def find_originals(table: Table, rows: Sequence[int]) -> Originals:
    """Count the originals that seem to be there still. Only writing compares their contents."""
    if _embedded_originals(table):
        return Originals(len(rows), 0)
    known = filter(None, (table.originals[row] for row in rows) if table.originals else ())
    sizes = [original.size for original in known if Path(original.path).is_file()]
    return Originals(len(sizes), sum(sizes))


def write_media(frame: pd.DataFrame, table: Table, archive: zipfile.ZipFile) -> pd.DataFrame:
    """Write the media of the rows in an export's index, and return it with their new paths."""
    embedded, medium, copy_name = _embedded_originals(table), table.medium, copy_column(table)
    column = next((name for name in frame if named_medium(frame[name].head(20)) == medium), None)
    old_paths = as_text(frame[column]).str.replace("\\", "/") if column else [""] * len(frame)
    labels, taken = as_text(frame[LABEL]).tolist(), {UNLABELED, LISTING}
    folders = {label: _free(label, "", taken) for label in dict.fromkeys(labels) if label}
    paths, copies = [], []
    contents = _contents(table, frame.index, embedded)
    for row, label, old, times, (content, copy) in zip(
        frame.index, labels, old_paths, _times(frame, table), contents, strict=True
    ):
        path, name = "", PurePosixPath(old)
        if copy != MISSING:
            keeps_suffix = copy == ORIGINAL and name.suffix.lower() in medium.suffixes
            suffix = name.suffix if keeps_suffix else medium.suffix_of(content) or ""
            # A name is used once in the whole zip, so that a file can be moved to any folder.
            free = _free(name.stem or str(row + 1), times + suffix, taken)
            path = f"{folders.get(label, UNLABELED)}/{free}"
            archive.writestr(path, content)
        paths.append(path)
        copies.append(copy)
    rest = frame.drop(
        columns=[copy_name, *embedded_columns(table.frame), f"original_{FILE}"], errors="ignore"
    )
    rest = rest.rename(columns={FILE: f"original_{FILE}"}).reset_index(drop=True)
    return pd.concat([pd.DataFrame({FILE: texts(paths), copy_name: texts(copies)}), rest], axis=1)


def _embedded_originals(table: Table) -> str | None:
    """Return the column whose cells are the files themselves, unless rows are parts of them."""
    columns = embedded_columns(table.frame).items()
    return (
        next((name for name, its in columns if its == table.medium), None)
        if not _are_parts(table)
        else None
    )


def _are_parts(table: Table) -> bool:
    """Say whether the rows are windows or stated parts of recordings, which have no originals."""
    return (
        table.medium == SOUNDS
        and not any(table.originals or ())
        and {START, END} <= set(table.frame)
    )


def _times(frame: pd.DataFrame, table: Table) -> Sequence[str]:
    """Return what tells the windows of one recording apart, as the ends of their names."""
    if not _are_parts(table):
        return [""] * len(frame)
    starts, ends = (table.numbers(name)[frame.index] for name in (START, END))
    return [f"_{a:.10g}-{b:.10g}s" if a < b else "" for a, b in zip(starts, ends, strict=True)]


def _contents(table: Table, rows: pd.Index, embedded: str | None) -> Iterator[tuple[bytes, str]]:
    if embedded:
        originals = embedded_contents(table.frame[embedded].take(rows))
    else:
        originals = fetch(table.originals[row] if table.originals else None for row in rows)
    for row, original in zip(rows, originals, strict=True):
        stored = (table.media or ())[row]
        if stored == table.medium.missing:
            yield b"", MISSING
        else:
            yield (original, ORIGINAL) if original else (stored, STORED)


def _free(name: str, suffix: str, taken: set[str]) -> str:
    """Return a name that any system can store, and that differs from `taken` by more than case."""
    stem = _UNSAFE.sub("_", unicodedata.normalize("NFC", name)[:_LONGEST])
    stem = f"_{stem}" if _RESERVED.fullmatch(stem) else stem
    free, count = stem + suffix, 1
    while free.casefold() in taken:
        count += 1
        free = f"{stem} ({count}){suffix}"
    taken.add(free.casefold())
    return free
