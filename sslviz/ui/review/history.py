"""This view counts the rows by class and source, and how much each answer changed."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.review.tally import changes_by_answer, rows_by_class
from sslviz.ui import layout
from sslviz.ui.palette import CLASS_COLOURS
from sslviz.ui.review.filters import SOURCES

RECENT, DRAWN = 10, 60


def show(project: Project) -> None:
    snapshot = project.snapshot()
    rows, given = snapshot.state.size, snapshot.state.given
    counts = rows_by_class(snapshot)
    inferred = int(counts["inferred"].sum())
    if not given + inferred:
        layout.need_labels("Nothing is labeled yet.")
        return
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
        _show_changes(changes_by_answer(snapshot.ledger, project.journal.outcomes))


def _show_classes(counts: pd.DataFrame) -> None:
    st.markdown("**Rows in each class**")
    table = counts.loc[:, counts.any()].rename(columns=SOURCES).rename_axis("Class")
    total = counts.sum(axis=1)
    bar = st.column_config.ProgressColumn(format="%d", max_value=int(total.max()))
    st.dataframe(table.assign(All=total), column_config={"All": bar}, height="auto")


def _show_changes(changes: list[int]) -> None:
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
    st.markdown(
        f"The last {counted(len(recent), 'answer')} changed {sum(recent) / len(recent):,.1f} rows "
        "on average. That says nothing of how many are right: only random checks do."
    )
