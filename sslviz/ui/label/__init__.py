"""The Label page. Streamlit draws its top line, and the browser the map and the question."""

import streamlit as st

from sslviz.data import table_bytes
from sslviz.project import Project
from sslviz.project.export import export_frame
from sslviz.ui import component, workspace
from sslviz.ui.label.classes import edit_classes
from sslviz.ui.label.events import Receipts
from sslviz.ui.label.scene import scene
from sslviz.ui.label.settings import edit_settings
from sslviz.ui.words import literal


def show() -> None:
    with st.spinner("Opening the project"):
        project = workspace.current_project()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(project.name)}**", width="stretch")
        if st.button("Classes", icon=":material/label:", type="tertiary"):
            edit_classes(project)
        if st.button("Settings", icon=":material/tune:", type="tertiary"):
            edit_settings(project)
        st.download_button(
            "Export CSV",
            lambda: _export(project),
            f"{project.name} labeled.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
            type="tertiary",
        )
    _desk(project)


@st.fragment
def _desk(project: Project) -> None:
    """Runs for every message from the browser: take its events, and send back what is new."""
    key = f"desk-{project.id}"
    message = component.last_message(key) or {}
    receipts = st.session_state.setdefault("receipts", Receipts())
    receipt = receipts.take(project, message.get("events", []))
    data = scene(project, message) | receipt
    waiting = [message.get("showing"), *(each["node"] for each in data["questions"])]
    node = next((node for node in waiting if node is not None), None)
    component.show("label", data | {"expecting": node}, key=key)
    if node is not None:
        with project.solving() as loop:
            loop.expect(loop.graph.first_row[node])


def _export(project: Project) -> bytes:
    snapshot = project.settled()
    return table_bytes(export_frame(snapshot.dataset, snapshot.predictions()), ".csv")
