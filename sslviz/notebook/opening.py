"""This module turns a DataFrame, a file, a folder or a project into a `Session`."""

import os
import secrets
import tempfile
import weakref
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sslviz.data import (
    DEFAULT_MODEL,
    ImportOptions,
    ReadOptions,
    Role,
    Table,
    prepare,
    read_table,
    table_from_frame,
)
from sslviz.errors import InputError, check_seed
from sslviz.io.class_list import as_classes
from sslviz.notebook.naming import Classes, ClassNames, RowNames, described_classes
from sslviz.notebook.session import UNNAMED, Session, add_listed, numeric_classes
from sslviz.project import Project, create_project
from sslviz.project.copying import check_project_path, holds_something, migrated_copy
from sslviz.project.index import store_index, stored_index
from sslviz.store import Catalog, Store
from sslviz.store.catalog import SUFFIX
from sslviz.table.cells import as_text, cell_text

Place = str | os.PathLike[str]
Source: TypeAlias = pd.DataFrame | Place | list[Place] | tuple[Place, ...]


def open(
    source: Source,
    *,
    label_column: Hashable | list[Hashable] = None,
    tags_column: Hashable | list[Hashable] = None,
    classes: Classes = None,
    guess_columns: Iterable[Hashable] = (),
    confidence_columns: Mapping[Any, Hashable] | None = None,
    roles: Mapping[Any, str] | None = None,
    item: str | None = None,
    text: str | None = None,
    embed: bool | Place = False,
    window: float | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    project: Place | None = None,
) -> Session:
    """Start labeling `source`, which is left as it is.

    Parameters
    ----------
    source : a DataFrame, a data file or folder, a project file, or the name of a project in the app
        A list of files is joined.
        A project has made the choices below already, and takes only `seed` and `project`.
    label_column : the column of the labels so far, in which a blank is an unlabeled row
    tags_column : a column with a list of tags in each cell, or with names that are joined by ";"
        `[]` is no tag. Both options may be lists. Each column is a field, and tags come last.
    classes : names, a mapping from names to descriptions, or a file that lists them
        They are those of the first field.
    guess_columns : columns of guesses, from a model or a rule, which are never given labels
    confidence_columns : a mapping from a column of guesses to the column of its stated confidence
    roles : a mapping from columns to "number", "category", "text", "shown", "ignored" and so on
        The other columns' roles are guessed.
    item : "text" if other columns only describe the text, or "table"; by default it is detected
    text : "typed" keeps the markup, quoted mail and boilerplate that are otherwise left out
    embed : True for the default pretrained model of the items, or a hub name or a folder
        It is downloaded once.
    encoding : that of a text file, such as "gbk". By default it is UTF-8, or else Windows-1252
    window : the seconds into which recordings are cut. With 0 they stay whole
        By default, only long recordings are cut.
    seed : makes the random checks of a goal repeat. Questions and predictions repeat without one
    project : a path ending in .sslviz, to which every answer is written at once
        It is created, or resumed if it is there. Without it, work lasts until you call `save`.

    Examples
    --------
    >>> session = sslviz.open(tickets, classes=["billing", "delivery"], project="t.sslviz")
    >>> session.label(session.suggest(), "billing")
    >>> tickets.join(session.predictions().add_prefix("sslviz_"))
    """
    check_seed(seed)
    classes = described_classes(classes)
    labeled, tagged = map(_columns, (label_column, tags_column))
    fields = dict.fromkeys(labeled[1:], Role.label) | dict.fromkeys(tagged, Role.tags)
    if not isinstance(confidence_columns, Mapping | None):
        raise InputError("confidence_columns maps guesses to their confidence: {'guess': 'score'}.")
    guessed = [guess_columns] if isinstance(guess_columns, str) else guess_columns
    reading = ReadOptions(encoding=encoding, window=window)
    options = ImportOptions(
        roles={cell_text(name): role for name, role in (roles or {}).items()},  # type: ignore[misc]
        label_column=next(iter(labeled), None),
        fields=fields,
        item=item,
        text=text,
        embed=DEFAULT_MODEL if embed is True else os.fspath(embed or "") or None,
        guess_columns=tuple(map(cell_text, guessed)),
        confidence_columns={
            cell_text(name): cell_text(its) for name, its in (confidence_columns or {}).items()
        },
        classes=classes or (),
        reading=None if reading == ReadOptions() else reading,
    )
    original, path = _project_file(source), check_project_path(project) if project else None
    if original and options != ImportOptions():
        raise InputError(
            f"{original.name} is a project, whose columns and classes are settled. "
            "Open it with no option but the seed and the project."
        )
    frame = pd.DataFrame(source) if isinstance(source, pd.DataFrame | pd.Series) else None
    folder = tempfile.TemporaryDirectory(prefix="sslviz-", ignore_cleanup_errors=True)
    rows = original or _table(source, options.reading)
    if frame is not None and isinstance(rows, Table) and len(rows) != len(frame):
        frame = rows.frame  # Its recordings were cut, and its index does not name the windows.
    if path and holds_something(path):
        opened = _resumed(Project(path, seed=seed), rows, frame, options)
    else:
        made = _made(rows, frame, options, Path(folder.name))
        if path:
            if made.document("name") == UNNAMED:
                made.write(documents={"name": path.stem})
            made.copy_to(path)
        opened = Project(path or made.path, seed=seed)
    names = {
        id: _class_names(opened.field(id), frame, () if id else classes) for id in opened.log.fields
    }
    session = Session(opened, _row_names(opened, frame), names)
    weakref.finalize(session, folder.cleanup)
    return session


