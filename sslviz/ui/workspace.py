"""This module tells who is at this tab, which workspace is theirs and which project is open."""

from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from sslviz.errors import InputError
from sslviz.hosting.admission import Role, Visitor
from sslviz.hosting.gate import Site
from sslviz.hosting.workspace import Workspace
from sslviz.project import Project
from sslviz.store import ProjectDeleted

_site: list[Site] = []

job_visitor: ContextVar[Visitor] = ContextVar("job_visitor")
"""This is who started the job, in a job's thread, which has no cookies."""


def site() -> Site:
    """Return the site. Under `streamlit run`, it follows from the server's address alone."""
    if not _site:
        open_site(Site.at(st.get_option("server.address") or ""))
    return _site[0]


def open_site(chosen: Site) -> None:
    _site[:] = [chosen]


def visitor() -> Visitor:
    if found := job_visitor.get(None) or site().visitor(st.context.cookies):
        return found
    raise InputError(
        "Your invitation was withdrawn, or your sandbox has expired. Refresh the page."
    )


def current() -> Workspace:
    return visitor().workspace


def is_guest() -> bool:
    return visitor().role == Role.guest


def is_owner_as_guest() -> bool:
    """Tell whether this is the owner's browser, which has opened a guest's link."""
    otherwise = site().visitor(st.context.cookies, as_guest=False)
    return is_guest() and otherwise is not None and otherwise.role == Role.owner


def current_project() -> Project:
    """Return this tab's project, up to date. If it was deleted, no other takes its place.

    The page's address then names it, so that a refresh finds it again.
    """
    space, id = current(), chosen_id()
    path = space.path_of(id) if id else space.first_path()
    st.session_state["project"] = path.stem
    if st.query_params.get("project") != path.stem:
        st.query_params["project"] = path.stem
    project = space.opened(path)
    project.sync()
    return project


def chosen_id() -> str | None:
    """Return a guest's project, or the one in the address, or else this tab's latest."""
    return visitor().project or st.query_params.get("project") or st.session_state.get("project")


def forget_missing_project() -> bool:
    """Drop the tab's choice of a project that is not in this workspace, and tell if it had one."""
    id = chosen_id()
    try:
        if id:
            current().path_of(id)
    except ProjectDeleted:
        st.query_params.pop("project", None)
        if st.session_state.get("project") == id:
            del st.session_state["project"]
        return True
    return False


def switch_to(path: Path) -> None:
    """Make this the tab's project, and the one that a new tab starts on."""
    current().prefer(path)
    st.session_state["project"] = path.stem
    st.query_params.pop("project", None)


def leave(path: Path) -> None:
    """Close a project that this tab is deleting, so that the tab does not report it missing."""
    current().close(path)
    if chosen_id() == path.stem:
        st.session_state.pop("project", None)
        st.query_params.pop("project", None)


def person() -> str:
    """Return the name under which this tab answers."""
    return visitor().who
