"""This module tracks a tab's import: reading a file, previewing it, and making a project of it.

Each step is a job, whose result becomes the page. If it fails or is cancelled, the page stays what
it was. The workspace holds the flow and the address names it, so a refresh loses nothing and two
tabs never meet.
"""

import secrets
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st

from sslviz.progress import Progress
from sslviz.ui import component, jobs, layout, shell, workspace
from sslviz.ui.words import literal

KEY = "task"
MOST_IDLE = 8
"""At most this many idle flows are kept. Each may hold a table, and its tab may have closed."""
MOMENT = 0.3
"""Work that ends within this many seconds gets no progress bar."""


@dataclass
class FlowPage:
    """This is what a finished step shows. Nothing else keeps its file or its table in memory."""

    show: partial[None]
    callbacks: dict[str, Callable[..., object]] = field(default_factory=dict)


@dataclass
class ImportFlow:
    title: str = ""
    job: jobs.Job[None] | None = None
    page: FlowPage | None = None

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def over(self) -> bool:
        """Say whether there is nothing to come back to."""
        if self.page is None:
            return not self.busy and not (self.job and self.job.error)
        return self.page.show.func is _open_project


class ImportFlows(dict[str, ImportFlow]):
    """This holds a workspace's flows, by the token in the address."""


def go_label(path: Path) -> NoReturn:
    """Leave for the Label page, on this project."""
    end()
    workspace.switch_to(path)
    st.switch_page(shell.page("label"))


def _open_project(path: Path) -> None:
    """Leave for the Label page, but only once the browser has stopped asking for the progress.

    Such a request names this page. If it came after the switch, the browser would clear the other.
    """
    key = f"drawn-{path.stem}"
    if component.last_message(key):
        go_label(path)
    st.caption("Opening the project")
    component.show("drawn", {}, key=key)


def start(
    title: str, work: Callable[[Progress], Any], then: Callable[[Any], None] = _open_project
) -> None:
    """Run `work` as the next step, unless one is running. From then on the page is `then(result)`.

    This is for a widget's callback. Elsewhere, use `begin`.
    """
    flow = _current() or _new()

    def step(progress: Progress) -> None:
        flow.page = FlowPage(partial(then, work(progress)))

    with workspace.current().lock:
        if not flow.busy:
            flow.title, flow.job = title, jobs.Job(step)


def begin(
    title: str, work: Callable[[Progress], Any], then: Callable[[Any], None] = _open_project
) -> NoReturn:
    start(title, work, then)
    st.rerun()


def end() -> None:
    space = workspace.current()
    with space.lock:
        space.state(ImportFlows).pop(st.session_state.pop(KEY, ""), None)
    st.query_params.pop(KEY, None)


def callback(key: str, call: Callable[..., object]) -> Callable[..., None]:
    """Wrap the callback of a widget on the flow's page, to do nothing once that page is gone.

    Streamlit keeps every callback until the visit ends, and with it all that it refers to.
    """
    flow = _current()
    if flow is None or flow.page is None:
        return lambda *_: None
    flow.page.callbacks[key] = call
    find_page = weakref.ref(flow.page)

    def forward(*args: Any) -> None:
        if page := find_page():
            page.callbacks[key](*args)

    return forward


def bound(key: str, value: Any, keep: Callable[[Any], None], **how: Any) -> dict[str, Any]:
    """Do as `layout.bound` does, for a widget on the flow's page."""
    return layout.bound(key, value, callback(key, keep), **how)


def button(label: str, key: str, on_click: Callable[[], object], **style: Any) -> None:
    st.button(label, key, on_click=callback(key, on_click), **style)


def back_button() -> None:
    st.button("Back", on_click=end)


def show(otherwise: Callable[[], None]) -> None:
    flow = _current()
    job = flow.job if flow else None
    running = job is not None and not job.wait(MOMENT)
    with st.container():
        if flow is None and KEY in st.query_params:
            st.info("That import is no longer open. If it finished, its project is listed here.")
        elif job and job.error:
            st.error(literal(job.error), icon=":material/error:")
    if flow and job and running:
        with st.container(width=700):
            st.subheader(literal(flow.title), anchor=False)
            jobs.watch(job)
            st.caption("You can leave this page. The work goes on.")
    elif flow and flow.page:
        flow.page.show()
    else:
        end()
        otherwise()


def _current() -> ImportFlow | None:
    """Return the flow in the address, or else the one that this tab left for another page."""
    space, token = workspace.current(), st.query_params.get(KEY) or st.session_state.get(KEY, "")
    with space.lock:
        flow = space.state(ImportFlows).pop(token, None)
        if flow is None or (flow.over and KEY not in st.query_params):
            return None
        space.state(ImportFlows)[token] = flow  # The most recently seen comes last.
    _remember(token)
    return flow


def _new() -> ImportFlow:
    space, token, flow = workspace.current(), secrets.token_hex(6), ImportFlow()
    with space.lock:
        flows = space.state(ImportFlows)
        for idle in [key for key, other in flows.items() if not other.busy][:-MOST_IDLE]:
            del flows[idle]
        flows[token] = flow
    _remember(token)
    return flow


def _remember(token: str) -> None:
    st.session_state[KEY] = token
    if st.query_params.get(KEY) != token:
        st.query_params[KEY] = token
