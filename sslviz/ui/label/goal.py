"""This dialog shows the goal and its form, as the Review page does."""

import streamlit as st

from sslviz.project import Project
from sslviz.ui import goal, views


@st.dialog("Goal", on_dismiss="rerun")
def edit_goal(project: Project) -> None:
    with st.container(horizontal=True):
        project = views.choose(project, key="goal")
    with st.spinner("Learning from the latest answers"):
        seen = project.settled()
    goal.show_state(project, seen)
    goal.show_form(project, seen)
