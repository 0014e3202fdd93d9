"""This module reads the fields of an export that comes back, perhaps after it was edited.

A label that differs from its row's prediction is a correction, as is a class written into the
file's own label column. A class that was wholly changed to a new name was renamed, not corrected.
All of that holds for tags too, where a label is a sorted tuple of names.
"""

from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.io.exports import exported_fields
from sslviz.phrases import counted, listed
from sslviz.provenance import (
    DECIDED,
    GIVEN,
    INFERRED,
    LABEL,
    PARTIAL,
    PREDICTED,
    PREFIX,
    SOURCE,
    field_column,
)
from sslviz.table.cells import spread, trimmed
from sslviz.table.class_names import only, placeholders, read_class_names
from sslviz.table.tag_cells import (
    ALWAYS,
    distinct_names,
    looks_like_tags,
    name_counts,
    names_in,
    read_tags,
    renamed,
)

SAMPLE_ROWS = 1000
MOST_LISTED = 8
FEWEST_REMOVED = 5
"""A tag that is gone from all its rows, and from at least so many, was deleted as a whole."""


class ExportedField:
    """These are one field's columns in an export. The first field has no `name`."""

    def __init__(self, frame: pd.DataFrame, name: str | None, *, tags: bool | None = None) -> None:
        self._frame, self.name, self.column = frame, name, field_column(LABEL, name)
        if tags is None:
            tags = self._has(DECIDED) or looks_like_tags(frame[self.column], separators=[ALWAYS])
        self.has_tags = tags

    @cached_property
    def sources(self) -> Array:
        return trimmed(self._frame[field_column(SOURCE, self.name)]).str.lower().to_numpy(object)

    @cached_property
    def given(self) -> Array:
        """Return the (n,) given labels, letter for letter: they name a project's classes."""
        return only(self._labels, self._has_source(*GIVEN))

    @cached_property
    def predicted(self) -> Array:
        """Return the (n,) predictions. An older export has no copy, so its labels stand in."""
        if self._has(PREDICTED):
            return self._read(PREDICTED)
        return only(self._labels, self._has_source(*INFERRED))

    def read(self, own_column: str | None) -> tuple[Array, Array, list[str]]:
        """Return the (n,) given labels and corrections, their (n,) scopes, and notes.

        The scope of a partly given row is the tags that were decided. Other rows have None.
        """
        labels, renames = self._labels, _renames(self._labels, self.predicted)
        corrections = only(labels, labels != _sorted(renamed(self.predicted, renames)))
        if own_column is not None:
            written = _sorted(renamed(self._cells(self._frame[own_column], labels), renames))
            corrections = np.where(pd.notna(corrections), corrections, written)
        is_given = self._has_source(*GIVEN)
        taken = np.where(is_given, self.given, corrections)
        is_partial = self._has_source(PARTIAL) & pd.isna(taken) & pd.notna(labels)
        scopes = np.full(len(labels), None)
        if self.has_tags and self._has(DECIDED):
            scopes = only(renamed(self._read(DECIDED), renames), is_partial)
        for row in np.flatnonzero(pd.notna(scopes)):
            taken[row] = tuple(tag for tag in labels[row] if tag in scopes[row])
        notes = self._notes(renames, only(corrections, ~is_given))
        if partly := int(pd.notna(scopes).sum()):
            notes.append(
                f"Took the tags that were decided in {counted(partly, 'partly given row')}."
            )
        if lost := int(is_partial.sum()) - partly:
            notes.append(
                f"Left out {counted(lost, 'partly given row')}, since nothing in "
                f"{field_column(DECIDED, self.name)!r} tells the given tags from the predicted."
            )
        return taken, scopes, notes

    def own_column(self, named: str | None) -> str | None:
        """Return the column in which the file had these labels before it was exported, if any.

        It shows two of three signs: it is the column `named`, it agrees with the imported labels,
        and it is blank in most other rows. Hidden answers, guesses or a feature with gaps show one.
        """
        imported, others = map(
            _some_rows, (self._has_source("imported"), ~self._has_source(*GIVEN))
        )
        labels, signs = self._labels[imported], {}
        for name in self._own_columns:
            column = self._frame[name]
            agrees = _agrees(self._cells(column.iloc[imported], labels), labels)
            if agrees or name == named:
                is_blank = 2 * pd.isna(self._cells(column.iloc[others], labels)).sum() >= len(
                    others
                )
                signs[name] = agrees + (name == named) + int(is_blank)
        return max(
            (name for name in signs if signs[name] >= 2), key=signs.__getitem__, default=None
        )

    def answer_columns(self) -> list[str]:
        """Return the columns that repeat nearly all given labels, and so give the others away.

        People seldom agree on all tags, so a column of the same tags counts whatever it says.
        """
        found = [name for name in self._own_columns if self.has_tags and self._has_same_tags(name)]
        rows = _some_rows(self._has_source(*GIVEN))
        labels, given = self._labels[rows], self._frame.iloc[rows]
        if len(labels) < 5 or len(set(labels)) < 2:
            return found  # So few labels match a feature by chance.
        agreement = {n: (self._cells(given[n], labels) == labels).mean() for n in self._own_columns}
        return found + [name for name, share in agreement.items() if share >= 0.8]

    def _notes(self, renames: dict[str, str | None], corrections: Array) -> list[str]:
        count = counted(int(pd.notna(self.given).sum()), "given label")
        if self.name is None:
            notes = [f"This is an export. Took its {count}, and none that was inferred."]
        else:
            notes = [f"Took the {count} of the field {self.name!r}."]
        if pairs := [f"{old[:60]!r} to {new[:60]!r}" for old, new in renames.items() if new]:
            notes.append(
                f"Took the change of {_some(pairs)} as a rename, so inferred rows stay inferred."
            )
        if gone := [old for old, new in renames.items() if new is None]:
            notes.append(f"Took {listed(gone)} as deleted, so inferred rows stay inferred.")
        if len(rows := np.flatnonzero(pd.notna(corrections))):
            cells = (ALWAYS.join(names_in(label)) or "[]" for label in corrections[rows])
            some = _some([f"{row + 1:,} ({c[:60]!r})" for row, c in zip(rows, cells, strict=True)])
            notes.append(f"Took {counted(len(rows), 'row')} as corrected: {some}.")
        if not self._has(PREDICTED) and pd.notna(self.predicted).any():
            predicted, source = (field_column(name, self.name) for name in (PREDICTED, SOURCE))
            notes.append(
                f"It has no column {predicted!r}, so edits to its inferred labels cannot be seen. "
                f"To mark a correction, set that row's {source!r} to 'human'."
            )
        return notes

    @cached_property
    def _labels(self) -> Array:
        return self._read(LABEL)

    @cached_property
    def _own_columns(self) -> list[str]:
        """A column that is named after another field is that one's."""
        others = set(exported_fields(self._frame)) - {self.name}
        return [name for name in self._frame if not name.startswith(PREFIX) and name not in others]

    def _has_same_tags(self, column: str) -> bool:
        cells = self._frame[column].iloc[spread(len(self._frame), SAMPLE_ROWS)]
        if not looks_like_tags(cells):
            return False
        counts = name_counts(read_tags(cells))
        return 2 * sum(counts[name] for name in distinct_names(self._labels)) > counts.total()

    def _has(self, column: str) -> bool:
        return field_column(column, self.name) in self._frame

    def _has_source(self, *sources: str) -> Array:
        return pd.Series(self.sources).isin(sources).to_numpy()

    def _read(self, column: str) -> Array:
        cells = self._frame[field_column(column, self.name)]
        if self.has_tags:
            return _sorted(read_tags(cells, separator=ALWAYS))
        names = trimmed(cells).str.normalize("NFC").to_numpy(object)
        return only(names, names != "")

    def _cells(self, column: pd.Series, labels: Array) -> Array:
        """Read one of the file's own columns as labels like these."""
        known = set(distinct_names(labels))
        if self.has_tags:
            cells = _sorted(read_tags(column, known=known))
        else:
            cells = read_class_names(column, known=known).names
        doubts = placeholders(distinct_names(cells)).keys() - known
        is_doubtful = {label: bool(doubts.intersection(names_in(label))) for label in set(cells)}
        return only(cells, ~np.fromiter(map(is_doubtful.get, cells), bool, len(cells)))


