"""The given labels that the others contradict, each to keep or to change."""

from functools import partial

import streamlit as st

from sslviz.loop import actions
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import Doubts, doubts_of, settle, unsettled
from sslviz.ui import layout
from sslviz.ui.acting import attempt
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

AT_ONCE = 8
PICTURE_WIDTH = 240


def show(project: Project) -> None:
    snapshot = project.snapshot()
    if len(set(snapshot.state.labels.tolist()) - {-1}) < 2:
        layout.need_labels("Labels can contradict each other once two classes have some.")
        return
    # A ruling leaves the list as it is, so that nothing moves under the pointer.
    rulings = actions.KEPT, actions.CHANGED
    basis = (
        project.id,
        max(e.number for e in snapshot.ledger.standing if e.origin.why not in rulings),
    )
    doubts = unsettled(snapshot.ledger, _doubts(basis, snapshot))
    if st.session_state.get("doubts", [None])[0] != basis:
        st.session_state["doubts"] = basis, doubts.take(slice(AT_ONCE))
    shown: Doubts = st.session_state["doubts"][1]
    if not len(shown.rows):
        st.success("No given label is contradicted by the others, or you have ruled on them all.")
        return
    st.markdown(
        f"The others contradict **{counted(len(doubts.rows), 'given label')}**, the most doubtful "
        "first. Doubt is no proof: a right label on a rare or borderline item comes up too.",
        help="Leave-one-out: each label is hidden in turn, and inferred from the rest.",
    )
    for row, given, rival, share in zip(*(column.tolist() for column in shown), strict=True):
        _show_doubt(project, snapshot, row, given, rival, share, is_open=row in doubts.rows)
    if len(doubts.rows) > len(unsettled(snapshot.ledger, shown).rows):
        st.button("Show the next ones", on_click=st.session_state.pop, args=["doubts", None])


@st.cache_resource(max_entries=4, show_spinner="Checking each label against the others")
def _doubts(basis: tuple[str, int], _snapshot: Snapshot) -> Doubts:
    return doubts_of(_snapshot)


def _show_doubt(
    project: Project, seen: Snapshot, row: int, given: int, rival: int, share: float, is_open: bool
) -> None:
    state = seen.state
    if not {given, rival} <= set(state.by_id):
        return
    ours, theirs = state.by_id[given].name, state.by_id[rival].name
    frame = st.container(border=True, key=f"doubt-{row}")
    item, ruling = frame.columns([3, 2], vertical_alignment="center")
    with item:
        show_item(seen.dataset.item(row), PICTURE_WIDTH)
    ruling.markdown(
        f"Row {row + 1:,} was given **{literal(ours)}**. The other labels favour "
        f"**{literal(theirs)}**, with {share:.0%}."
    )
    rule, key = partial(settle, project, seen, row), f"{project.id}-{row}"
    with ruling.container(horizontal=True):
        for verb, name in (("Keep", ours), ("Change to", theirs)):
            title, then = f"{verb} {literal(name)}", partial(attempt, rule, name)
            st.button(title, f"{verb}-{key}", on_click=then, disabled=not is_open)
        choose_class(state, f"other-{key}", "Another class", rule, disabled=not is_open)
    now = state.names(state.labels[row])
    ruling.caption("Not ruled on yet." if is_open else f"You ruled: **{literal(now)}**")
