"""This module puts the Label page's class chooser among Streamlit's own widgets.

Typing filters the classes. Enter takes a name that is typed in full. Where a new class may be
added, part of a name takes a second Enter, since it could be meant as either.
"""

import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from sslviz.log import Ledger
from sslviz.log.classes import Name
from sslviz.ui import component
from sslviz.ui.acting import attempt
from sslviz.ui.cards import class_cards


class Choice(NamedTuple):
    name: Name
    id: int | None = None
    """It is None for a class that is yet to be added."""


def choose_class(
    title: str, ledger: Ledger, *, key: str, start: int | None = None, adds: bool = False
) -> Choice | None:
    """Draw a box for a class that a button will act on, and return the class that it shows.

    It begins with the class whose ID is `start`. A button's callback should ask `shown_in`,
    since a quick click arrives before the page is redrawn.
    """
    choice = shown_in(key, ledger, start)
    _show(title, ledger, key, choice and str(choice.name), adds=adds, acts=False)
    return choice


def shown_in(key: str, ledger: Ledger, start: int | None = None) -> Choice | None:
    """Return the class that the box of `choose_class` shows, or None if its text names none."""
    message = component.last_message(key)
    return _choice({"class": start} if message is None else message, ledger)


def give_class(
    prompt: str,
    ledger: Ledger,
    chosen: Callable[[Name], object],
    *,
    key: str,
    disabled: bool = False,
) -> None:
    """Draw a box that calls `chosen` with a known or a new class's name at once, and empties.

    `chosen` runs as a callback, and `acting.show_refusal` shows its refusal.
    """

    def take() -> None:
        message = st.session_state[key]["message"]
        if message and (choice := _choice(message, ledger)):
            attempt(chosen, choice.name)

    _show(prompt, ledger, key, None, on_message=take, adds=True, acts=True, disabled=disabled)


def _show(
    title: str,
    ledger: Ledger,
    key: str,
    shown: str | None,
    on_message: Callable[[], None] = lambda: None,
    **options: bool,
) -> None:
    data = {"title": title, "classes": class_cards(ledger), "shown": shown or "", **options}
    component.show("chooser", data, key=key, on_message=on_message)


def _choice(message: dict[str, Any], ledger: Ledger) -> Choice | None:
    if "class" in message:
        known = ledger.state.by_id.get(message["class"])
        return known and Choice(known.name, known.id)
    name = unicodedata.normalize("NFC", str(message.get("name", ""))).strip()
    return Choice(name) if name else None
