"""This package draws the Data page: the user's projects, the samples, and importing."""

import streamlit as st

from sslviz.project import add_project_file
from sslviz.ui import workspace
from sslviz.ui.data import import_flow, sources
from sslviz.ui.data.importing import show_plan
from sslviz.ui.data.plan import ImportPlan
from sslviz.ui.data.projects import ASKING, show_projects
from sslviz.ui.data.samples import show_samples


def show() -> None:
    if st.query_params.get("view") == ASKING:
        from sslviz.ui.data import asking  # The client's library takes a second to import.

        asking.show()
    else:
        import_flow.show(otherwise=_overview)


def _overview() -> None:
    listings = workspace.current().catalog.listings()
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Bring your own data", anchor=False)
        if source := sources.choose("new", projects=True):
            _take(source)
        st.subheader("Or try a sample", anchor=False)
        show_samples(listings)
    with right:
        st.subheader("Your projects", anchor=False)
        show_projects(listings)


def _take(source: sources.Source) -> None:
    catalog = workspace.current().catalog
    if source.is_project:
        import_flow.begin(
            f"Opening {source.name}",
            lambda progress: add_project_file(
                source.content(), source.name, catalog=catalog, progress=progress
            ),
        )
    import_flow.begin(
        f"Reading {source.name}",
        lambda progress: ImportPlan(source, source.read(progress)),
        show_plan,
    )
