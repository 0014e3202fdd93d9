"""The goal of accuracy, and the statement that it ends in."""

import streamlit as st

from sslviz.loop.finding import finding_of
from sslviz.loop.proving import Proving, Stage, proving_of
from sslviz.loop.statement import Statement, statement_of
from sslviz.phrases import percent
from sslviz.project import Project
from sslviz.ui import goal, layout, shell
from sslviz.ui.acting import attempt
from sslviz.ui.words import literal


def show(project: Project) -> None:
    project.sync()
    snapshot = project.snapshot()
    proving, statement = proving_of(snapshot), statement_of(snapshot.ledger)
    under_way = proving and proving.stage not in (Stage.proved, Stage.stale)
    finding = finding_of(snapshot.ledger)
    controls, result = layout.sides()
    with controls:
        goal.ask_target(project, snapshot)
    with result:
        if proving and under_way:
            _show_progress(proving)
        if statement:
            show_statement(statement)
            if statement.stale and not under_way:
                target = proving.goal.target if proving else statement.claim.target
                st.button(
                    "Renew the proof", on_click=attempt, args=(goal.set_goal, project, target)
                )
            st.markdown("**How it was proved**")
            st.markdown("\n".join(f"1. {sentence}" for sentence in statement.method))
        if finding:
            st.info(literal(f"{finding.sentence} {finding.assumption}"))
        if not (proving or statement or finding):
            st.info(
                "Nothing is proved yet. Set a goal and keep answering on the Label page. It mixes "
                "in random checks, and stops when it can say how much of the file is right."
            )


def show_statement(statement: Statement) -> None:
    if statement.stale:
        st.warning(f"**Out of date:** ~~{statement.sentence}~~\n\n{statement.stale}")
    else:
        st.success(
            f"**{statement.sentence}**\n\n{statement.assumption}", icon=":material/verified:"
        )


def _show_progress(proving: Proving) -> None:
    aim = f"**Goal: {percent(proving.goal.target)} right.** {proving.headline}"
    st.info(f"{aim}\n\n{proving.note or ''}")
    st.page_link(shell.page("label"), label="Go on answering")
