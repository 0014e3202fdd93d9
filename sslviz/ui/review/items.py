"""This module shows an item in Streamlit's own widgets."""

import streamlit as st

from sslviz.data import Item
from sslviz.table import clips
from sslviz.ui.cards import words_card
from sslviz.ui.media import picture_of
from sslviz.ui.words import literal

LONG_TEXT, TEXT_HEIGHT = 900, 260
"""A text of more characters scrolls in a box of this height."""


def show_item(item: Item, width: int) -> None:
    """`width` is that of a picture."""
    card = words_card(item)
    if item.sound == clips.MISSING:
        st.caption("No sound")
    elif picture := picture_of(item):
        st.image(picture, width="stretch" if item.sound else width)
        if item.sound:
            st.audio(clips.as_wav(item.sound))
    elif (text := card["text"]) is not None:
        height = TEXT_HEIGHT if len(text) > LONG_TEXT else "content"
        st.container(height=height, border=False).text(text or "(empty)")  # type: ignore[arg-type]
        if card["original"]:
            st.popover("Original", type="tertiary").text(card["original"])
    else:
        cells = (f":gray[{literal(name)}] {literal(cell)}" for name, cell in card["fields"] if cell)
        st.markdown(f":small[{' · '.join(cells) or '(empty)'}]")
