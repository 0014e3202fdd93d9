"""Downloading the rows with their labels."""

import streamlit as st

from sslviz.data import table_bytes
from sslviz.data.write import check_fits_excel
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.project.export import export_frame
from sslviz.ui import layout
from sslviz.ui.review.filters import ask_selection

FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet", "JSON Lines": ".jsonl"}
PREVIEW_ROWS, PREVIEW_COLUMNS = 10, 12


def show(project: Project) -> None:
    with project.lock:
        dataset, predictions = project.dataset, project.predictions()
    controls, preview = layout.sides()
    with controls:
        suffix = FORMATS[st.radio("Format", FORMATS, horizontal=True)]
        chosen = predictions[ask_selection(project, "export").of(predictions)]
        if suffix == ".xlsx":
            check_fits_excel(export_frame(dataset, chosen))
        st.download_button(
            f"Download {counted(len(chosen), 'row')}",
            lambda: table_bytes(export_frame(dataset, chosen), suffix),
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
        head = export_frame(dataset, chosen.head(PREVIEW_ROWS)).iloc[:, -PREVIEW_COLUMNS:]
        st.dataframe(head.astype("str"), hide_index=True, placeholder="")
        st.caption("The first rows, and the last columns.")
