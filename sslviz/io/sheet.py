"""This module finds the table in a grid of cells, as CSV files and spreadsheets hold it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from sslviz.phrases import counted
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import cell_text, trimmed
from sslviz.table.numerals import GAP_WORDS
from sslviz.table.table import Table

HEAD = 100
"""The header is sought among this many rows."""
MOST_TITLES = 20
SENTENCE = 5
"""This many words make a cell a sentence."""

_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?")
_TOTAL = re.compile(r"\s*(grand )?(totals?|sum|summe|gesamt|totale?|totaal):?\s*", re.IGNORECASE)

_DECORATED = re.compile(r"[-+−(]?[$€£¥₹]? ?[-+]?[.,]?\d[\d.,' ]*(?:[eE][+-]?\d+)? ?[%$€£)]?")
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_KEYED = re.compile(r'\{"\w+": ?".*\}')
_RULE = re.compile(r":?-{2,}:?|:-:?|-:")
FIRST_ROW: dict[str | int, str] = {"names": "The names of the columns", "item": "An item"}
SECOND_ROW = {
    "units": "Units, to be left out",
    "titles": "Titles of the columns",
    "item": "An item",
}

Row = Sequence[str]


class Header(NamedTuple):
    names: list[str]
    start: int  # the first row of data
    notes: tuple[str, ...]
    assumptions: tuple[Assumption, ...]


def find_header(head: Sequence[Row], options: ReadOptions) -> Header:
    """Find the column names among the first rows of a grid, of which at least one is not blank."""
    rows = {at: [cell.strip() for cell in row] for at, row in enumerate(head) if _filled(row)}
    places = list(rows)
    titles = 0
    while titles < min(MOST_TITLES, len(places) - 1):
        at, *later = places[titles:]
        below, apart = [rows[i] for i in later], later[0] > at + 1
        # A title with a comma in it can be as wide as the table.
        phrase = _is_phrase(head[at]) and not _is_phrase(head[later[0]]) and len(below) > 1
        above_names = not numbers_in(below[0]) and (apart or _starts_numbers(below))
        if not (phrase and above_names) and not _is_title(rows[at], below, apart=apart):
            break
        titles += 1
    at, *later = places[titles:]
    notes = []
    if titles:
        title = next(filter(None, rows[places[0]]))[:60]
        notes.append(f"Left out {counted(titles, 'line')} above the table, starting {title!r}.")
    below = [rows[i] for i in later]
    if below and all(_RULE.fullmatch(cell) for cell in below[0] if cell) and not rows[at][0]:
        return Header(rows[at], later[0] + 1, tuple(notes), ())  # A table in Markdown.
    names, start, assumptions = rows[at], at + 1, []
    first = options.first_row or ("item" if _is_data(names, below) else "names")
    if options.first_row or first == "item" or numbers_in(names) or _has_sentence(names):
        assumptions.append(Assumption("first_row", "What is the first row?", FIRST_ROW, first))
    if first == "item":
        notes.append("The first row holds values, not names, so the columns are numbered.")
        names, start = [f"column {i + 1}" for i in range(max(map(len, [names, *below])))], at
    elif below and (second := options.second_row or _second_row(names, below)):
        question = "What is the row below the header?"
        assumptions.append(Assumption("second_row", question, SECOND_ROW, second))
        if second == "units":
            notes.append("Left out the row of units below the header.")
            start = later[0] + 1
        elif second == "titles":
            count = 1 + (len(below) > 1 and _is_keys(below[1]))
            notes.append(f"Took {counted(count, 'row')} below the header as titles of the columns.")
            names = [_titled(*pair) for pair in zip_longest(names, below[0], fillvalue="")]
            start = later[count - 1] + 1
    return Header(names, start, tuple(notes), tuple(assumptions))


def is_one_column(lengths: list[int]) -> bool:
    """Say whether single cells go all the way down, so that any separator is mere punctuation.

    `lengths` counts the cells in each of the first rows that are not blank.
    """
    below_titles = list(dropwhile(lambda length: length == 1, lengths))
    singles = below_titles.count(1)
    return lengths[0] == 1 and (
        len(lengths) - len(below_titles) > MOST_TITLES
        or len(below_titles) <= max(1, 2 * singles)
        or singles >= max(3, len(below_titles) / 10)
    )


def only_items(table: Table) -> Table:
    """Leave out the rows that are about the table, and are no items of it."""
    return _without_total(_without_headers(table))


def _without_headers(table: Table) -> Table:
    """Leave out the repeats of the header in files that were joined end to end."""
    frame = again = table.frame
    if frame.shape[1] < 2:
        return table
    for name in frame:
        again = again[trimmed(again[name]).str.removeprefix("\ufeff") == name]
        if again.empty:
            return table
    notes = (*table.notes, f"Left out {counted(len(again), 'repeat')} of the header.")
    return replace(table, frame=frame.drop(again.index).reset_index(drop=True), notes=notes)


def _without_total(table: Table) -> Table:
    """Leave out a last row that calls itself a total and is one. It would dwarf every other."""
    frame = table.frame
    if len(frame) < 3 or not any(_TOTAL.fullmatch(cell_text(cell)) for cell in frame.iloc[-1]):
        return table
    for name in frame.columns[:HEAD]:
        values = table.numbers(name)
        if values[-1] and np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-3):
            notes = (*table.notes, "Left out the last row, which holds totals.")
            return replace(table, frame=frame.iloc[:-1], notes=notes)
    return table


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def numbers_in(row: Row) -> list[str]:
    return [cell for cell in row if _NUMBER.fullmatch(cell)]


def _is_phrase(row: Row) -> bool:
    """Say whether a space follows each separator, as it does a comma in a sentence."""
    return len(row) > 1 and all(cell.startswith(" ") for cell in row[1:])


def _starts_numbers(rows: list[list[str]]) -> bool:
    """Say whether the first row has a word above a column of numbers."""
    columns = zip(*rows, strict=False)
    return any(top.lower() not in GAP_WORDS and numbers_in(rest) == rest for top, *rest in columns)


def _is_title(row: Row, below: list[list[str]], *, apart: bool) -> bool:
    """Say whether a row is a title, narrower than the table. `apart` says a blank row follows."""
    filled, widths = _filled(row), sorted(map(_filled, below))
    if row[0].startswith("sep=") or (filled == 1 and row[0].startswith("# ")):
        return True
    if widths[-1] == 1:
        return apart and filled == 1 and " " in "".join(row) and " " not in "".join(below[0])
    if filled >= widths[-1] or (not row[0] and filled == widths[-1] - 1):
        return False  # A row index has no name, so its header is one short.
    if filled == 1 or apart or 2 * filled < widths[len(widths) // 2]:
        return True
    names = next(other for other in below if _filled(other) > filled)
    has_prose = len(below) > 5 and not _has_sentence(names) and all(map(_has_sentence, below[1:]))
    above_items = has_prose or bool(numbers_in(below[-1]))
    return _filled(names) == widths[-1] and not numbers_in(names) and above_items


def _has_sentence(row: Row) -> bool:
    return any(len(cell.split()) >= SENTENCE for cell in row)


def _second_row(names: Row, below: list[list[str]]) -> str | None:
    """Say what the row below the header is, if it is no item.

    Surveys have the questions there. That row repeats some names, or has a row of keys below it.
    """
    pairs = [(_letters(name), _letters(cell)) for name, cell in zip(names, below[0], strict=False)]
    # A ticked box may be saved as its column's name too, but then it is so in other rows.
    again = {cell for row in below[1:] for cell in row}
    repeated = sum(
        a == b != "" and c not in again for (a, b), c in zip(pairs, below[0], strict=False)
    )
    differs = any(name != cell != "" for name, cell in pairs)
    has_keys = len(below) > 2 and _is_keys(below[1]) and not _is_keys(below[2])
    if (has_keys and not _is_keys(below[0])) or (repeated >= 3 and differs):
        return "titles"
    return "units" if len(below) > 2 and _is_units(below[0], below[1:]) else None


def _is_keys(row: Row) -> bool:
    """Say whether a row gives each column's key for programs, such as `{"ImportId":"QID1"}`."""
    return sum(bool(_KEYED.fullmatch(cell)) for cell in row) > max(1, _filled(row) / 2)


