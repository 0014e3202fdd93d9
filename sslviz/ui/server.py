"""Starting the app."""

import socket
import sys
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import streamlit as st
from joblib import cpu_count
from streamlit.web import cli
from threadpoolctl import threadpool_limits

from sslviz import paths
from sslviz.errors import InputError
from sslviz.hosting.doors import UPLOAD_MEGABYTES, Classroom, TeamDoor
from sslviz.hosting.gate import JOIN, Site
from sslviz.ui import workspace

LOOPBACK = "127.0.0.1"
CLASSROOM_MEGABYTES = {"Upload": UPLOAD_MEGABYTES, "Message": 50}
SWEEP_SECONDS = 60


def check_address(host: str, port: int | None, url: str | None) -> None:
    parts = urlsplit(url or "http://localhost")
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path or parts.query:
        raise InputError(f"{url!r} is no address such as https://labels.example.org, with no path.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port or 0), family=family).close()
    except (OSError, OverflowError) as error:
        place = f"port {port} on {host}" if port else host
        raise InputError(f"Cannot use {place}: {error}. Choose another.") from error


def serve(
    port: int | None,
    *,
    open_browser: bool,
    first_project: Path | None = None,
    host: str = LOOPBACK,
    url: str | None = None,
    classroom: bool = False,
) -> None:
    """Run until interrupted, with the settings in `.streamlit/config.toml` beside `app.py`."""
    workspace.open_site(site := Site.at(host, url, classroom=classroom))
    flags = [f"--server.headless={not open_browser}", f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    if isinstance(site.door, Classroom):
        site.door.confine()
        flags += [f"--server.max{kind}Size={most}" for kind, most in CLASSROOM_MEGABYTES.items()]
    elif first_project and isinstance(site.door, TeamDoor):
        site.door.workspace.prefer(first_project)
    cli.main(["run", str(paths.BUNDLED / "app.py"), *flags], standalone_mode=False)


def address() -> str:
    """What to type, on another computer too if the app is served to those."""
    host = st.get_option("server.address") or "0.0.0.0"
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    host = "localhost" if host == LOOPBACK else f"[{host}]" if ":" in host else host
    return workspace.site().url or f"http://{host}:{st.get_option('server.port')}"


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    _favour_the_keys()
    door, link = workspace.site().door, address()
    print(f"sslviz is at {link}", flush=True)
    if isinstance(door, TeamDoor) and door.locked:
        link = f"{link}{JOIN}#{door.owner_link()}"
        print(
            f"This link lets one browser in as the owner, until the app stops: {link}", flush=True
        )
    # Streamlit opens a browser for a script, but not for an `App`.
    if not st.get_option("server.headless"):
        Thread(target=webbrowser.open, args=[link], daemon=True).start()
    if isinstance(door, Classroom):
        Thread(target=_keep_sweeping, args=[door], daemon=True).start()
    yield


def _keep_sweeping(classroom: Classroom) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        classroom.sweep()


def _favour_the_keys() -> None:
    # Idle BLAS threads spin, on cores that the browser needs to draw the answer.
    threadpool_limits(max(1, cpu_count() // 2), "blas")
    # After each call into NumPy, a key waits this long for a refit to hand the interpreter back.
    sys.setswitchinterval(2e-4)
