"""This module shows an item, and the choice of its class, in Streamlit's own widgets."""

import unicodedata
from collections.abc import Callable

import streamlit as st

from sslviz.data import Item
from sslviz.log import Labeling
from sslviz.ui.acting import attempt
from sslviz.ui.cards import item_card
from sslviz.ui.words import literal

LONG_TEXT, TEXT_HEIGHT = 900, 260
"""A text of more characters scrolls in a box of this height."""


def show_item(item: Item, width: int) -> None:
    """`width` is that of a picture."""
    card = item_card(item)
    if card["picture"]:
        st.image(card["picture"], width=width)
    elif (text := card["text"]) is not None:
        height = TEXT_HEIGHT if len(text) > LONG_TEXT else "content"
        st.container(height=height, border=False).text(text or "(empty)")  # type: ignore[arg-type]
    else:
        st.caption(literal(", ".join(f"{name}: {value}" for name, value in card["fields"])))


def choose_class(
    state: Labeling, key: str, prompt: str, chosen: Callable[[str], object], disabled: bool = False
) -> None:
    """Draw a box that calls `chosen` with a known or a new class's name, and empties."""

    def take() -> None:
        typed, st.session_state[key] = st.session_state[key], None
        if typed is not None:
            new = unicodedata.normalize("NFC", typed.strip())
            attempt(chosen, typed if typed in state.by_name else new)

    st.selectbox(
        prompt,
        [each.name for each in state.classes],
        None,
        key=key,
        on_change=take,
        placeholder=prompt,
        disabled=disabled,
        label_visibility="collapsed",
        accept_new_options=True,
        filter_mode="contains",
    )
