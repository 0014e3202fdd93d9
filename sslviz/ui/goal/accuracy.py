"""This part of the goal's form asks for an accuracy, and forecasts what the usual ones take."""

import streamlit as st

from sslviz.goals.accuracy import AccuracyGoal
from sslviz.goals.forecast import in_words, rounded
from sslviz.goals.statement import right_in_words
from sslviz.log import Change, actions
from sslviz.log.targets import Accuracy
from sslviz.phrases import counted, percent
from sslviz.project import Project, Snapshot
from sslviz.ui import views
from sslviz.ui.goal.kind import Buttons, Kind, ask_share
from sslviz.ui.words import literal

EXAMPLES = (0.9, 0.95, 0.98, 0.99)


def _ask(project: Project, seen: Snapshot, buttons: Buttons) -> list[Change]:
    current = seen.state.target if isinstance(seen.state.target, Accuracy) else None
    if seen.state.has_tags:
        st.caption("To prove one tag alone, choose it above in place of *All tags*.")
    with st.form(f"accuracy-{views.key_of(project)}", border=False):
        right = literal(right_in_words(seen.state))
        share = ask_share(f"Per cent of the rows that must be {right}", current)
        st.caption("  \n".join(f"**{percent(each)}** {_cost(seen, each)}." for each in EXAMPLES))
        return [project.change(actions.SetGoal(Accuracy(share)))] if buttons() else []


def _cost(seen: Snapshot, share: float) -> str:
    batch = AccuracyGoal(seen, Accuracy(share)).batch
    if not batch or batch.answers_left == 0:
        return "takes no more answers"
    if batch.forecast.spare < 0:
        return "is out of reach while so many rows are skipped or disputed"
    if batch.forecast.reads_nearly_all:
        return "takes answering nearly every row"
    if span := batch.forecast.span:
        return f"probably takes {in_words(span, 'more answer')}"
    return f"takes at least {counted(rounded(batch.forecast.fewest_answers), 'answer')}"


KIND = Kind(
    Accuracy,
    "Prove the accuracy",
    "You go on answering on the Label page, where some questions become random checks. They stop "
    "once the checks prove your target.",
    "Your answers will change the predictions again, so a proof will be out of date.",
    _ask,
)
