"""The only two ways in which a page reaches past its workspace: the server's disk, and the web."""

from pathlib import Path
from typing import Any

import streamlit as st

from sslviz.table import limits


def server_path(typed: str) -> Path:
    """The file or folder on the server that somebody has typed the path of."""
    limits.check_unconfined("read a path on the server")
    path = Path(typed.strip().strip("\"'"))  # Windows copies a path with quotes around it.
    try:
        return path.expanduser()
    except RuntimeError:  # It starts with a tilde, but names no user.
        return path


def agrees_to_download(label: str, **button: Any) -> bool:
    """The button without which the server fetches nothing from another host."""
    if limits.CONFINED:
        st.caption("A classroom's sandbox downloads nothing.")
        return False
    return st.button(label, icon=":material/cloud_download:", **button)
