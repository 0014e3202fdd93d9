"""This module reads a file, an upload, a folder or a DataFrame into a `Table`."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd
from python_calamine import CalamineError

from sslviz.errors import InputError
from sslviz.io import (
    compression,
    delimited,
    excel,
    files,
    joining,
    npy,
    parquet,
    records,
    references,
    text,
)
from sslviz.io.conventions import interpreted
from sslviz.io.decoding import as_utf8, encoding_notes, readable
from sslviz.io.file import File
from sslviz.io.media_columns import with_media
from sslviz.phrases import counted
from sslviz.progress import Cancelled, Progress, silent
from sslviz.table import clips, limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import cell_text, from_pandas
from sslviz.table.table import Table, frame_of

_TEXT: dict[str, Callable[[bytes, str, ReadOptions, Progress], Table]] = {
    ".csv": delimited.read_delimited,
    ".tsv": delimited.read_delimited,
    ".txt": text.read_lines,
    ".json": records.read_json,
    ".jsonl": records.read_json,
    ".ndjson": records.read_json,
    **dict.fromkeys(references.SUFFIXES, references.read_references),
}
_BINARY: dict[str, Callable[[IO[bytes], str, ReadOptions, Progress], Table]] = {
    ".xlsx": excel.read_excel,
    ".xlsm": excel.read_excel,
    ".xls": excel.read_excel,
    ".parquet": parquet.read_parquet,
    ".npy": npy.read_npy,
    ".npz": npy.read_npz,
}
READ_SUFFIXES = (*_TEXT, *_BINARY, *clips.SUFFIXES, ".zip")
_FORMAT_ERRORS = (
    ValueError,
    EOFError,
    OSError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    CalamineError,
)
"""The formats' libraries raise these for bytes that break the format."""


def read_table(
    source: Path | Sequence[Path] | bytes,
    *,
    name: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Table:
    """Read files or a folder. The suffix of `name` says what bytes are; with none, CSV."""
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    return interpreted(_read(source, name, options or ReadOptions(), progress))


def _read(
    source: Path | Sequence[Path] | bytes,
    name: str | None,
    options: ReadOptions,
    progress: Progress,
) -> Table:
    try:
        if isinstance(source, bytes):
            name = name or "data.csv"
            return _read_file(io.BytesIO(source), len(source), name, None, options, progress)
        if not isinstance(source, str | os.PathLike):
            listed, name = _listed_files(source, progress), name or counted(len(source), "file")
            return replace(_read_files(listed, name, options, progress), options=options)
        path = Path(source)
        if path.is_dir():
            name = name or readable(path.resolve().name)
            table = _read_files(files.files_in_folder(path, progress), name, options, progress)
            return replace(table, options=options)
        _check_is_file(path)
        with path.open("rb") as stored:
            name = name or readable(path.name)
            return _read_file(stored, path.stat().st_size, name, path, options, progress)
    except MemoryError as error:
        raise limits.out_of_memory(name or "the file") from error
    except OSError as error:
        raise InputError(f"Cannot read {name or str(source)!r}: {error.strerror}.") from error


def table_from_frame(
    frame: pd.DataFrame,
    *,
    name: str = "The DataFrame",
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Table:
    """Make a table of a frame's columns, without its index. Paths start at the working folder."""
    if frame.empty:
        raise InputError(f"{name} is empty. Give one with rows and columns.")
    limits.check_shape(*frame.shape)
    options = options or ReadOptions()
    names = (" ".join(map(cell_text, n)) if isinstance(n, tuple) else cell_text(n) for n in frame)
    columns = (from_pandas(cells) for _, cells in frame.items())
    table = Table(name, frame_of(names, columns, len(frame)), options=options)
    return interpreted(with_media(table, Path.cwd(), options, progress))


def with_embeddings(table: Table, embeddings: Table) -> Table:
    """Return `table` with the array of another file as its features, row for row."""
    if embeddings.array is None:
        raise InputError(f"{embeddings.name} holds no array. Give embeddings as .npy or .npz.")
    if len(embeddings) != len(table):
        raise InputError(
            f"{embeddings.name} has {len(embeddings):,} rows and {table.name} has "
            f"{len(table):,}. Give one embedding for each row, in the same order."
        )
    return replace(table, array=embeddings.array)


def _check_is_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"There is no file or folder {str(path)!r}. Check the path.")


def _listed_files(paths: Sequence[Path], progress: Progress) -> list[File]:
    """Return the files that were named one by one, and those in any folder among them."""
    found = []
    for path in map(Path, paths):
        name = readable(path.resolve().name)
        if path.is_dir():
            inside = files.files_in_folder(path, progress)
            found += [replace(file, path=f"{name}/{file.path}") for file in inside]
        else:
            _check_is_file(path)
            found.append(File.on_disk(name, path))
    return found


def _read_files(found: list[File], name: str, options: ReadOptions, progress: Progress) -> Table:
    """Join files of rows, or make a row of each file if they are pictures, clips or texts."""

    def read(content: bytes, inner: str) -> Table:
        return _read(content, inner, options, silent)

    if chosen := joining.files_of_rows(found):
        return joining.joined(chosen, found, name, read, progress)
    return files.read_files(found, name, options, progress, lambda b, n: read_table(b, name=n))


def _read_file(
    file: IO[bytes],
    size: int,
    name: str,
    path: Path | None,
    options: ReadOptions,
    progress: Progress,
) -> Table:
    inner = compression.inner_name(name)
    suffix = Path(inner).suffix.lower() or ".csv"
    if suffix not in READ_SUFFIXES:
        raise InputError(
            f"Cannot read {name}: {suffix} is not a known kind of file. "
            f"Use {', '.join(READ_SUFFIXES)}, or a folder of pictures, sound or texts."
        )
    if size == 0:
        raise InputError(f"{name} is empty. Choose a file with rows in it.")
    limits.check_bytes(size, f"{name} is")
    progress(0.0, "Reading the file")
    folder = path and path.parent
    try:
        if inner != name:
            file, name, path = compression.unpacked(file, name), inner, None
        if suffix in _TEXT:
            content, assumed = as_utf8(file.read(), name, options.encoding)
            table = _TEXT[suffix](content, name, options, progress)
            notes = encoding_notes(assumed) + table.notes
            table = replace(table, notes=notes, assumptions=assumed + table.assumptions)
        elif suffix in _BINARY:
            table = _BINARY[suffix](file, name, options, progress)
        elif suffix in clips.SUFFIXES:
            alone = File.on_disk(name, path) if path else File.in_memory(name, file.read())
            table = _read_files([alone], name, options, progress)
        else:
            table = _read_files(files.files_in_zip(file, name, path), name, options, progress)
    except (InputError, Cancelled, MemoryError):
        raise
    except Exception as error:
        kind = Path(name).suffix.lower() or suffix
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
        if isinstance(error, _FORMAT_ERRORS) and not getattr(error, "errno", None):
            raise InputError(
                f"{name} is damaged, or is not a {kind} file ({cause}). Save it again, or "
                "correct its suffix."
            ) from error
        raise InputError(f"Cannot read {name}: {type(error).__name__}: {cause}.") from error
    if len(table) == 0:
        raise InputError(f"{name} has a header but no rows. Add the items below it.")
    return with_media(replace(table, options=options), folder, options, progress)
