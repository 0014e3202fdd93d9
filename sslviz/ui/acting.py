"""Changing a project from Streamlit's own widgets: refusals, what happened, and Undo."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from sslviz.errors import InputError, StorageError
from sslviz.loop import actions
from sslviz.project import Project
from sslviz.ui import narration
from sslviz.ui.words import literal

_REFUSAL = "refusal"


def attempt(change: Callable[..., object], *args: Any, **options: Any) -> None:
    """A widget's callback. Its arguments were bound when the widget was drawn, so they are what
    was on screen. A refusal is shown by the next `show_refusal`."""
    try:
        change(*args, **options)
    except (InputError, StorageError) as error:
        st.session_state[_REFUSAL] = str(error)


def show_refusal() -> None:
    with st.container():
        if refusal := st.session_state.pop(_REFUSAL, None):
            st.error(literal(refusal))


def show_last_deed(project: Project) -> None:
    """For a horizontal container. It is always there, so that nothing moves under the pointer."""
    position = len(ledger := project.ledger)
    taken_back = narration.what_undo_takes_back(ledger)
    st.caption(literal(narration.what_happened(ledger) or ""), width="content")
    st.button(
        "Undo",
        f"undo-{project.id}-{position}",
        taken_back and literal(f"Takes back: {taken_back}"),
        on_click=lambda: attempt(project.do, actions.Undo(), seen=position),
        icon=":material/undo:",
        type="tertiary",
        disabled=taken_back is None,
    )
