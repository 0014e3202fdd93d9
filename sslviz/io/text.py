"""This module reads a `.txt` file, which holds one text on each line or is a table."""

import csv
import re
from dataclasses import replace

from sslviz.io.delimited import SAMPLE, find_separator, read_delimited
from sslviz.io.records import LINE_END, read_json
from sslviz.io.references import parser_of, read_references
from sslviz.io.sheet import HEAD, MOST_TITLES, SENTENCE, numbers_in
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import texts
from sslviz.table.table import Table, frame_of

LINES: dict[str | int, str] = {"texts": "One text on each line", "table": "The rows of a table"}
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_lines(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    text = content.decode()
    if options.lines is None and _JSON.match(text):
        return read_json(content, name, options, progress)
    if options.lines is None and parser_of(text):
        return read_references(content, name, options, progress)
    is_table = _is_table(text)
    taken = options.lines or ("table" if is_table else "texts")
    if taken == "table":
        table = read_delimited(content, name, options, progress)
    else:
        lines = [line for line in LINE_END.split(text) if line.strip()]
        limits.check_shape(len(lines), 1)
        table = Table(name, frame_of(["text"], [texts(lines)], len(lines)))
    if is_table is None and options.lines is None:
        return table
    assumed = Assumption("lines", "What does the file hold?", LINES, taken)
    return replace(table, assumptions=(assumed, *table.assumptions))


def _is_table(text: str) -> bool | None:
    """Say whether the text is a table, or None if its lines have unequal numbers of cells."""
    lines = [line for line in LINE_END.split(text[:SAMPLE]) if line.strip()]
    if all("\t" in line.lstrip(" ") for line in lines[: HEAD if len(text) <= SAMPLE else -1]):
        return True  # A spreadsheet that was saved "as text".
    separator = find_separator(text)
    rows = list(csv.reader(lines, delimiter=separator))[:HEAD]
    rows = rows[:-1] if len(text) > SAMPLE else rows
    width = max(map(len, rows), default=0)
    titles = next((at for at, row in enumerate(rows) if len(row) == width), 0)
    full = [row for row in rows if len(row) == width]
    if width < 2 or titles > MOST_TITLES or len(full) < max(2, len(rows) / 2):
        return None
    # In prose a space follows the comma, or digits stand on both sides of it.
    bare = [row for row in full if not any(cell.startswith(" ") for cell in row[1:])]
    columns = [[cell.strip() for cell in cells] for cells in zip(*full[1:], strict=True)]
    has_numbers = any(len(numbers_in(cells)) == len(cells) > 1 for cells in columns)
    has_names = all(len(cell.split()) < SENTENCE for cell in full[0])
    has_classes = any(2 * len(set(cells)) <= len(cells) for cells in columns)
    if len(bare) >= 0.9 * len(full):
        return has_names or has_numbers or has_classes
    return has_names and has_numbers
