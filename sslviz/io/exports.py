"""This module makes the columns that an export adds. `edited_exports.py` reads them back."""

import pandas as pd
import pyarrow as pa

from sslviz.provenance import (
    CONFIDENCE,
    DECIDED,
    FROZEN,
    INFERRED,
    LABEL,
    PREDICTED,
    PREFIX,
    SOURCE,
    field_column,
)
from sslviz.table.cells import TEXT
from sslviz.table.tag_cells import ALWAYS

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
    return [name for name in frame if str(name).startswith((LABEL, PREDICTED, DECIDED, FROZEN))]


def with_joined_tags(frame: pd.DataFrame) -> pd.DataFrame:
    """Return it for a format that has no lists. No tag is `[]`, since a blank is no label."""
    lists = [name for name in frame if str(name).startswith(PREFIX) and frame[name].dtype == TAGS]
    cells = {name: pa.array(frame[name]).to_pylist() for name in lists}
    return frame.assign(**{name: pd.array([*map(_joined, cells[name])], TEXT) for name in lists})


def _joined(tags: list[str] | None) -> str | None:
    return None if tags is None else ALWAYS.join(tags) or "[]"


def is_export(frame: pd.DataFrame) -> bool:
    return LABEL in frame and SOURCE in frame


def exported_fields(frame: pd.DataFrame) -> list[str | None]:
    """Return the fields of an export as `field_column` takes them, or none if it is no export."""
    if not is_export(frame):
        return []
    start = field_column(LABEL, "")
    further = (name.removeprefix(start) for name in map(str, frame) if name.startswith(start))
    return [None, *(name for name in further if field_column(SOURCE, name) in frame)]
