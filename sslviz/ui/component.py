"""This module shows components that the browser draws, each from a folder in `web/`.

The folder's `main.js` exports a class, by default. It is made once, as `new Component(root, send)`,
and its `update(data)` is called whenever the data or the theme changes. `send(message)` reruns
the page, or the fragment, in which `last_message` then gives that message.
"""

import time
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from sslviz.ui.exchange import packed

WEB = Path(__file__).with_name("web")
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in sorted(WEB.rglob("*.*"))))
ADDRESS = f"/internal-{_CHECKSUM:08x}"
"""The browser finds those files here. It changes with them, so none is ever stale."""


def show(
    folder: str, data: Mapping[str, Any], *, key: str, on_message: Callable[[], None] = lambda: None
) -> None:
    """Show a component. The values of `data` are JSON, or NumPy arrays, which arrive flat."""
    _component(folder)(key=key, data=packed(data), on_message_change=on_message)


def connect(folder: str, address: str, *, key: str) -> None:
    """Show a component that reruns nothing, but posts to `address` and gets its data from there.

    Its third argument has `ask(name, request)`. A rerun, which may have changed something, calls
    its `refresh()`.
    """
    show(folder, {"address": address, "run": time.time()}, key=key)


def last_message(key: str) -> Any:
    """Return the latest message from the component with this key, or None."""
    return st.session_state.get(key, {}).get("message")


@cache
def _component(folder: str) -> Any:
    script = f"""
        const web = location.origin + "{ADDRESS}/web";
        const {{ mounter }} = await import(web + "/common/mount.js");
        export default await mounter(web + "/{folder}/");
    """
    # Plotly puts its styles in the document's head, where a shadow root would not see them.
    return st.components.v2.component(f"sslviz_{folder}", js=script, isolate_styles=False)
