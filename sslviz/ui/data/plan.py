"""A table, and what the user has chosen about it, on the way to a project."""

import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import (
    DEFAULT_MODEL,
    READ_SUFFIXES,
    Dataset,
    ImportOptions,
    Role,
    Table,
    case_groups,
    given_labels,
    guard,
    guess_roles,
    prepare,
)
from sslviz.data.labels import label_notes
from sslviz.progress import Progress, part
from sslviz.project import create_project
from sslviz.store.catalog import LONGEST_NAME
from sslviz.ui.jobs import Job


class Use(Enum):
    """What becomes of the labels in the file."""

    start = auto()
    score = auto()
    leave = auto()


class Plan:
    def __init__(self, table: Table) -> None:
        self.key = secrets.token_hex(4)
        self.table = table
        file = Path(table.name)
        self.name = (file.stem if file.suffix.lower() in READ_SUFFIXES else file.name)[
            :LONGEST_NAME
        ]
        self.same_unit: bool | None = None
        self.pretrained, self.model = False, ""
        self.merge_cases = False
        self._trial: tuple[ImportOptions, Job[Dataset]] | None = None
        self.roles: dict[str, Role] = {}
        self.set_embeddings(None)

    def set_embeddings(self, embedded: Table | None) -> None:
        """`embedded` is the table with them. The columns then only describe the rows."""
        self.embedded = embedded
        self.display_column: str | None = None
        self.guessed = guess_roles(embedded or self.table, self.label_column)
        self.roles = dict(self.guessed)
        self._read_labels()

    def set_role(self, names: Iterable[str], role: Role) -> None:
        """There is one label column at most. One that gives way must not become a feature."""
        before = self.label_column
        if role == Role.label and before is not None:
            self.roles[before] = Role.ignored
        self.roles |= dict.fromkeys(names, role)
        if self.label_column != before:
            self._read_labels()

    def with_role(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    @property
    def label_column(self) -> str | None:
        return next(iter(self.with_role(Role.label)), None)

    @property
    def is_complete(self) -> bool:
        """Whether every row has a label, which leaves nothing to ask."""
        return self.class_sizes.total() == len(self.table)

    @property
    def can_use_model(self) -> bool:
        has_pictures = self.table.pictures is not None and self.embedded is None
        return has_pictures or bool(self.with_role(Role.text))

    def trial(self) -> Job[Dataset]:
        """The features as now chosen, made ahead to show what that does. It runs no model."""
        options = self._options()
        if self._trial is None or self._trial[0] != options:
            self.close()
            self._trial = (
                options,
                Job(lambda progress: prepare(self.table, options, progress=progress)),
            )
        return self._trial[1]

    def notes(self, dataset: Dataset) -> list[str]:
        """What was done to the data, apart from its labels."""
        others = label_notes(self.table, self.label_column, dataset.labels)
        return [note for note in dataset.notes if note not in others]

    def create(self, progress: Progress) -> Path:
        uses_model = self.pretrained and self.can_use_model
        share = 0.9 if uses_model else 0.4
        dataset = self._relabeled(self._prepared(uses_model, part(progress, 0, share)))
        name = self.name.strip() or None
        return create_project(dataset, name, progress=part(progress, share, 1))

    def close(self) -> None:
        if self._trial is not None:
            self._trial[1].cancel()

    def _read_labels(self) -> None:
        labels = given_labels(self.table, self.label_column)
        self.class_sizes = Counter(labels[pd.notna(labels)].tolist())
        is_finished_work = guard.is_export(self.table.frame)
        self.use = Use.score if self.is_complete and not is_finished_work else Use.start

    def _options(self) -> ImportOptions:
        return ImportOptions(
            dict(self.roles),
            same_unit=self.same_unit,
            embeddings=self.embedded,
            display_column=self.display_column,
        )

    def _prepared(self, uses_model: bool, progress: Progress) -> Dataset:
        options = self._options()
        if uses_model:
            self.close()
            options = replace(options, embed=self.model.strip().strip("\"'") or DEFAULT_MODEL)
        else:
            trial = self.trial()
            while not trial.wait(0.1):
                progress(trial.share, trial.doing)
            if trial.result is not None:
                return trial.result
        return prepare(self.table, options, progress=progress)

    def _relabeled(self, dataset: Dataset) -> Dataset:
        labels = self._merged(dataset.labels) if self.merge_cases else dataset.labels
        given = labels if self.use == Use.start else np.full(len(labels), None, object)
        return replace(
            dataset,
            labels=given,
            answers=labels if self.use == Use.score else None,
            notes=self.notes(dataset) + label_notes(self.table, self.label_column, given),
        )

    def _merged(self, labels: Array) -> Array:
        """Names that differ only by case take the commonest of their spellings."""
        merged = labels.copy()
        for group in case_groups(self.class_sizes):
            merged[pd.Series(labels).isin(group)] = max(group, key=self.class_sizes.__getitem__)
        return merged
