"""The given labels that the others contradict, each to keep or to change."""

import streamlit as st

from sslviz.loop.classes import LabelClass
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.project.doubts import Doubts, find_doubts, settle, unsettled
from sslviz.project.edits import CHANGED, KEPT, standing
from sslviz.ui import layout
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

AT_ONCE = 8


def show(project: Project) -> None:
    with project.lock:
        if len(project.loop.field.classes) < 2:
            layout.need_labels("Labels can contradict each other once two classes have some.")
            return
        # A ruling leaves the list as it is, so that nothing moves under the pointer.
        edits = [e.number for e in standing(project.history) if e.origin not in (KEPT, CHANGED)]
        doubts = unsettled(project, _doubts(project.path.stem, edits[-1], project))
        classes = {each.number: each for each in project.loop.classes}
    if not len(doubts.rows):
        st.success("No given label is contradicted by the others, or you have ruled on them all.")
        return
    st.markdown(
        f"The others contradict **{counted(len(doubts.rows), 'given label')}**, the most doubtful "
        "first. Doubt is no proof: a right label on a rare or borderline item comes up too.",
        help="Leave-one-out: each label is hidden in turn, and inferred from the rest.",
    )
    for row, given, rival, share in zip(*doubts.take(slice(AT_ONCE)), strict=True):
        _show_doubt(project, int(row), classes[given], classes[rival], share)
    if len(doubts.rows) > AT_ONCE:
        st.caption("More follow as you rule on these.")


@st.cache_resource(max_entries=4, show_spinner="Checking each label against the others")
def _doubts(stem: str, last_edit: int, _project: Project) -> Doubts:
    return find_doubts(_project.loop.field)


def _show_doubt(
    project: Project, row: int, given: LabelClass, rival: LabelClass, share: float
) -> None:
    frame = st.container(border=True, key=f"doubt-{row}")
    item, ruling = frame.columns([2, 3], vertical_alignment="center")
    with item:
        show_item(project.dataset.item(row))
    ruling.markdown(
        f"Row {row + 1:,} was given **{literal(given.name)}**. Of the labels that reach it, "
        f"{share:.0%} say **{literal(rival.name)}**."
    )
    with ruling.container(horizontal=True):
        for verb, name in (("Keep", given.name), ("Change to", rival.name)):
            title = f"{verb} {literal(name)}"
            st.button(title, f"{verb}-{row}", on_click=settle, args=[project, row, name])
        choose_class(project, f"other-{row}", "Another class", lambda to: settle(project, row, to))
