"""Streamlit's own widgets change a project through these, which show refusals and offer Undo."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from sslviz.errors import InputError, StorageError
from sslviz.log import actions
from sslviz.project import Project
from sslviz.ui import narration
from sslviz.ui.words import literal

_REFUSAL = "refusal"


def attempt(change: Callable[..., object], *args: Any, **options: Any) -> None:
    """Run a widget's callback, whose arguments were bound when it was drawn and so are what was
    on screen. The next `show_refusal` shows a refusal."""
    try:
        change(*args, **options)
    except (InputError, StorageError) as error:
        st.session_state[_REFUSAL] = str(error)


def show_refusal() -> None:
    with st.container():
        if refusal := st.session_state.pop(_REFUSAL, None):
            st.error(literal(refusal))


def show_last_action(project: Project) -> None:
    """Draw it in a horizontal container. It is always there, so nothing moves under the pointer."""
    position = (log := project.log).position
    taken_back = narration.what_undo_takes_back(log)
    st.caption(literal(narration.what_happened(log) or ""), width="content")
    st.button(
        "Undo",
        f"undo-{project.id}-{position}",
        taken_back and literal(f"Takes back: {taken_back}"),
        on_click=lambda: attempt(project.do, actions.Undo(), seen=position),
        icon=":material/undo:",
        type="tertiary",
        disabled=taken_back is None,
    )
