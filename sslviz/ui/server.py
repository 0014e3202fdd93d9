"""Starting the app."""

import socket
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Thread

import streamlit as st
from joblib import cpu_count
from streamlit.web import cli
from threadpoolctl import threadpool_limits

from sslviz import paths
from sslviz.errors import InputError
from sslviz.ui import workspace


def check_port(port: int | None) -> None:
    try:
        socket.create_server(("127.0.0.1", port or 0)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot use port {port}: {error}. Choose another.") from error


def serve(port: int | None, *, open_browser: bool, first_project: Path | None = None) -> None:
    """Run until interrupted, with the settings in `.streamlit/config.toml` beside `app.py`."""
    if first_project:
        workspace.current().prefer(first_project)
    flags = [f"--server.headless={not open_browser}", *([f"--server.port={port}"] if port else [])]
    cli.main(["run", str(paths.BUNDLED / "app.py"), *flags], standalone_mode=False)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    _favour_the_keys()
    # Streamlit opens a browser for a script, but not for an `App`.
    if not st.get_option("server.headless"):
        address = f"http://localhost:{st.get_option('server.port')}"
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


def _favour_the_keys() -> None:
    # Idle BLAS threads spin, on cores that the browser needs to draw the answer.
    threadpool_limits(max(1, cpu_count() // 2), "blas")
    # After each call into NumPy, a key waits this long for a refit to hand the interpreter back.
    sys.setswitchinterval(2e-4)
