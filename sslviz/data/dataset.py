"""This module defines `Dataset`, a table that is ready for labeling."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from sslviz import provenance
from sslviz.arrays import Array, Matrix
from sslviz.data.fields import Field, FieldData, field_of_guesses
from sslviz.data.labels import (
    read_confidences,
    read_guesses,
    read_labels,
    refuse_tags,
    revealing_columns,
    unused_export,
)
from sslviz.features.cleaning import cleaned
from sslviz.features.pipeline import Pipeline
from sslviz.features.pixels import distance_for, to_png
from sslviz.io.edited_exports import ExportedField
from sslviz.io.exports import exported_fields
from sslviz.io.folder_labels import LABEL as FOLDER_LABEL
from sslviz.io.folder_labels import with_known_folders
from sslviz.io.references.duplicates import stand_ins
from sslviz.io.roles import FIELD_ROLES, Role, detect_roles
from sslviz.progress import Progress, silent
from sslviz.table import limits
from sslviz.table.assumptions import Assumption
from sslviz.table.cells import cell_text, spread
from sslviz.table.class_names import only, read_class_names
from sslviz.table.table import Table
from sslviz.table.tag_cells import distinct_names, read_tags
from sslviz.table.vectors import holds_vectors

MOST_FIELDS, MOST_VALUES = 100, 30
"""An item shows so many columns, or so many values of an array."""
_OF_FIELD = [each.name for each in fields(FieldData) if each.name != "columns"]


class Item(NamedTuple):
    """An item is what a person is shown of one row. It never holds the row's label."""

    picture: bytes | None  # PNG or JPEG
    text: str | None
    fields: list[tuple[str, str]]
    sound: bytes | None = None  # FLAC, which is empty if the row's sound is missing
    original: str | None = None  # the text as it is in the file, if cleaning has changed it


