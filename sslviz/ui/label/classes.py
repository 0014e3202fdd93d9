"""The dialog in which classes are added, renamed, merged and deleted."""

import unicodedata

import numpy as np
import streamlit as st

from sslviz.errors import InputError, StorageError
from sslviz.loop import Plan, actions, add_classes
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.ui.words import literal


@st.dialog("Classes", on_dismiss="rerun")
def edit_classes(project: Project) -> None:
    with st.form("add", border=False):
        typed = st.text_area("New classes, one on each line", height=80)
        if st.form_submit_button("Add") and (names := [*filter(None, _names(typed))]):
            _do(project, add_classes(names))
    if not project.ledger.state.classes:
        return
    st.divider()
    chosen = st.selectbox(
        "Change a class", project.ledger.state.classes, format_func=lambda c: c.name
    )
    others = [each.name for each in project.ledger.state.classes if each != chosen]
    rename, merge, delete = st.tabs(["Rename", "Merge", "Delete"])
    with rename, st.form("rename", border=False):
        typed = st.text_input("New name", str(chosen.name))
        if st.form_submit_button("Rename"):
            _do(project, actions.RenameClass(chosen.id, " ".join(_names(typed))))
    with merge:
        into = st.selectbox("Move its labels into", others)
        if st.button("Merge", disabled=into is None):
            _do(project, actions.MergeClasses([chosen.id], project.ledger.state.by_name[into].id))
    with delete:
        given = int(np.count_nonzero(project.ledger.state.labels == chosen.id))
        st.write(f"Its {counted(given, 'given label')} will go too. Undo brings all of it back.")
        if st.button("Delete"):
            _do(project, actions.DeleteClass(chosen.id))


def _names(typed: str) -> list[str]:
    return [line.strip() for line in unicodedata.normalize("NFC", typed).splitlines()]


def _do(project: Project, action: actions.Action | Plan) -> None:
    try:
        project.do(action)
    except (InputError, StorageError) as error:
        st.error(literal(error))
    else:
        st.rerun()
