"""A frame as CSV, Excel, Parquet or JSON Lines, with nothing changed and nothing made a formula."""

import csv
import datetime
import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.cell import WriteOnlyCell

from sslviz.data.cells import as_text, cell_text
from sslviz.data.guard import guarded
from sslviz.data.saving import check_place, replacing
from sslviz.errors import InputError
from sslviz.provenance import LABEL

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
CELLS_AT_ONCE = 500_000

_EXACT_NUMBER = r"(?:0|-?[1-9][0-9]*(?:\.[0-9]*[1-9])?|-?0\.0{0,3}[1-9](?:[0-9]*[1-9])?)?"
# What XML cannot hold, what looks like an escape, and spaces alone, which readers would drop.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)|\A\s(?=\s*\Z)")


def table_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    buffer = io.BytesIO()
    _WRITERS[_known(suffix)](frame, buffer)
    return buffer.getvalue()


def check_destination(path: Path) -> None:
    """Refuse a path that `write_table` would, before the work of making the table."""
    _known(path.suffix)
    check_place(path)


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write in the format of the path's suffix. A failure leaves an earlier file as it was."""
    write = _WRITERS[_known(path.suffix)]
    with replacing(path) as file:
        write(frame, file)


def _known(suffix: str) -> str:
    known = "." + suffix.lower().removeprefix(".")
    if known not in _WRITERS:
        raise InputError(
            f"Cannot write a file ending in {suffix!r}. Use one of {', '.join(_WRITERS)}."
        )
    return known


def _blocks(frame: pd.DataFrame) -> Iterator[list[pd.Series]]:
    """The columns of a few rows at a time, since cells are large as Python objects."""
    step = max(1, CELLS_AT_ONCE // max(1, frame.shape[1]))
    for start in range(0, len(frame), step):
        yield [column for _, column in frame.iloc[start : start + step].items()]


def _values(column: pd.Series) -> list[Any]:
    """Python values, with None in the gaps."""
    if column.dtype == object:
        return [None if cell_text(v) == "" and v != "" else v for v in column.where(column.notna())]
    return pa.array(column, from_pandas=True).to_pylist()


def _write_csv(frame: pd.DataFrame, file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(guarded(pd.Series(frame.columns, dtype="str")))
    for block in _blocks(frame):
        writer.writerows(zip(*(guarded(as_text(cells)).tolist() for cells in block), strict=True))
    text.detach()


def _write_json_lines(frame: pd.DataFrame, file: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
    names = list(map(str, frame.columns))
    for block in _blocks(frame):
        rows = zip(*(map(_finite, _values(cells)) for cells in block), strict=True)
        lines = (encode(dict(zip(names, row, strict=True))) + "\n" for row in rows)
        file.write("".join(lines).encode())


def _finite(value: Any) -> Any:
    """JSON and Excel have no number for infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return cell_text(value) or None
    return value


def _write_parquet(frame: pd.DataFrame, file: IO[bytes]) -> None:
    """A column of mixed types becomes text, as Parquet gives each column one type."""
    columns = [
        pa.array(as_text(cells).where(cells.notna()) if cells.dtype == object else cells)
        for _, cells in frame.items()
    ]
    pq.write_table(pa.table(columns, names=list(map(str, frame.columns))), file)


def check_fits_excel(frame: pd.DataFrame) -> None:
    if len(frame) > EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS:
        raise InputError(
            f"Excel holds {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns, and this is "
            f"{len(frame):,} by {frame.shape[1]:,}. Use CSV or Parquet."
        )
    for name, column in frame.select_dtypes(exclude="number").items():
        if (as_text(column).str.len() > EXCEL_CHARACTERS).any():
            raise InputError(
                f"A cell in {name!r} is longer than the {EXCEL_CHARACTERS:,} characters that "
                "Excel holds. Use CSV or Parquet."
            )


def _holds_exact_numbers(column: pd.Series) -> bool:
    """Text is written as numbers only if the whole column would read back as it was typed."""
    if column.name == LABEL or not isinstance(column.dtype, pd.StringDtype):
        return False
    text = as_text(column)
    return bool((text.str.fullmatch(_EXACT_NUMBER) & (text.str.len() <= 15)).all())


def _write_excel(frame: pd.DataFrame, file: IO[bytes]) -> None:
    check_fits_excel(frame)
    numeric = [_holds_exact_numbers(column) for _, column in frame.items()]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Labels")
    sheet.append([_excel_cell(sheet, str(name)) for name in frame.columns])
    for block in _blocks(frame):
        columns = (
            [float(v) if v else None for v in _values(cells)] if convert else _values(cells)
            for cells, convert in zip(block, numeric, strict=True)
        )
        for row in zip(*columns, strict=True):
            sheet.append([_excel_cell(sheet, _finite(value)) for value in row])
    book.save(file)


def _excel_cell(sheet: Any, value: Any) -> Any:
    if value is None or value == "":
        return None
    is_date = isinstance(value, datetime.date) and getattr(value, "tzinfo", None) is None
    if is_date or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
        return value
    escaped = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
    cell = WriteOnlyCell(sheet, escaped)
    cell.data_type = "s"  # Otherwise "=1+1" is stored as a formula, and "#N/A" as an error.
    return cell


_WRITERS = {
    ".csv": _write_csv,
    ".xlsx": _write_excel,
    ".parquet": _write_parquet,
    ".jsonl": _write_json_lines,
}
WRITE_SUFFIXES = tuple(_WRITERS)
