"""This module reads the labels and the guesses that a file brings."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.io import exports
from sslviz.io.roles import detect_label
from sslviz.phrases import counted, listed
from sslviz.provenance import LABEL
from sslviz.table.cells import cell_text, spread, trimmed
from sslviz.table.class_names import case_groups, placeholders, read_class_names
from sslviz.table.numerals import as_numbers
from sslviz.table.table import Table

_FILE_NAME = r"[^\n@]{1,1000}\.[a-z][a-z0-9]{1,3}"

CONFIDENCE_WORDS = {"very low": 1, "low": 2, "medium": 3, "high": 4, "very high": 5}


class Labels(NamedTuple):
    names: Array  # (n,) a class, or None
    notes: list[str]
    placeholders: dict[str, int]  # the classes that may be meant as no label, with their rows


def read_labels(
    table: Table,
    column: str | None,
    *,
    unlabeled: Iterable[str] = (),
    known: Iterable[str] = (),
) -> Labels:
    """Read the labels in `column`. Those of an export are its given labels and its corrections.

    `unlabeled` are values that mean no label, and `known` the classes that exist already.
    """
    if column is None:
        return Labels(np.full(len(table), None, object), _unused_export(table), {})
    column, known, own = table.find(column), list(known), None
    if is_export := exports.is_export(table.frame):
        own = exports.own_label_column(
            table.frame, detect_label(table) if column == LABEL else column
        )
    if is_export and column in (LABEL, own):
        labels = Labels(*exports.read_export(table.frame, own), {})
        labels.names[pd.Series(labels.names).isin(list(unlabeled))] = None
    else:
        labels = _read_column(table, column, unlabeled, known)
    for group in case_groups([*known, *labels.names])[:10]:
        labels.notes.append(f"The classes {listed(group)} differ only by case, and are kept apart.")
    return labels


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
            f"({len(several):,} in all), or label one yes-or-no question at a time."
        )
    doubts = {name: rows for name, rows in placeholders(names).items() if name not in known}
    if doubts and pd.notna(names).all():
        notes.append(
            f"Nothing in {column!r} is blank. Took {listed(list(doubts))} as a class, in "
            f"{counted(sum(doubts.values()), 'row')}, though it may mean no label."
        )
    return Labels(names, notes + _unused_export(table), doubts)


def _unused_export(table: Table) -> list[str]:
    note = f"This is an export, but the given labels in {LABEL!r} were not used."
    return [note] if exports.is_export(table.frame) else []


def read_guesses(column: pd.Series, unlabeled: Iterable[str], known: Iterable[str]) -> Array:
    """Return the (n,) guessed classes, whatever their case or full stop, with None for no guess."""
    known = list(known)
    names = read_class_names(column, unlabeled=unlabeled, known=known).names
    by_size = pd.Series(names).value_counts().index
    spelling = {name.casefold().rstrip("."): name for name in [*by_size[::-1], *known]}
    blanks = {name for name in placeholders(by_size) if not name[-1].isdigit()}
    chosen = {name: spelling[name.casefold().rstrip(".")] for name in by_size}
    chosen = {old: new for old, new in chosen.items() if old not in blanks or new in known}
    chosen |= {name: name for name in known}
    return np.array([chosen.get(name) for name in names], object)


def revealing_columns(frame: pd.DataFrame, held_back: Array) -> list[str]:
    """Return the columns that give away the hidden labels `held_back` (n,), None in other rows.

    A file's path always may: `cat/c01.jpg` does so even without its folder.
    """
    rows = np.flatnonzero(pd.notna(held_back))
    rows, revealing = rows[spread(len(rows), 200)], []
    for name in frame if len(rows) else ():
        cells = trimmed(frame[name].iloc[rows]).str.lower()
        pairs = zip(held_back[rows], cells, strict=True)
        names_it = [len(label) > 2 and label.lower() in cell for label, cell in pairs]
        if np.mean(names_it) > 0.5 or cells.str.fullmatch(_FILE_NAME).mean() > 0.5:
            revealing.append(name)
    return revealing


def read_confidences(table: Table, column: str) -> Array:
    """Return (n,) numbers that rise with the stated confidence, and NaN where none can be read."""
    cells = table.frame[column]
    worded = trimmed(cells).str.casefold().map(CONFIDENCE_WORDS).to_numpy(float)
    return np.fmax(as_numbers(cells, table.decimal), worded)
