"""This view sets the goal of accuracy, and shows what has been proved."""

import streamlit as st

from sslviz.goals import Claim, Stage
from sslviz.project import Project
from sslviz.ui import goal, layout, shell
from sslviz.ui.acting import attempt
from sslviz.ui.words import literal


def show(project: Project) -> None:
    snapshot = project.snapshot()
    status, claims = snapshot.goals.status(), snapshot.goals.claims()
    controls, result = layout.sides()
    with controls:
        goal.ask_target(project, snapshot)
    with result:
        if status and status.remedy == "renew":
            st.button(
                "Renew the proof", on_click=attempt, args=(goal.set_goal, project, status.target)
            )
        elif status and status.stage != Stage.proved:
            said = [
                f"**{literal(status.title)}.** {literal(status.headline)}",
                literal(status.note or ""),
            ]
            st.info("\n\n".join(said))
            st.page_link(shell.page("label"), label="Go on answering")
        for claim in claims:
            show_claim(claim)
            st.markdown("\n".join(f"1. {sentence}" for sentence in claim.method))
        if not (status or claims):
            st.info(
                "Nothing is proved yet. Set a goal and keep answering on the Label page. It mixes "
                "in random checks, and stops when it can say how much of the file is right."
            )


def show_claim(claim: Claim) -> None:
    sentence = literal(claim.sentence)
    if claim.caveat:
        st.warning(f"**{literal(claim.caveat)}**\n\n{claim.title}: {sentence}")
    else:
        st.success(f"**{sentence}**\n\n{claim.assumption}", icon=":material/verified:")
