"""An audit that is under way. The browser gets its items, and never the guesses."""

from functools import partial

import streamlit as st

from sslviz.loop import Ledger, actions
from sslviz.project import Project
from sslviz.review import audit
from sslviz.ui import cards, component, workspace
from sslviz.ui.acting import attempt
from sslviz.ui.exchange import Event, Inbox, labeling

AHEAD = 12
"""The questions are fixed, so the browser holds this many and need not wait between them."""


def show(project: Project, running: audit.Audit) -> None:
    _, middle, _ = st.columns([1, 3, 1])
    with middle:
        who = workspace.person()
        _exchange(project, running.number, who, _inbox_of_tab(project, who))
        with st.container(horizontal=True):
            st.button(
                "Stop here",
                on_click=attempt,
                args=[audit.end_audit, project, running.number],
                help="The result then rests on the answers so far. Stopping because they look "
                "good would flatter it.",
            )
            if project.dataset.answers is not None:
                title = "Answer the rest from the sample"
                st.button(
                    title,
                    on_click=attempt,
                    args=[audit.answer_from_sample, project, running.number],
                )


def _inbox_of_tab(project: Project, who: str) -> Inbox:
    inbox = st.session_state.get("audit-inbox")
    if not inbox or (inbox.project, inbox.who) != (project, who):
        inbox = st.session_state["audit-inbox"] = Inbox(project, who)
    return inbox


@st.fragment
def _exchange(project: Project, number: int, who: str, inbox: Inbox) -> None:
    key = f"audit-{project.id}-{number}"
    message = component.last_message(key) or {}
    receipt = inbox.take(message.get("events", []), partial(_action, number, who))
    project.sync()  # It raises if the file can no longer be used.
    ledger = project.ledger
    if not (current := audit.under_way(ledger)) or current.number != number:
        st.rerun()
    scene = {
        "project": project.id,
        "audit": number,
        "ticket": message.get("ticket"),
        "position": len(ledger),
        "classes": cards.class_cards(ledger),
        "questions": [cards.blind_card(project.dataset, row) for row in current.waiting[:AHEAD]],
        "answered": list(current.answers),
        "total": len(current.questions),
    }
    component.show("audit", scene | receipt, key=key)


def _action(number: int, who: str, event: Event, ledger: Ledger) -> actions.Action:
    rows = [event["row"]]
    if event["type"] == "undo":
        audit.check_last_answer(ledger, number, event["row"], who)
        return actions.Undo()
    audit.check_waiting(ledger, number, rows)
    return actions.Skip(rows) if event["type"] == "skip" else labeling(rows, event, ledger)
