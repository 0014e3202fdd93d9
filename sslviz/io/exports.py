"""This module makes the columns that an export adds, and reads them when the export comes back.

A label that differs from its row's prediction is a correction, as is a class written into the
file's own label column. A class that was wholly changed to a new name was renamed, not corrected.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from sslviz.arrays import Array
from sslviz.phrases import counted
from sslviz.provenance import (
    CONFIDENCE,
    GIVEN,
    INFERRED,
    LABEL,
    PREDICTED,
    PREFIX,
    SOURCE,
    field_column,
)
from sslviz.table.cells import TEXT, spread, trimmed
from sslviz.table.class_names import only, placeholders, read_class_names
from sslviz.table.tag_cells import ALWAYS

SAMPLE_ROWS = 1000
MOST_LISTED = 8
TAGS = pd.ArrowDtype(pa.list_(pa.string()))


def export_columns(
    predictions: pd.DataFrame, field: str | None = None, *, tags: bool = False
) -> pd.DataFrame:
    """Return the four added columns, from a frame of label, source and confidence.

    `field` names a further field. With `tags`, a label is a list of names.
    """
    labels, sources = predictions["label"], predictions["source"].astype(TEXT)
    confidence = predictions["confidence"].astype(float).round(6)
    predicted = labels.where(sources.isin(INFERRED), None)
    labels, predicted = (each.astype(TAGS if tags else TEXT) for each in (labels, predicted))
    columns = {LABEL: labels, SOURCE: sources, CONFIDENCE: confidence, PREDICTED: predicted}
    return pd.DataFrame({field_column(name, field): cells for name, cells in columns.items()})


def label_columns(frame: pd.DataFrame) -> list[str]:
    """Return the added columns that hold names of classes or tags, in any field."""
    return [name for name in frame if str(name).startswith((LABEL, PREDICTED))]


def with_joined_tags(frame: pd.DataFrame) -> pd.DataFrame:
    """Return it for a format that has no lists. No tag is `[]`, since a blank is no label."""
    lists = [name for name in label_columns(frame) if frame[name].dtype == TAGS]
    cells = {name: pa.array(frame[name]).to_pylist() for name in lists}
    return frame.assign(**{name: pd.array([*map(_joined, cells[name])], TEXT) for name in lists})


def _joined(tags: list[str] | None) -> str | None:
    return None if tags is None else ALWAYS.join(tags) or "[]"


def is_export(frame: pd.DataFrame) -> bool:
    return LABEL in frame and SOURCE in frame


def given_labels(frame: pd.DataFrame) -> Array:
    """Return the (n,) given labels, letter for letter: they name a project's classes."""
    return only(_names(frame[LABEL]), _has_source(frame, *GIVEN))


def predicted_labels(frame: pd.DataFrame) -> Array:
    """Return the (n,) predictions. An older export has no copy of them, so its labels stand in."""
    if PREDICTED in frame:
        return _names(frame[PREDICTED])
    return only(_names(frame[LABEL]), _has_source(frame, *INFERRED))


def read_export(frame: pd.DataFrame, own_column: str | None) -> tuple[Array, list[str]]:
    """Return the (n,) given labels and corrections, with notes that say what was taken."""
    labels, predicted, given = _names(frame[LABEL]), predicted_labels(frame), given_labels(frame)
    renames = _renames(labels, predicted)
    corrections = only(labels, labels != _renamed(predicted, renames))
    if own_column is not None:
        written = _renamed(_classes_in(frame[own_column], labels), renames)
        corrections = np.where(pd.notna(corrections), corrections, written)
    is_given = _has_source(frame, *GIVEN)
    rows = np.flatnonzero(~is_given & pd.notna(corrections))

    count = counted(int(pd.notna(given).sum()), "given label")
    notes = [f"This is an export. Took its {count}, and none that was inferred."]
    if renames:
        pairs = _some([f"{old[:60]!r} to {new[:60]!r}" for old, new in renames.items()])
        notes.append(f"Took the change of {pairs} as a rename, so inferred rows stay inferred.")
    if len(rows):
        some = _some([f"{row + 1:,} ({corrections[row][:60]!r})" for row in rows])
        notes.append(f"Took {counted(len(rows), 'row')} as corrected: {some}.")
    if PREDICTED not in frame and pd.notna(predicted).any():
        notes.append(
            f"It has no column {PREDICTED!r}, so edits to its inferred labels cannot be seen. "
            f"To mark a correction, set that row's {SOURCE!r} to 'human'."
        )
    return np.where(is_given, given, corrections), notes


