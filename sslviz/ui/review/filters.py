"""These controls choose rows by their labels."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from sslviz.log import Labeling
from sslviz.project.export import Selection
from sslviz.provenance import GIVEN, INFERRED, PARTIAL, UNREACHED

SOURCES = {
    "given": "Given in any way",
    "human": "Answered",
    "bulk": "Given in bulk",
    "imported": "Imported",
    "sample": "From the sample's answers",
    "inferred": "Predicted",
    "unreached": "No label yet",
}


def ask_selection(seen: Labeling, key: str) -> Callable[[Labeling], Selection]:
    """The choice holds in any later state too, where its classes may have other names or none."""
    offered = SOURCES | {PARTIAL: "Partly given"} if seen.has_tags else SOURCES
    sources = st.multiselect(
        "Source of the label",
        offered,
        None,
        offered.__getitem__,
        f"{key}-source",
        placeholder="Any",
        persist_state="session",
    )
    ids = st.multiselect(
        "Tag" if seen.has_tags else "Class",
        seen.by_id,
        None,
        lambda id: str(seen.by_id[id].name),
        f"{key}-class",
        placeholder="Any",
        filter_mode="contains",
        persist_state="session",
    )
    per_cent = st.slider(
        "Only predictions at least this sure",
        0,
        100,
        format="%d%%",
        key=f"{key}-confidence",
        help="This is sslviz's own estimate that a prediction is right. Given labels always pass.",
        persist_state="session",
    )

    def selection(state: Labeling) -> Selection:
        names = [state.by_id[id].name if id in state.by_id else "" for id in ids]
        return Selection(sources, names, per_cent / 100)

    return selection


def composition(predictions: pd.DataFrame) -> str:
    """Say where the rows' labels come from, as in "12 with a given label, 228 predicted"."""
    kinds = {
        "with a given label": GIVEN,
        "partly given": [PARTIAL],
        "predicted": [source for source in INFERRED if source != PARTIAL],
        "with no label yet": [UNREACHED],
    }
    counts = {words: predictions["source"].isin(sources).sum() for words, sources in kinds.items()}
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
