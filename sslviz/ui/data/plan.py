"""This module holds a table and the user's choices about it, until they make a project."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import (
    FIELD_ROLES,
    READ_SUFFIXES,
    Dataset,
    ImportOptions,
    Role,
    Table,
    case_groups,
    choose_fields,
    detect_roles,
    prepare,
)
from sslviz.errors import InputError
from sslviz.features.cleaning import cleaned, fit_cleanings
from sslviz.features.pretrained import default_model, language_sample
from sslviz.io import exports
from sslviz.io.roles import pair_confidences, remarks, unused_tags
from sslviz.progress import Progress, part
from sslviz.project import create_project
from sslviz.store import Catalog
from sslviz.store.catalog import LONGEST_NAME
from sslviz.table.tag_cells import name_counts, renamed
from sslviz.ui.data.import_flow import bound
from sslviz.ui.data.sources import Source
from sslviz.ui.jobs import Job


class LabelUse(Enum):
    """This says what becomes of the labels in the file."""

    start = auto()
    score = auto()
    leave = auto()


class ImportPlan:
    def __init__(self, source: Source, table: Table) -> None:
        self.key = secrets.token_hex(4)
        self.source, self.table = source, table
        file = Path(table.name)
        name = file.stem if file.suffix.lower() in READ_SUFFIXES else file.name
        self.name = name[:LONGEST_NAME]
        self.same_unit: bool | None = None
        self.item: str | None = None
        self.text: str | None = None
        self.model: str | None = None
        """This is one of the choices on the page, once the user has made one."""
        self.other_model = ""
        self._text_models: dict[tuple[str | None, ...], str] = {}
        self.classes: dict[str, str] = {}
        """This is the first field's list. The others' are in `further_classes`, by column."""
        self.further_classes: dict[str, dict[str, str]] = {}
        self.listing_for: str | None = None
        """The list of this field's column is on the page."""
        self.pasted_classes, self.class_problem = "", ""
        self.field_columns: list[str] = []
        """These are in the fields' order, so a field that is added never becomes the first."""
        self.guess_fields: dict[str, str] = {}
        self.unlabeled: list[str] = []
        self.merge_cases = False
        self.roles: dict[str, Role] = {}
        self._trial: tuple[ImportOptions, Job[Dataset]] | None = None
        self.set_embeddings(None)

    def read_again(self, source: Source, progress: Progress) -> "ImportPlan":
        """Read the file anew, and keep only the choices that are not about its columns."""
        plan = ImportPlan(source, source.read(progress))
        for name in ("name", "model", "other_model", "pasted_classes", "class_problem"):
            setattr(plan, name, getattr(self, name))
        plan.relabel("classes", self.classes)
        self.close()
        return plan

    def field(self, name: str, among: Iterable[Any] | None = None) -> dict[str, Any]:
        """Return the arguments of a widget that shows and sets this attribute."""
        return bound(
            f"{self.key}-{name}", getattr(self, name), partial(setattr, self, name), among=among
        )

    def set_embeddings(self, embedded: Table | None) -> None:
        """Use `embedded`, the table with its embeddings.

        The columns then only describe the rows.
        """
        self.embedded = embedded
        self.item = None
        self.display_column: str | None = None
        self.detected = detect_roles(embedded or self.table, self._fields)
        self.roles = self.detected | {
            name: self.roles[name] for name in self.with_role(Role.guess, Role.confidence)
        }
        self._find_confidences()
        self._order_fields()
        self._tag_like = unused_tags(self.table, self.roles)
        self._read_labels()
        self.use = self._usual_use

    def set_role(self, names: Iterable[str], role: Role) -> None:
        """Give columns a role. Each column of labels or tags is a field."""
        before = self._fields
        self.roles |= dict.fromkeys(names, role)
        if not self.with_role(Role.text):
            self.item = None
        if role == Role.guess:
            self._find_confidences()
        self._order_fields()
        if self._fields != before:
            self.relabel("unlabeled", self.unlabeled if before.keys() & self._fields.keys() else [])
            self.use = self._usual_use
        else:
            self._read_labels()

    def _order_fields(self) -> None:
        columns = self.with_role(*FIELD_ROLES)
        self.field_columns = [
            n for n in dict.fromkeys(self.field_columns + columns) if n in columns
        ]
        if self.listing_for not in self.field_columns:
            self.listing_for = self.label_column
        if self.label_column in self.further_classes:
            self.classes = self.further_classes.pop(self.label_column)

    @property
    def listed(self) -> dict[str, str]:
        """This is the list of classes that is on the page."""
        is_first = self.listing_for == self.label_column
        return self.classes if is_first else self.further_classes.get(self.listing_for or "", {})

    def set_listed(self, classes: dict[str, str]) -> None:
        if self.listing_for == self.label_column:
            self.relabel("classes", classes)
        else:
            self.relabel("further_classes", self.further_classes | {self.listing_for: classes})

    @property
    def offered_as_tags(self) -> list[str]:
        return [name for name in self._tag_like if self.roles[name] == self.detected[name]]

    def answer(self, option: str, value: str) -> None:
        """Settle one of the data set's assumptions. Remarks that are the items become text."""
        setattr(self, option, value)
        if self.item == "text" and not self.with_role(Role.text):
            self.roles |= dict.fromkeys(remarks(self.table, self.roles), Role.text)

    def _find_confidences(self) -> None:
        chosen = [name for name, role in self.roles.items() if role != self.detected.get(name)]
        found = pair_confidences(self.roles, chosen).values()
        self.roles |= dict.fromkeys(found, Role.confidence)

    def relabel(self, name: str, value: Any) -> None:
        """Set one of the attributes that the labels depend on."""
        was_complete = self.is_complete
        setattr(self, name, value)
        self._read_labels()
        if self.is_complete != was_complete and self.use != LabelUse.leave:
            self.use = self._usual_use

    def text_model(self) -> str:
        """Return the model that `prepare` would pick, by the language of the clean text."""
        columns = self.with_role(Role.text)
        if (key := (self.text, *columns)) not in self._text_models:
            cleanings = {} if self.text == "typed" else fit_cleanings(self.table, columns)
            sample = cleaned(language_sample(self.table), cleanings)
            self._text_models[key] = default_model(sample, columns)
        return self._text_models[key]

    def with_role(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    @property
    def label_column(self) -> str | None:
        return next(iter(self.field_columns), None)

    @property
    def is_complete(self) -> bool:
        """Say whether every row has a label in every field, which leaves nothing to ask."""
        return all(count == len(self.table) for count in self.labeled_rows)

    @property
    def label_notes(self) -> list[str]:
        return [note for each in self.labels for note in each.notes]

    @property
    def placeholders(self) -> dict[str, int]:
        return dict(sum((Counter(each.placeholders) for each in self.labels), Counter()))

    @property
    def case_groups(self) -> list[list[str]]:
        pairs = zip(self.fields, self.field_sizes, strict=True)
        return [group for own, sizes in pairs for group in case_groups([*own.classes, *sizes])]

    def trial(self) -> Job[Dataset]:
        """Start making the features as now chosen, to preview the result. This runs no model."""
        options, table = self._options(), self.table
        if self._trial is None or self._trial[0] != options:
            self.close()
            self._trial = options, Job(lambda progress: prepare(table, options, progress=progress))
        return self._trial[1]

    def notes(self, dataset: Dataset) -> list[str]:
        """Return what was done to the data, apart from its labels."""
        return [note for note in dataset.notes if note not in self.label_notes]

    def create(self, model: str | None, catalog: Catalog, progress: Progress) -> Path:
        share = 0.9 if model else 0.4
        dataset = self._relabeled(self._prepared(model, part(progress, 0, share)))
        name = self.name.strip() or None
        return create_project(dataset, name, catalog=catalog, progress=part(progress, share, 1))

    def close(self) -> None:
        if self._trial is not None:
            self._trial[1].cancel()

    @property
    def _usual_use(self) -> LabelUse:
        is_finished_work = exports.is_export(self.table.frame)
        return LabelUse.score if self.is_complete and not is_finished_work else LabelUse.start

    @property
    def _fields(self) -> dict[str, Role]:
        return {name: self.roles[name] for name in self.field_columns}

    def _read_labels(self) -> None:
        try:
            self.fields, self.labels = choose_fields(self.table, self.roles, self._options())
        except InputError:  # The trial says why, and the column can be given another role.
            self.fields, self.labels = choose_fields(self.table, {}, ImportOptions())
        self.field_sizes = [name_counts(each.labels) for each in self.fields]
        self.class_sizes = sum(self.field_sizes, Counter[str]())
        self.labeled_rows = [int(pd.notna(each.labels).sum()) for each in self.fields]

    def _options(self) -> ImportOptions:
        return ImportOptions(
            dict(self.roles),
            same_unit=self.same_unit,
            item=self.item,
            text=self.text,
            embeddings=self.embedded,
            display_column=self.display_column,
            classes=self.classes,
            unlabeled=self.unlabeled,
            fields=self._fields,
            field_classes=dict(self.further_classes),
            guess_fields=dict(self.guess_fields),
        )

    def _prepared(self, model: str | None, progress: Progress) -> Dataset:
        if model is None:
            trial = self.trial()
            while not trial.wait(0.1):
                progress(trial.share, trial.doing)
            if trial.result is not None:
                return trial.result
        self.close()
        return prepare(self.table, replace(self._options(), embed=model), progress=progress)

    def _relabeled(self, dataset: Dataset) -> Dataset:
        starts, fields = self.use == LabelUse.start, {}
        for id, field in dataset.field_data.items():
            labels = _merged(field.labels, field.classes) if self.merge_cases else field.labels
            fields[id] = replace(
                field,
                labels=labels if starts else np.full(len(labels), None, object),
                answers=labels if self.use == LabelUse.score else None,
            )
        notes = dataset.notes if starts and not self.merge_cases else self.notes(dataset)
        return replace(dataset, notes=notes).with_fields(fields)


def _merged(labels: Array, listed: Collection[str]) -> Array:
    """Give names that differ only by case the listed spelling, or else the commonest."""
    sizes, becomes = name_counts(labels), dict[str, str]()
    for group in case_groups([*listed, *sizes]):
        becomes |= dict.fromkeys(group, max(group, key=lambda name: (name in listed, sizes[name])))
    return renamed(labels, becomes)
