"""The user's projects, one file each in one folder."""

import itertools
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from sslviz import paths
from sslviz.data import SAMPLES, Dataset, load_sample
from sslviz.errors import InputError, StorageError
from sslviz.graph import build_graph
from sslviz.loop import actions
from sslviz.phrases import listed
from sslviz.progress import Progress, part, silent
from sslviz.project.project import Project
from sslviz.project.starting import contents, first_settings, starting_actions, unmeasured_entries
from sslviz.project.store import Store

SUFFIX = ".sslviz"
LONGEST_NAME = 100

_naming = Lock()


class Listing(NamedTuple):
    path: Path
    name: str
    changed: float
    """When, in seconds since 1970."""
    rows: int = 0
    given: int = 0
    sample: str | None = None
    problem: str | None = None
    """Why the file cannot be opened."""


def list_projects() -> list[Listing]:
    """The most recently changed first."""
    listings = [_listing(path) for path in paths.home().glob(f"*{SUFFIX}") if path.is_file()]
    return sorted(listings, key=lambda listing: -listing.changed)


def find_project(name_or_file: str | Path) -> Path:
    """A project's name comes first, then that name in another case, then a file."""
    wanted = str(name_or_file)
    listings = list_projects()
    for alike in (str, str.casefold):
        for listing in listings:
            if alike(wanted) in (alike(listing.name), listing.path.stem):
                return listing.path
    if Path(wanted).is_file():
        return Path(wanted)
    names = [listing.name for listing in listings]
    choices = f"The projects are {listed(names, 12)}." if names else "There are no projects yet."
    raise InputError(f"There is no project or file {wanted!r}. {choices}")


def open_project(name_or_file: str | Path) -> Project:
    return Project(find_project(name_or_file))


def create_project(
    dataset: Dataset,
    name: str | None = None,
    *,
    sample: str | None = None,
    progress: Progress = silent,
) -> Path:
    """A name that is taken gains a number. Undo does not reach the labels that the data brings."""
    name = _checked_name(dataset.name[:LONGEST_NAME] if name is None else name)
    entries = unmeasured_entries(dataset, [], [*starting_actions(dataset), actions.Baseline()])
    settings = first_settings(dataset).graph
    graph = build_graph(dataset.features, settings, progress=progress)
    progress(1.0, "Saving the project")
    with _draft() as draft:
        store = Store.create(draft)
        store.write(*entries, **contents(dataset, graph, settings))
        store.write(documents={"sample": sample})
        return _shelve(store, name)


def start_sample(sample: str, progress: Progress = silent) -> Path:
    dataset = load_sample(sample, progress=part(progress, 0, 0.5))
    return create_project(dataset, sample=sample, progress=part(progress, 0.5, 1))


def restart_sample(path: Path, progress: Progress = silent) -> Path:
    """A new project of the same name takes its place. If that fails, the old one stays."""
    name, sample = map(Store(path).document, ("name", "sample"))
    if sample not in SAMPLES:
        raise InputError(f"{name!r} is not one of the samples, so it cannot be restarted.")
    fresh = start_sample(sample, progress)
    delete_project(path)
    Store(fresh).write(documents={"name": name})
    return fresh


def add_project_file(content: bytes, file_name: str, *, progress: Progress = silent) -> Path:
    """Put a copy of a project file on the shelf, once all of it has been read."""
    with _draft() as draft:
        progress(0.0, "Checking the file")
        draft.write_bytes(content)
        try:
            Store(draft).check(every_page=True)
            progress(0.3, "Reading the project")
            project = Project(draft)
            progress(0.7, "Spreading the labels")
            project.predictions()
        except InputError as error:
            raise InputError(str(error).replace(draft.name, file_name)) from error
        progress(1.0, "Saving the project")
        return _shelve(project.store, _checked_name(project.name))


def delete_project(path: Path) -> None:
    """Also the journal that a crash may have left beside it."""
    try:
        path.unlink(missing_ok=True)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot delete {path}: {error.strerror}.") from error


def rename_project(path: Path, name: str) -> None:
    """The file keeps its name, so that links and open tabs keep working."""
    name = _checked_name(name)
    if any(each.name == name and each.path != path for each in list_projects()):
        raise InputError(f"There is already a project {name!r}. Choose another name.")
    Store(path).write(documents={"name": name})


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A project's name has from 1 to {LONGEST_NAME} characters.")
    return name


def _listing(path: Path) -> Listing:
    store, changed = Store(path), path.stat().st_mtime
    try:
        store.check()
        name, rows, sample = map(store.document, ("name", "rows", "sample"))
        return Listing(path, str(name), changed, rows, store.given(), sample)
    except (InputError, StorageError) as error:
        return Listing(path, path.stem, changed, problem=str(error))


@contextmanager
def _draft() -> Iterator[Path]:
    """A hidden file, so that a project is either whole or not there at all."""
    draft = paths.home() / f".{uuid.uuid4().hex}.part"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except StorageError:
        raise
    except OSError as error:
        raise StorageError(f"Cannot save a project in {draft.parent}: {error.strerror}.") from error


def _shelve(store: Store, name: str) -> Path:
    """The random end of the file's name keeps a stale link or tab from reaching a later project."""
    with _naming:
        taken = {listing.name for listing in list_projects()}
        numbered = (f"{name} {number}" for number in itertools.count(2))
        name = next(each for each in itertools.chain([name], numbered) if each not in taken)
        store.write(documents={"name": name})
        slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "project"
        return store.path.rename(paths.home() / f"{slug}-{uuid.uuid4().hex[:6]}{SUFFIX}")
