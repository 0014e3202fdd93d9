"""From a DataFrame, a file, a folder or a project to a `Session`."""

import os
import secrets
import tempfile
import weakref
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sslviz.data import (
    DEFAULT_MODEL,
    ImportOptions,
    prepare,
    read_classes,
    read_table,
    table_from_frame,
)
from sslviz.errors import InputError, check_seed
from sslviz.notebook.naming import ClassNames, RowNames
from sslviz.notebook.session import UNNAMED, Session
from sslviz.project import Project, create_project
from sslviz.store import Catalog, Store
from sslviz.store.catalog import SUFFIX
from sslviz.store.migration import migrate
from sslviz.table.cells import cell_text

Place = str | os.PathLike[str]


def open(
    source: pd.DataFrame | Place,
    *,
    label_column: Hashable = None,
    classes: Iterable[Hashable] | Mapping[Any, str] | Place | None = None,
    guess_columns: Iterable[Hashable] = (),
    roles: Mapping[Any, str] | None = None,
    embed: bool | Place = False,
    seed: int = 0,
) -> Session:
    """Start labeling `source`, which is left as it is. Keep the work with `save`.

    Parameters
    ----------
    source : a DataFrame, a data file or folder, a project file, or the name of a project in the app
        A project has made the choices below already, and takes only `seed`.
    label_column : the column of the labels so far, in which a blank is an unlabeled row
    classes : names, a mapping from names to descriptions, or a file that lists them
    guess_columns : columns of guesses, from a model or a rule, which are never given labels
    roles : a mapping from columns to "number", "category", "text", "shown", "ignored" and so on
        The other columns' roles are guessed.
    embed : True for the default pretrained model of text or pictures, or a hub name or a folder
        It is downloaded once.
    seed : the same seed and answers give the same questions and predictions

    Examples
    --------
    >>> session = sslviz.open(tickets, classes=["billing", "delivery"], embed=True)
    >>> session.label(session.suggest(), "billing")
    >>> tickets.join(session.predictions())
    """
    check_seed(seed)
    if isinstance(classes, str | os.PathLike):
        classes = read_classes(Path(classes))
    elif classes is not None and not isinstance(classes, Mapping):
        classes = dict.fromkeys(classes, "")
    guessed = [guess_columns] if isinstance(guess_columns, str) else guess_columns
    options = ImportOptions(
        roles={cell_text(name): role for name, role in (roles or {}).items()},  # type: ignore[misc]
        label_column=None if label_column is None else cell_text(label_column),
        embed=DEFAULT_MODEL if embed is True else os.fspath(embed or "") or None,
        guess_columns=tuple(map(cell_text, guessed)),
        classes=dict[Any, str](classes) if classes else (),
    )
    folder = tempfile.TemporaryDirectory(prefix="sslviz-", ignore_cleanup_errors=True)
    if original := _project_file(source):
        if options != ImportOptions():
            raise InputError(
                f"{original.name} is a project, whose columns and classes are settled. "
                "Open it with no option but the seed."
            )
        session = _from_project(original, Path(folder.name), seed)
    else:
        session = _from_data(source, options, list(classes or ()), Path(folder.name), seed)
    weakref.finalize(session, folder.cleanup)
    return session


def _project_file(source: pd.DataFrame | Place) -> Path | None:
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


def _from_project(original: Path, folder: Path, seed: int) -> Session:
    Store(original).version()
    # A file's stem is the project's ID, by which a browser keeps the answers that it has not sent.
    Store(original).copy_to(copy := folder / f"{original.stem}-{secrets.token_hex(3)}{SUFFIX}")
    migrate(Store(copy), keep_copy=False)
    project = Project(copy, seed=seed)
    return Session(project, RowNames.stored_in(project), ClassNames(), original)


def _from_data(
    source: pd.DataFrame | Place, options: ImportOptions, listed: list, folder: Path, seed: int
) -> Session:
    if isinstance(source, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(source)
        rows, table = RowNames(frame.index), table_from_frame(frame)
    else:
        frame, table = None, read_table(Path(source).expanduser())
        rows = RowNames(pd.RangeIndex(len(table)))
    dataset, names = prepare(table, options), ClassNames()
    for each in listed:
        names.text(each)
    if frame is not None:
        for column in filter(None, (dataset.label_column, *dataset.guesses)):
            names.learn(frame.iloc[:, table.frame.columns.get_loc(column)])
    name = None if frame is None else UNNAMED
    project = Project(create_project(dataset, name, catalog=Catalog(folder)), seed=seed)
    rows.store_in(project)
    return Session(project, rows, names)
