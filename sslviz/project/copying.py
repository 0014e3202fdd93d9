"""These checks keep a project file from being replaced by one that lacks its work."""

import os
import tempfile
from pathlib import Path

import numpy as np

from sslviz.data import check_place
from sslviz.errors import InputError
from sslviz.log import Log, actions
from sslviz.log.fields import is_edit, parts_of
from sslviz.store import Store
from sslviz.store.catalog import SUFFIX
from sslviz.store.migration import migrate
from sslviz.store.replies import reply_times


def check_project_path(path: str | os.PathLike[str]) -> Path:
    path = Path(path).expanduser()
    if path.suffix != SUFFIX:
        raise InputError(f"A project's file ends in {SUFFIX}, and {path.name!r} does not.")
    check_place(path)
    return path


def holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def migrated_copy(original: Path, copy: Path) -> Store:
    """Copy a project in today's format, and leave the original as it is."""
    Store(original).version()
    Store(original).copy_to(copy)
    migrate(Store(copy), keep_copy=False)
    return Store(copy)


def work_lost_by_replacing(path: Path, log: Log, store: Store) -> int:
    """Count the file's edits that `log` lacks, and its models' replies that `store` lacks.

    The edits of starting a project are no work.
    """
    if not holds_something(path):
        return 0
    with (
        tempfile.TemporaryDirectory() as folder,
        migrated_copy(path, Path(folder, path.name)).reading() as file,
        store.reading() as own,
    ):
        entries, replies = file.log(), reply_times(file) - reply_times(own)
    is_merged = isinstance(parts_of(entries[0].action).get(0), actions.Inherit)
    start = next((e.number for e in entries if isinstance(e.action, actions.Baseline)), 0)
    edits = (e for e in entries if is_edit(e.action))
    ids = [entry.id for entry in edits if is_merged or entry.number > start]
    return int(np.count_nonzero(~np.isin(ids, log.known_entries()))) + len(replies)
