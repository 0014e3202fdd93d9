"""The one way from every older project file to the present format, a version at a time."""

import uuid
from collections.abc import Callable
from pathlib import Path

from sslviz.errors import StorageError
from sslviz.store import version_1
from sslviz.store.file import VERSION, Store, Transaction

STEPS: dict[int, Callable[[Transaction], None]] = {1: version_1.upgrade}
"""By the version that each starts from."""


def migrate(store: Store, *, keep_copy: bool = True) -> None:
    """One transaction, which begins once the copy is whole. So a kill leaves the old or the new."""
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
                    STEPS[version](file)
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
