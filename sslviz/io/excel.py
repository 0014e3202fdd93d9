"""Excel workbooks."""

import re
import zipfile
from typing import IO, Any

from openpyxl.utils import column_index_from_string, range_boundaries
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from sslviz.errors import InputError, check_choice
from sslviz.io.archive import open_archive
from sslviz.io.sheet import HEAD, find_header, only_items
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import cell_text, from_values
from sslviz.table.table import Table, frame_of

_FILLED_CELL = re.compile(rb'<c(?: [^>]*?)? r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</c>)')


def read_excel(file: IO[bytes], name: str, options: ReadOptions, progress: Progress) -> Table:
    if zipfile.is_zipfile(file):
        _check_sheet_sizes(open_archive(file, name))
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets: dict[str, CalamineSheet] = {}
    for title in visible:
        progress(0.4 * len(sheets) / len(visible), "Reading the sheet")
        sheets[title] = book.get_sheet_by_name(title, load_merged_cells=False)
    # The first sheet, unless it is a mere cover note.
    sizes = {title: sheet.height * sheet.width for title, sheet in sheets.items()}
    chosen = next(title for title, size in sizes.items() if 10 * size >= max(sizes.values()))
    if options.sheet is not None:
        check_choice("sheet", chosen := options.sheet, sheets)
    grid = sheets[chosen].to_python()
    head = [[cell_text(cell) for cell in row] for row in grid[:HEAD]]
    if not any("".join(row).strip() for row in head):
        raise InputError(f"{name} is empty. Choose a file with rows in it.")
    names, start, notes, assumptions = find_header(head, options)
    filled: dict[str | int, str] = {title: title for title, size in sizes.items() if size}
    if len(filled) > 1:
        notes += (f"Read the sheet {chosen!r}, one of {len(filled)}.",)
        assumptions = (Assumption("sheet", "Which sheet?", filled, chosen), *assumptions)
    rows = [row for row in grid[start:] if any(cell_text(cell).strip() for cell in row)]
    limits.check_shape(len(rows), len(names))
    columns = []
    for index, title in enumerate(names):
        progress(0.5 + 0.5 * index / len(names), "Reading the sheet")
        column = from_values([_sheet_value(row[index]) for row in rows])
        if title or column.notna().any():
            columns.append((title, column))
    frame = frame_of((title for title, _ in columns), (cells for _, cells in columns), len(rows))
    return only_items(Table(name, frame, notes=notes, assumptions=assumptions))


def _check_sheet_sizes(archive: zipfile.ZipFile) -> None:
    """One stray cell far from the others would make a grid of billions."""
    for entry in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry):
            with archive.open(entry) as sheet:
                stated = re.search(rb'dimension ref="([A-Z]+\d+:[A-Z]+\d+)"', sheet.read(4096))
            if stated:
                left, top, right, bottom = range_boundaries(stated[1].decode())
                try:
                    limits.check_shape(bottom - top, right - left + 1)
                except InputError:
                    _check_filled_cells(archive.open(entry), left, top)


def _check_filled_cells(sheet: IO[bytes], left: int, top: int) -> None:
    """A sheet's stated size also counts cells that have a format and nothing in them."""
    rest, right = b"", left
    while block := sheet.read(1 << 20):
        text = rest + block
        if cells := _FILLED_CELL.findall(text):
            letters = {column.decode() for column, _ in cells}
            right = max(right, *map(column_index_from_string, letters))
            limits.check_shape(int(cells[-1][1]) - top, right - left + 1)
        rest = text[-200:]


def _sheet_value(cell: Any) -> Any:
    """A sheet has no whole numbers and no missing values of its own."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell
