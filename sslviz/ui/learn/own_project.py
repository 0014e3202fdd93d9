"""This module finds the project for a lesson on "My project", whoever made the link."""

import streamlit as st

from sslviz.lessons import MOST_POINTS, Link, excerpt
from sslviz.project import Project
from sslviz.ui import workspace
from sslviz.ui.learn import address
from sslviz.ui.words import literal

INSTEAD = "learn-instead"
"""The session keeps here the demo and the project that was opened in place of its link's."""


def open_for(link: Link) -> tuple[Link, Project]:
    """Open the link's project, or else the visitor's own, and return the link as it suits that."""
    was_missing = workspace.forget_missing_project()
    project = workspace.current_project()
    if was_missing:
        st.session_state[INSTEAD] = link.demo.key, project.id
        address.go(link.after([{"clear": True}]))
    elif link.clicked and st.query_params.get("v") == "1":
        address.go(link.by_row(excerpt(project.snapshot(), project.map.layout)))
    return address.current(), project


def describe(link: Link, project: Project) -> None:
    if st.session_state.get(INSTEAD) == (link.demo.key, project.id):
        start = "The link's project is not here, so its clicks were left out. This is your project"
    else:
        start = "This is your project"
    st.caption(
        f"{start} **{literal(project.name)}**, with up to {MOST_POINTS} of its items. Clicks here "
        "do not change it. To show the result to someone else, press Save picture.",
        width="stretch",
    )