def fields_of_export(frame: pd.DataFrame) -> list[ExportedField]:
    return [ExportedField(frame, name) for name in exported_fields(frame)]


def _agrees(cells: Array, labels: Array) -> bool:
    """Say whether most cells equal their label, or all stand for it under another name."""
    values, pairs = set(cells), set(zip(cells, labels, strict=True))
    stand_for_them = None not in values and 0 < len(pairs) == len(values) <= len(labels) / 2
    return stand_for_them or bool(2 * (cells == labels).sum() > len(labels))


def _renames(labels: Array, predicted: Array) -> dict[str, str | None]:
    """Map each predicted name that no row has any more to the one that most of its rows gained.

    Its other rows are corrections, which may have been made in the same edit. A tag that gave way
    to no other maps to None.
    """
    old_names, renames = set(distinct_names(predicted)), dict[str, str | None]()
    gone = sorted(old_names - set(distinct_names(labels)))
    edits = Counter(zip(predicted, labels, strict=True)) if gone else Counter()
    for old in gone:
        own = {
            pair: n for pair, n in edits.items() if old in names_in(pair[0]) and pair[1] is not None
        }
        gains, rows = Counter[str | None](), sum(own.values())
        for (before, after), count in own.items():
            for gained in [name for name in names_in(after) if name not in names_in(before)] or (
                None,
            ):
                gains[gained] += count
        for new, count in gains.most_common(1):
            if count > rows / 2 and new not in old_names and (new or rows >= FEWEST_REMOVED):
                renames[old] = new
    return renames


def _sorted(labels: Array) -> Array:
    ordered = {own: tuple(sorted(own)) for own in set(labels) if isinstance(own, tuple)}
    return np.fromiter(map(ordered.get, labels), object, len(labels)) if ordered else labels


def _some_rows(chosen: Array) -> Array:
    return np.flatnonzero(chosen)[spread(chosen.sum(), SAMPLE_ROWS)]


def _some(phrases: list[str]) -> str:
    return ", ".join(phrases[:MOST_LISTED]) + " and more" * (len(phrases) > MOST_LISTED)
