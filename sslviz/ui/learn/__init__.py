"""On the Learn page, Streamlit draws the text and the controls, and the browser the picture."""

import streamlit as st

from sslviz.lessons import MOST_POINTS, Link, failing, opening
from sslviz.project import Project
from sslviz.ui import component, workspace
from sslviz.ui.learn import address, stage
from sslviz.ui.words import literal


def show() -> None:
    st.html(component.WEB / "learn" / "page.css")
    stage.take_clicks()
    link = address.current()
    address.lesson_tabs(link.demo)
    words, playground = st.columns([28, 72], gap="medium")
    with words:
        address.demo_tabs(link.demo)
        _words(link)
    with playground:
        with st.container(horizontal=True, vertical_alignment="center", key="lesson-controls"):
            address.controls(link)
            project = _project() if link.on_project else None
        stage.show(link, project)


def _project() -> Project:
    with st.spinner("Opening the project"):
        project = workspace.current_project()
    st.caption(
        f"Up to {MOST_POINTS} items of **{literal(project.name)}**, where they sit on its map. "
        "Clicks here do not change the project.",
        width="stretch",
    )
    return project


def _words(link: Link) -> None:
    demo = link.demo
    with st.container(key="lesson-words", gap="xsmall"):
        st.subheader(demo.title, anchor=False)
        st.markdown(demo.text)
        st.latex(demo.formula)
        st.markdown(f"**Try it.** {link.task}")
        st.markdown(f"**When it fails.** {demo.failure}")
    with st.container(horizontal=True):
        st.button("Show the failure", on_click=address.go, args=[failing(demo)])
        st.button("Start again", on_click=address.go, args=[opening(demo)], type="tertiary")
