"""The only two ways in which a page reaches past its workspace: the server's disk, and the web."""

from pathlib import Path
from typing import Any

import streamlit as st


def server_path(typed: str) -> Path:
    """The file or folder on the server that somebody has typed the path of."""
    path = Path(typed.strip().strip("\"'"))  # Windows copies a path with quotes around it.
    try:
        return path.expanduser()
    except RuntimeError:  # It starts with a tilde, but names no user.
        return path


def agrees_to_download(label: str, **button: Any) -> bool:
    """The button without which the server fetches nothing from another host."""
    return st.button(label, icon=":material/cloud_download:", **button)
