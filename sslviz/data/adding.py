"""This module reads further rows as a data set's first rows were read, and appends them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz import provenance
from sslviz.arrays import Matrix
from sslviz.data.dataset import Dataset
from sslviz.data.fields import Field, FieldData, field_of_guesses
from sslviz.data.labels import read_labels, refuse_tags, unused_export
from sslviz.io.exports import exported_fields
from sslviz.io.folder_labels import with_known_folders
from sslviz.io.references.duplicates import stand_ins
from sslviz.io.roles import FIELD_ROLES, Role, detect_roles
from sslviz.progress import Progress, silent
from sslviz.table import limits
from sslviz.table.class_names import read_class_names
from sslviz.table.table import Table
from sslviz.table.tag_cells import distinct_names


@dataclass(frozen=True)
class AddOptions:
    """These choices say how the columns of added rows are read."""

    columns: Mapping[str, str] = field(default_factory=dict)  # the project's name: the file's
    label_column: str | None = None  # of the first field; None finds it by its name
    further_columns: Mapping[int, str] = field(default_factory=dict)  # the same, by a field's ID


def alike(
    dataset: Dataset,
    table: Table,
    *,
    fields: Mapping[int, Field] | None = None,
    options: AddOptions | None = None,
    progress: Progress = silent,
) -> Dataset:
    """Return the rows of `table` alone, with `dataset`'s pipeline and their own labels.

    `fields` are the project's as they now stand. A folder may be named after a class that it
    has gained since. A guess keeps the spelling that its class already has.
    """
    options = options or AddOptions()
    limits.check_count(len(dataset) + len(table), limits.most().rows, "rows")
    fields = fields or {id: Field(d.field_name, d.has_tags) for id, d in dataset.field_data.items()}
    views = {id: dataset.of_field(id) for id in fields}
    fields = {
        id: own._replace(classes=_names(views[id], own.classes)) for id, own in fields.items()
    }
    first = next(iter(fields))
    has_labels = views[first].label_column is not None or any(views[first].labels)
    table = with_known_folders(table, fields[first].classes, expected=has_labels)
    table = dataset.pipeline.on_its_scale(
        table.renamed(options.columns).spelled_like(dataset.roles)
    )
    features = dataset.pipeline.transform(table, progress=progress)
    if (rows := stand_ins(table, dataset.table)) is not None:
        features = _stacked(dataset, features, table)[rows]
    roles, owners = _roles_of_added(dataset, table, fields, options)
    data, read = {}, []
    for id, (name, has_tags, known) in fields.items():
        columns = tuple(column for column, owner in owners.items() if owner == id)
        column = next((each for each in columns if roles[each] in FIELD_ROLES), None)
        if column is not None and not has_tags:
            refuse_tags(table, column, known, "Keep one in each such row.")
        labels = read_labels(table, column, unlabeled=dataset.unlabeled, known=known, tags=has_tags)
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
        dataset,
        table=table,
        features=features,
        side=dataset.pipeline.side_features(table),
        roles=roles,
        layout=None,
        notes=notes + unused_export(table, read),
    ).with_fields(data)


def followed_by(dataset: Dataset, more: Dataset) -> Dataset:
    """Append rows that came from `alike`. The earlier rows keep their features.

    The layout is dropped, and so are a sample's answers: neither covers the new rows.
    """
    joined, data = dataset.table.followed_by(more.table), {}
    guesses = [name for name in more.with_role(Role.guess) if name not in dataset.roles]
    for id in {*dataset.field_ids, *more.field_ids}:
        old, new = (each.of_field(id).field_data[id] for each in (dataset, more))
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
        dataset,
        table=joined,
        roles=dict.fromkeys(joined.frame, Role.ignored)
        | dict.fromkeys(guesses, Role.guess)
        | dataset.roles,
        features=_stacked(dataset, more.features, joined),
        side=None if dataset.side is None else np.vstack([dataset.side, np.asarray(more.side)]),
        layout=None,
        notes=list(dict.fromkeys([*dataset.notes, *more.notes])),
    ).with_fields(data, dataset.field_id)


def _roles_of_added(
    dataset: Dataset, table: Table, fields: Mapping[int, Field], options: AddOptions
) -> tuple[dict[str, Role], dict[str, int]]:
    """Give added columns the roles that they have in `dataset`, and find their labels and guesses.

    Return the field of each of those too.
    """
    detected, first = detect_roles(table), next(iter(fields))
    roles = {n: role for n, role in detected.items() if role == Role.guess} | dataset.roles
    roles = {n: role for n, role in roles.items() if n in table.frame and role not in FIELD_ROLES}
    chosen = {first: options.label_column, **options.further_columns}
    owners = {table.find(name): id for id, name in chosen.items() if name and id in fields}
    wishes = [
        (id, n) for id in fields for n in _namesakes(dataset.of_field(id), table, fields[id].name)
    ]
    # An export's own columns come before those of the file that it was made from.
    wishes += [(first, provenance.LABEL)] * bool(exported_fields(table.frame))
    wishes.sort(key=lambda wish: not wish[1].startswith(provenance.LABEL))
    taken = {name for data in dataset.field_data.values() for name in data.columns}
    found = [n for n, role in detected.items() if role in FIELD_ROLES and n not in taken]
    wishes += [(first, name) for name in found if not _left_out(dataset, name)][:1]
    for id, name in wishes:
        if name not in owners and id not in owners.values():
            owners[name] = id
    roles |= {name: Role.tags if fields[id].has_tags else Role.label for name, id in owners.items()}
    known = {name: id for id, data in dataset.field_data.items() for name in data.columns}
    for name in [name for name, role in roles.items() if role == Role.guess]:
        owners[name] = known[name] if name in known else field_of_guesses(table.frame[name], fields)
        if owners[name] not in fields:  # Its field was removed.
            roles[name] = Role.ignored
    return roles, owners


def _namesakes(dataset: Dataset, table: Table, title: str) -> list[str]:
    """Return the columns of added rows that are named like the field or its label column."""
    exported = [provenance.field_column(provenance.LABEL, n) for n in (title, dataset.field_name)]
    titled = (n for n in table.frame if title and n.casefold() == title.casefold())
    names = [*exported, dataset.label_column, *(n for n in titled if not _left_out(dataset, n))]
    return [name for name in names if name is not None and name in table.frame]


def _left_out(dataset: Dataset, column: str) -> bool:
    """Say whether `dataset` has the column, and did not take its cells as labels."""
    if dataset.roles.get(column) != Role.ignored:
        return column in dataset.roles
    cells = dataset.table.frame[column][pd.isna(dataset.labels)]
    return any(read_class_names(cells, unlabeled=dataset.unlabeled).names)


def _stacked(dataset: Dataset, added: Matrix, joined: Table) -> Matrix:
    if not isinstance(added, np.ndarray):
        return sparse.vstack([dataset.features, added], "csr")
    stacked = np.vstack([dataset.features, added])
    if joined.array is not None and np.array_equal(stacked.ravel(), joined.array.ravel()):
        return joined.array.reshape(stacked.shape)  # One copy in memory, and one on disk.
    return stacked


def _names(dataset: Dataset, gained: Iterable[str]) -> tuple[str, ...]:
    """Return the known classes, the guessed ones, and those that the project has `gained`."""
    guessed = (name for column in dataset.guesses.values() for name in distinct_names(column))
    return tuple(dict.fromkeys([*dataset.known_classes, *guessed, *gained]))
