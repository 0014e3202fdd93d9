"""This module writes files through drafts, so that a failure leaves the earlier file as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

from sslviz.errors import InputError


def check_place(path: Path) -> None:
    """Refuse a path that cannot take a file, before the work of making it."""
    if path.is_dir():
        raise InputError(f"Cannot write {str(path)!r}: it is a folder. Name a file.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {str(path)!r}: its folder does not exist. Create it first.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` once it is whole and on the disk."""
    check_place(path)
    target = path.resolve()
    try:
        with draft_in(target.parent) as draft:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {str(path)!r}: {error.strerror or error}. Choose another place."
        ) from error


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Reserve a hidden path for a file or a folder, and delete what is there at the end.

    A lock marks the draft as in use. The system releases it if the process is killed.
    """
    remove_abandoned_drafts(folder)
    with _holding(folder / f".sslviz-{secrets.token_hex(8)}.lock", wait=True) as draft:
        yield draft


def remove_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts of killed processes. One that is in use, or another account's, stays."""
    with suppress(OSError):
        for lock in folder.glob(".sslviz-*.lock"):
            with suppress(OSError), _holding(lock, wait=False):
                pass


@contextmanager
def _holding(lock: Path, *, wait: bool) -> Iterator[Path]:
    """Hold a draft's lock, and then delete the draft, SQLite's journal of it, and the lock."""
    draft = lock.with_suffix(".part")
    with FileLock(lock, thread_local=False).acquire(blocking=wait):
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            # Windows refuses to delete an open lock. There, releasing it deletes it.
            for file in (draft, lock.with_suffix(".part-journal"), lock):
                with suppress(OSError):
                    file.unlink()
