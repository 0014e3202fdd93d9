"""Downloading the rows with their labels."""

from collections.abc import Callable

import streamlit as st

from sslviz.data import table_bytes
from sslviz.data.write import check_fits_excel
from sslviz.loop import Labeling
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.project.export import Selection, export_frame
from sslviz.ui import layout
from sslviz.ui.review.filters import ask_selection

FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet", "JSON Lines": ".jsonl"}
PREVIEW_ROWS, PREVIEW_COLUMNS = 10, 12


def show(project: Project) -> None:
    seen = project.snapshot()
    dataset, predictions = seen.dataset, seen.predictions()
    controls, preview = layout.sides()
    with controls:
        suffix = FORMATS[st.radio("Format", FORMATS, horizontal=True)]
        selection = ask_selection(seen.state, f"export-{project.id}")
        chosen = predictions[selection(seen.state).of(predictions)]
        if suffix == ".xlsx":
            check_fits_excel(export_frame(dataset, chosen))
        st.download_button(
            f"Download {counted(len(chosen), 'row')}",
            lambda: _file(project, selection, suffix),
            f"{project.name} labeled{suffix}",
            "application/octet-stream",
            type="primary",
            on_click="ignore",
            icon=":material/download:",
            disabled=chosen.empty,
        )
    with preview:
        st.markdown(
            "Your rows keep their order and their columns, and gain three: the label, where it "
            "came from, and the confidence of an inferred one."
        )
        head = export_frame(dataset, chosen.head(PREVIEW_ROWS))
        head = head[[*head.columns[-3:], *head.columns[:-3][:PREVIEW_COLUMNS]]]
        st.dataframe(head.astype("str"), hide_index=True, placeholder="")
        st.caption("The first rows. The three new columns come first here, and last in the file.")


def _file(project: Project, selection: Callable[[Labeling], Selection], suffix: str) -> bytes:
    """Made at the click, from the project as it then is."""
    now = project.settled()
    predictions = now.predictions()
    chosen = predictions[selection(now.state).of(predictions)]
    return table_bytes(export_frame(now.dataset, chosen), suffix)
