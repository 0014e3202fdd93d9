"""This module has what the pages share: columns, plots, progress, downloads and bound widgets."""

from collections.abc import Callable, Iterable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from sslviz.ui import component, jobs, shell
from sslviz.ui.words import literal

REDRAW_SECONDS = 1.0


def sides() -> list[Any]:
    """Return a column for the controls, and a wider one for the plots."""
    return st.columns([1, 2.3], gap="large")


def bound(
    key: str,
    value: Any,
    keep: Callable[[Any], None],
    among: Iterable[Any] | None = None,
    default_is: str = "value",
) -> dict[str, Any]:
    """Return the arguments with which a widget shows `value` and hands each change to `keep`.

    The value then lives where a refresh cannot lose it, such as the address or the workspace.
    `among` are the options of a widget that takes an index. Others call their default `default_is`.
    """
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value
    # The state alone is sent once. A browser that is slow to draw the widget would miss it, show
    # the first option, and send that back as the user's choice.
    default = {default_is: value}
    if among is not None:
        options = list(among)
        default = {"options": options, "index": options.index(value) if value in options else None}
    return {"key": key, "on_change": lambda: keep(st.session_state[key]), **default}


def is_running(job: jobs.Job[Any] | None) -> bool:
    return job is not None and job.running


def follow(job: jobs.Job[Any] | None, key: str, if_cancelled: str) -> None:
    """Show the job's progress bar, or why it ended early."""
    if job is None:
        return
    if job.running:
        jobs.watch(job, key)
    elif job.error:
        st.error(literal(job.error))
    elif job.cancelled:
        st.info(if_cancelled)


def live(draw: Callable[[], None], running: bool) -> None:
    """Draw now, and again and again while work is running."""
    st.fragment(draw, run_every=REDRAW_SECONDS if running else None)()


def plot(figure: go.Figure, key: str, height: int, *, toolbar: bool = True) -> None:
    figure.update_layout(height=height)
    component.show("figure", {"figure": figure.to_json(), "toolbar": toolbar}, key=key)


def download(title: str, make: Callable[[], bytes | str], file_name: str, **options: Any) -> None:
    """Show a button whose file is made at the click, so that it is never out of date."""
    kind, icon = "application/octet-stream", ":material/download:"
    st.download_button(title, make, file_name, kind, on_click="ignore", icon=icon, **options)


def need_labels(why: str, *, or_sample: bool = False) -> None:
    """Say what is missing, and where to get it."""
    st.info(why)
    with st.container(horizontal=True):
        st.page_link(shell.page("label"), label="Label more items")
        if or_sample:
            st.page_link(shell.page("data"), label="Try it on a sample, whose answers are known")
