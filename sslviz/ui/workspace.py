"""All that the server holds for one folder of projects, and which project each tab is on."""

from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from sslviz.loop.actions import OWNER
from sslviz.project import Project
from sslviz.project.starting import start_sample
from sslviz.store import Catalog, ProjectDeleted
from sslviz.store.catalog import SUFFIX

FIRST_SAMPLE = "digits"
MOST_KEPT = 3
"""So many projects stay in memory when no tab or job is using them."""


class Workspace:
    """Tabs on the same project share one `Project`. Opening one holds up no tab on another."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.preferred: Path | None = None
        """The project that a new tab starts on. It alone may lie outside the catalog."""
        self.jobs: dict[Hashable, Any] = {}
        self.import_flows: dict[str, Any] = {}
        self.lock = Lock()
        """For these dictionaries. Nothing slow is done under it."""
        self._open: WeakValueDictionary[Path, Project] = WeakValueDictionary()
        self._kept: list[Project] = []  # The most recently used comes last.
        self._opening: dict[Path | None, Lock] = {}
        self._outside: dict[str, Path] = {}
        self._refitter = ThreadPoolExecutor(1, "sslviz-refit")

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
            project = self._open.get(path) or Project(path, self._refitter)
            self._open[path] = project
        with self.lock:
            self._kept = [*(each for each in self._kept if each is not project), project]
            del self._kept[:-MOST_KEPT]
        return project

    def close(self, path: Path) -> None:
        """For a project whose file goes."""
        with self.lock:
            self._kept = [each for each in self._kept if each.path != path]
        if project := self._open.pop(path, None):
            project.close()

    def _turn(self, path: Path | None) -> Lock:
        with self.lock:
            return self._opening.setdefault(path, Lock())


@cache
def current() -> Workspace:
    return Workspace(Catalog())


def current_project(*, in_address: bool = True) -> Project:
    """This tab's project, brought up to date. If that was deleted, no other takes its place.

    With `in_address` it is named in the page's address, so that a refresh finds it again.
    """
    space, id = current(), chosen_id()
    path = space.path_of(id) if id else space.first_path()
    st.session_state["project"] = path.stem
    if in_address and st.query_params.get("project") != path.stem:
        st.query_params["project"] = path.stem
    project = space.opened(path)
    project.sync()
    return project


def chosen_id() -> str | None:
    """The project in the address, or else the one that this tab was last on."""
    return st.query_params.get("project") or st.session_state.get("project")


def switch_to(path: Path) -> None:
    """Make this the tab's project, and the one that a new tab starts on."""
    current().prefer(path)
    st.session_state["project"] = path.stem
    st.query_params.pop("project", None)


def leave(path: Path) -> None:
    """This tab has deleted the project, so it needs no telling."""
    current().close(path)
    if chosen_id() == path.stem:
        st.session_state.pop("project", None)
        st.query_params.pop("project", None)


def person() -> str:
    """Who is at this tab."""
    return OWNER