@dataclass(frozen=True)
class AddOptions:
    """These choices say how the columns of added rows are read."""

    columns: Mapping[str, str] = field(default_factory=dict)  # the project's name: the file's
    label_column: str | None = None  # of the first field; None finds it by its name
    further_columns: Mapping[int, str] = field(default_factory=dict)  # the same, by a field's ID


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

    @property
    def label_column(self) -> str | None:
        return next(iter(self._own(*FIELD_ROLES)), None)

    @cached_property
    def guesses(self) -> dict[str, Array]:
        """Return, for each column of guesses, the (n,) guessed labels, with None for no guess."""
        read = partial(read_guesses, tags=self.has_tags)
        return {
            name: read(self.table.frame[name], self.unlabeled, self._known_classes)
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
        shown = self.table.frame[self._with_role(Role.shown)]
        views = [self.of_field(id) for id in self.field_ids if len(shown.columns)]
        held_back = [only(each.labels_in_file, pd.isna(each.labels)) for each in views]
        if not self._with_role(*FIELD_ROLES) and self.roles.get(FOLDER_LABEL) == Role.ignored:
            held_back = [read_class_names(self.table.frame[FOLDER_LABEL]).names]
        found = (name for labels in held_back for name in revealing_columns(shown, labels))
        return list(dict.fromkeys(found))

    def item(self, row: int) -> Item:
        row = int(row)
        picture = sound = None
        if self.table.pictures is not None:
            picture = self.table.pictures[row]
        elif self.table.media is not None:
            sound = self.table.media[row]
        elif self.picture_shape is not None:
            picture = to_png(self.features[row], self.picture_shape, *self._pixel_range)
        cells, cleanings = [cell(row) for cell in self._text_cells], self.pipeline.cleanings
        texts = [
            cleanings[name].clean(cell) if name in cleanings else cell
            for name, cell in zip(self._text_columns, cells, strict=True)
        ]
        fields = [(name, cell(row)) for name, cell in self._field_cells.items()]
        if picture is None and sound is None and not texts and self.table.array is not None:
            values = self.table.array[row].ravel()[:MOST_VALUES]
            fields += [(f"X[{index}]", f"{value:.4g}") for index, value in enumerate(values)]
        text, original = ("\n\n".join(filter(None, each)) for each in (texts, cells))
        is_changed = text.split() != original.split()
        return Item(
            picture, text if texts else None, fields, sound, original if is_changed else None
        )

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

    def alike(
        self,
        table: Table,
        *,
        fields: Mapping[int, Field] | None = None,
        options: AddOptions | None = None,
        progress: Progress = silent,
    ) -> "Dataset":
        """Return the rows of `table` alone, with this pipeline's features and their own labels.

        `fields` are the project's as they now stand. A folder may be named after a class that it
        has gained since. A guess keeps the spelling that its class already has.
        """
        options = options or AddOptions()
        limits.check_count(len(self) + len(table), limits.most().rows, "rows")
        fields = fields or {
            id: Field(d.field_name, d.has_tags) for id, d in self.field_data.items()
        }
        views = {id: self.of_field(id) for id in fields}
        fields = {
            id: own._replace(classes=views[id]._names(own.classes)) for id, own in fields.items()
        }
        first = next(iter(fields))
        has_labels = views[first].label_column is not None or any(views[first].labels)
        table = with_known_folders(table, fields[first].classes, expected=has_labels)
        table = self.pipeline.on_its_scale(table.renamed(options.columns).spelled_like(self.roles))
        features = self.pipeline.transform(table, progress=progress)
        if (rows := stand_ins(table, self.table)) is not None:
            features = self._stacked(features, table)[rows]
        roles, owners = self._roles_of_added(table, fields, options)
        data, read = {}, []
        for id, (name, has_tags, known) in fields.items():
            columns = tuple(column for column, owner in owners.items() if owner == id)
            column = next((each for each in columns if roles[each] in FIELD_ROLES), None)
            if column is not None and not has_tags:
                refuse_tags(table, column, known, "Keep one in each such row.")
            labels = read_labels(
                table, column, unlabeled=self.unlabeled, known=known, tags=has_tags
            )
            read.append(labels)
            data[id] = FieldData(
                labels.names,
                None,
                views[id].classes,
                tuple(known),
                name,
                has_tags,
                labels.scopes,
                columns,
            )
        notes = [*table.notes, *(note for each in read for note in each.notes)]
        return replace(
            self,
            table=table,
            features=features,
            side=self.pipeline.side_features(table),
            roles=roles,
            layout=None,
            notes=notes + unused_export(table, read),
        ).with_fields(data)

    def followed_by(self, more: "Dataset") -> "Dataset":
        """Append rows that came from `alike`. The earlier rows keep their features.

        The layout is dropped, and so are a sample's answers: neither covers the new rows.
        """
        joined, data = self.table.followed_by(more.table), {}
        guesses = [name for name in more._with_role(Role.guess) if name not in self.roles]
        for id in {*self.field_ids, *more.field_ids}:
            old, new = (each.of_field(id).field_data[id] for each in (self, more))
            data[id] = replace(
                old,
                labels=np.concatenate([old.labels, new.labels]),
                answers=None,
                earlier_names=new.earlier_names or old.earlier_names,
                has_tags=old.has_tags or new.has_tags,
                scopes=None,
                columns=(*old.columns, *(name for name in new.columns if name in guesses)),
            )
        return replace(
            self,
            table=joined,
            roles=dict.fromkeys(joined.frame, Role.ignored)
            | dict.fromkeys(guesses, Role.guess)
            | self.roles,
            features=self._stacked(more.features, joined),
            side=None if self.side is None else np.vstack([self.side, np.asarray(more.side)]),
            layout=None,
            notes=list(dict.fromkeys([*self.notes, *more.notes])),
        ).with_fields(data, self.field_id)

    def _roles_of_added(
        self, table: Table, fields: Mapping[int, Field], options: AddOptions
    ) -> tuple[dict[str, Role], dict[str, int]]:
        """Give added columns the roles that they have here, and find their labels and guesses.

        Return the field of each of those too.
        """
        detected, first = detect_roles(table), next(iter(fields))
        roles = {n: role for n, role in detected.items() if role == Role.guess} | self.roles
        roles = {
            n: role for n, role in roles.items() if n in table.frame and role not in FIELD_ROLES
        }
        chosen = {first: options.label_column, **options.further_columns}
        owners = {table.find(name): id for id, name in chosen.items() if name and id in fields}
        wishes = [
            (id, n) for id in fields for n in self.of_field(id)._namesakes(table, fields[id].name)
        ]
        # An export's own columns come before those of the file that it was made from.
        wishes += [(first, provenance.LABEL)] * bool(exported_fields(table.frame))
        wishes.sort(key=lambda wish: not wish[1].startswith(provenance.LABEL))
        taken = {name for data in self.field_data.values() for name in data.columns}
        found = [n for n, role in detected.items() if role in FIELD_ROLES and n not in taken]
        wishes += [(first, name) for name in found if not self._left_out(name)][:1]
        for id, name in wishes:
            if name not in owners and id not in owners.values():
                owners[name] = id
        roles |= {
            name: Role.tags if fields[id].has_tags else Role.label for name, id in owners.items()
        }
        known = {name: id for id, data in self.field_data.items() for name in data.columns}
        for name in [name for name, role in roles.items() if role == Role.guess]:
            owners[name] = (
                known[name] if name in known else field_of_guesses(table.frame[name], fields)
            )
            if owners[name] not in fields:  # Its field was removed.
                roles[name] = Role.ignored
        return roles, owners

    def _namesakes(self, table: Table, title: str) -> list[str]:
        """Return the columns of added rows that are named like this field or its label column."""
        exported = [provenance.field_column(provenance.LABEL, n) for n in (title, self.field_name)]
        titled = (n for n in table.frame if title and n.casefold() == title.casefold())
        names = [*exported, self.label_column, *(n for n in titled if not self._left_out(n))]
        return [name for name in names if name is not None and name in table.frame]

    def _left_out(self, column: str) -> bool:
        """Say whether this data has the column, and did not take its cells as labels."""
        if self.roles.get(column) != Role.ignored:
            return column in self.roles
        cells = self.table.frame[column][pd.isna(self.labels)]
        return any(read_class_names(cells, unlabeled=self.unlabeled).names)

    def _stacked(self, added: Matrix, joined: Table) -> Matrix:
        if not isinstance(added, np.ndarray):
            return sparse.vstack([self.features, added], "csr")
        stacked = np.vstack([self.features, added])
        if joined.array is not None and np.array_equal(stacked.ravel(), joined.array.ravel()):
            return joined.array.reshape(stacked.shape)  # One copy in memory, and one on disk.
        return stacked

    def _with_role(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def _own(self, *roles: Role) -> list[str]:
        """Return the columns with these roles that belong to no other field."""
        taken = {name for each in self.other_fields.values() for name in each.columns}
        return [name for name in self._with_role(*roles) if name not in taken]

    @property
    def _known_classes(self) -> list[str]:
        names = distinct_names(self.labels if self.answers is None else self.answers)
        return list(dict.fromkeys([*self.classes, *self.earlier_names, *names]))

    def _names(self, gained: Iterable[str]) -> tuple[str, ...]:
        """Return the known classes, the guessed ones, and those that the project has `gained`."""
        guessed = (name for column in self.guesses.values() for name in distinct_names(column))
        return tuple(dict.fromkeys([*self._known_classes, *guessed, *gained]))

    @cached_property
    def _pixel_range(self) -> tuple[float, float]:
        sample = self.features[spread(len(self), 1000)]
        return float(sample.min()), float(sample.max())

    @cached_property
    def _text_columns(self) -> list[str]:
        return [self.display_column] if self.display_column else self._with_role(Role.text)

    @cached_property
    def _text_cells(self) -> list[Callable[[int], str]]:
        return [_cell_reader(self.table.frame[name]) for name in self._text_columns]

    @cached_property
    def _field_cells(self) -> dict[str, Callable[[int], str]]:
        """Return a reader for each column to show. If there are too many, features give way."""
        names = [name for name in self._with_role(Role.shown) if name not in self.revealing_columns]
        if self.picture_shape is None:
            names += self._with_role(Role.text, Role.category, Role.number)
        chosen = set([name for name in names if name not in self._text_columns][:MOST_FIELDS])
        frame = self.table.frame
        columns = (frame[name] for name in frame if name in chosen)
        return {str(c.name): _cell_reader(c) for c in columns if not holds_vectors(c)}


def _cell_reader(column: pd.Series) -> Callable[[int], str]:
    """Return a function that gives one cell as text, ten times as fast as indexing a Series."""
    if column.dtype == object:
        values = column.to_numpy()
        return lambda row: cell_text(values[row])
    cells: Any = pa.array(column)
    if cells.type == pa.float32():
        return lambda row: cell_text(np.float32(cells[row].as_py()))
    return lambda row: cell_text(cells[row].as_py())
