"""This module shows an item in Streamlit's own widgets."""

import streamlit as st

from sslviz.data import Item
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
        cells = (f":gray[{literal(name)}] {literal(cell)}" for name, cell in card["fields"] if cell)
        st.markdown(f":small[{' · '.join(cells) or '(empty)'}]")
