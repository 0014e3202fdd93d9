"""An audit that is under way. The browser gets its items, and never the guesses."""

from functools import partial
from typing import Any

import streamlit as st

from sslviz.errors import InputError, StorageError
from sslviz.loop import Ledger, actions
from sslviz.project import Project
from sslviz.review import audit
from sslviz.ui import cards, component
from sslviz.ui.acting import attempt

AHEAD = 12
"""The questions are fixed, so the browser holds this many and need not wait between them."""


def show(project: Project, running: audit.Audit) -> None:
    _, middle, _ = st.columns([1, 3, 1])
    with middle:
        _desk(project, running.number)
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


@st.fragment
def _desk(project: Project, number: int) -> None:
    key = f"audit-{project.id}-{number}"
    receipt = _take(project, number, (component.last_message(key) or {}).get("events", []))
    current, classes = audit.under_way(project.ledger), cards.class_cards(project.ledger)
    if not current or current.number != number:
        st.rerun()
    scene = {
        "audit": key,
        "classes": classes,
        "questions": [
            cards.item_card(project.dataset.item(row)) | {"row": row}
            for row in current.waiting[:AHEAD]
        ],
        "answered": list(current.answers),
        "total": len(current.questions),
    }
    component.show("audit", scene | receipt, key=key)


def _take(project: Project, number: int, events: list[dict[str, Any]]) -> dict[str, Any]:
    """The browser repeats an event until it is acknowledged. One that is not saved waits."""
    done, problem = st.session_state.setdefault("audit-receipts", {}), None
    for event in events:
        if event["sequence"] <= done.get(event["origin"], 0):
            continue
        try:
            origin = actions.Origin(
                actions.AUDIT, sender=event["origin"], sequence=event["sequence"]
            )
            project.do(partial(_action, number, event), origin)
        except InputError as error:
            problem = str(error)
        except StorageError as error:
            problem = f"Not saved. {error} Keep this tab open: it is trying again."
            break
        done[event["origin"]] = event["sequence"]
    return {"acknowledged": done, "problem": problem}


def _action(number: int, event: dict[str, Any], ledger: Ledger) -> actions.Action:
    rows = [event["row"]]
    if event["type"] == "undo":
        audit.check_last_answer(ledger, number, event["row"])
        return actions.Undo()
    audit.check_waiting(ledger, number, rows)
    if event["name"] is None:
        return actions.Skip(rows)
    ids, new = ledger.class_ids([event["name"]])
    return actions.Label(rows, ids, new=new)
