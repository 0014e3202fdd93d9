"""This view asks an audit's questions. The browser gets the items, and never the predictions."""

from functools import partial
from typing import Any

import streamlit as st

from sslviz.goals.audit import Audit, under_way
from sslviz.log import Ledger, actions
from sslviz.project import Project
from sslviz.review import auditing
from sslviz.ui import cards, component, workspace
from sslviz.ui.acting import attempt
from sslviz.ui.exchange import Event, Inbox, chosen_class

AHEAD = 12
"""The questions are fixed, so the browser holds this many and need not wait between them."""


def show(project: Project, running: Audit) -> None:
    _, middle, _ = st.columns([1, 3, 1])
    with middle:
        who = workspace.person()
        _exchange(project, running.number, who, _inbox_of_tab(project, who))
        with st.container(horizontal=True):
            st.button(
                "Stop here",
                on_click=attempt,
                args=[auditing.end_audit, project, running.number],
                help="The audit ends with the answers so far, and its result is less exact.",
            )
            if project.dataset.answers is not None and project.tag_id is None:
                title = "Fill in the sample's known answers"
                st.button(
                    title,
                    on_click=attempt,
                    args=[auditing.answer_from_sample, project, running.number],
                )


def _inbox_of_tab(project: Project, who: str) -> Inbox:
    inbox = st.session_state.get("audit-inbox")
    if not inbox or (inbox.project.journal, inbox.who) != (project.journal, who):
        inbox = st.session_state["audit-inbox"] = Inbox(project, who)
    return inbox


@st.fragment
def _exchange(project: Project, number: int, who: str, inbox: Inbox) -> None:
    key = f"audit-{project.id}-{number}"
    message = component.last_message(key) or {}
    receipt = inbox.take(
        message.get("events", []),
        lambda event, log: project.change(partial(_action, number, who, event))(log),
    )
    project.sync()  # It raises if the file can no longer be used.
    ledger = project.ledger
    if not (current := under_way(ledger)) or current.number != number:
        st.rerun()
    scene = {
        "project": project.id,
        "audit": number,
        "ticket": message.get("ticket"),
        "position": ledger.position,
        "field": _field_card(project),
        "classes": cards.class_cards(ledger),
        "questions": [
            cards.blind_card(project.id, project.dataset, row) for row in current.waiting[:AHEAD]
        ],
        "answered": list(current.answers),
        "total": len(current.asked),
    }
    component.show("audit", scene | receipt, key=key)


def _field_card(project: Project) -> dict[str, Any]:
    """About one tag, the field's own question comes before its instructions."""
    field = project.log.ledger(project.field_id)
    card = cards.field_card(field, len(project.log.fields) > 1)
    if (tag := project.ledger.schema.tag) is None:
        return card
    instructions = "\n".join(filter(None, [field.schema.question, field.schema.instructions]))
    return card | {"question": f"Does the tag “{tag}” apply?", "instructions": instructions}


def _action(number: int, who: str, event: Event, ledger: Ledger) -> actions.Action:
    row = event["row"]
    if event["type"] == "undo":
        auditing.check_last_answer(ledger, number, row, who)
        return actions.Undo()
    auditing.check_waiting(ledger, number, row)
    if event["type"] == "skip":
        return actions.skip([row])
    id, new = chosen_class(event, ledger)
    return actions.label([row], [id], new=new)
