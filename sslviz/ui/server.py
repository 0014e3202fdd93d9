"""This module starts and stops the app's server."""

import logging
import signal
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
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.web import cli
from threadpoolctl import threadpool_limits

from sslviz import paths
from sslviz.errors import InputError, StorageError
from sslviz.hosting.admission import Team
from sslviz.hosting.classroom import UPLOAD_MEGABYTES, Classroom
from sslviz.hosting.gate import JOIN, Site
from sslviz.ui import jobs, workspace

LOOPBACK = "127.0.0.1"
CLASSROOM_MEGABYTES = {"Upload": UPLOAD_MEGABYTES, "Message": 50}
EXPIRY_CHECK_SECONDS = 60
ERROR_LOGGERS = "streamlit.error_util", "streamlit.runtime.backend_operation_handler"
"""Streamlit logs here what a page, a fragment or a download raises."""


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
    if isinstance(site.admission, Classroom):
        site.admission.confine()
        signal.signal(signal.SIGTERM, _exit)
        flags += [f"--server.max{kind}Size={most}" for kind, most in CLASSROOM_MEGABYTES.items()]
    elif first_project and isinstance(site.admission, Team):
        site.admission.workspace.prefer(first_project)
    signal.signal(signal.SIGINT, _exit)
    cli.main(["run", str(paths.BUNDLED / "app.py"), *flags], standalone_mode=False)


def _exit(signal_number: int, frame: object) -> None:
    """Exit quietly and with cleanup, when Uvicorn has stopped and raises its signal again."""
    sys.exit(128 + signal_number)


def address() -> str:
    """Return the address to type, which works on other computers if the app serves them."""
    host = st.get_option("server.address") or "0.0.0.0"
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    host = "localhost" if host == LOOPBACK else f"[{host}]" if ":" in host else host
    return workspace.site().url or f"http://{host}:{st.get_option('server.port')}"


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    _keep_keys_responsive()
    for name in ERROR_LOGGERS:
        logging.getLogger(name).addFilter(_shorten_expected_error)
    admission, link = workspace.site().admission, address()
    print(f"sslviz is at {link}", flush=True)
    if isinstance(admission, Team) and admission.needs_link:
        link = f"{link}{JOIN}#{admission.owner_link()}"
        print(
            f"This link lets one browser in as the owner, until the app stops: {link}", flush=True
        )
    # Streamlit opens a browser for a script, but not for an `App`.
    if not st.get_option("server.headless"):
        Thread(target=webbrowser.open, args=[link], daemon=True).start()
    if isinstance(admission, Classroom):
        Thread(target=_expire_sandboxes, args=[admission], daemon=True).start()
    yield
    jobs.stop_all()
    if isinstance(admission, Classroom):
        admission.remove_sandboxes(in_use_too=True)


def _shorten_expected_error(record: logging.LogRecord) -> bool:
    """Log an error that is meant for people as its message, with no traceback."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, MediaFileStorageError):  # It wraps whatever making a download raised.
        error = error.__cause__
    if isinstance(error, InputError | StorageError):
        record.msg, record.args, record.exc_info = str(error), (), None
    return True


def _expire_sandboxes(classroom: Classroom) -> None:
    while True:
        time.sleep(EXPIRY_CHECK_SECONDS)
        classroom.remove_sandboxes()


def _keep_keys_responsive() -> None:
    # Idle BLAS threads spin, on cores that the browser needs to draw the answer.
    threadpool_limits(max(1, cpu_count() // 2), "blas")
    # After each call into NumPy, a key waits this long for a refit to hand the interpreter back.
    sys.setswitchinterval(2e-4)
