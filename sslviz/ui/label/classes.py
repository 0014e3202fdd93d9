"""This dialog adds, renames, describes, merges and deletes the classes or tags of a field.

Each button is bound to the class and the ledger that were on screen when it was drawn.
"""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from sslviz.data import parse_classes, read_classes
from sslviz.errors import InputError
from sslviz.log import Intent, Ledger, actions, add_classes
from sslviz.log.classes import LabelClass
from sslviz.log.conflicts import Conflict
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.ui import chooser, views, workspace
from sslviz.ui.acting import attempt, show_refusal
from sslviz.ui.label.fields import edit_fields
from sslviz.ui.words import literal

_CHOSEN, _TARGET, _DONE = "class-chosen", "class-target", "class-done"


@dataclass(frozen=True)
class _Screen:
    project: Project
    ledger: Ledger

    @property
    def noun(self) -> str:
        return "tag" if self.ledger.schema.has_tags else "class"

    @property
    def nouns(self) -> str:
        return "tags" if self.ledger.schema.has_tags else "classes"

    def do(self, action: actions.Action | Intent) -> None:
        self.project.do(action, actions.Origin(who=workspace.person()), seen=self.ledger.position)

    def submit(self, title: str, change: Callable[[], None], **options: Any) -> None:
        """Draw a form's button, which closes the dialog unless `change` is refused."""

        def change_and_close() -> None:
            change()
            st.session_state[_DONE] = True

        st.form_submit_button(title, on_click=attempt, args=[change_and_close], **options)

    def submit_about(self, title: str, action: Callable[[int], actions.Action | Intent]) -> None:
        """Draw a button that acts on the class that the box shows when it is pressed."""
        self.submit(title, lambda: self.do(action(self.shown_in(_CHOSEN))))

    def shown_in(self, key: str) -> int:
        if (
            not (choice := chooser.shown_in(f"{key}-{self.project.field_id}", self.ledger))
            or choice.id is None
        ):
            raise InputError("Choose a class from the list first.")
        return choice.id

    def choose(self, title: str, key: str) -> LabelClass | None:
        choice = chooser.choose_class(title, self.ledger, key=f"{key}-{self.project.field_id}")
        return self.ledger.state.by_name.get(choice.name) if choice else None


@st.dialog("Classes", width="medium", on_dismiss="rerun")
def edit_classes(project: Project) -> None:
    if st.session_state.pop(_DONE, False):
        st.rerun()
    project = views.choose(project, key="classes", with_tags=False)
    screen = _Screen(project, project.ledger)
    show_refusal()
    adding, changing = st.columns(2, gap="medium")
    with adding, st.form("add-classes", border=False):
        _add(screen)
    edit_fields(project, screen.submit)
    if screen.ledger.state.classes:
        with changing:
            chosen = screen.choose(f"Change a {screen.noun}", _CHOSEN)
            for (title, change), tab in zip(CHANGES.items(), st.tabs(list(CHANGES)), strict=True):
                with tab, st.form(f"class-{title}", border=False):
                    change(screen, chosen)


def _add(screen: _Screen) -> None:
    example = "refund: wants money back\nlost card\nother"
    st.text_area(f"New {screen.nouns}, one on each line", key="class-list", placeholder=example)
    st.file_uploader(
        "Or a file that lists them",
        key="class-file",
        help="A text file, or a table with the columns name and description. "
        "A class that exists already takes the new description.",
    )

    def add() -> None:
        text, file = st.session_state["class-list"], st.session_state["class-file"]
        listed = read_classes(file.getvalue(), name=file.name) if file else {}
        known = [str(name) for name in screen.ledger.state.by_name]
        _take_list(screen, listed | (parse_classes(text, known) if text.strip() else {}))

    screen.submit("Add", add)


def _take_list(screen: _Screen, listed: Mapping[str, str]) -> None:
    known = {str(each.name): each for each in screen.ledger.state.classes}
    new = {name: description for name, description in listed.items() if name not in known}
    described = {
        known[name].id: description
        for name, description in listed.items()
        if name in known and description not in ("", known[name].description)
    }
    if not new and not described:
        raise InputError("None of these is new." if listed else "Type or upload some classes.")
    if described:
        screen.do(actions.DescribeClasses(list(described), list(described.values())))
    if new:
        screen.do(add_classes(new))


def _rename(screen: _Screen, chosen: LabelClass | None) -> None:
    typed = _field(st.text_input, "New name", chosen and str(chosen.name), chosen)
    screen.submit_about("Rename", lambda id: actions.RenameClass(id, typed(id)))


def _describe(screen: _Screen, chosen: LabelClass | None) -> None:
    typed = _field(st.text_area, "What belongs in it", chosen and chosen.description, chosen)
    screen.submit_about("Save", lambda id: actions.DescribeClasses([id], [typed(id)]))


def _merge(screen: _Screen, chosen: LabelClass | None) -> None:
    screen.choose("Move its labels into", _TARGET)

    def merge(id: int) -> actions.MergeClasses:
        if (into := screen.shown_in(_TARGET)) == id:
            raise InputError("Choose another class to move its labels into.")
        return actions.MergeClasses([id], into)

    screen.submit_about("Merge", merge)


def _delete(screen: _Screen, chosen: LabelClass | None) -> None:
    def given(ledger: Ledger, id: int) -> int:
        return ledger.state.class_sizes.get(id, 0)

    def delete(id: int) -> Intent:
        def intent(ledger: Ledger) -> actions.DeleteClass:
            if given(ledger, id) > given(screen.ledger, id):
                raise Conflict("That class has got more labels meanwhile.")
            return actions.DeleteClass(id)

        return intent

    if chosen:
        labels = counted(given(screen.ledger, chosen.id), "given label")
        st.write(
            f"**{literal(chosen.name)}** and its {labels} will be deleted. Undo brings them back."
        )
    else:
        st.write("Choose the class above.")
    screen.submit_about("Delete", delete)


def _field(
    widget: Callable[..., object], title: str, text: str | None, chosen: LabelClass | None
) -> Callable[[int], str]:
    """Draw a box that starts anew with each class. The function gives its text for that class."""
    key = f"class-{title}-{chosen and (chosen.id, chosen.origins)}"
    widget(title, text or "", key=key, disabled=not chosen)

    def typed(id: int) -> str:
        if not chosen or id != chosen.id:
            raise Conflict("Another class was chosen meanwhile.")
        return " ".join(unicodedata.normalize("NFC", st.session_state[key]).split())

    return typed


CHANGES = {"Rename": _rename, "Describe": _describe, "Merge": _merge, "Delete": _delete}
