"""The labels and the guesses that a file brings."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.io import exports
from sslviz.phrases import counted, listed
from sslviz.provenance import CONFIDENCE, LABEL
from sslviz.table.cells import cell_text, spread, trimmed
from sslviz.table.class_names import case_groups, placeholders, read_class_names
from sslviz.table.table import Table

_FILE_NAME = r"[^\n@]{1,1000}\.[a-z][a-z0-9]{1,3}"


class Labels(NamedTuple):
    names: Array  # (n,) a class, or None
    notes: list[str]
    placeholders: dict[str, int]  # the classes that may be meant as no label, with their rows
    corrected: Array  # the rows of an export whose class was taken as typed in afterwards
    passed_over: Array  # those that look so, and were not taken


def read_labels(
    table: Table,
    column: str | None,
    *,
    unlabeled: Iterable[str] = (),
    known: Iterable[str] = (),
    corrections: bool | None = None,
) -> Labels:
    """The labels in `column`. Of an export: those that were given, and its corrections.

    `unlabeled` are values that mean no label, and `known` the classes that exist already.
    `corrections` takes all that look like one, or none. None takes those that are beyond doubt.
    """
    column, known = column if column is None else table.find(column), list(known)
    is_export, no_rows = exports.is_export(table.frame), np.zeros(0, int)
    notes: list[str] = []
    if column is None:
        names = np.full(len(table), None, object)
    elif is_export and column == LABEL:
        names = exports.exported_labels(table.frame)
        names[pd.Series(names).isin(list(unlabeled))] = None
        given = counted(int(pd.notna(names).sum()), "given label")
        notes = [f"This is an export. Took its {given}, and none that was inferred."]
    else:
        names, several, notes = read_class_names(
            table.frame[column], unlabeled=unlabeled, known=known
        )
        if len(several):
            cell = cell_text(table.frame[column].iloc[several[:1]].tolist()[0])
            raise InputError(
                f"Row {several[0] + 1:,} of {table.name} has several labels in {column!r}: "
                f"{cell[:60]}. A row can have one class. Keep one in each such row "
                f"({len(several):,} in all), or label one yes-or-no question at a time."
            )
    if is_export and column != LABEL:
        notes.append(f"This is an export, but the given labels in {LABEL!r} were not used.")
    doubts = {} if is_export and column == LABEL else placeholders(names)
    doubts = {name: rows for name, rows in doubts.items() if name not in known}
    if doubts and pd.notna(names).all():
        notes.append(
            f"Nothing in {column!r} is blank. Took {listed(list(doubts))} as a class, in "
            f"{counted(sum(doubts.values()), 'row')}, though it may mean no label."
        )
    labels = Labels(names, notes, doubts, no_rows, no_rows)
    if is_export and column and column in (LABEL, exports.origin_of_labels(table.frame)):
        labels = _corrected(labels, exports.find_corrections(table.frame), corrections, known)
    for group in case_groups([*known, *labels.names])[:10]:
        labels.notes.append(f"The classes {listed(group)} differ only by case, and are kept apart.")
    return labels


def read_guesses(column: pd.Series, unlabeled: Iterable[str], known: Iterable[str]) -> Array:
    """(n,) a guessed class, or None. Language models are loose with case, and with full stops."""
    known = list(known)
    names = read_class_names(column, unlabeled=unlabeled, known=known).names
    by_size = pd.Series(names).value_counts().index
    spelling = {name.casefold().rstrip("."): name for name in [*by_size[::-1], *known]}
    blanks = {name for name in placeholders(by_size) if not name[-1].isdigit()}
    chosen = {name: spelling[name.casefold().rstrip(".")] for name in by_size}
    chosen = {old: new for old, new in chosen.items() if old not in blanks or new in known}
    chosen |= {name: name for name in known}
    return np.array([chosen.get(name) for name in names], object)


def telling_columns(frame: pd.DataFrame, held_back: Array) -> list[str]:
    """The columns that give away the labels in `held_back` (n,), which is None in other rows.

    A file's path always may: `cat/c01.jpg` does so even without its folder.
    """
    rows = np.flatnonzero(pd.notna(held_back))
    rows, telling = rows[spread(len(rows), 200)], []
    for name in frame if len(rows) else ():
        cells = trimmed(frame[name].iloc[rows]).str.lower()
        pairs = zip(held_back[rows], cells, strict=True)
        names_it = [len(label) > 2 and label.lower() in cell for label, cell in pairs]
        if np.mean(names_it) > 0.5 or cells.str.fullmatch(_FILE_NAME).mean() > 0.5:
            telling.append(name)
    return telling


def _corrected(
    labels: Labels, found: exports.Corrections, wanted: bool | None, known: list[str]
) -> Labels:
    typed = pd.notna(found.names) & pd.isna(labels.names)
    taken = typed & (~found.doubtful if wanted is None else wanted)
    corrected, passed_over = np.flatnonzero(taken), np.flatnonzero(typed & ~taken)
    notes = list(labels.notes)
    if len(corrected):
        some = ", ".join(f"{row + 1:,} ({found.names[row][:60]!r})" for row in corrected[:8])
        more = " and more" * (len(corrected) > 8)
        notes.append(f"Took {counted(len(corrected), 'row')} as corrected: {some}{more}.")
    if wanted is None and (new := sorted(set(found.names[passed_over]) - set(known))):
        notes.append(f"No row was given {listed(new)}. Took those as inferred, not as corrected.")
    if not found.is_sealed:
        notes.append(
            "A row that was changed to another of the file's classes counts as corrected only if "
            f"its {CONFIDENCE!r} was cleared too."
        )
    names = np.where(taken, found.names, labels.names)
    return Labels(names, notes, labels.placeholders, corrected, passed_over)