def _titled(name: str, title: str) -> str:
    """Put a title after a column's name, unless it only spells the name another way."""
    title = " ".join(title.split())
    return (
        name if _letters(title) in ("", _letters(name)) else f"{name}: {title}".removeprefix(": ")
    )


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.casefold()))


def _is_units(row: Row, below: list[list[str]]) -> bool:
    """Say whether a row has no number, but short words or dashes above the columns of numbers.

    Above other columns it may have a word too, if it has real units and the word never comes again.
    """
    if numbers_in(row) or max(map(len, row)) > 16:
        return False
    units, dashes, others = 0, 0, 0
    for index, cell in enumerate(row):
        column = [other[index] for other in below if index < len(other)]
        known = [each for each in column if each.lower() not in GAP_WORDS]
        is_measured = len(known) > 1 and all(map(_DECORATED.fullmatch, known))
        if cell.lower() not in GAP_WORDS and cell in column:
            return False
        if is_measured and _DECORATED.fullmatch(cell):
            return False
        if is_measured:
            units += cell.lower() not in GAP_WORDS
            dashes += cell in ("-", "–", "—") and cell not in column
        elif cell.lower() not in GAP_WORDS:
            others += not _BRACKETED.fullmatch(cell)
    return units >= (2 if others else 1) or (dashes > 0 and not others and _filled(row) == dashes)


def _is_data(row: Row, below: list[list[str]]) -> bool:
    """Say whether a row is like those below it.

    Such a row has words that come again in their column, beside numbers or a sentence.
    """
    numbers = numbers_in(row)
    others = [other for other in below if other != row]
    recurs = {c for i, c in enumerate(row) if c and any(o[i : i + 1] == [c] for o in others)}
    if not numbers or not below:
        return bool(recurs) and _has_sentence(row)
    counting = all(map(str.isdecimal, numbers)) and len(numbers) > 1
    if counting and all(float(b) - float(a) == 1 for a, b in pairwise(numbers)):
        return False  # Columns named 0, 1, 2, or by years.
    return set(row) <= {"", *numbers, *recurs}
