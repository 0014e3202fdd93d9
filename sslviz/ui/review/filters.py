"""These controls choose rows by their labels."""

from collections.abc import Callable

import streamlit as st

from sslviz.log import Labeling
from sslviz.project.export import Selection

SOURCES = {
    "given": "Given",
    "human": "Given by you",
    "bulk": "Given in bulk",
    "imported": "Given in the file",
    "sample": "Given by the sample",
    "inferred": "Inferred",
    "unreached": "Unreached",
}


def ask_selection(seen: Labeling, key: str) -> Callable[[Labeling], Selection]:
    """The choice holds in any later state too, where its classes may have other names or none."""
    sources = st.multiselect(
        "Source",
        SOURCES,
        None,
        SOURCES.__getitem__,
        f"{key}-source",
        placeholder="Any",
        persist_state="session",
    )
    ids = st.multiselect(
        "Class",
        seen.by_id,
        None,
        lambda id: str(seen.by_id[id].name),
        f"{key}-class",
        placeholder="Any",
        persist_state="session",
    )
    confidence = st.slider(
        "Lowest confidence",
        0.0,
        1.0,
        key=f"{key}-confidence",
        help="The chance that an inferred label is right. Given labels pass.",
        persist_state="session",
    )

    def selection(state: Labeling) -> Selection:
        names = [state.by_id[id].name if id in state.by_id else "" for id in ids]
        return Selection(sources, names, confidence)

    return selection
