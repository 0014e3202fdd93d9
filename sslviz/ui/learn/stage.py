"""This module computes a lesson's picture, sends it to the browser and receives clicks on it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from sslviz.lessons import Link, excerpt
from sslviz.project import Project
from sslviz.ui import component
from sslviz.ui.learn import address
from sslviz.ui.learn.frames import frames

KEY = "learn-stage"
TAKEN = "learn-taken"


def take_clicks() -> None:
    """Apply the browser's clicks. It repeats unconfirmed ones, so that a rerun loses none."""
    message, link = component.last_message(KEY), address.current()
    if message and message["id"] != st.session_state.get(TAKEN):
        st.session_state[TAKEN] = message["id"]
        if message["points"] == link.points:
            address.go(link.after(message["clicks"]))


def show(link: Link, project: Project | None) -> None:
    version = project and (project.id, project.ledger.position)
    drawing = project and project.map.drawing
    identity = f"{replace(link, step=None).parameters()} {version} {drawing}"
    state = {
        "identity": identity,
        "points": link.points,
        "step": link.step,
        "clicked": bool(link.clicked or link.added),
        "project": project and project.name,
        "taken": st.session_state.get(TAKEN),
    }
    component.show("learn", _frames(identity, link, project) | state, key=KEY)


@st.cache_resource(max_entries=32, show_spinner=False)
def _frames(identity: str, _link: Link, _project: Project | None) -> dict[str, Any]:
    own = excerpt(_project.snapshot(), _project.map.layout, _link.clicked) if _project else None
    board = _link.board(own)
    return frames(_link.demo, board, _link.picture(board))