def _columns(named: Hashable | list[Hashable]) -> list[str]:
    return [cell_text(n) for n in (named if isinstance(named, list) else [named]) if n is not None]


def _project_file(source: Source) -> Path | None:
    paths = source if isinstance(source, list | tuple) else ()
    if paths and all(isinstance(each, str | os.PathLike) for each in paths):
        return None
    if isinstance(source, pd.DataFrame | pd.Series):
        return None
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Cannot open a {type(source).__name__}. Give a pandas DataFrame or a path, "
            "or hand an array to sslviz.Labeler."
        )
    path = Path(source).expanduser()
    if not path.exists():
        return Catalog().find(os.fspath(source))
    return path if path.suffix.lower() == SUFFIX else None


def _table(source: Source, options: ReadOptions | None) -> Table:
    if isinstance(source, pd.DataFrame | pd.Series):
        return table_from_frame(pd.DataFrame(source), options=options)
    places = source if isinstance(source, list | tuple) else [source]
    return read_table([Path(place).expanduser() for place in places], options=options)


def _made(
    source: Path | Table, frame: pd.DataFrame | None, options: ImportOptions, folder: Path
) -> Store:
    """Make a project file in the folder, from a table or as a copy of another."""
    if isinstance(source, Path):
        # A file's stem is the project's ID, by which a browser keeps the answers not yet sent.
        return migrated_copy(source, folder / f"{source.stem}-{secrets.token_hex(3)}{SUFFIX}")
    rows = None if frame is None else RowNames(frame.index)
    name = None if frame is None else UNNAMED
    store = Store(create_project(prepare(source, options), name, catalog=Catalog(folder)))
    store.write(documents={"options": _settled_options(options)})
    if rows:
        store_index(store, rows.index)
    return store


def _resumed(
    project: Project, source: Path | Table, frame: pd.DataFrame | None, options: ImportOptions
) -> Project:
    """It must be about these very rows, read in the same way. Newly listed classes are added."""
    name, remedy = project.path.name, "Name another project, or open that one by itself."
    if isinstance(source, Path):
        if not source.samefile(project.path):
            raise InputError(f"{name} is there already, and is not {source.name}. {remedy}")
        return project
    stored, index = project.dataset.table, stored_index(project.store)
    cells = stored.frame.iloc[: len(source)].reindex(columns=source.frame.columns)
    same = len(stored) >= len(source) and all(
        as_text(cells[column]).equals(as_text(column_cells))
        for column, column_cells in source.frame.items()
    )
    if source.array is not None:
        same = same and np.array_equal(source.array, np.asarray(stored.array)[: len(source)])
    if frame is not None and index is not None:
        same = same and index.map(str).equals(frame.index.map(str))
    if not same:
        raise InputError(f"{name} holds other rows or columns than these. {remedy}")
    if project.store.document("options") not in (None, _settled_options(options)):
        raise InputError(f"{name} was started with other options, which are settled. {remedy}")
    if 0 in project.log.fields:
        add_listed(project.field(0), as_classes(options.classes))
    return project


def _settled_options(options: ImportOptions) -> list[Any]:
    roles = sorted([name, str(role)] for name, role in options.roles.items())
    roles += sorted(map(list, options.confidence_columns.items()))
    fields = [[name, str(role)] for name, role in options.fields.items()]
    ways = filter(None, [options.item, options.text, fields])
    return [roles, options.label_column, options.embed, sorted(options.guess_columns), *ways]


def _row_names(project: Project, frame: pd.DataFrame | None) -> RowNames:
    """Rows that were added since have no names, so a project that is opened by itself has none."""
    index, numbers = stored_index(project.store), pd.RangeIndex(len(project.dataset))
    if frame is not None and not frame.index.equals(numbers[: len(frame)]):
        added = [f"added row {number}" for number in numbers[len(frame) :]]
        return RowNames(frame.index.append(pd.Index(added)) if added else frame.index)
    return RowNames(index if index is not None and len(index) == len(numbers) else numbers)


def _class_names(project: Project, frame: pd.DataFrame | None, listed: Iterable[Any]) -> ClassNames:
    names, dataset = ClassNames(), project.dataset
    given = project.store.document(numeric_classes(project.field_id)) if frame is not None else None
    for each in (*listed, *(given or ())):
        names.text(each)
    for column, cells in () if frame is None else frame.items():
        if cell_text(column) in (dataset.label_column, *dataset.guesses):
            names.learn(cells)
    return names
