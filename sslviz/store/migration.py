"""A migration brings an older project file to the present format, a version at a time."""

import uuid
from collections.abc import Callable
from pathlib import Path
from sqlite3 import Connection

from sslviz.errors import StorageError
from sslviz.store import version_1, version_2
from sslviz.store.file import VERSION, Store

STEPS: dict[int, Callable[[Connection], None]] = {1: version_1.upgrade, 2: version_2.upgrade}
"""Each starts from that version. It is plain SQL and JSON, so that later code cannot change it."""


def migrate(store: Store, *, keep_copy: bool = True) -> None:
    """It is one transaction, after a whole copy is made. So a kill leaves the old or the new."""
    if store.version() == VERSION:
        return
    with store.writing() as file:
        found = file.database.execute("PRAGMA user_version").fetchone()[0]
        if found == VERSION:  # Another program was quicker.
            return
        copy = old_copy(store.path, found)
        if keep_copy:
            _copy(store, copy)
        try:
            with store.decoding():
                for version in range(found, VERSION):
                    STEPS[version](file.database)
        except BaseException:
            copy.unlink(missing_ok=True)
            raise
        file.database.execute(f"PRAGMA user_version = {VERSION}")


def old_copy(path: Path, version: int) -> Path:
    """The catalog does not list it. Renamed to end in `.sslviz`, it opens in the older release."""
    return path.with_name(f"{path.name}-v{version}")


def _copy(store: Store, copy: Path) -> None:
    draft = copy.with_name(f".{uuid.uuid4().hex}.part")
    try:
        store.copy_to(draft)
        draft.replace(copy)
    except OSError as error:
        raise StorageError(f"Cannot keep a copy of {store.path} before upgrading it.") from error
    finally:
        draft.unlink(missing_ok=True)
