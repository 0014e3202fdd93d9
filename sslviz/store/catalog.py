"""The catalog is the folder of a user's projects, each in one file."""

import itertools
import re
import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from sslviz import paths
from sslviz.errors import InputError, StorageError
from sslviz.io.saving import draft_in
from sslviz.phrases import listed
from sslviz.store.file import VERSION, ProjectDeleted, Store
from sslviz.store.migration import old_copy

SUFFIX = ".sslviz"
LONGEST_NAME = 100

_naming = Lock()


class Listing(NamedTuple):
    path: Path
    name: str
    changed: float
    """It is in seconds since 1970."""
    rows: int = 0
    given: int = 0
    sample: str | None = None
    problem: str | None = None
    """This says why the file cannot be opened."""


class Catalog:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or paths.home()).absolute()
        self._outside: dict[str, Path] = {}

    @cached_property
    def identity(self) -> str:
        """This random code stands for whoever works with these projects, in every copy of them."""
        path, fresh = self.folder / ".identity", secrets.token_hex(3)
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with path.open("x") as file:
                file.write(fresh)
        with suppress(OSError):
            return path.read_text() or fresh
        return fresh

    def include(self, path: Path) -> None:
        """Count a project that may lie in another folder among these, until the program ends."""
        self._outside[path.stem] = path.absolute()

    def paths(self) -> dict[str, Path]:
        """Return each project's file by its ID."""
        every = {path.stem: path for path in self.folder.glob(f"*{SUFFIX}")} | self._outside
        return {id: path for id, path in every.items() if path.is_file()}

    def listings(self) -> list[Listing]:
        """List the most recently changed first. Listing an older file does not migrate it."""
        found = map(_listing, self.paths().values())
        return sorted(filter(None, found), key=lambda listing: -listing.changed)

    def find(self, name_or_file: str | Path) -> Path:
        """A project's name comes first, then that name in another case, then a file."""
        wanted, listings = str(name_or_file), self.listings()
        for alike in (str, str.casefold):
            for listing in listings:
                if alike(wanted) in (alike(listing.name), listing.path.stem):
                    return listing.path
        if Path(wanted).is_file():
            return Path(wanted)
        names = [listing.name for listing in listings]
        choices = f"The projects are {listed(names, 12)}." if names else "There are none yet."
        raise InputError(f"There is no project or file {wanted!r}. {choices}")

    def rename(self, path: Path, name: str) -> None:
        """The file keeps its name, so that links and open tabs keep working."""
        name = checked_name(name)
        with _naming:
            if any(each.name == name and each.path != path for each in self.listings()):
                raise InputError(f"There is already a project {name!r}. Choose another name.")
            Store(path).write(documents={"name": name})

    def delete(self, path: Path) -> None:
        """Delete it with its copies from before a migration, and any journal left by a crash."""
        beside = [path.with_name(f"{path.name}-journal")]
        beside += [old_copy(path, version) for version in range(1, VERSION)]
        try:
            for each in (path, *beside):
                each.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot delete {path}: {error.strerror}.") from error

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Reserve a hidden file to `admit` later, so that a project is whole or not there."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with draft_in(self.folder) as draft:
                yield draft
        except StorageError:
            raise
        except OSError as error:
            message = f"Cannot save a project in {self.folder}: {error.strerror}."
            raise StorageError(message) from error

    def admit(self, draft: Path, name: str) -> Path:
        """A name that is taken gains a number.

        The file's stem is the project's ID. Its random end keeps a stale link or tab from
        reaching a later project.
        """
        with _naming:
            taken = {listing.name for listing in self.listings()}
            numbered = (f"{name} {number}" for number in itertools.count(2))
            name = next(each for each in itertools.chain([name], numbered) if each not in taken)
            Store(draft).write(documents={"name": name})
            slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "project"
            return draft.rename(self.folder / f"{slug}-{uuid.uuid4().hex[:6]}{SUFFIX}")


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A project's name has from 1 to {LONGEST_NAME} characters.")
    return name


def _listing(path: Path) -> Listing | None:
    store = Store(path)
    try:
        changed = path.stat().st_mtime
        store.version()
        with store.reading() as file:
            name, rows, sample = map(file.document, ("name", "rows", "sample"))
            return Listing(path, str(name), changed, rows, file.given(), sample)
    except (FileNotFoundError, ProjectDeleted):
        return None
    except (InputError, StorageError) as error:
        return Listing(path, path.stem, changed, problem=str(error))
