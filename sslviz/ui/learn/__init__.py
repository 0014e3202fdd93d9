"""On the Learn page, Streamlit draws the text and the controls, and the browser the picture."""

import streamlit as st

from sslviz.lessons import Link, failing, opening
from sslviz.ui import component
from sslviz.ui.learn import address, own_project, stage


def show() -> None:
    st.html(component.WEB / "learn" / "page.css")
    stage.take_clicks()
    link, project = address.current(), None
    address.lesson_tabs(link.demo)
    words, playground = st.columns([32, 68], gap="medium")
    with playground:
        controls = st.container(horizontal=True, vertical_alignment="center", key="lesson-controls")
        if link.on_project:
            with controls, st.spinner("Opening the project"):
                link, project = own_project.open_for(link)
        with controls:
            address.controls(link)
            if project:
                own_project.describe(link, project)
    with words:
        address.demo_tabs(link.demo)
        _words(link)
    with playground:
        stage.show(link, project)


def _words(link: Link) -> None:
    demo = link.demo
    with st.container(key="lesson-words", gap="xsmall"):
        st.subheader(demo.title, anchor=False)
        st.markdown(link.text)
        st.latex(demo.formula)
        st.caption(demo.letters)
        st.markdown(f"**Try it.** {link.task}")
        st.markdown(f"**When it fails.** {demo.failure}")
    with st.container(horizontal=True):
        st.button("Show the failure", on_click=address.go, args=[failing(demo)])
        st.button("Start again", on_click=address.go, args=[opening(demo)], type="tertiary")
