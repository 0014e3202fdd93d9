"""This part of the Classes dialog sets a field's question, and adds, renames and removes fields."""

from collections.abc import Callable

import streamlit as st

from sslviz.data import parse_classes
from sslviz.log import Change, actions
from sslviz.log.fields import add_field
from sslviz.log.schema import LONGEST_NAME
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.ui import views, workspace
from sslviz.ui.cards import usual_question
from sslviz.ui.words import literal

LONGEST_QUESTION, LONGEST_INSTRUCTIONS = 200, 2000
KINDS = {False: "One class for each item", True: "Any number of tags"}

Submit = Callable[[str, Callable[[], None]], None]
"""It draws a form's button, which does something and then closes the dialog."""


def edit_fields(project: Project, submit: Submit) -> None:
    seen, schema, key = project.log.position, project.ledger.schema, f"field-{project.field_id}"
    has_others, typed = len(project.log.fields) > 1, st.session_state

    def do(change: Change) -> None:
        project.journal.do(change, actions.Origin(who=workspace.person()), seen=seen)

    def describe() -> None:
        texts = (typed[f"{key}-{part}"].strip() for part in ("question", "instructions"))
        do(project.change(actions.DescribeField(*texts)))

    def add() -> None:
        listed = typed["new-field-classes"]
        classes = parse_classes(listed) if listed.strip() else {}
        do(add_field(typed["new-field-name"], classes, tags=typed["new-field-kind"]))
        views.keep(project.field(max(project.log.fields)))

    with st.expander("The question and instructions"), st.form("question", border=False):
        usual = usual_question(project.ledger, has_others)
        st.text_input(
            "Question", schema.question, LONGEST_QUESTION, f"{key}-question", placeholder=usual
        )
        st.text_area(
            "Instructions",
            schema.instructions,
            max_chars=LONGEST_INSTRUCTIONS,
            key=f"{key}-instructions",
            placeholder="A few lines that everybody who labels will see above each item",
        )
        submit("Save the question", describe)
    with st.expander("Ask another question about each item"), st.form("new-field", border=False):
        st.caption("Each question is a field, with its own classes, predictions and goal.")
        st.text_input(
            "Name of the new field", "", LONGEST_NAME, "new-field-name", placeholder="urgency"
        )
        st.radio(
            "It takes", KINDS, format_func=KINDS.__getitem__, key="new-field-kind", horizontal=True
        )
        st.text_area("Its classes or tags, one on each line (optional)", key="new-field-classes")
        submit("Add the field", add)
    if has_others:
        with st.expander("Rename or remove this field"), st.form("change-field", border=False):
            st.text_input("Name of this field", schema.title, LONGEST_NAME, f"{key}-name")
            submit(
                "Rename the field",
                lambda: do(project.change(actions.RenameField(typed[f"{key}-name"]))),
            )
            labels = counted(project.ledger.state.given, "given label")
            st.write(
                f"Removing **{literal(schema.title)}** hides its {labels}. Undo brings it back."
            )
            submit("Remove the field", lambda: do(project.change(actions.RemoveField())))
