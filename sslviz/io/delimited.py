"""This module reads CSV, and tables with other separators."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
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
"""About this many bytes are parsed at a time."""

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))

Rows = Iterator[tuple[int, list[str]]]


def find_separator(text: str) -> str:
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(text[:SAMPLE], DIALECTS)
    return str(max(DIALECTS, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def read_delimited(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    """Read a whole file. Arrow parses its body, which is far quicker, if that is regular."""
    separator = find_separator(content[: 4 * SAMPLE].decode(errors="ignore"))
    is_regular = _quotes_enclose_cells(content, separator)
    quote: str | None = '"'
    notes: tuple[str, ...] = ()
    if separator == "\t" and not is_regular:  # Tabs need no quoting, so many such files use none.
        quote, is_regular = None, True
        notes = ("Read quotation marks as part of the text, since they do not enclose cells.",)
    header, rows = _split_header(_lines(content), separator, quote, name, options)
    first, width, cells = list(islice(rows, 1)), len(header.names), None
    # Arrow cannot be stopped halfway, so it gets only files that cannot hold too many cells.
    lines = 1 + max(content.count(b"\n"), content.count(b"\r"))
    if is_regular and first and lines * width <= limits.most().cells:
        progress(0.0, "Reading rows")
        above = sum(len(line.encode()) for line in islice(_lines(content), first[0][0] - 1))
        with suppress(pa.ArrowInvalid):
            cells = _parse_regular(pa.py_buffer(content)[above:], width, separator, quote)
            limits.check_shape(len(cells), width)
    if cells is None:
        batches, count = [], 0
        for batch in _batches(chain(first, rows), width, separator, name):
            progress(min(1.0, count / lines), "Reading rows")
            limits.check_shape(count := count + len(batch), width)
            batches.append(batch)
        cells = pa.Table.from_batches(batches, _schema(width))
    names, columns = _named_columns(header.names, cells.combine_chunks())
    used = [i for i in range(width) if names[i] or (columns[i].str.strip() != "").any()]
    frame = frame_of([names[i] for i in used], [columns[i] for i in used], len(cells))
    table = Table(name, frame, notes=notes + header.notes, assumptions=header.assumptions)
    return only_items(table)


def stream_delimited(path: Path, options: ReadOptions) -> Iterator[Table]:
    """Yield the rows of a file a block at a time, however large it is."""
    with path.open(encoding=options.encoding or "utf-8", newline="") as file:
        separator = find_separator(file.read(SAMPLE))
        file.seek(0)
        lines = chain([file.readline().removeprefix("\ufeff")], file)
        header, rows = _split_header(lines, separator, '"', path.name, options)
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


def _quotes_enclose_cells(content: bytes, separator: str) -> bool:
    """Say whether all quotes enclose cells. Arrow would read an unclosed one as one long cell."""
    cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}\r\n][^{separator}\r\n]*)?'
    whole = rf"\A{cell}(?:[{separator}\r\n]{cell})*\z"
    if b'"' not in content:
        return True
    buffers = [None, pa.py_buffer(np.array([0, len(content)], np.int64)), pa.py_buffer(content)]
    uncopied = pa.Array.from_buffers(pa.large_binary(), 1, buffers)
    return bool(pc.match_substring_regex(uncopied, whole)[0].as_py())


def _schema(width: int) -> pa.Schema:
    return pa.schema((str(index), pa.large_string()) for index in range(width))


def _parse_regular(body: pa.Buffer, width: int, separator: str, quote: str | None) -> pa.Table:
    """Return the rows that are not blank, with every cell as the text that it is."""
    cells = arrow_csv.read_csv(
        body,
        arrow_csv.ReadOptions(column_names=_schema(width).names, block_size=BLOCK),
        arrow_csv.ParseOptions(
            delimiter=separator, quote_char=quote or False, newlines_in_values=True
        ),
        arrow_csv.ConvertOptions(column_types=_schema(width), check_utf8=False),
    )
    blank = np.arange(len(cells))
    for column in cells.columns:
        text = pc.utf8_trim_whitespace(column.take(blank) if len(blank) < len(cells) else column)
        if not len(blank := blank[np.asarray(pc.binary_length(text)) == 0]):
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


def _batches(rows: Rows, width: int, separator: str, name: str) -> Iterator[pa.RecordBatch]:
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
