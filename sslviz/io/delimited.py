"""CSV and its kin."""

import csv
import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise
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
from sslviz.io.sheet import HEAD, find_header, is_one_column, only_items
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import from_arrow, texts
from sslviz.table.table import Table, frame_of

DIALECTS = [SimpleDialect(separator, '"', "") for separator in ",;\t|"]
"""What spreadsheets write. Given a free choice, CleverCSV cuts up cells of several lines."""
SAMPLE = 30_000
"""The characters from which the separator is found."""
BLOCK = 1 << 21
"""The bytes that are parsed between two checks of the limits."""

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))

Rows = Iterator[tuple[int, list[str]]]


def find_separator(text: str) -> str:
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(text[:SAMPLE], DIALECTS)
    return str(max(DIALECTS, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def read_delimited(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    """Arrow parses the body. One that it would refuse or misread is first made regular."""
    separator = find_separator(content[: 4 * SAMPLE].decode(errors="ignore"))
    is_flat = _quotes_enclose_cells(content, separator, across_lines=False)
    is_regular = is_flat or _quotes_enclose_cells(content, separator, across_lines=True)
    quote: str | None = '"'
    notes: tuple[str, ...] = ()
    if separator == "\t" and not is_regular:  # Tabs need no quoting, so many such files use none.
        quote, is_regular, is_flat = None, True, True
        notes = ("Read quotation marks as part of the text, since they do not enclose cells.",)
    rows = _rows(_lines(content), separator, quote, name)
    head = list(islice(rows, HEAD))
    limits.check_cell(max(len(cell) for _, row in head for cell in ["", *row]), name)
    lengths = [len(row) for _, row in head if "".join(row).strip()]
    if not lengths:
        raise InputError(f"{name} starts with nothing but blank rows. Remove them.")
    if is_one_column(lengths):
        rows = ((line, [separator.join(row)]) for line, row in chain(head, rows))
        head = list(islice(rows, HEAD))
    header = find_header([row for _, row in head], options)
    names, width = header.names, len(header.names)
    limits.check_shape(0, width)

    cells = None
    if is_regular and header.start < len(head):
        above = islice(_lines(content), head[header.start][0] - 1)
        body = _parts(content, sum(len(line.encode()) for line in above), is_flat)
        dialect = arrow_csv.ParseOptions(
            delimiter=separator, quote_char=quote or False, newlines_in_values=not is_flat
        )
        with suppress(pa.ArrowInvalid):
            cells = _parse(body, width, dialect, BLOCK, progress)
    if cells is None:
        regular = _regular(chain(head[header.start :], rows), width, separator, name, progress)
        dialect = arrow_csv.ParseOptions(newlines_in_values=True)
        cells = _parse([pa.py_buffer(regular)], width, dialect, 1 << 30, progress)

    columns = list(map(from_arrow, cells.columns))
    if is_export(pd.DataFrame(columns=names)):
        names = unguarded(texts(names)).tolist()
        columns = [unguarded(column) for column in columns]
    used = [i for i in range(width) if names[i] or (columns[i].str.strip() != "").any()]
    frame = frame_of([names[i] for i in used], [columns[i] for i in used], len(cells))
    table = Table(name, frame, notes=notes + header.notes, assumptions=header.assumptions)
    return only_items(table)


def _quotes_enclose_cells(content: bytes, separator: str, *, across_lines: bool) -> bool:
    """Arrow would take a quotation mark that is never closed for the start of one long cell."""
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
    """Uncopied. Where each line is a row, runs of lines can be read side by side."""
    ends, least = [start], BLOCK // 2 if is_flat else len(content)
    while ends[-1] < len(content):
        ends.append(content.find(b"\n", ends[-1] + least) + 1 or len(content))
    return [pa.py_buffer(content)[first:end] for first, end in pairwise(ends)]


def _parse(
    parts: list[pa.Buffer],
    width: int,
    dialect: arrow_csv.ParseOptions,
    block: int,
    progress: Progress,
) -> pa.Table:
    """Every cell as the text that it is. Opening a part parses its first block."""
    schema = pa.schema((str(index), pa.large_string()) for index in range(width))
    opened = partial(
        arrow_csv.open_csv,
        read_options=arrow_csv.ReadOptions(
            column_names=schema.names, block_size=block, use_threads=False
        ),
        parse_options=dialect,
        convert_options=arrow_csv.ConvertOptions(column_types=schema, check_utf8=False),
    )
    batches: list[pa.RecordBatch] = []
    count, blocks = 0, sum(len(part) // block + 1 for part in parts)
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        for batch in chain.from_iterable(threads.map(opened, parts)):
            progress(min(1.0, len(batches) / blocks), "Reading rows")
            batches.append(_without_blank_rows(batch))
            count += len(batches[-1])
            limits.check_shape(count, width)
        columns = pa.Table.from_batches(batches, schema).columns
        return pa.table(list(threads.map(pa.ChunkedArray.combine_chunks, columns)), schema=schema)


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
    """Each row, with the line on which it starts."""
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


def _regular(rows: Rows, width: int, separator: str, name: str, progress: Progress) -> bytes:
    """The rows with commas between their cells, and `width` cells in each. The first is blank."""
    text = io.TextIOWrapper(content := io.BytesIO(), "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow([""] * width)
    for line, row in rows:
        if line % 10_000 == 0:
            progress(0.0, "Reading rows")
        if "".join(row[width:]).strip():
            raise InputError(
                f"Line {line:,} of {name} has {len(row)} cells, but the header has {width}. "
                f"Name every column, and put double quotes around cells with {separator!r}, "
                "with no space before them."
            )
        writer.writerow(row[:width] + [""] * (width - len(row)))
    text.flush()
    return content.getvalue()
