"""This module lists the projects, with what can be done to each."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from math import ceil
from pathlib import Path

import streamlit as st

from sslviz.data import SAMPLES
from sslviz.errors import InputError, StorageError
from sslviz.phrases import counted, listed
from sslviz.progress import Progress
from sslviz.project.starting import restart_sample
from sslviz.store import Listing, ProjectDeleted, Store
from sslviz.store.catalog import LONGEST_NAME, SUFFIX
from sslviz.table import limits
from sslviz.ui import access, jobs, workspace
from sslviz.ui.data import import_flow, preview
from sslviz.ui.data.adding import choose_rows
from sslviz.ui.data.columns import ROLES
from sslviz.ui.data.merging import choose_copies
from sslviz.ui.words import literal

PAGE = 8
ASKING = "ask"
"""The address names this view while a language model is being asked."""


def show_projects(listings: Sequence[Listing]) -> None:
    if not listings:
        st.info("You have no projects yet. Drop in a file, or start a sample.")
        return
    usual = workspace.current().usual_path()
    cards, current = st.container(), workspace.chosen_id() or (usual and usual.stem)
    page = st.pagination(ceil(len(listings) / PAGE)) if len(listings) > PAGE else 1
    for listing in listings[(page - 1) * PAGE : page * PAGE]:
        with cards.container(border=True, gap="xxsmall", key=f"project-{listing.path.stem}"):
            _card(listing, listing.path.stem == current)
    place = "your temporary sandbox" if limits.CONFINED else workspace.current().catalog.folder
    st.caption(f"Every answer is saved at once. New projects are kept in {literal(place)}")


def _card(listing: Listing, is_current: bool) -> None:
    key = listing.path.stem
    with st.container(horizontal=True, vertical_alignment="center"):
        badge = " :blue-badge[current]" if is_current else ""
        st.markdown(f"**{literal(listing.name)}**{badge}", width="stretch")
        if listing.problem:
            if st.button("Delete", key=f"delete-{key}"):
                _ask_delete(listing)
        else:
            _buttons(listing, key)
    if listing.problem:
        st.warning(literal(listing.problem))
    else:
        changed = datetime.fromtimestamp(listing.changed)
        sizes = f"{counted(listing.rows, 'row')} · {counted(listing.given, 'given label')}"
        st.caption(f"{sizes} · changed {changed.day} {changed:%b %Y, %H:%M}")
    _show_place(listing)


def _show_place(listing: Listing) -> None:
    """Name the file of a project that was opened from another folder than the usual one."""
    if listing.path.parent != workspace.current().catalog.folder:
        st.caption(f"This is the file {literal(listing.path)}")


def _buttons(listing: Listing, key: str) -> None:
    st.download_button(
        "Download",
        Store(listing.path).to_bytes,
        listing.name + SUFFIX,
        "application/octet-stream",
        key=f"download-{key}",
        help="Save the whole project as one file, to keep or to open on another computer.",
        on_click="ignore",
        type="tertiary",
    )
    dialogs: dict[str, Callable[[Listing], None]] = {
        "Details": _show_details,
        "Rename": _ask_name,
        "Add rows": choose_rows,
        "Merge copies": choose_copies,
        **({"Ask a language model": _go_asking} if access.may_ask_model() else {}),
        "Delete": _ask_delete,
    }
    if chosen := st.menu_button("More", list(dialogs), key=f"more-{key}", type="tertiary"):
        dialogs[chosen](listing)
    if st.button("Open", key=f"open-{key}"):
        import_flow.go_label(listing.path)


def _go_asking(listing: Listing) -> None:
    workspace.switch_to(listing.path)
    st.query_params["view"] = ASKING
    st.rerun()


@st.dialog("Details", width="medium")
def _show_details(listing: Listing) -> None:
    with st.spinner("Opening the project"):
        dataset = workspace.current().opened(listing.path).dataset
    rows, features = dataset.features.shape
    st.markdown(
        f"**{literal(listing.name)}**: {counted(rows, 'row')}, {counted(features, 'feature')}"
    )
    if sample := SAMPLES.get(listing.sample or ""):
        st.caption(literal(sample.credit))
    roles = {word: dataset.with_role(role) for role, word in ROLES.items()}
    lines = [f"{word}: {listed(names, 12)}" for word, names in roles.items() if names]
    preview.show_notes(lines + dataset.notes)
    if not limits.CONFINED:
        st.caption(literal(listing.path))


@st.dialog("Rename the project")
def _ask_name(listing: Listing) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", listing.name, max_chars=LONGEST_NAME)
        if st.form_submit_button("Rename", type="primary"):
            _attempt(partial(workspace.current().catalog.rename, listing.path, name))


@st.dialog("Delete the project?")
def _ask_delete(listing: Listing) -> None:
    if _agrees(listing, "This deletes {name} and its {labels}. It cannot be undone.", "Delete"):
        jobs.forget_project(listing.path)
        workspace.leave(listing.path)
        _attempt(partial(workspace.current().catalog.delete, listing.path))


@st.dialog("Restart the sample?")
def ask_restart(listing: Listing) -> None:
    space, sample = workspace.current(), SAMPLES[listing.sample or ""]

    def restart(progress: Progress) -> Path:
        fresh = restart_sample(listing.path, progress)
        space.close(listing.path)
        return fresh

    loss = "{name} will lose its {labels} and any added rows. This cannot be undone."
    if _agrees(listing, loss, "Restart", access.agrees_to_download if sample.downloads else None):
        jobs.forget_project(listing.path)
        import_flow.begin(f"Restarting {listing.name}", restart)


def _agrees(seen: Listing, loss: str, verb: str, button: Callable[..., bool] | None = None) -> bool:
    """Ask to confirm a loss. The click does not count if another tab has added to it since."""
    listings = workspace.current().catalog.listings()
    now = next((each for each in listings if each.path == seen.path), None)
    if now is None:
        st.info(str(ProjectDeleted()))
        return False
    if (now.rows, now.given) != (seen.rows, seen.given):
        st.warning("This project has changed since you opened this dialog.")
    labels = "content" if now.problem else counted(now.given, "given label")
    st.markdown(loss.format(name=f"**{literal(now.name)}**", labels=labels))
    _show_place(now)
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Keep it"):
            st.rerun()
        key = f"agree-{now.path.stem}-{now.rows}-{now.given}"
        return (button or st.button)(verb, key=key, type="primary")


def _attempt(change: Callable[[], None]) -> None:
    """Make the change and close the dialog, or say in it what went wrong."""
    try:
        change()
    except (InputError, StorageError) as error:
        st.error(literal(error))
    else:
        st.rerun()
