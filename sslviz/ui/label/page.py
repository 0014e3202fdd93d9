"""The Label page. Streamlit draws its top line, and the browser the map and the question."""

import pandas as pd
import streamlit as st

from sslviz.data import table_bytes
from sslviz.io.write import format_notes
from sslviz.project import Project
from sslviz.project.export import export_fields
from sslviz.ui import component, layout, routes, views, workspace
from sslviz.ui.label.classes import edit_classes
from sslviz.ui.label.goal import edit_goal
from sslviz.ui.label.settings import edit_settings
from sslviz.ui.label.tab import LabelTab
from sslviz.ui.words import literal


def show() -> None:
    with st.spinner("Opening the project"):
        project = workspace.current_project()
    tab = _this_tab(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if workspace.is_guest():
            st.markdown(f"**{literal(project.name)}** · answering as {literal(workspace.person())}")
        else:
            st.markdown(f"**{literal(project.name)}**", width="stretch")
            _owners_buttons(project, tab)
    component.connect("label", routes.address_of(tab), key=f"tab-{project.id}")


def _owners_buttons(project: Project, tab: LabelTab) -> None:
    """A dialog opens on the field or tag that the map shows."""
    views.keep(tab.view)
    if st.button("Goal", icon=":material/flag:", type="tertiary"):
        edit_goal(project)
    if st.button("Classes", icon=":material/label:", type="tertiary"):
        edit_classes(project)
    if st.button("Settings", icon=":material/tune:", type="tertiary"):
        edit_settings(project, project.ledger.state)
    layout.download(
        "Export CSV",
        lambda: _export(project),
        f"{project.name} labeled.csv",
        type="tertiary",
        help=literal(_about_export(project)) or None,
    )


def _this_tab(project: Project) -> LabelTab:
    tab, who = st.session_state.get("tab"), workspace.person()
    if not tab or (tab.project, tab.who) != (project, who):
        tab = st.session_state["tab"] = LabelTab(project, who)
    return tab


def _export(project: Project) -> bytes:
    return table_bytes(export_fields(list(project.settled_fields().values())), ".csv")


def _about_export(project: Project) -> str:
    """Say so if cells will gain an apostrophe. A tab looks through the same rows only once."""
    key = f"export-notes-{project.id}-{project.ledger.schema.additions}"
    if key not in st.session_state:
        st.session_state[key] = format_notes(project.dataset.table.frame, "csv")
    names = [str(name) for each in project.log.fields.values() for name in each.schema.by_name]
    return " ".join(st.session_state[key] or format_notes(pd.DataFrame({"name": names}), "csv"))
