"""This module reads and writes tables in pieces, so that they may be larger than memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sslviz.errors import InputError
from sslviz.features.pipeline import Pipeline
from sslviz.io.conversations import with_conversations
from sslviz.io.delimited import stream_delimited
from sslviz.io.excel_writer import ROWS as EXCEL_ROWS
from sslviz.io.media_columns import with_media
from sslviz.io.parquet import open_parquet, table_of
from sslviz.io.saving import replacing
from sslviz.io.write import table_bytes, write_table
from sslviz.progress import silent
from sslviz.table.assumptions import ReadOptions
from sslviz.table.table import Table

PIECE_ROWS = 20_000
PIECE_BYTES = 8_000_000
LARGE_CSV = 200_000_000
"""A CSV of more bytes is read in pieces, if it is in UTF-8 or its encoding is named."""
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def read_pieces(path: Path, pipeline: Pipeline, options: ReadOptions) -> Iterator[Table]:
    """Yield the rows of a Parquet file, a folder of them or a large CSV. Others yield nothing."""
    tables: Iterator[Table]
    if files := parquet_files(path):
        tables = (table_of(batch, path.resolve().name) for batch in _parquet_batches(path, files))
    elif _is_large_csv(path, options):
        tables = stream_delimited(path, options)
    else:
        return iter(())
    pieces = map(with_conversations, _alike(tables, path))
    if all(encoder.columns for encoder in pipeline.encoders):
        return pieces
    folder = path if path.is_dir() else path.parent
    return (with_media(piece, folder, options, silent) for piece in pieces)


def cut(table: Table) -> Iterator[Table]:
    """Yield the pieces of a table that is in memory."""
    for start in range(0, len(table), PIECE_ROWS):
        rows = slice(start, start + PIECE_ROWS)
        array = None if table.array is None else table.array[rows]
        media = None if table.media is None else table.media[rows]
        frame = table.frame.iloc[rows].reset_index(drop=True)
        yield _numbers_as_in(table, replace(table, frame=frame, array=array, media=media))


def write_pieces(frames: Iterable[pd.DataFrame], path: Path) -> None:
    """Write frames whose columns are alike into one file, as `write_table` does."""
    frames, suffix = iter(frames), path.suffix.lower()
    if suffix == ".xlsx":
        write_table(_for_excel(frames), path)
    elif suffix in _APPENDERS:
        with replacing(path) as file:
            _APPENDERS[suffix](frames, file)
    else:
        raise InputError(f"So many rows cannot go into {suffix}. Use {', '.join(_APPENDERS)}.")


def parquet_files(path: Path) -> list[Path]:
    """List Parquet files by path, without the hidden ones that Spark and others leave behind."""
    if not path.is_dir():
        return [path] if path.suffix.lower() == ".parquet" and path.is_file() else []
    return sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() == ".parquet"
        and file.is_file()
        and not any(name.startswith((".", "_")) for name in file.relative_to(path).parts)
    )


def _is_large_csv(path: Path, options: ReadOptions) -> bool:
    if path.suffix.lower() not in (".csv", ".tsv") or not path.is_file():
        return False
    if options.encoding is not None:
        return path.stat().st_size > LARGE_CSV
    with _explaining_errors(path), path.open(encoding="utf-8", errors="surrogateescape") as file:
        return path.stat().st_size > LARGE_CSV and not _NOT_UTF8.search(file.read(PIECE_BYTES))


def _alike(tables: Iterator[Table], path: Path) -> Iterator[Table]:
    first = None
    with _explaining_errors(path):
        for piece in filter(len, tables):
            first = first or piece
            yield _numbers_as_in(first, piece)
    if first is None:
        raise InputError(f"{path.name} has no rows.")


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, LookupError) as error:
        raise InputError(f"Cannot read {str(path)!r}: {str(error)[:300]}") from error


def _numbers_as_in(whole: Table, piece: Table) -> Table:
    """Give a piece the decimal mark of the whole, so that 1,234 means the same in every piece."""
    vars(piece)["decimal"] = whole.decimal
    return piece


def _parquet_batches(path: Path, files: list[Path]) -> Iterator[pa.Table]:
    """Yield batches of one schema. A folder named `key=value` gives its rows that column."""
    schemas = []
    for file in files:
        with _explaining_errors(file), open_parquet(file) as stored:
            schemas.append(_with_keys(stored.schema_arrow.empty_table(), file, path).schema)
        if odd := set(schemas[0].names) ^ set(schemas[-1].names):
            raise InputError(
                f"Only one of {files[0].name} and {file.name} has the column {min(odd)!r}. "
                "Give the folder's files the same columns, or label them one by one."
            )
    schema = pa.unify_schemas(schemas, promote_options="permissive") if files[1:] else None
    for file in files:
        with _explaining_errors(file), open_parquet(file) as stored:
            about = stored.metadata
            size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            rows = min(PIECE_ROWS, 1 + PIECE_BYTES * about.num_rows // (size + 1))
            for batch in stored.iter_batches(rows, use_threads=False):
                cells = _with_keys(pa.Table.from_batches([batch]), file, path)
                yield cells.select(schema.names).cast(schema) if schema else cells


def _with_keys(cells: pa.Table, file: Path, path: Path) -> pa.Table:
    for folder in file.relative_to(path).parts[:-1]:
        key, is_key, value = map(unquote, folder.partition("="))
        if is_key and key not in cells.column_names:
            text = pa.scalar(None if value == "__HIVE_DEFAULT_PARTITION__" else value, pa.string())
            cells = cells.append_column(key, pa.repeat(text, len(cells)))
    return cells


def _for_excel(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    kept, count = [], 0
    for frame in frames:
        kept.append(frame)
        if (count := count + len(frame)) > EXCEL_ROWS:
            raise InputError(f"Excel holds {EXCEL_ROWS:,} rows, and these are more. Use Parquet.")
    return pd.concat(kept, ignore_index=True)


def _write_parquet(frames: Iterator[pd.DataFrame], file: IO[bytes]) -> None:
    """Write each column in the type that it was read with, since no piece speaks for the rest."""
    tables = (pa.table({name: pa.array(cells) for name, cells in f.items()}) for f in frames)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _write_lines(suffix: str, frames: Iterator[pd.DataFrame], file: IO[bytes]) -> None:
    for number, frame in enumerate(frames):
        # As from a file with types, so that no piece turns its texts into numbers by itself.
        source = Table("pieces.parquet", frame)
        header = len(table_bytes(frame.iloc[:0], suffix, table=source)) if number else 0
        file.write(table_bytes(frame, suffix, table=source)[header:])


_APPENDERS: dict[str, Callable[[Iterator[pd.DataFrame], IO[bytes]], None]] = {
    ".csv": partial(_write_lines, ".csv"),
    ".parquet": _write_parquet,
    ".jsonl": partial(_write_lines, ".jsonl"),
}
