"""This part of the Quality tab shows which learners, columns and words make the predictions."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from sslviz.learners.fit import LEARNERS
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project, Snapshot
from sslviz.review.learners import carried_by, column_shares, telling_words, weights_by_answers
from sslviz.review.tally import changes_by_answer
from sslviz.ui import jobs, layout, views
from sslviz.ui.palette import CLASS_COLOURS, class_colour
from sslviz.ui.review import scales
from sslviz.ui.words import literal, plot_literal

MOST_BARS, HEIGHT = 12, 300
RECENT_ANSWERS, DRAWN_ANSWERS = 10, 60
METHODS = (
    "sslviz combines several learners. *Similar items* is harmonic propagation, *rules on columns* "
    "is a random forest, and *patterns in the answers* is kernel ridge regression. A learner "
    "counts for more the better it predicts answers that are hidden from it."
)


class Findings(NamedTuple):
    weights: pd.DataFrame
    trusts: pd.DataFrame
    columns: pd.Series
    words: dict[str, str]


def show(project: Project, snapshot: Snapshot) -> None:
    labels, is_one_tag = snapshot.state.labels, snapshot.state.tag is not None
    if snapshot.state.has_tags:
        st.caption("Choose one tag at the top, to see which words or columns point to it.")
        return
    if len(np.unique(labels[labels >= 0])) < 2:
        once = (
            "some rows have the tag and others lack it" if is_one_tag else "two classes have labels"
        )
        layout.need_labels(f"This can be shown once {once}.")
        return
    key = "learners", views.key_of(project), project.path
    job = jobs.find(key)
    if not job or (job.interim != snapshot.position and not job.running):
        job = jobs.start(key, partial(_find, project), snapshot.position)
    st.markdown(f"**{literal(carried_by(snapshot.setup))}**")
    st.caption(METHODS)
    job.wait(0.5)
    layout.follow(job, "learners", "Cancelled. It starts again after your next answer.")
    if (found := job.result) and is_one_tag:
        _show_what_matters(found)
    elif found:
        left, right = st.columns(2, gap="large")
        with left:
            _show_what_matters(found)
            _show_changes(changes_by_answer(snapshot.ledger, project.worker.outcomes))
        with right:
            _show_weights(found)
    with st.expander("Length scales, a textbook method"):
        scales.show(project, snapshot)


def _find(project: Project, progress: Progress) -> Findings:
    snapshot = project.settled()
    history = weights_by_answers(snapshot, progress) if snapshot.fit else (pd.DataFrame(),) * 2
    words = {
        str(snapshot.state.by_id[id].name): ", ".join(its)
        for id, its in telling_words(snapshot).items()
    }
    return Findings(*history, column_shares(snapshot), words)


def _show_weights(found: Findings) -> None:
    st.markdown("**How much each learner counted, as the labels grew**")
    if found.weights.empty:
        st.caption(
            "The learners are weighed once there are about a dozen labels. That never happens if, "
            "in Settings, *Learn from the labels* is off or the rule is *Plain*."
        )
        return
    layout.plot(_stacked(found.weights), "weights", HEIGHT, toolbar=False)
    if len(found.trusts.columns):
        st.markdown("**How far the class names and guesses were trusted**")
        layout.plot(_stacked(found.trusts), "trusts", HEIGHT * 2 // 3, toolbar=False)


def _stacked(shares: pd.DataFrame) -> go.Figure:
    figure, counts = go.Figure(), [f"{count:,}" for count in shares.index]
    for place, (name, kind) in enumerate(LEARNERS.items()):
        if name in shares:
            look = {"name": kind.title.capitalize(), "marker_color": class_colour(place)}
            figure.add_bar(x=counts, y=shares[name], **look)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    figure.update_xaxes(title="Labels", type="category")
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02])
    return figure.update_layout(barmode="stack", legend=legend, showlegend=True)


def _show_what_matters(found: Findings) -> None:
    if len(found.columns):
        st.markdown("**The columns that the learners rely on**")
        top = found.columns.iloc[:MOST_BARS][::-1]
        bars = go.Bar(x=top, orientation="h", marker_color=CLASS_COLOURS[0])
        figure = go.Figure(bars.update(hovertemplate="%{x:.0%}<extra></extra>"))
        names = [plot_literal(name[:40]) for name in top.index]
        figure.update_yaxes(tickvals=list(range(len(top))), ticktext=names)
        layout.plot(figure.update_xaxes(tickformat=".0%"), "columns", HEIGHT, toolbar=False)
    if found.words:
        st.markdown("**The words that point most to each class**")
        table = pd.DataFrame({"Class": list(found.words), "Words": list(found.words.values())})
        st.dataframe(table, hide_index=True, height="auto")
    if not len(found.columns) and not found.words:
        st.caption("These items are compared as a whole, so no column or word stands out.")


def _show_changes(changes: list[int]) -> None:
    if not changes:
        return
    st.markdown("**Predictions that each answer changed**")
    drawn, recent = changes[-DRAWN_ANSWERS:], changes[-RECENT_ANSWERS:]
    bars = go.Bar(
        x0=len(changes) - len(drawn) + 1,
        y=drawn,
        marker_color=CLASS_COLOURS[0],
        hovertemplate="Answer %{x}: %{y:,}<extra></extra>",
    )
    figure = go.Figure(bars).update_xaxes(title="Answer")
    layout.plot(figure, "changes", HEIGHT * 2 // 3, toolbar=False)
    st.caption(
        f"The last {counted(len(recent), 'answer')} changed {sum(recent) / len(recent):,.1f} "
        "predictions on average. Predictions that no longer change may still be wrong."
    )
