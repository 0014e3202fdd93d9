"""This list has the given labels that the others contradict, each to keep or to change."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import doubts_of, given_labels, settle, unsettled
from sslviz.ui import layout, views
from sslviz.ui.review.cases import Case, show_cases
from sslviz.ui.words import literal


class _Found:
    """These doubts are kept while only their own rows change, so settling one moves no other."""

    def __init__(self, project: Project, seen: Snapshot) -> None:
        self.doubts, self._about = doubts_of(seen), self._basis(project, seen)
        self._others = ~np.isin(seen.graph.node_of, seen.graph.node_of[self.doubts.rows])
        self._labels = given_labels(seen.state)[self._others]

    def holds_for(self, project: Project, now: Snapshot) -> bool:
        return (
            self._basis(project, now) == self._about
            and np.array_equal(given_labels(now.state)[self._others], self._labels)
            and (now.state.has_tags or set(self.doubts.rival.tolist()) <= set(now.state.by_id))
        )

    @staticmethod
    def _basis(project: Project, seen: Snapshot) -> object:
        state = seen.state
        tags = list(state.by_id) if state.has_tags else None
        return views.key_of(project), state.additions, state.settings, tags


def show(project: Project, seen: Snapshot, side: DeltaGenerator) -> None:
    state = seen.state
    side.caption(
        "sslviz hides each given label in turn, and predicts it from the others. A right label can "
        "be listed too, if its item is rare or borderline"
        + (", or if it corrects a guess." if "guesses" in seen.setup.trusts else ".")
    )
    if np.count_nonzero(np.unique(given_labels(state)) >= 0) < 2:
        once = "two classes have some"
        if state.is_about_tags:
            once = "some rows have a tag and others lack it"
        layout.need_labels(f"sslviz can look for wrong labels once {once}.")
        return
    found = st.session_state.get("doubts")
    if not (found and found.holds_for(project, seen)):
        if seen.refitting:
            st.info("The list will appear once sslviz has learned from the latest answers.")
            return
        with st.spinner("Checking each label against the others"):
            found = st.session_state["doubts"] = _Found(project, seen)
    doubts = unsettled(state, found.doubts)

    def case_of(view: Snapshot, row: int) -> Case:
        tag = state.by_name[view.state.tag].id if state.has_tags else -1
        [place] = np.flatnonzero((doubts.rows == row) & (doubts.tags == tag))
        given, rival = view.state.names(doubts.given[place]), view.state.names(doubts.rival[place])
        sure = "" if state.is_about_tags else f" ({doubts.share[place]:.0%} sure)"
        return Case(
            f"Its label is **{literal(given)}**. Without that, sslviz would predict "
            f"**{literal(rival)}**{sure}.",
            {given: f"Keep {literal(given)}", rival: f"Change to {literal(rival)}"},
        )

    count = counted(len(doubts.rows), "given label")
    st.markdown(
        f"sslviz disagrees with **{count}**. The clearest cases come first."
        if len(doubts.rows)
        else "No given label needs a second look."
    )
    show_cases(project, seen, "doubts", doubts.rows, case_of, settle, doubts.tags)
