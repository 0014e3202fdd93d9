"""The Review page says how good the labels are, what to fix and who said what, and exports them."""

from functools import partial

import streamlit as st

from sslviz.project import Project, Snapshot
from sslviz.ui import acting, layout, shell, views
from sslviz.ui.review import export, fix, quality, team
from sslviz.ui.words import literal

VIEWS = {"Quality": quality.show, fix.TITLE: fix.show, "Team": team.show, "Export": export.show}


def show() -> None:
    """Every tab draws one snapshot, so that its figures agree with each other and with the top.

    The tabs get the chosen field or tag as their project.
    """
    project, top = shell.show_title()
    project = views.current_in_address(project)
    seen = project.snapshot()
    with top:
        with st.container(width="content"):
            _say_if_provisional(project, seen)
        acting.show_last_action(project)
        views.choose(project)
    acting.show_refusal()
    with st.container():
        if seen.problem:
            st.warning(literal(seen.problem))
    shell.show_tabs({title: partial(view, project, seen) for title, view in VIEWS.items()})


def _say_if_provisional(project: Project, seen: Snapshot) -> None:
    """The page does not wait for a refit. It says that one is due, and runs again after it."""

    def rerun_when_settled() -> None:
        if not project.snapshot().refitting:
            st.rerun()

    if seen.refitting:
        notice = "Still learning from the latest answers. These figures will change."
        st.badge(notice, icon=":material/hourglass_top:", color="orange")
        layout.live(rerun_when_settled, running=True)
