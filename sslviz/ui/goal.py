"""Choosing a goal of accuracy, on the Label page and on the Review page alike."""

import streamlit as st

from sslviz.loop import actions
from sslviz.loop.goals import Accuracy
from sslviz.loop.proving import Proving, rounded
from sslviz.phrases import counted, percent
from sslviz.project import Project, Snapshot
from sslviz.ui import workspace

USUAL_TARGET = 0.95
EXAMPLES = (0.9, 0.95, 0.98, 0.99)


def ask_target(project: Project, snapshot: Snapshot) -> None:
    """Setting or dropping the goal reruns the page."""
    goal = snapshot.state.goal
    current = goal.target if isinstance(goal, Accuracy) else None
    # A form sends the typed number along with the click, however soon that follows.
    with st.form(f"target-{project.id}", border=False):
        per_cent = st.number_input(
            "Prove that at least this many per cent of the rows are right",
            50.0,
            99.99,
            round(100 * (current or USUAL_TARGET), 6),
            1.0,
            format="%g",
        )
        st.caption("  \n".join(_cost(snapshot, target) for target in EXAMPLES))
        with st.container(horizontal=True):
            changed = st.form_submit_button(
                "Change the goal" if goal else "Set the goal", type="primary"
            )
            dropped = goal is not None and st.form_submit_button(
                "Drop the goal",
                help="Answers spread again. A proof then no longer describes the labels.",
            )
    if changed or dropped:
        set_goal(project, round(per_cent / 100, 8) if changed else None)
        st.rerun()


def set_goal(project: Project, target: float | None) -> None:
    project.do(actions.SetGoal(target), actions.Origin(who=workspace.person()))
    project.sync()


def _cost(snapshot: Snapshot, target: float) -> str:
    proving = Proving(snapshot, Accuracy(target))
    if proving.skips_block:
        cost = "too many rows are skipped or disputed"
    elif proving.reads_nearly_all:
        cost = "nearly every row"
    elif proving.answers_left is None:
        cost = f"{counted(rounded(proving.fewest_answers), 'answer')} or more"
    elif proving.answers_left:
        cost = f"about {counted(rounded(proving.answers_left), 'more answer')}"
    else:
        cost = "no more answers"
    return f"**{percent(target)}**: {cost}"
