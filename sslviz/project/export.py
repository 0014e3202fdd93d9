"""The labeled file: the user's own rows or a selection of them, with four columns added."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sslviz import provenance
from sslviz.arrays import Array
from sslviz.data import Dataset, Role
from sslviz.errors import InputError, check_choice
from sslviz.goals.recall import RecallGoal
from sslviz.io.exports import export_columns
from sslviz.io.label_studio import about_control
from sslviz.log import Labeling
from sslviz.log.targets import Recall
from sslviz.provenance import GIVEN, INFERRED
from sslviz.result import Result
from sslviz.table.cells import TEXT

MOST_ARRAY_VALUES = 5_000_000
"""A larger array is left out. It would take minutes to write, and the rows keep their order."""
ROW = "sslviz_row"
"""It counts from 0. It is added where a filter would otherwise leave rows with no identity."""

SOURCES = {
    "given": GIVEN,
    "inferred": INFERRED,
    **{source: (source,) for source in (*GIVEN, "propagated", "unreached")},
}
"""Each word for a source covers these values of the export's column."""


@dataclass(frozen=True)
class Selection:
    """A row must meet all three. No sources, or no classes, means any."""

    sources: Collection[str] = ()
    classes: Collection[Hashable] = ()
    min_confidence: float = 0.0
    """Above 0 it leaves out the unreached rows too. A given label always passes."""
    with_unfound: bool = False
    """The class that is being sought also brings rows that the search does not count as found."""

    def __post_init__(self) -> None:
        for source in self.sources:
            check_choice("source", source, SOURCES)
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"The confidence is {self.min_confidence}. Use a number from 0 to 1.")

    def of(self, predictions: pd.DataFrame) -> Array:
        """(n,) Say whether each row is chosen."""
        chosen = np.ones(len(predictions), bool)
        source = predictions["source"]
        if self.sources:
            chosen &= source.isin([s for word in self.sources for s in SOURCES[word]]).to_numpy()
        if self.classes:
            chosen &= _has_any(predictions["label"], self.classes)
        if self.min_confidence:
            sure = predictions["confidence"] >= self.min_confidence
            chosen &= (sure | source.isin(GIVEN)).to_numpy()
        return chosen


def _has_any(labels: pd.Series, classes: Collection[Hashable]) -> Array:
    """(n,) Say whether each label is one of the classes, or a list of tags that holds one."""
    if isinstance(next(iter(labels.dropna()), None), list):
        labels = labels.explode()
    return labels.isin(list(classes)).groupby(level=0, sort=False).any().to_numpy()


def selected(result: Result, selection: Selection) -> pd.DataFrame:
    """Return the predictions of the rows to export."""
    predictions = result.predictions()
    left_out = unfound_rows(result, selection) & (not selection.with_unfound)
    return predictions[selection.of(predictions) & ~left_out]


def found_rows(result: Result) -> Array | None:
    """(n,) Say whether each row is a hit of the search, if a search is the goal."""
    return RecallGoal(result).search.hit if isinstance(result.state.target, Recall) else None


def unfound_rows(result: Result, selection: Selection) -> Array:
    """(n,) Mark the selected rows that have the class being sought, but are not found.

    Whoever asks for that class means the rows that were found, unless they name a source too.
    """
    target, found = result.state.target, found_rows(result)
    sought = isinstance(target, Recall) and result.state.by_id[target.id]
    if found is None or not sought or selection.sources or sought.name not in selection.classes:
        return np.zeros(result.state.size, bool)
    return (result.row_classes == sought.id) & ~found & selection.of(result.predictions())


def with_answers(predictions: pd.DataFrame, state: Labeling) -> pd.DataFrame:
    """Add columns for whether each row is disputed, and for each person's answer."""
    added = {provenance.DISPUTED: predictions.index.isin(state.consensus.disputed)}
    for who in state.people:
        names = state.names(state.votes(who, predictions.index.to_numpy()))
        added[provenance.ANSWER + who] = pd.array(names, TEXT)
    return predictions.assign(**added)


def export_frame(dataset: Dataset, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that `predictions` holds, which may be a selection, under its index.

    Its further columns, such as those of `with_answers`, follow the usual four.
    """
    rows, array = predictions.index, dataset.table.array
    frame = about_control(dataset.table.frame.take(rows), dataset.label_column)
    if array is not None and set(dataset.roles.values()) <= {Role.label, Role.ignored}:
        if array.size <= MOST_ARRAY_VALUES:
            values = pd.DataFrame(array.reshape(len(dataset), -1)).take(rows).add_prefix("X")
            frame = pd.concat([values.drop(columns=frame.columns, errors="ignore"), frame], axis=1)
        elif len(rows) < len(dataset):
            frame = frame.assign(**{ROW: rows})
    added = {**export_columns(predictions), **predictions.filter(regex=f"^{provenance.PREFIX}")}
    return frame.drop(columns=list(added), errors="ignore").assign(**added)