def own_label_column(frame: pd.DataFrame, named: str | None) -> str | None:
    """Return the column in which the file had its labels before it was exported, if there is one.

    It shows two of three signs: it is the column `named`, it agrees with the imported labels, and
    it is blank in most other rows. Hidden answers, guesses or a feature with gaps show only one.
    """
    imported = _sample(frame, _has_source(frame, "imported"))
    others = _sample(frame, ~_has_source(frame, *GIVEN))
    labels, signs = _names(imported[LABEL]), {}
    for name in _own_columns(frame):
        agrees = _agrees(_classes_in(imported[name], labels), labels)
        if agrees or name == named:
            is_blank = 2 * pd.isna(_classes_in(others[name], labels)).sum() >= len(others)
            signs[name] = agrees + (name == named) + int(is_blank)
    return max((name for name in signs if signs[name] >= 2), key=signs.__getitem__, default=None)


def answer_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns that repeat nearly all given labels, and so would give the others away."""
    given = _sample(frame, _has_source(frame, *GIVEN))
    labels = _names(given[LABEL])
    if len(labels) < 5 or len(set(labels)) < 2:
        return []  # So few labels match a feature by chance.
    return [
        n for n in _own_columns(frame) if (_classes_in(given[n], labels) == labels).mean() >= 0.8
    ]


def _agrees(cells: Array, labels: Array) -> bool:
    """Say whether most cells equal their label, or all stand for it under another name."""
    values, pairs = set(cells), set(zip(cells, labels, strict=True))
    stand_for_them = None not in values and 0 < len(pairs) == len(values) <= len(labels) / 2
    return stand_for_them or bool(2 * (cells == labels).sum() > len(labels))


def _renames(labels: Array, predicted: Array) -> dict[str, str]:
    """Map each predicted class that no row has any more to the new name of most of its rows.

    Its other rows are corrections, which may have been made in the same edit.
    """
    old_names, renames = set(predicted) - {None}, {}
    for old in sorted(old_names - set(labels)):
        shares = pd.Series(labels[predicted == old]).value_counts(normalize=True)
        if shares.max() > 0.5 and shares.idxmax() not in old_names:
            renames[old] = shares.idxmax()
    return renames


def _renamed(names: Array, renames: dict[str, str]) -> Array:
    return np.array([renames.get(name, name) for name in names], object)


def _classes_in(column: pd.Series, labels: Array) -> Array:
    known = set(labels) - {None}
    cells = read_class_names(column, known=known).names
    return only(cells, ~pd.Series(cells).isin(placeholders(cells).keys() - known).to_numpy())


def _names(column: pd.Series) -> Array:
    names = trimmed(column).str.normalize("NFC").to_numpy(object)
    return only(names, names != "")


def _has_source(frame: pd.DataFrame, *sources: str) -> Array:
    return trimmed(frame[SOURCE]).str.lower().isin(sources).to_numpy()


def _own_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame if not name.startswith(PREFIX)]


def _sample(frame: pd.DataFrame, chosen: Array) -> pd.DataFrame:
    return frame.iloc[np.flatnonzero(chosen)[spread(chosen.sum(), SAMPLE_ROWS)]]


def _some(phrases: list[str]) -> str:
    return ", ".join(phrases[:MOST_LISTED]) + " and more" * (len(phrases) > MOST_LISTED)
