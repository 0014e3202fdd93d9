"""This module runs long work, which shows progress, can be cancelled and outlives a refresh.

A page calls `start` when a button is pressed. On every run it calls `find`, then `watch` while
the job is running, and reads `result` or `error` afterwards. Jobs belong to the workspace, so the
key decides who shares one. The work runs in a thread of its own and must not call Streamlit.
"""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Generic, TypeVar
from weakref import WeakSet

import streamlit as st

from sslviz.errors import InputError, StorageError
from sslviz.hosting.admission import Role, Visitor
from sslviz.progress import Cancelled, Progress
from sslviz.ui import workspace
from sslviz.ui.words import literal

T = TypeVar("T")

NICENESS = 15
"""A student's job runs at this low priority, which Linux applies to its thread alone."""
POLL_SECONDS = 0.4
"""A progress bar is redrawn this often."""
STOP_SECONDS = 3
"""A server that is stopping waits this long for its jobs to end."""

_ALL: "WeakSet[Job[Any]]" = WeakSet()


class Job(Generic[T]):
    """A job is one piece of work. It ends with a `result`, with an `error`, or `cancelled`."""

    def __init__(self, work: Callable[[Progress], T], interim: Any = None) -> None:
        self.interim = interim
        """The work fills this in as it goes, for any tab to show meanwhile."""
        self.share = 0.0
        self.doing = "Starting"
        self.result: T | None = None
        self.error: str | None = None
        self.cancelled = False
        self._stop = threading.Event()
        visitor = workspace.visitor()
        self._thread = threading.Thread(target=self._run, args=(work, visitor), daemon=True)
        visitor.workspace.register_job(self)
        self._thread.start()
        _ALL.add(self)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def stopping(self) -> bool:
        return self._stop.is_set() and self.running

    def cancel(self) -> None:
        """Stop the work the next time that it reports progress."""
        self._stop.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the end, at most that long, and tell whether it came."""
        self._thread.join(seconds)
        return not self.running

    def _report(self, share: float, doing: str) -> None:
        if self._stop.is_set():
            raise Cancelled
        self.share, self.doing = min(max(float(share), 0.0), 1.0), doing

    def _run(self, work: Callable[[Progress], T], visitor: Visitor) -> None:
        workspace.job_visitor.set(visitor)
        if visitor.role == Role.student and sys.platform == "linux":
            os.nice(NICENESS)
        try:
            self.result = work(self._report)
        except Cancelled:
            self.cancelled = True
        except (InputError, StorageError) as error:
            self.error = str(error)
        except MemoryError:
            self.error = "This computer ran out of memory. Try again with less data."
        except Exception as error:
            logging.getLogger(__name__).exception("Background work failed")
            self.error = f"This failed unexpectedly ({error!r}). The terminal has the details."


class _Jobs(dict[Hashable, Job[Any]]):
    """This holds a workspace's latest job for each key."""


def start(key: Hashable, work: Callable[[Progress], T], interim: Any = None) -> Job[T]:
    """Start `work(progress)`, unless a job of that key is still running: then return that one."""
    space = workspace.current()
    with space.lock:
        if not (job := find(key)) or not job.running:
            job = space.state(_Jobs)[key] = Job(work, interim)
        return job


def find(key: Hashable) -> Job[Any] | None:
    """Return the latest job of that key, running or ended."""
    return workspace.current().state(_Jobs).get(key)


def forget(key: Hashable) -> None:
    """Let go of a job and its result, cancelling it if it still runs."""
    if job := workspace.current().state(_Jobs).pop(key, None):
        job.cancel()


def forget_project(path: Path) -> None:
    """Forget the jobs on a project. Their keys are tuples that hold its path."""
    for key in list(workspace.current().state(_Jobs)):
        if isinstance(key, tuple) and path in key:
            forget(key)


def stop_all() -> None:
    """End every job, so that none is left to start or await a process while Python shuts down."""
    every, deadline = _ALL.copy(), time.monotonic() + STOP_SECONDS
    for job in every:
        job.cancel()
    for job in every:
        job.wait(max(0, deadline - time.monotonic()))


def watch(job: Job[Any], key: str = "job") -> None:
    """Show a progress bar with a Cancel button, and run the page again when the job ends."""

    @st.fragment(run_every=POLL_SECONDS)
    def bar() -> None:
        if not job.running:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.share, "Stopping" if job.stopping else literal(job.doing))
            # With a callback, Streamlit would keep the job and its result until the visit ends.
            if st.button("Cancel", key=f"{key}-cancel", disabled=job.stopping):
                job.cancel()

    bar()
