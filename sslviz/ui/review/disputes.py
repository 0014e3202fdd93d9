"""This list has the rows that people answered differently, for the owner to rule on."""

from collections.abc import Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sslviz.log.annotations import Kind
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import correct
from sslviz.review.team import votes
from sslviz.ui.review.cases import Case, show_cases
from sslviz.ui.words import literal


def show(project: Project, seen: Snapshot, side: DeltaGenerator) -> None:
    state, rows = seen.state, seen.state.consensus.disputed

    def case_of(row: int) -> Case:
        said = sorted(votes(state, row).items(), key=lambda vote: str(vote[0]))
        return Case(
            f"The answers differ. For now it is **{literal(state.names(state.labels[row]))}**.",
            {name: f"**{literal(name)}**, as {literal(', '.join(who))} said" for name, who in said},
        )

    def rule(row: int, name: Hashable) -> None:
        correct(project, seen, [row], name, "settled", Kind.ruling)

    side.caption(
        "Until you rule on a dispute, the row takes the class that wins the vote, and a proof "
        "counts it as wrong."
    )
    st.markdown(
        f"People disagree on **{counted(len(rows), 'row')}**."
        if len(rows)
        else "No dispute is open."
    )
    show_cases(seen, f"disputes-{project.id}", rows, case_of, rule)
