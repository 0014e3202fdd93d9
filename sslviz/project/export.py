"""The labeled file: the user's own rows or a selection of them, with columns for each field."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sslviz import provenance
from sslviz.arrays import Array
from sslviz.data import FIELD_ROLES, Dataset, Role
from sslviz.errors import InputError, check_choice
from sslviz.goals.recall import RecallGoal
from sslviz.io.exports import TAGS, export_columns, exported_fields
from sslviz.io.label_studio import about_control, control_of_column
from sslviz.log import Labeling
from sslviz.log.tagging import Tagging
from sslviz.log.targets import AboutTag, Recall
from sslviz.project.checks import check_columns, has_checks
from sslviz.provenance import GIVEN, INFERRED, PARTIAL, field_column
from sslviz.result import Result
from sslviz.table.cells import TEXT
from sslviz.tag_result import TagResult

MOST_ARRAY_VALUES = 5_000_000
"""A larger array is left out. It would take minutes to write, and the rows keep their order."""
ROW = "sslviz_row"
"""It counts from 0. It is added where a filter would otherwise leave rows with no identity."""

SOURCES = {
    "given": GIVEN,
    "inferred": INFERRED,
    **{source: (source,) for source in (*GIVEN, "propagated", PARTIAL, "unreached")},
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
    if isinstance(target := result.state.target, AboutTag) and isinstance(result, TagResult):
        return found_rows(result.of_tag(target.tag))
    return RecallGoal(result).search.hit if isinstance(target, Recall) else None


def unfound_rows(result: Result, selection: Selection) -> Array:
    """(n,) Mark the rows that are selected for the class or tag being sought, but are not found.

    Whoever asks for that class means the rows that were found, unless they name a source too.
    """
    state, found = result.state, found_rows(result)
    sought = state.by_id.get(getattr(state.target, "tag", getattr(state.target, "id", -1)))
    if found is None or not sought or selection.sources or sought.name not in selection.classes:
        return np.zeros(state.size, bool)
    predictions = result.predictions()
    has_other = _has_any(predictions["label"], set(selection.classes) - {sought.name})
    return selection.of(predictions) & ~found & ~has_other


def export_fields(
    fields: Sequence[Result],
    rows: pd.Index | None = None,
    *,
    answers: bool = False,
    checks: bool = False,
) -> pd.DataFrame:
    """Return the `rows`, or all, under their numbers and with the columns of every field.

    `answers` adds whether each row is disputed, and each person's answer. `checks` adds the
    sample of each field whose shares are being estimated.
    """
    if checks and not any(map(has_checks, fields)):
        raise InputError(
            "There are no random checks to mark. They come from the goal “Estimate the shares”."
        )
    dataset, added = fields[0].dataset, dict[str, pd.Series]()
    assert dataset is not None
    rows = pd.RangeIndex(len(dataset)) if rows is None else rows
    for result, name in zip(fields, _column_names(fields), strict=True):
        state, predictions = result.state, result.predictions().take(rows)
        added |= dict(export_columns(predictions, name, tags=state.has_tags).items())
        more = {provenance.DECIDED: _decided(state, rows)} if isinstance(state, Tagging) else {}
        more |= _answers(state, rows) if answers else {}
        if checks and has_checks(result):
            more |= dict(check_columns(result).take(rows).items())
        added |= {field_column(column, name): cells for column, cells in more.items()}
    frame = _own_rows(dataset, rows)
    # If the rows came as an export, its columns for a field that was since renamed are outdated.
    taken = dataset.with_role(*FIELD_ROLES)
    outdated = [
        field_column(column, name)
        for name in exported_fields(frame)
        for column in provenance.FIELD_COLUMNS
        if field_column(provenance.LABEL, name) in (*taken, *added)
    ]
    return frame.drop(columns=[*added, *outdated], errors="ignore").assign(**added)


def controls_of(fields: Sequence[Result]) -> dict[str | None, str]:
    """Name each field's control in Label Studio: the one that it came from, or else after itself.

    The keys are as `field_column` takes them. An only or unnamed field may be left to the writer.
    """
    controls = {}
    for result, name in zip(fields, _column_names(fields), strict=True):
        assert result.dataset is not None
        own = control_of_column(result.dataset.table.frame, result.dataset.label_column)
        if control := own or name or (result.state.name if len(fields) > 1 else ""):
            controls[name] = control
    return controls


def _column_names(fields: Sequence[Result]) -> list[str | None]:
    return [None, *(result.state.title for result in fields[1:])]


def _decided(state: Tagging, rows: pd.Index) -> pd.Series:
    """Return the names of the decided tags in each row that has undecided ones too."""
    said, labels, *_ = state.pairs
    names = np.array([str(state.by_id[id].name) for id in state.tags], object)
    decided, partly = np.full(state.size, None), (labels < 0).any(axis=1)
    for row, own in zip(said[partly], labels[partly] >= 0, strict=True):
        decided[row] = names[own].tolist()
    return pd.Series(decided[rows], rows, TAGS)


def _answers(state: Labeling, rows: pd.Index) -> dict[str, pd.Series]:
    columns = {provenance.DISPUTED: pd.Series(rows.isin(state.consensus.disputed), rows)}
    for who in state.people:
        names = state.names(state.votes(who, rows.to_numpy()))
        columns[provenance.ANSWER + who] = pd.Series(names, rows, TAGS if state.has_tags else TEXT)
    return columns


def _own_rows(dataset: Dataset, rows: pd.Index) -> pd.DataFrame:
    frame = about_control(dataset.table.frame.take(rows), dataset.label_column)
    array = dataset.table.array
    if array is None or not set(dataset.roles.values()) <= {*FIELD_ROLES, Role.ignored}:
        return frame
    if array.size > MOST_ARRAY_VALUES:
        return frame.assign(**{ROW: rows}) if len(rows) < len(dataset) else frame
    values = pd.DataFrame(array.reshape(len(dataset), -1)).take(rows).add_prefix("X")
    return pd.concat([values.drop(columns=frame.columns, errors="ignore"), frame], axis=1)
