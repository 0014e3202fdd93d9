"""All that the server holds for one folder of projects."""

from collections import deque
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock, RLock
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from sslviz.project import Project
from sslviz.project.starting import start_sample
from sslviz.store import Catalog, ProjectDeleted
from sslviz.store.catalog import SUFFIX

FIRST_SAMPLE = "digits"
MOST_KEPT = 3
"""So many projects stay in memory when no tab or job is using them."""
_REFITTER = ThreadPoolExecutor(1, "sslviz-refit")
"""One for all workspaces. A class's refits fall due together, and side by side starve the keys."""


class Workspace:
    """Tabs on the same project share one `Project`. Opening one holds up no tab on another."""

    def __init__(self, catalog: Catalog, most_kept: int = MOST_KEPT) -> None:
        self.catalog, self._most_kept = catalog, most_kept
        self.preferred: Path | None = None
        """The project that a new tab starts on. It alone may lie outside the catalog."""
        self.jobs: dict[Hashable, Any] = {}
        self.import_flows: dict[str, Any] = {}
        self.tabs: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self.stand_ins: deque[Any] = deque(maxlen=4 * most_kept)
        """Desks that no session holds. One that drops out is made again when it is asked for."""
        self._started: WeakSet[Any] = WeakSet()
        self.lock = RLock()
        """For these dictionaries. Nothing slow is done under it."""
        self._open: WeakValueDictionary[Path, Project] = WeakValueDictionary()
        self._kept: list[Project] = []  # The most recently used comes last.
        self._opening: dict[Path | None, Lock] = {}
        self._outside: dict[str, Path] = {}

    def prefer(self, path: Path) -> None:
        self.preferred = self._outside[path.stem] = path.absolute()

    def path_of(self, id: str) -> Path:
        """An ID comes from the browser, so it is never taken as a path."""
        known = {path.stem: path for path in self.catalog.folder.glob(f"*{SUFFIX}")} | self._outside
        if id not in known or not known[id].is_file():
            raise ProjectDeleted
        return known[id]

    def usual_path(self) -> Path | None:
        """The project last opened or changed."""
        if self.preferred and self.preferred.is_file():
            return self.preferred
        return next((each.path for each in self.catalog.listings() if not each.problem), None)

    def first_path(self) -> Path:
        """Someone who has no project yet gets the first sample, once for all their tabs."""
        with self._turn(None):
            return self.usual_path() or start_sample(FIRST_SAMPLE, catalog=self.catalog)

    def opened(self, path: Path) -> Project:
        with self._turn(path):
            if (project := self._open.get(path)) and project.journal.replaced:
                self.close(path)
            project = self._open.get(path) or Project(path, _REFITTER, catalog=self.catalog)
            self._open[path] = project
        with self.lock:
            self._kept = [*(each for each in self._kept if each is not project), project]
            del self._kept[: -self._most_kept]
        return project

    def close(self, path: Path) -> None:
        """For a project whose file goes."""
        with self.lock:
            self._kept = [each for each in self._kept if each.path != path]
        if project := self._open.pop(path, None):
            project.close()

    def enlist(self, job: Any) -> None:
        """Before any background work starts. It is refused if there is no room for it."""
        with self.lock:
            self.check_room()
            self._started.add(job)

    def check_room(self) -> None:
        """The owner's own workspace has no limit."""

    @property
    def running_jobs(self) -> int:
        return sum(job.running for job in self._started.copy())

    def stop(self) -> None:
        """End all work, before the folder goes."""
        for job in self._started.copy():
            job.cancel()
        for path in list(self._open):
            self.close(path)

    def _turn(self, path: Path | None) -> Lock:
        with self.lock:
            return self._opening.setdefault(path, Lock())
