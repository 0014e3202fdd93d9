"""This module holds the server's state for one folder of projects."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock, RLock
from typing import Protocol, TypeVar, cast
from weakref import WeakSet, WeakValueDictionary

from sslviz.project import Project
from sslviz.project.starting import start_sample
from sslviz.store import Catalog, ProjectDeleted

T = TypeVar("T")

FIRST_SAMPLE = "digits"
MOST_KEPT = 3
"""So many projects stay in memory when no tab or job is using them."""
_REFITTER = ThreadPoolExecutor(1, "sslviz-refit")
"""All workspaces share one thread, since a classroom's refits in parallel would delay the keys."""


class BackgroundWork(Protocol):
    @property
    def running(self) -> bool: ...

    def cancel(self) -> None: ...


class Workspace:
    """Tabs on the same project share one `Project`. Opening one holds up no tab on another."""

    def __init__(self, catalog: Catalog, most_kept: int = MOST_KEPT) -> None:
        self.catalog, self._most_kept = catalog, most_kept
        self.preferred: Path | None = None
        """A new tab starts on this project."""
        self.most_restored_tabs = 4 * most_kept
        self.lock = RLock()
        """This guards the workspace's collections. Nothing slow is done under it."""
        self._states: dict[type, object] = {}
        self._jobs: WeakSet[BackgroundWork] = WeakSet()
        self._open: WeakValueDictionary[Path, Project] = WeakValueDictionary()
        self._kept: list[Project] = []  # The most recently used comes last.
        self._opening: dict[Path | None, Lock] = {}
        self._has_had_project = False

    def state(self, kind: type[T]) -> T:
        """Return this workspace's one instance of a class in which the interface keeps state."""
        return cast(T, self._states.setdefault(kind, kind()))

    def prefer(self, path: Path) -> None:
        self.catalog.include(path)
        self.preferred = path.absolute()

    def path_of(self, id: str) -> Path:
        """Look up a project's file. The browser sends the ID, so it is never used as a path."""
        if id not in (known := self.catalog.paths()):
            raise ProjectDeleted
        return known[id]

    def usual_path(self) -> Path | None:
        """Return the project that was last opened or changed."""
        if self.preferred and self.preferred.is_file():
            return self.preferred
        return next((each.path for each in self.catalog.listings() if not each.problem), None)

    def first_path(self) -> Path:
        """Return the usual project. A first visit starts a sample, once for all tabs."""
        with self._turn(None):
            if not (usual := self.usual_path()) and self._has_had_project:
                raise ProjectDeleted
            return usual or start_sample(FIRST_SAMPLE, catalog=self.catalog)

    def opened(self, path: Path) -> Project:
        with self._turn(path):
            if (project := self._open.get(path)) and project.journal.replaced:
                self.close(path)
            project = self._open.get(path) or Project(path, _REFITTER, catalog=self.catalog)
            self._open[path], self._has_had_project = project, True
        with self.lock:
            self._kept = [*(each for each in self._kept if each is not project), project]
            del self._kept[: -self._most_kept]
        return project

    def close(self, path: Path) -> None:
        """For a project whose file goes."""
        self._has_had_project = True
        with self.lock:
            self._kept = [each for each in self._kept if each.path != path]
        if project := self._open.pop(path, None):
            project.close()

    def register_job(self, job: BackgroundWork) -> None:
        """Count a job that is about to start, or refuse it if there is no room."""
        with self.lock:
            self.check_room()
            self._jobs.add(job)

    def check_room(self) -> None:
        """Refuse another job if a limit is reached. The owner's workspace has no limit."""

    @property
    def running_jobs(self) -> int:
        return sum(job.running for job in self._jobs.copy())

    def stop(self) -> None:
        """End all work, before the folder is deleted."""
        for job in self._jobs.copy():
            job.cancel()
        for path in list(self._open):
            self.close(path)

    def _turn(self, path: Path | None) -> Lock:
        with self.lock:
            return self._opening.setdefault(path, Lock())
