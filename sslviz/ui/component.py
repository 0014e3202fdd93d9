"""Parts of a page that are drawn in the browser, each from a folder of ES modules in `web/`.

The folder's `main.js` exports a class, by default. It is made once, as `new View(root, send)`,
and its `update(data)` is called whenever the data or the theme changes. `send(message)` reruns
the page, or the fragment, in which `last_message` then gives that message.
"""

import time
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from sslviz.ui.exchange import packed

WEB = Path(__file__).with_name("web")
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in sorted(WEB.rglob("*.*"))))
ADDRESS = f"/internal-{_CHECKSUM:08x}"
"""Where the browser finds those files. It changes with them, so none is ever stale."""


def show(folder: str, data: Mapping[str, Any], *, key: str) -> None:
    """The values of `data` are JSON, or NumPy arrays, which arrive as flat typed arrays."""
    _component(folder)(key=key, data=packed(data), on_message_change=lambda: None)


def connect(folder: str, address: str, *, key: str) -> None:
    """A part that reruns nothing: it sends to `address`, and gets its data from there.

    Its third argument has `ask(name, request)`. A rerun, which may have changed something, calls
    its `refresh()`.
    """
    show(folder, {"address": address, "run": time.time()}, key=key)


def last_message(key: str) -> Any:
    """The latest that the part with this key has sent, or None. It stays until the next."""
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
