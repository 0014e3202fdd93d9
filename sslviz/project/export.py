"""The labeled file: the user's own rows, with three columns added."""

import pandas as pd

from sslviz import provenance
from sslviz.data import Dataset, Role

MOST_ARRAY_VALUES = 5_000_000
"""A larger array is left out. It would take minutes to write, and the rows keep their order."""
ROW = "sslviz_row"
"""Counts from 0. It is added only where a filter would otherwise leave rows with no identity."""


def export_frame(dataset: Dataset, predictions: pd.DataFrame) -> pd.DataFrame:
    """The rows that `predictions` holds, which may be a selection of all."""
    rows, array = predictions.index, dataset.table.array
    frame = dataset.table.frame.take(rows)
    if array is not None and set(dataset.roles.values()) <= {Role.label, Role.ignored}:
        if array.size <= MOST_ARRAY_VALUES:
            values = pd.DataFrame(array.reshape(len(dataset), -1)).take(rows).add_prefix("X")
            frame = pd.concat([values.drop(columns=frame.columns, errors="ignore"), frame], axis=1)
        elif len(rows) < len(dataset):
            frame = frame.assign(**{ROW: rows})
    added = {
        provenance.LABEL: predictions["label"].astype("str"),
        provenance.SOURCE: predictions["source"].astype("str"),
        provenance.CONFIDENCE: predictions["confidence"].round(6),
    }
    return frame.drop(columns=list(added), errors="ignore").assign(**added).reset_index(drop=True)
