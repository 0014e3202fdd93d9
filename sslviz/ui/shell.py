"""This module draws what surrounds every page: the navigation, notices and errors."""

from collections.abc import Callable, Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sslviz import paths
from sslviz.errors import InputError, StorageError
from sslviz.hosting.admission import Role
from sslviz.hosting.classroom import IDLE_SECONDS
from sslviz.hosting.gate import BACK_TO_OWNER
from sslviz.project import Project
from sslviz.store import ProjectDeleted
from sslviz.ui import workspace
from sslviz.ui.component import WEB
from sslviz.ui.words import literal

PAGES = {
    "label": ":material/touch_app:",
    "data": ":material/folder_open:",
    "review": ":material/fact_check:",
    "compare": ":material/monitoring:",
    "learn": ":material/school:",
}
_STYLE_AND_SCRIPT = f"""
<style>{(WEB / "common" / "shell.css").read_text()}</style>
<script>{(WEB / "common" / "clicks.js").read_text()}</script>
"""


def page(name: str) -> st.Page:
    """Return the page of that name, for `st.switch_page` and `st.page_link`."""
    script = paths.BUNDLED / "pages" / f"{name}.py"
    return st.Page(script, title=name.title(), icon=PAGES[name], default=name == "label")


def show_page() -> None:
    # Unless the tab has an icon by then, the navigation fetches one from another host.
    st.set_page_config(page_icon=WEB / "icon.svg", layout="wide")
    names = ["label"] if workspace.is_guest() else PAGES
    chosen = st.navigation([page(name) for name in names], position="top")
    st.set_page_config(f"{chosen.title} · sslviz")
    notice = f'<p id="sslviz-notice">{_notice()}</p>'
    st.html(notice + _STYLE_AND_SCRIPT, unsafe_allow_javascript=True)
    _rerun_on_reconnect()
    chosen.run()


@st.fragment(run_every="1d")
def _rerun_on_reconnect() -> None:
    """Make the browser run the page again whenever it gets its connection back.

    By then the server may have forgotten the page's downloads and callbacks. Streamlit runs only a
    page that has a timed fragment again, so every page has this empty one.
    """


def _notice() -> str:
    """Return the HTML that every page shows beside the navigation."""
    if workspace.visitor().role == Role.student:
        return (
            f"This sandbox is temporary. It is deleted after {IDLE_SECONDS // 3600} idle hours or "
            "when the server stops, so download what you want to keep."
        )
    if workspace.is_owner_as_guest():
        return (
            f'You opened a guest\'s link. <a href="{BACK_TO_OWNER}">Go back to being the owner</a>'
        )
    return ""


def show_title() -> tuple[Project, DeltaGenerator]:
    """Open the current project and name it. Return it, and the line, which has room for more."""
    with st.spinner("Opening the project"):
        project = workspace.current_project()
    line = st.container(horizontal=True, vertical_alignment="center")
    line.markdown(f"**{literal(project.name)}**", width="stretch")
    return project, line


def show_tabs(views: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is run, and the page's address names it."""
    tabs = st.tabs(list(views), key="view", bind="query-params")
    for tab, show_view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show_view()


def explain(error: Exception) -> bool:
    """Show an error that is meant for people without a traceback, and tell whether it was one."""
    if meant := isinstance(error, InputError | StorageError):
        st.error(literal(str(error)))
    if isinstance(error, ProjectDeleted) and not workspace.is_guest():
        st.page_link(page("data"), label="Choose a project")
    return meant
