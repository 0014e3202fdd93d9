"""Rows as an Excel workbook, in which every cell reads back as what it was."""

import datetime
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.cell import WriteOnlyCell

from sslviz.errors import InputError
from sslviz.table.cells import as_json, as_text, cell_text

ROWS, COLUMNS, CHARACTERS = 1_048_575, 16_384, 32_767
FIRST_DAY = (1900, 3, 1)
"""Excel has no date before 1900, and counts a 29 February in that year."""

# What XML cannot hold, what looks like an escape, and spaces alone, which readers would drop.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)|\A\s(?=\s*\Z)")
_LONGEST_ESCAPE = len("_x000D_")


def check_fits_excel(frame: pd.DataFrame) -> None:
    if len(frame) > ROWS or frame.shape[1] > COLUMNS:
        raise InputError(
            f"Excel holds {ROWS:,} rows and {COLUMNS:,} columns, and this is "
            f"{len(frame):,} by {frame.shape[1]:,}. Use CSV or Parquet."
        )
    for name, column in frame.items():
        text = as_text(column.iloc[: 0 if column.dtype.kind in "biufmM" else None])
        long = text[text.str.len() > CHARACTERS // _LONGEST_ESCAPE]
        # openpyxl would cut the escaped text, and Excel counts an emoji twice.
        if any(len(_escaped(cell).encode("utf-16-le")) > 2 * CHARACTERS for cell in long):
            raise InputError(
                f"A cell in {name!r} takes more than the {CHARACTERS:,} characters that "
                "Excel holds. Use CSV or Parquet."
            )


def workbook_bytes(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Labels")
    try:
        sheet.append([_cell(sheet, name) for name in names])
        for row in rows:
            sheet.append([_cell(sheet, as_json(value)) for value in row])
        book.save(file)
    except BaseException:
        # The sheet is on its way to a temporary file, and would print its own error when collected.
        for unfinished in (sheet._rows, sheet._writer):
            with suppress(Exception):
                unfinished.close()
        raise
    return file.getvalue()


def _cell(sheet: Any, value: Any) -> Any:
    if value is None or value == "":
        return None
    if isinstance(value, datetime.date):
        is_plain = getattr(value, "tzinfo", None) is None
        if is_plain and (value.year, value.month, value.day) >= FIRST_DAY:
            return value
    elif isinstance(value, float) and float(f"{value:.16g}") != value:
        return _typed(sheet, repr(value), "n")  # openpyxl would drop its last digit.
    elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
        return value
    # Otherwise "=1+1" is stored as a formula, and "#N/A" as an error.
    return _typed(sheet, _escaped(cell_text(value)), "s")


def _typed(sheet: Any, text: str, kind: str) -> Any:
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = kind
    return cell


def _escaped(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
