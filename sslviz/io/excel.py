"""This module reads Excel workbooks."""

import re
import zipfile
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from sslviz.errors import InputError, check_choice
from sslviz.io.archive import open_archive
from sslviz.io.sheet import HEAD, find_header, only_items
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import cell_text, from_values
from sslviz.table.table import Table, frame_of

_FILLED_CELL = re.compile(rb'c(?: [^>]*?)? r="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<[^/]')
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<]*<[\w:]*v>\s*(\d+)""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ />]")


def read_excel(file: IO[bytes], name: str, options: ReadOptions, progress: Progress) -> Table:
    if zipfile.is_zipfile(file):
        _check_sheet_sizes(open_archive(file, name), name)
    else:  # Its size cannot be known before it is read.
        limits.check_unconfined("read a workbook that is not saved as .xlsx")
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


def _check_sheet_sizes(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a workbook that would be too large once it is read.

    One stray cell far from the others makes a grid of billions, and a text that is stored once is
    copied into every cell that shows it. A sheet's stated size is no guide, since it also counts
    cells that have a format and nothing in them.
    """
    entries = [entry for entry in archive.namelist() if entry.lower().endswith(".xml")]
    if not any(entry.lower().endswith("workbook.xml") for entry in entries):
        raise zipfile.BadZipFile("it holds no workbook")
    shared = b"".join(archive.read(e) for e in entries if e.lower().endswith("sharedstrings.xml"))
    lengths, size = [len(text) for text in _SHARED_TEXT.split(shared)[1:]], 0
    for entry in entries:
        rows: set[int] = set()
        columns: set[int] = set()
        with archive.open(entry) as sheet:
            block = b""
            while fresh := sheet.read(1 << 20):
                block = block[-200:] + fresh  # The overlap keeps a cell that was cut in two.
                size += sum(lengths[int(index)] for index in _SHARED_CELL.findall(block))
                limits.check_bytes(size, f"{name} unpacks to at least")
                if cells := _FILLED_CELL.findall(block):
                    letters, numbers = map(set, zip(*cells, strict=True))
                    rows |= {min(map(int, numbers)), max(map(int, numbers))}
                    columns |= {xl_cell_to_rowcol(f"{each.decode()}1")[1] for each in letters}
                    limits.check_shape(max(rows) - min(rows), max(columns) - min(columns) + 1)


def _sheet_value(cell: Any) -> Any:
    """Restore integers and missing values, for which a sheet has no type."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell
