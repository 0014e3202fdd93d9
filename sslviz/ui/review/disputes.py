"""This list has the rows that people answered differently, for the owner to rule on."""

from collections.abc import Hashable

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sslviz.log.annotations import Kind
from sslviz.log.tagging import Tagging
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import correct
from sslviz.review.team import votes
from sslviz.ui.review.cases import Case, show_cases
from sslviz.ui.words import literal


def show(project: Project, seen: Snapshot, side: DeltaGenerator) -> None:
    state, rows, tags = seen.state, seen.state.consensus.disputed, None
    said = f"People disagree on **{counted(len(rows), 'row')}**."
    if isinstance(state, Tagging):
        places, columns = np.nonzero(state.pairs.disputed)
        rows, tags = state.pairs.rows[places], state.tags[columns]
        said += " Each case is about one of a row's tags."
    takes = (
        "vote decides the tag" if state.is_about_tags else "row takes the class that wins the vote"
    )
    side.caption(f"Until you rule on a dispute, the {takes}, and a proof counts it as wrong.")
    st.markdown(said if len(rows) else "No dispute is open.")
    show_cases(project, seen, "disputes", rows, _case, _rule, tags)


def _case(seen: Snapshot, row: int) -> Case:
    state = seen.state
    said = sorted(votes(state, row).items(), key=lambda vote: str(vote[0]))
    return Case(
        f"The answers differ. For now it is **{literal(state.names(state.labels[row]))}**.",
        {name: f"**{literal(name)}**, as {literal(', '.join(who))} said" for name, who in said},
    )


def _rule(project: Project, seen: Snapshot, row: int, name: Hashable) -> None:
    correct(project, seen, [row], name, "settled", Kind.ruling)
