"""This part of the Quality tab shows the estimated shares, and lets the owner stop early."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from sslviz.data import table_bytes
from sslviz.data.groups import groups_of
from sslviz.goals import Claim
from sslviz.goals.estimate import Estimate
from sslviz.goals.shares import show_shares
from sslviz.goals.survey import Survey
from sslviz.log import Labeling
from sslviz.project import Project, Snapshot
from sslviz.review.shares import in_words
from sslviz.ui import layout, views
from sslviz.ui.acting import attempt
from sslviz.ui.goal.shares import choose_column
from sslviz.ui.palette import class_colour
from sslviz.ui.words import literal, plot_literal

MOST_CLASSES, MOST_SERIES = 25, 6
"""A plot shows the largest so many classes, or so many if it has groups. The table has them all."""


def offer_to_stop(project: Project, seen: Snapshot) -> None:
    survey = Survey.of(seen)
    if survey.next_look() and any(each.checks for each in survey.running):
        st.button(
            "Stop early and show the shares",
            help="The intervals are then wider, and more so each time that you do this. Do it for "
            "lack of time. You can still go on to the goal, at no extra cost.",
            on_click=lambda: attempt(project.do, show_shares(seen.dataset)),
        )


def show(project: Project, seen: Snapshot, claim: Claim) -> None:
    estimate, key = claim.shares, f"estimate-{views.key_of(project)}"
    if not estimate or not seen.state.classes:
        return
    st.markdown("**The shares,** each with its 95% interval")
    with st.container():
        if claim.caveat:
            st.caption(literal(claim.caveat))
    table = estimate.table().sort_values("share", ascending=False, kind="stable")
    left, right = st.columns(2)
    with left:
        _show_table(table)
        _offer(project, table, "Download the table")
    with right:
        shown = table.head(MOST_CLASSES)
        layout.plot(_by_class(shown, seen.state), key, 90 + 28 * len(shown), toolbar=False)
    with st.columns(4)[0]:
        by = choose_column(seen.dataset, estimate.survey.target.by, f"{key}-by")
    if by is None:
        return
    if problem := groups_of(seen.dataset, by).problem:
        st.error(literal(problem))
        return
    table, (left, right) = estimate.table(by), st.columns(2)
    with left:
        _show_table(table)
        _offer(project, table, "Download the groups")
    with right:
        layout.plot(_by_group(table, seen.state), f"{key}-groups", 340, toolbar=False)
    _compare(estimate, by, list(table.index.unique(0)), key)


def _compare(estimate: Estimate, by: str, groups: list[str], key: str) -> None:
    if len(groups) < 2:
        return
    left, right = st.columns(2)
    with left:
        first, second = st.columns(2)
        one = first.selectbox("Compare", groups, 0, key=f"{key}-one-{by}")
        other = second.selectbox("with", groups, 1, key=f"{key}-other-{by}")
        st.caption(
            "The difference is the first group's share less the second's. If its interval leaves "
            "out 0, the groups differ. Among many comparisons, one in twenty may do so by chance."
        )
    with right:
        if one == other:
            st.caption("Choose two different groups.")
        else:
            _show_table(estimate.difference(by, one, other))


def _show_table(table: pd.DataFrame) -> None:
    st.dataframe(in_words(table), hide_index=True, height="auto")


def _offer(project: Project, table: pd.DataFrame, title: str) -> None:
    flat = table.reset_index(names=["group", table.index.names[-1]][-table.index.nlevels :])
    name = f"{project.name} shares{' by group' * ('group' in flat)}.csv"
    layout.download(title, lambda: table_bytes(flat, "csv"), name, type="tertiary")


def _by_class(table: pd.DataFrame, state: Labeling) -> go.Figure:
    figure = go.Figure(layout={"showlegend": False})
    for place, name in enumerate(table.index):
        own, marker = table.iloc[[place]], _marker(state, name)
        figure.add_scatter(x=own["share"], y=[place], error_x=_bars(own), **marker)
    names = [plot_literal(str(name)[:40]) for name in table.index]
    figure.update_traces(hovertemplate="%{x:.1%}")
    figure.update_yaxes(tickvals=list(range(len(names))), ticktext=names, zeroline=False)
    figure.update_yaxes(range=[len(names) - 0.5, -0.5])
    return figure.update_xaxes(tickformat=".0%", rangemode="tozero", title="Share of the rows")


def _by_group(table: pd.DataFrame, state: Labeling) -> go.Figure:
    figure, groups = go.Figure(), list(table.index.unique(0))
    largest = table["share"].groupby(level=1, sort=False).mean().nlargest(MOST_SERIES).index
    for rank, name in enumerate(largest):
        own, shift = table.xs(name, level=1), 0.5 * ((rank + 0.5) / len(largest) - 0.5)
        places = [place + shift for place in range(len(groups))]
        figure.add_scatter(x=places, y=own["share"], error_y=_bars(own), **_marker(state, name))
    names = [plot_literal(name[:30]) for name in groups]
    figure.update_traces(hovertemplate="%{y:.1%}")
    figure.update_xaxes(tickvals=list(range(len(names))), ticktext=names, zeroline=False)
    figure.update_xaxes(range=[-0.5, len(names) - 0.5], showgrid=False)
    return figure.update_yaxes(tickformat=".0%", rangemode="tozero", title="Share of the group")


def _marker(state: Labeling, name: object) -> dict[str, object]:
    marker = {"color": class_colour(state.by_name[name].colour), "size": 9}
    return {
        "mode": "markers",
        "marker": marker,
        "cliponaxis": False,
        "name": plot_literal(str(name)[:40]),
    }


def _bars(table: pd.DataFrame) -> dict[str, object]:
    share = table["share"]
    return {"array": table["high"] - share, "arrayminus": share - table["low"], "width": 0}
