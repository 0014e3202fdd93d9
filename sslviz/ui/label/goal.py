"""The dialog that sets a goal."""

import streamlit as st

from sslviz.project import Project
from sslviz.ui.goal import ask_target


@st.dialog("Goal", on_dismiss="rerun")
def edit_goal(project: Project) -> None:
    st.markdown(
        "Keep answering as before. Random checks are mixed in, and the questions stop when there "
        "is a statement that you can pass on."
    )
    ask_target(project, project.snapshot())
