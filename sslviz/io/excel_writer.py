"""This module writes rows as an Excel workbook, in which every cell reads back as what it was."""

import datetime
import io
import tempfile
import traceback
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from sslviz.errors import InputError
from sslviz.table.cells import as_json, as_text, cell_text

ROWS, COLUMNS, CHARACTERS = 1_048_575, 16_384, 32_767
FIRST_DAY = (1900, 3, 1)
"""Excel has no date before 1900, and counts a 29 February in that year."""


class _AllDigits(float):
    """This float prints all its digits, where XlsxWriter would round it to sixteen."""

    def __format__(self, specification: str) -> str:
        return cell_text(float(self))


def check_fits_excel(frame: pd.DataFrame) -> None:
    if len(frame) > ROWS or frame.shape[1] > COLUMNS:
        raise InputError(
            f"Excel holds {ROWS:,} rows and {COLUMNS:,} columns, and this is "
            f"{len(frame):,} by {frame.shape[1]:,}. Use CSV or Parquet."
        )
    for name, column in frame.items():
        text = as_text(column.iloc[: 0 if column.dtype.kind in "biufmM" else None])
        long = text[text.str.len() > CHARACTERS // 2]  # Excel counts an emoji twice.
        if any(len(cell.encode("utf-16-le")) > 2 * CHARACTERS for cell in long):
            raise InputError(
                f"A cell in {name!r} takes more than the {CHARACTERS:,} characters that "
                "Excel holds. Use CSV or Parquet."
            )


def workbook_bytes(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    file = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(file, options)
        sheet = book.add_worksheet("Labels")
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{t}"}) for t in ("", " h:mm:ss"))
        for row, values in enumerate(chain([names], rows)):
            for column, value in enumerate(map(as_json, values)):
                if _is_excel_date(value):
                    style = moment if isinstance(value, datetime.datetime) else day
                    sheet.write_datetime(row, column, value, style)
                elif isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
                    sheet.write_number(row, column, _AllDigits(value))
                elif text := cell_text(value):
                    sheet.write_string(row, column, text)  # So "=1+1" is no formula.
        try:
            book.close()
        except FileCreateError as error:
            cause = error.args[0]
            # This closes the unfinished zip now. Later it would print an error of its own.
            traceback.clear_frames(cause.__traceback__)
            raise cause from None
    return file.getvalue()


def _is_excel_date(value: Any) -> bool:
    is_plain = isinstance(value, datetime.date) and getattr(value, "tzinfo", None) is None
    return is_plain and (value.year, value.month, value.day) >= FIRST_DAY
