"""This tab lists the labels that most need a second look, and every row, to correct them."""

import streamlit as st

from sslviz.project import Project, Snapshot
from sslviz.ui.review import disputes, doubts, guesses, rows

TITLE, DISPUTES = "Fix labels", "Disputes"


def show(project: Project, seen: Snapshot) -> None:
    has_guesses = (seen.dataset.guesses or seen.models.by_name) and seen.state.tag is None
    lists = {
        DISPUTES: disputes.show if len(seen.state.consensus.shared) else None,
        "Doubtful labels": doubts.show,
        "Doubtful guesses": guesses.show if has_guesses else None,
        "All rows": rows.show,
    }
    views = {title: view for title, view in lists.items() if view}
    side, main = st.columns([1, 3.4], gap="medium")
    title = side.radio("Look at", views, key="list", bind="query-params", persist_state="session")
    with main:
        views[title](project, seen, side)


def open_disputes() -> None:
    """Go to the disputes. This is for a widget's callback."""
    st.session_state["view"], st.session_state["list"] = TITLE, DISPUTES
