"""This module reads CSV, and tables with other separators."""

import csv
import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect
from pyarrow import csv as arrow_csv

from sslviz.errors import InputError
from sslviz.io.exports import is_export
from sslviz.io.guard import unguarded
from sslviz.io.sheet import HEAD, Header, find_header, is_one_column, only_items
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import from_arrow, texts
from sslviz.table.table import Table, frame_of

DIALECTS = [SimpleDialect(separator, '"', "") for separator in ",;\t|"]
"""Spreadsheets write these. Given a free choice, CleverCSV cuts up cells of several lines."""
SAMPLE = 30_000
"""The separator is found from this many characters."""
BLOCK = 1 << 21
"""About this many bytes are parsed between two checks of the limits."""

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))

Rows = Iterator[tuple[int, list[str]]]
Batches = Iterator[pa.RecordBatch]


def find_separator(text: str) -> str:
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(text[:SAMPLE], DIALECTS)
    return str(max(DIALECTS, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def read_delimited(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    """Read a whole file. Arrow parses its body, which is far quicker, if that is regular."""
    separator = find_separator(content[: 4 * SAMPLE].decode(errors="ignore"))
    is_flat = _quotes_enclose_cells(content, separator, across_lines=False)
    is_regular = is_flat or _quotes_enclose_cells(content, separator, across_lines=True)
    quote: str | None = '"'
    notes: tuple[str, ...] = ()
    if separator == "\t" and not is_regular:  # Tabs need no quoting, so many such files use none.
        quote, is_regular, is_flat = None, True, True
        notes = ("Read quotation marks as part of the text, since they do not enclose cells.",)
    header, rows = _split_header(_lines(content), separator, quote, name, options)
    first, width, cells = list(islice(rows, 1)), len(header.names), None
    if is_regular and first:
        above = islice(_lines(content), first[0][0] - 1)
        body = _parts(content, sum(len(line.encode()) for line in above), is_flat)
        dialect = arrow_csv.ParseOptions(
            delimiter=separator, quote_char=quote or False, newlines_in_values=not is_flat
        )
        with suppress(pa.ArrowInvalid):
            cells = _joined(_arrow_batches(body, width, dialect), width, len(content), progress)
    if cells is None:
        batches = _batches(chain(first, rows), width, separator, name)
        cells = _joined(batches, width, len(content), progress)
    names, columns = _named_columns(header.names, cells)
    used = [i for i in range(width) if names[i] or (columns[i].str.strip() != "").any()]
    frame = frame_of([names[i] for i in used], [columns[i] for i in used], len(cells))
    table = Table(name, frame, notes=notes + header.notes, assumptions=header.assumptions)
    return only_items(table)


def stream_delimited(path: Path, options: ReadOptions) -> Iterator[Table]:
    """Yield the rows of a file in UTF-8 a block at a time, however large it is."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        separator = find_separator(file.read(SAMPLE))
        file.seek(0)
        header, rows = _split_header(file, separator, '"', path.name, options)
        for batch in _batches(rows, len(header.names), separator, path.name):
            frame = frame_of(*_named_columns(header.names, batch), len(batch))
            yield Table(path.name, frame, notes=header.notes)


def _split_header(
    lines: Iterable[str], separator: str, quote: str | None, name: str, options: ReadOptions
) -> tuple[Header, Rows]:
    """Return the header, and the rows below it."""
    rows = _rows(lines, separator, quote, name)
    head = list(islice(rows, HEAD))
    lengths = [len(row) for _, row in head if "".join(row).strip()]
    if not lengths:
        raise InputError(f"{name} starts with nothing but blank rows. Remove them.")
    limits.check_cell(max(len(cell) for _, row in head for cell in row), name)
    if is_one_column(lengths):
        rows = ((line, [separator.join(row)]) for line, row in chain(head, rows))
        head = list(islice(rows, HEAD))
    header = find_header([row for _, row in head], options)
    limits.check_shape(0, len(header.names))
    return header, chain(head[header.start :], rows)


def _named_columns(
    names: list[str], cells: pa.Table | pa.RecordBatch
) -> tuple[list[str], list[pd.Series]]:
    """Return the names and the columns, without the apostrophes that guard an export's cells."""
    columns = list(map(from_arrow, cells.columns))
    if is_export(pd.DataFrame(columns=names)):
        return unguarded(texts(names)).tolist(), list(map(unguarded, columns))
    return names, columns


def _quotes_enclose_cells(content: bytes, separator: str, *, across_lines: bool) -> bool:
    """Say whether all quotes enclose cells. Arrow would read an unclosed one as one long cell."""
    if b'"' not in content:
        return True
    within = '[^"]' if across_lines else r'[^"\r\n]'
    cell = rf'(?:"(?:{within}|"")*"|[^"{separator}\r\n][^{separator}\r\n]*)?'
    whole = rf"\A{cell}(?:[{separator}\r\n]{cell})*\z"

    def fits(part: pa.Buffer) -> bool:
        buffers = [None, pa.py_buffer(np.array([0, len(part)], np.int64)), part]
        uncopied = pa.Array.from_buffers(pa.large_binary(), 1, buffers)
        return bool(pc.match_substring_regex(uncopied, whole)[0].as_py())

    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        return all(threads.map(fits, _parts(content, 0, not across_lines)))


def _parts(content: bytes, start: int, is_flat: bool) -> list[pa.Buffer]:
    """Cut the content into parts without copying.

    Where each line is a row, they parse in parallel.
    """
    ends, least = [start], BLOCK // 2 if is_flat else len(content)
    while ends[-1] < len(content):
        ends.append(content.find(b"\n", ends[-1] + least) + 1 or len(content))
    return [pa.py_buffer(content)[first:end] for first, end in pairwise(ends)]


def _schema(width: int) -> pa.Schema:
    return pa.schema((str(index), pa.large_string()) for index in range(width))


def _arrow_batches(parts: list[pa.Buffer], width: int, dialect: arrow_csv.ParseOptions) -> Batches:
    """Yield the rows with every cell as the text that it is. Opening a part parses a block."""
    opened = partial(
        arrow_csv.open_csv,
        read_options=arrow_csv.ReadOptions(
            column_names=_schema(width).names, block_size=BLOCK, use_threads=False
        ),
        parse_options=dialect,
        convert_options=arrow_csv.ConvertOptions(column_types=_schema(width), check_utf8=False),
    )
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        yield from map(_without_blank_rows, chain.from_iterable(threads.map(opened, parts)))


def _joined(batches: Batches, width: int, size: int, progress: Progress) -> pa.Table:
    """Join the batches of a file of `size` bytes, and stop as soon as they pass a limit."""
    kept, count, done = [], 0, 0
    for batch in batches:
        progress(min(1.0, done / size), "Reading rows")
        kept.append(batch)
        limits.check_shape(count := count + len(batch), width)
        done += batch.nbytes - 7 * len(batch) * width  # An offset takes 8 bytes, a separator 1.
    cells = pa.Table.from_batches(kept, _schema(width))
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        columns = list(threads.map(pa.ChunkedArray.combine_chunks, cells.columns))
    return pa.table(columns, schema=cells.schema)


def _without_blank_rows(cells: pa.RecordBatch) -> pa.RecordBatch:
    blank = np.arange(len(cells))
    for column in cells.columns:
        text = pc.utf8_trim_whitespace(column.take(blank) if len(blank) < len(cells) else column)
        blank = blank[np.asarray(pc.binary_length(text)) == 0]
        if not len(blank):
            return cells
    return cells.take(np.delete(np.arange(len(cells)), blank))


def _lines(content: bytes) -> IO[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _rows(lines: Iterable[str], separator: str, quote: str | None, name: str) -> Rows:
    """Yield each row, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"A quotation mark on line {line:,} of {name} is not closed where its cell ends. "
            "Put the whole cell in quotation marks, and double those inside it."
        ) from error


def _batches(rows: Rows, width: int, separator: str, name: str) -> Batches:
    """Yield the rows that are not blank, with `width` cells in each, about a block at a time."""
    while True:
        block, size = [], 0
        for line, row in rows:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"Line {line:,} of {name} has {len(row)} cells, but the header has {width}. "
                    f"Name every column, and put double quotes around cells with {separator!r}, "
                    "with no space before them."
                )
            if text := "".join(row).strip():
                block.append(row[:width] + [""] * (width - len(row)))
                if (size := size + len(text) + width) > BLOCK:
                    break
        if not block:
            return
        yield pa.record_batch(list(zip(*block, strict=True)), schema=_schema(width))
