"""Each kind of goal brings its own words and its own part of the form."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from sslviz.log import Change
from sslviz.log.targets import Target
from sslviz.project import Project, Snapshot

USUAL_SHARE = 0.95

Buttons = Callable[[], bool]
"""It draws the buttons at the end of a form, and tells whether the form was sent."""


class Kind(NamedTuple):
    target: type[Target]
    title: str
    about: str
    if_dropped: str
    ask: Callable[[Project, Snapshot, Buttons], list[Change]]
    """It draws a form that ends in the buttons. Once that is sent, it returns what to do."""


def ask_share(question: str, current: Target | None) -> float:
    """Draw it in a form, which sends the typed number with the click, however soon that follows."""
    usual = round(100 * (current.share if current else USUAL_SHARE), 6)
    per_cent = st.number_input(question, 50.0, 99.99, usual, 1.0, format="%g")
    return round(per_cent / 100, 8)
