"""Adding rows to a project that is under way."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from sslviz.data import Table, case_groups
from sslviz.loop import actions
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.project.adding import add_rows, plan_addition
from sslviz.store import Listing
from sslviz.ui import workspace
from sslviz.ui.data import errands, preview, sources
from sslviz.ui.data.labels import warn_of_cases
from sslviz.ui.words import literal


@dataclass
class Addition:
    path: Path
    table: Table


class Outcome(NamedTuple):
    path: Path
    rows: int
    labels: int
    notes: list[str]


@st.dialog("Add rows", width="medium")
def choose_rows(listing: Listing) -> None:
    st.markdown(
        f"The new rows need the columns by which **{literal(listing.name)}** compares rows."
    )
    if source := sources.choose("more"):
        errands.begin(f"Reading {source.name}", partial(_read, listing.path, source), _confirm)


def _read(path: Path, source: sources.Source, progress: Progress) -> Addition:
    table = source.read(progress)
    for name in workspace.current().opened(path).dataset.pipeline.columns:
        table.find(name)
    return Addition(path, table)


def _confirm(addition: Addition) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.container()
        add = st.container(width="content")
        if st.button("Back") or not addition.path.is_file():
            errands.end()
            st.rerun()
    project, table = workspace.current().opened(addition.path), addition.table
    rows = counted(len(table), "row")
    title.subheader(literal(f"Add {rows} from {table.name} to {project.name}"), anchor=False)
    st.markdown(
        "They go at the end, with any labels that they have. Your labels are kept, and the map is "
        "drawn anew. Rows cannot be taken out again."
    )
    if project.dataset.answers is not None:
        st.warning("The known answers do not cover new rows, so the accuracy curve will go.")
    lacks_array = project.dataset.table.array is not None and table.array is None
    label = "This project compares embeddings. Add those of the new rows, as .npy or .npz"
    if lacks_array and (embedded := sources.choose_embeddings(table, label)):
        addition.table = embedded
        st.rerun()
    if add.button(f"Add {rows}", type="primary", disabled=lacks_array):
        errands.begin(f"Adding {rows}", partial(_add, addition), _report)
    preview.show_notes(table.notes)
    preview.show_items(table)
    if len(table.frame.columns):
        preview.show_rows(table)


def _add(addition: Addition, progress: Progress) -> Outcome:
    project = workspace.current().opened(addition.path)
    known = project.dataset.notes
    add_rows(project, plan_addition(project, addition.table, progress=progress))
    rows, dataset = len(addition.table), project.dataset
    labels = sum(label is not None for label in dataset.labels[-rows:])
    return Outcome(addition.path, rows, labels, [n for n in dataset.notes if n not in known])


def _report(outcome: Outcome) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        added = f"Added {counted(outcome.rows, 'row')}, with {counted(outcome.labels, 'label')}"
        st.subheader(added, anchor=False)
        if st.button("Go on labeling", type="primary"):
            errands.go_label(outcome.path)
        if st.button("Back") or not outcome.path.is_file():
            errands.end()
            st.rerun()
    preview.show_notes(outcome.notes)
    project = workspace.current().opened(outcome.path)
    if groups := case_groups(str(each.name) for each in project.ledger.state.classes):
        warn_of_cases(groups)
        st.button("Merge them, under the first spelling", on_click=_merge, args=(project, groups))


def _merge(project: Project, groups: list[list[str]]) -> None:
    for first, *others in groups:
        ids, _ = project.ledger.class_ids([first, *others])
        project.do(actions.MergeClasses(ids[1:], ids[0]))
