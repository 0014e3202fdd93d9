"""This view lists the given labels that the others contradict, each to keep or to change."""

from functools import partial

import numpy as np
import streamlit as st

from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import Doubts, doubts_of, settle, unsettled
from sslviz.ui import layout
from sslviz.ui.acting import attempt
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

AT_ONCE = 8
PICTURE_WIDTH = 240


class _Found:
    """Ruling on these doubts leaves their list as it is, so nothing moves under the pointer."""

    def __init__(self, project: Project, snapshot: Snapshot, doubts: Doubts) -> None:
        self.doubts, self._about = doubts, (project.id, snapshot.ledger.schema.additions)
        self.shown: Doubts | None = None
        self._others = ~np.isin(snapshot.graph.node_of, snapshot.graph.node_of[doubts.rows])
        self._labels, self._settings = snapshot.state.labels[self._others], snapshot.state.settings

    def holds_for(self, project: Project, now: Snapshot) -> bool:
        same = (
            project.id,
            now.state.additions,
        ) == self._about and now.state.settings == self._settings
        return same and np.array_equal(now.state.labels[self._others], self._labels)


def show(project: Project) -> None:
    snapshot = project.snapshot()
    if len(set(snapshot.state.labels.tolist()) - {-1}) < 2:
        layout.need_labels("Labels can contradict each other once two classes have some.")
        return
    found = st.session_state.get("doubts")
    if not (found and found.holds_for(project, snapshot)):
        with st.spinner("Checking each label against the others"):
            found = st.session_state["doubts"] = _Found(project, snapshot, doubts_of(snapshot))
    doubts = unsettled(snapshot.state, found.doubts)
    shown = found.shown = found.shown or doubts.take(slice(AT_ONCE))
    if not len(shown.rows):
        st.success("No given label is contradicted by the others, or you have ruled on them all.")
        return
    count = counted(len(doubts.rows), "given label")
    st.markdown(
        f"sslviz would have predicted another class for **{count}**. "
        "The most doubtful come first. A right label on a rare or borderline item comes up too"
        + (", as does one that corrects a guess." if "guesses" in snapshot.setup.trusts else "."),
        help="Leave-one-out: each label is hidden in turn, and inferred from the rest.",
    )
    for row, given, rival, share in zip(*(column.tolist() for column in shown), strict=True):
        _show_doubt(project, snapshot, row, given, rival, share, is_open=row in doubts.rows)
    if len(doubts.rows) > len(unsettled(snapshot.state, shown).rows):
        st.button("Show the next ones", on_click=setattr, args=[found, "shown", None])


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
        f"Row {row + 1:,} was given **{literal(ours)}**. Without that label, the prediction "
        f"would be **{literal(theirs)}** ({share:.0%} likely)."
    )
    rule, key = partial(settle, project, seen, row), f"{project.id}-{row}"
    with ruling.container(horizontal=True):
        for verb, name in (("Keep", ours), ("Change to", theirs)):
            title, then = f"{verb} {literal(name)}", partial(attempt, rule, name)
            st.button(title, f"{verb}-{key}", on_click=then, disabled=not is_open)
        choose_class(state, f"other-{key}", "Another class", rule, disabled=not is_open)
    now = state.names(state.labels[row])
    ruling.caption("Not ruled on yet." if is_open else f"You ruled: **{literal(now)}**")
