"""This module writes pictures into a zip, with a folder for each class."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd
from PIL import Image

from sslviz.features.appearance import pictures_of
from sslviz.io.folder_labels import FILE
from sslviz.io.picture_columns import embedded_column, embedded_pictures, names_pictures
from sslviz.provenance import LABEL
from sslviz.table import thumbnails
from sslviz.table.cells import as_text, texts
from sslviz.table.originals import fetch
from sslviz.table.table import Table

UNLABELED, LISTING = "unlabeled", "labels.csv"
COPY = "sslviz_picture"
ORIGINAL, STORED, MISSING = "original", "stored copy", "missing"
"""The column COPY says one of these about each file."""

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|__macosx) *(\..*)?|thumbs\.db", re.IGNORECASE)
_LONGEST = 60


class Originals(NamedTuple):
    found: int
    size: int  # in bytes, of those that are on the disk


def find_originals(table: Table, rows: Sequence[int]) -> Originals:
    """Count the originals that seem to be there still. Only writing compares their contents."""
    if embedded_column(table.frame):
        return Originals(len(rows), 0)
    known = filter(None, (table.originals[row] for row in rows) if table.originals else ())
    sizes = [original.size for original in known if Path(original.path).is_file()]
    return Originals(len(sizes), sum(sizes))


def write_pictures(frame: pd.DataFrame, table: Table, archive: zipfile.ZipFile) -> pd.DataFrame:
    """Write the pictures of the rows in an export's index, and return it with their new paths."""
    embedded = embedded_column(table.frame)
    column = next((name for name in frame if names_pictures(frame[name].head(20))), None)
    old_paths = as_text(frame[column]).str.replace("\\", "/") if column else [""] * len(frame)
    labels, taken = as_text(frame[LABEL]).tolist(), {UNLABELED, LISTING}
    folders = {label: _free(label, "", taken) for label in dict.fromkeys(labels) if label}
    paths, copies = [], []
    pictures = _pictures(table, frame.index, embedded)
    for row, label, old, (content, copy) in zip(
        frame.index, labels, old_paths, pictures, strict=True
    ):
        path, name = "", PurePosixPath(old)
        if copy != MISSING:
            keeps_suffix = copy == ORIGINAL and name.suffix.lower() in thumbnails.SUFFIXES
            suffix = name.suffix if keeps_suffix else _suffix(content)
            # A name is used once in the whole zip, so that a file can be moved to any folder.
            free = _free(name.stem or str(row + 1), suffix, taken)
            path = f"{folders.get(label, UNLABELED)}/{free}"
            archive.writestr(path, content)
        paths.append(path)
        copies.append(copy)
    rest = frame.drop(columns=[COPY, embedded or COPY, f"original_{FILE}"], errors="ignore")
    rest = rest.rename(columns={FILE: f"original_{FILE}"}).reset_index(drop=True)
    return pd.concat([pd.DataFrame({FILE: texts(paths), COPY: texts(copies)}), rest], axis=1)


def _pictures(table: Table, rows: pd.Index, embedded: str | None) -> Iterator[tuple[bytes, str]]:
    stored = pictures_of(table)
    if embedded:
        originals = embedded_pictures(table.frame[embedded].take(rows))
    else:
        originals = fetch(table.originals[row] if table.originals else None for row in rows)
    for row, original in zip(rows, originals, strict=True):
        if stored[row] == thumbnails.MISSING:
            yield b"", MISSING
        else:
            yield (original, ORIGINAL) if original else (stored[row], STORED)


def _suffix(content: bytes) -> str:
    kind = str(Image.open(io.BytesIO(content), formats=thumbnails.FORMATS).format).lower()
    return ".jpg" if kind in ("jpeg", "mpo") else f".{kind}"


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
