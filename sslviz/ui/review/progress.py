"""Rows by class and source, and whether more answers still change anything."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.project.progress import changes_by_answer, rows_by_class
from sslviz.ui import layout
from sslviz.ui.palette import CLASS_COLOURS
from sslviz.ui.review.filters import SOURCES

RECENT, DRAWN = 10, 60
SETTLED = 0.002
"""Answers that change less than this share of the rows hardly move the result."""


def show(project: Project) -> None:
    with project.lock:
        counts, changes = rows_by_class(project.loop), changes_by_answer(project.history)
        rows, given = len(project.dataset), project.loop.given
    if not given:
        layout.need_labels("Nothing is labeled yet.")
        return
    inferred = int(counts["inferred"].sum())
    with st.container(horizontal=True):
        st.metric("Given", f"{given:,}")
        st.metric("Inferred", f"{inferred:,}")
        st.metric(
            "Unreached",
            f"{rows - given - inferred:,}",
            help="No chain of neighbours joins these rows to a label, so they have no class.",
        )
    left, right = st.columns(2, gap="large")
    with left:
        _show_classes(counts)
    with right:
        _show_changes(changes, rows)


def _show_classes(counts: pd.DataFrame) -> None:
    st.markdown("**Rows in each class**")
    table = counts.loc[:, counts.any()].rename(columns=SOURCES).rename_axis("Class")
    total = counts.sum(axis=1)
    bar = st.column_config.ProgressColumn(format="%d", max_value=int(total.max()))
    st.dataframe(table.assign(All=total), column_config={"All": bar}, height="auto")


def _show_changes(changes: list[int], rows: int) -> None:
    st.markdown("**Rows that each answer changed**")
    if not changes:
        st.caption("No question has been answered yet.")
        return
    drawn, recent = changes[-DRAWN:], changes[-RECENT:]
    bars = go.Bar(
        x0=len(changes) - len(drawn) + 1,
        y=drawn,
        marker_color=CLASS_COLOURS[0],
        hovertemplate="Answer %{x}: %{y:,}<extra></extra>",
    )
    layout.plot(go.Figure(bars).update_xaxes(title="Answer"), "changes", 300, toolbar=False)
    mean = sum(recent) / len(recent)
    advice = (
        "The result has settled, which is not the same as being right: an audit tells that."
        if len(recent) == RECENT and mean < SETTLED * rows
        else "More answers are still likely to pay."
    )
    st.markdown(
        f"The last {counted(len(recent), 'answer')} changed {mean:,.1f} rows on average. {advice}"
    )
