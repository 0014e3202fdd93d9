"""This form sets a goal of accuracy, on the Label page and on the Review page alike."""

import streamlit as st

from sslviz.goals.accuracy import AccuracyGoal
from sslviz.goals.forecast import in_words, rounded
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.phrases import counted, percent
from sslviz.project import Project, Snapshot
from sslviz.ui import workspace

USUAL_TARGET = 0.95
EXAMPLES = (0.9, 0.95, 0.98, 0.99)


def ask_target(project: Project, snapshot: Snapshot) -> None:
    """Setting or dropping the goal reruns the page."""
    goal = snapshot.state.target
    current = goal.share if isinstance(goal, Accuracy) else None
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


def set_goal(project: Project, share: float | None) -> None:
    target = None if share is None else Accuracy(share)
    project.do(actions.SetGoal(target), actions.Origin(who=workspace.person()))


def _cost(snapshot: Snapshot, share: float) -> str:
    batch = AccuracyGoal(snapshot, Accuracy(share)).batch
    if not batch or batch.answers_left == 0:
        cost = "no more answers"
    elif batch.forecast.spare < 0:
        cost = "too many rows are skipped or disputed"
    elif batch.forecast.reads_nearly_all:
        cost = "nearly every row"
    elif span := batch.forecast.span:
        cost = f"probably {in_words(span, 'more answer')}"
    else:
        cost = f"{counted(rounded(batch.forecast.fewest_answers), 'answer')} or more"
    return f"**{percent(share)}**: {cost}"
