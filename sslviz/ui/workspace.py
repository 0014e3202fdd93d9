"""Who is at this tab, which workspace is theirs, and which project the tab is on."""

from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from sslviz.errors import InputError
from sslviz.hosting.doors import Role, Visitor
from sslviz.hosting.gate import Site
from sslviz.hosting.workspace import Workspace
from sslviz.project import Project

_site: list[Site] = []

working_for: ContextVar[Visitor] = ContextVar("working_for")
"""In a thread of background work, which has no cookies to tell by."""


def site() -> Site:
    """Who may come in. Started by `streamlit run`, that follows from the address alone."""
    if not _site:
        open_site(Site.at(st.get_option("server.address") or ""))
    return _site[0]


def open_site(chosen: Site) -> None:
    _site[:] = [chosen]


def visitor() -> Visitor:
    if found := working_for.get(None) or site().visitor(st.context.cookies):
        return found
    raise InputError(
        "Your invitation was withdrawn, or your sandbox has expired. Refresh the page."
    )


def current() -> Workspace:
    return visitor().workspace


def is_guest() -> bool:
    return visitor().role == Role.guest


def is_owner() -> bool:
    """Of this computer's projects, unlike a guest or a student in a sandbox."""
    return visitor().role == Role.owner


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
    """A guest's, or the project in the address, or else the one that this tab was last on."""
    return visitor().project or st.query_params.get("project") or st.session_state.get("project")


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
    return visitor().who
