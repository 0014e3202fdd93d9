"""This module defines `Dataset`, a table that is ready for labeling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz import provenance
from sslviz.arrays import Array, Matrix
from sslviz.data.fields import FieldData
from sslviz.data.items import Item, Items
from sslviz.data.labels import read_confidences, read_guesses, revealing_columns
from sslviz.features.cleaning import cleaned
from sslviz.features.pipeline import Pipeline
from sslviz.features.pixels import distance_for
from sslviz.io.edited_exports import ExportedField
from sslviz.io.exports import exported_fields
from sslviz.io.folder_labels import LABEL as FOLDER_LABEL
from sslviz.io.roles import FIELD_ROLES, Role
from sslviz.table.assumptions import Assumption
from sslviz.table.cells import spread
from sslviz.table.class_names import only, read_class_names
from sslviz.table.table import Table
from sslviz.table.tag_cells import distinct_names, read_tags

_OF_FIELD = [each.name for each in fields(FieldData) if each.name != "columns"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Its labels, answers, classes and guesses are those of one field. `of_field` gives another."""

    name: str
    table: Table
    roles: dict[str, Role]
    pipeline: Pipeline
    features: Matrix  # (n, d)
    distance: str
    labels: Array  # (n,) the class or the tuple of tags that a row starts with, or None
    answers: Array | None = None  # (n,) the true labels of a sample
    layout: Array | None = None  # (n, 2)
    picture_shape: tuple[int, ...] | None = None  # of rows that are pixels
    display_column: str | None = None
    notes: list[str] = field(default_factory=list)
    classes: dict[str, str] = field(default_factory=dict)  # those listed, with descriptions
    unlabeled: tuple[str, ...] = ()  # the values that mean no label
    earlier_names: tuple[str, ...] = ()  # the classes known when rows were last added
    confidences: dict[str, str] = field(default_factory=dict)  # the column for each of guesses
    side: Array | None = None  # (n, s) the features of the pipeline's side columns
    assumptions: tuple[Assumption, ...] = ()  # by fields of `ImportOptions`; they are not stored
    field_id: int = 0
    field_name: str = ""  # an only field of classes has none
    has_tags: bool = False
    scopes: Array | None = None  # (n,) the only tags that a row decides, or None; not stored
    other_fields: Mapping[int, FieldData] = field(default_factory=dict)  # by ID

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def feature_names(self) -> list[str]:
        return self.pipeline.feature_names

    @cached_property
    def clean_table(self) -> Table:
        """Return the table with its texts as they are compared."""
        return cleaned(self.table, self.pipeline.cleanings)

    @property
    def labeling_distance(self) -> str:
        """Return the distance for labeling, which can be better than `distance` for pictures."""
        return distance_for(self.picture_shape, self.distance)

    def with_role(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    @property
    def known_classes(self) -> list[str]:
        names = distinct_names(self.labels if self.answers is None else self.answers)
        return list(dict.fromkeys([*self.classes, *self.earlier_names, *names]))

    @property
    def label_column(self) -> str | None:
        return next(iter(self._own(*FIELD_ROLES)), None)

    @cached_property
    def guesses(self) -> dict[str, Array]:
        """Return, for each column of guesses, the (n,) guessed labels, with None for no guess."""
        read = partial(read_guesses, tags=self.has_tags)
        return {
            name: read(self.table.frame[name], self.unlabeled, self.known_classes)
            for name in self._own(Role.guess)
        }

    @property
    def field_ids(self) -> list[int]:
        """The rows bring something to these fields."""
        return sorted([self.field_id, *self.other_fields])

    @property
    def field_data(self) -> dict[int, FieldData]:
        columns = tuple(self._own(*FIELD_ROLES, Role.guess))
        own = FieldData(**{name: getattr(self, name) for name in _OF_FIELD}, columns=columns)
        return dict(sorted({**self.other_fields, self.field_id: own}.items()))

    def of_field(self, field: int) -> "Dataset":
        """Return the rows with the labels, classes, guesses and answers of the field of this ID."""
        return self if field == self.field_id else self.with_fields(self.field_data, field)

    def with_fields(self, data: Mapping[int, FieldData], about: int = 0) -> "Dataset":
        """Return the rows with this data by field, as a data set that is `about` one of them."""
        others = dict(data)
        own = others.pop(about, None) or FieldData(np.full(len(self), None))
        parts = {name: getattr(own, name) for name in _OF_FIELD}
        return replace(self, field_id=about, other_fields=others, **parts)

    def confidence_ranks(self, guesses: str) -> Array | None:
        """Return (n,) the rank of each guess's stated confidence, from 0 to 1, and 0.5 for a gap.

        Ranks make the scale irrelevant: 0 to 1, per cent, logarithms, or low, medium and high.
        """
        if (column := self.confidences.get(guesses)) is None:
            return None
        values = pd.Series(read_confidences(self.table, column))
        return ((values.rank() - 0.5) / values.count()).fillna(0.5).to_numpy(np.float32)

    @cached_property
    def empty(self) -> Array:
        """Return (n,) whether each row holds nothing to compare, and so takes no class."""
        return self.pipeline.empty_rows(self.table)

    @cached_property
    def labels_in_file(self) -> Array:
        """Return the (n,) labels in the label column, which `labels` may omit or spell anew."""
        if self.label_column is None:
            return np.full(len(self), None, object)
        if self.label_column.startswith(provenance.LABEL):
            for name in exported_fields(self.table.frame):
                if self.label_column == provenance.field_column(provenance.LABEL, name):
                    return ExportedField(self.table.frame, name, tags=self.has_tags).given
        cells = self.table.frame[self.label_column]
        if self.has_tags:
            return read_tags(cells, unlabeled=self.unlabeled, known=self.classes)
        return read_class_names(cells, unlabeled=self.unlabeled, known=self.classes).names

    @cached_property
    def revealing_columns(self) -> list[str]:
        """Return the columns that are not shown after all, as they give away hidden labels."""
        shown = self.table.frame[self.with_role(Role.shown)]
        views = [self.of_field(id) for id in self.field_ids if len(shown.columns)]
        held_back = [only(each.labels_in_file, pd.isna(each.labels)) for each in views]
        if not self.with_role(*FIELD_ROLES) and self.roles.get(FOLDER_LABEL) == Role.ignored:
            held_back = [read_class_names(self.table.frame[FOLDER_LABEL]).names]
        found = (name for labels in held_back for name in revealing_columns(shown, labels))
        return list(dict.fromkeys(found))

    def item(self, row: int) -> Item:
        return self._items[int(row)]

    def encode_texts(self, texts: Sequence[str]) -> Matrix | None:
        """Return the (len(texts), d) features of otherwise average rows with these texts.

        Return None if the rows have no text, or their model would have to be downloaded.
        """
        if (block := self.pipeline.text_block) is None:
            return None
        encoder, where = block
        if (X := encoder.encode_texts([text.strip() for text in texts])) is None:
            return None
        if len(self.pipeline.encoders) == 1:
            return X
        X = X * np.float32(self.pipeline.weights[self.pipeline.encoders.index(encoder)])
        mean = self.features[spread(len(self), 2000)].mean(axis=0).astype(np.float32)
        before, after = (
            np.tile(s, (len(texts), 1)) for s in (mean[: where.start], mean[where.stop :])
        )
        if isinstance(X, np.ndarray):
            return np.hstack([before, X, after])
        return sparse.hstack([sparse.csr_array(before), X, sparse.csr_array(after)], "csr")

    def _own(self, *roles: Role) -> list[str]:
        """Return the columns with these roles that belong to no other field."""
        taken = {name for each in self.other_fields.values() for name in each.columns}
        return [name for name in self.with_role(*roles) if name not in taken]

    @cached_property
    def _items(self) -> Items:
        texts = [self.display_column] if self.display_column else self.with_role(Role.text)
        others = [name for name in self.with_role(Role.shown) if name not in self.revealing_columns]
        if self.picture_shape is None:
            others += self.with_role(Role.text, Role.category, Role.number)
        cleanings = self.pipeline.cleanings
        return Items(self.table, texts, others, cleanings, self.features, self.picture_shape)
