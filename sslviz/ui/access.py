"""This module guards a page's only two ways out of its workspace: the disk and the web."""

from pathlib import Path
from typing import Any

import streamlit as st

from sslviz.errors import InputError
from sslviz.hosting.admission import Role
from sslviz.table import limits
from sslviz.ui import workspace


def server_path(typed: str) -> Path:
    """Return the path on the server that somebody has typed."""
    limits.check_unconfined("read a path on the server")
    path = Path(typed.strip().strip("\"'"))  # Windows copies a path with quotes around it.
    try:
        return path.expanduser()
    except RuntimeError:  # It starts with a tilde, but names no user.
        return path


def may_ask_model() -> bool:
    return workspace.visitor().role == Role.owner and not limits.CONFINED


def check_may_ask_model() -> None:
    if not may_ask_model():
        raise InputError("Only whoever runs this server can ask a language model.")


def agrees_to_download(label: str, **button: Any) -> bool:
    """Show the button without which the server fetches nothing from another host."""
    if limits.CONFINED:
        st.caption("A classroom's sandbox downloads nothing.")
        return False
    return st.button(label, icon=":material/cloud_download:", **button)
