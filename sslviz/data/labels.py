"""This module reads the labels and the guesses that a file brings."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.io.edited_exports import ExportedField
from sslviz.io.exports import exported_fields
from sslviz.io.roles import detect_label
from sslviz.phrases import counted, listed
from sslviz.provenance import LABEL, field_column
from sslviz.table.cells import cell_text, spread, trimmed
from sslviz.table.class_names import case_groups, placeholders, read_class_names
from sslviz.table.numerals import as_numbers
from sslviz.table.table import Table
from sslviz.table.tag_cells import (
    ALWAYS,
    SEPARATORS,
    distinct_names,
    looks_like_tags,
    name_counts,
    names_in,
    read_tags,
    renamed,
)

_FILE_NAME = r"[^\n@]{1,1000}\.[a-z][a-z0-9]{1,3}"

CONFIDENCE_WORDS = {"very low": 1, "low": 2, "medium": 3, "high": 4, "very high": 5}


class Labels(NamedTuple):
    names: Array  # (n,) a class, a tuple of tags, or None
    notes: list[str]
    placeholders: dict[str, int]  # the classes that may be meant as no label, with their rows
    scopes: Array | None = None  # (n,) the only tags that a row decides, or None for all
    exported: ExportedField | None = None  # the field of an export that they came from


def read_labels(
    table: Table,
    column: str | None,
    *,
    unlabeled: Iterable[str] = (),
    known: Iterable[str] = (),
    tags: bool = False,
) -> Labels:
    """Read the labels in `column`. Those of an export are its given labels and its corrections.

    `unlabeled` are values that mean no label, and `known` the classes or tags that exist already.
    """
    if column is None:
        return Labels(np.full(len(table), None, object), [], {})
    column, known, unlabeled = table.find(column), list(known), set(unlabeled)
    if found := field_in_export(table, column, tags=tags):
        names, scopes, notes = found[0].read(found[1])
        blanks = [own for own in set(names) if own and unlabeled.issuperset(names_in(own))]
        names[[own in blanks for own in names] if blanks else []] = None
        labels = Labels(names, notes, {}, scopes, found[0])
    elif tags:
        names = read_tags(table.frame[column], unlabeled=unlabeled, known=known)
        doubts = placeholders(name_counts(names).elements())
        labels = Labels(names, [], {name: n for name, n in doubts.items() if name not in known})
    else:
        labels = _read_column(table, column, unlabeled, known)
    for group in case_groups([*known, *distinct_names(labels.names)])[:10]:
        nouns = "tags" if tags else "classes"
        labels.notes.append(f"The {nouns} {listed(group)} differ only by case, and are kept apart.")
    return labels


def field_in_export(
    table: Table, column: str, *, tags: bool | None = None
) -> tuple[ExportedField, str | None] | None:
    """Return the export's field that `column` stands for, and that field's own column, if any."""
    names = exported_fields(table.frame)
    for name in sorted(names, key=lambda name: column not in (name, field_column(LABEL, name))):
        field = ExportedField(table.frame, name, tags=tags)
        own = field.own_column(name or (detect_label(table) if column == LABEL else column))
        if column in (field.column, own):
            return field, own
    return None


def unused_export(table: Table, taken: Iterable[Labels]) -> list[str]:
    """Say so if the table is an export, with fields that are not among those `taken`."""
    used = {each.exported.name for each in taken if each.exported}
    unused = [field_column(LABEL, n) for n in exported_fields(table.frame) if n not in used]
    return [f"This is an export, but the given labels in {listed(unused)} were not used."] * bool(
        unused
    )


def refuse_tags(table: Table, column: str, known: Collection[str], remedy: str) -> None:
    """Refuse to make classes of a column that looks like tags, unless such classes are `known`."""
    cells, marks = table.frame[column], (ALWAYS, *SEPARATORS)
    joined = [name for name in known if any(mark in name for mark in marks)]
    if table.in_folders or (joined and trimmed(cells).isin(joined).any()):
        return
    if looks_like_tags(cells, known=known):
        row = int(np.argmax([len(own or ()) > 1 for own in read_tags(cells, known=known)]))
        raise InputError(
            f"Row {row + 1:,} of {table.name} has several labels in {column!r}: "
            f"{trimmed(cells).iloc[row][:60]}. That looks like tags, and a row has only one class. "
            f"{remedy}"
        )


def _read_column(table: Table, column: str, unlabeled: Iterable[str], known: list[str]) -> Labels:
    # A project whose classes are a file's codes goes on with those.
    has_codes = bool(known) and all(name.lstrip("-").isdecimal() for name in known)
    cells = table.as_stored(column) if has_codes else table.frame[column]
    names, several, notes = read_class_names(cells, unlabeled=unlabeled, known=known)
    if len(several):
        cell = cell_text(table.frame[column].iloc[several[:1]].tolist()[0])
        raise InputError(
            f"Row {several[0] + 1:,} of {table.name} has several labels in {column!r}: "
            f"{cell[:60]}. A row can have one class. Keep one in each such row "
            f"({len(several):,} in all), or take the column as tags."
        )
    doubts = {name: rows for name, rows in placeholders(names).items() if name not in known}
    if doubts and pd.notna(names).all():
        notes.append(
            f"Nothing in {column!r} is blank. Took {listed(list(doubts))} as a class, in "
            f"{counted(sum(doubts.values()), 'row')}, though it may mean no label."
        )
    return Labels(names, notes, doubts)


def read_guesses(
    column: pd.Series, unlabeled: Iterable[str], known: Iterable[str], *, tags: bool = False
) -> Array:
    """Return the (n,) guessed classes or tags, whatever their case or full stop, or None.

    In a field of classes, a cell that joins several is no guess.
    """
    known = list(known)
    if tags:
        names = read_tags(column, unlabeled=unlabeled, known=known)
    else:
        names = read_class_names(column, unlabeled=unlabeled, known=known).names
        if looks_like_tags(column, known=known):
            names[[len(own or ()) > 1 for own in read_tags(column, known=known)]] = None
    by_size = [name for name, _ in name_counts(names).most_common()]
    spelling = {name.casefold().rstrip("."): name for name in [*by_size[::-1], *known]}
    blanks = {name for name in placeholders(by_size) if not name[-1].isdigit()}
    chosen = {name: spelling[name.casefold().rstrip(".")] for name in by_size}
    chosen = {old: new for old, new in chosen.items() if old not in blanks or new in known}
    chosen |= {name: name for name in known}
    guesses = renamed(names, dict.fromkeys(by_size) | chosen)
    # Only `[]` guesses that no tag applies, and not the likes of `N/A`.
    guesses[[bool(old) and not new for old, new in zip(names, guesses, strict=True)]] = None
    return guesses


def revealing_columns(frame: pd.DataFrame, held_back: Array) -> list[str]:
    """Return the columns that give away the hidden labels `held_back` (n,), None in other rows.

    A file's path always may: `cat/c01.jpg` does so even without its folder.
    """
    rows = np.flatnonzero(pd.notna(held_back))
    rows, revealing = rows[spread(len(rows), 200)], []
    for name in frame if len(rows) else ():
        cells = trimmed(frame[name].iloc[rows]).str.lower()
        pairs = zip(held_back[rows], cells, strict=True)
        names_it = [
            any(len(n) > 2 and n.lower() in cell for n in names_in(own)) for own, cell in pairs
        ]
        if np.mean(names_it) > 0.5 or cells.str.fullmatch(_FILE_NAME).mean() > 0.5:
            revealing.append(name)
    return revealing


def read_confidences(table: Table, column: str) -> Array:
    """Return (n,) numbers that rise with the stated confidence, and NaN where none can be read."""
    cells = table.frame[column]
    worded = trimmed(cells).str.casefold().map(CONFIDENCE_WORDS).to_numpy(float)
    return np.fmax(as_numbers(cells, table.decimal), worded)
