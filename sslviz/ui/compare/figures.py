"""This module draws the plots of the Compare page."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from sslviz.arrays import Array
from sslviz.experiments.verdicts import bands
from sslviz.models import Losses
from sslviz.store.runs import Run, score_table
from sslviz.ui.compare.disagreement import Disagreement
from sslviz.ui.palette import CLASS_COLOURS, UNREACHED, class_colour
from sslviz.ui.words import plot_literal

TERMS = ("Labels", "Graph (γ)", "Entropy (κ)", "Weights (λ)")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
MOST_IN_LEGEND = 20


def losses_figure(losses: Sequence[Losses], *, validating: bool = False) -> go.Figure:
    """Plot each term of the loss in its own panel, since they differ by orders of magnitude."""
    terms = np.array(losses, float).reshape(-1, len(TERMS)).T
    titles = [
        f"{title}: off" if len(term) and not term.any() else title
        for title, term in zip(TERMS, terms, strict=True)
    ]
    figure = make_subplots(1, len(TERMS), subplot_titles=titles, horizontal_spacing=0.07)
    line = {"color": UNREACHED if validating else CLASS_COLOURS[0], "width": 1.5}
    for column, (title, term) in enumerate(zip(TERMS, terms, strict=True), 1):
        hover = "Epoch %{x}: %{y:.3g}<extra></extra>"
        trace = go.Scatter(y=term, x0=1, name=title, mode="lines", line=line, hovertemplate=hover)
        figure.add_trace(trace, 1, column)
        if not term.any():
            figure.update_yaxes(range=[0, 1], tickvals=[0], row=1, col=column)
    figure.update_annotations(font_size=13)
    figure.update_xaxes(fixedrange=True, showticklabels=not validating, nticks=4, tickangle=0)
    figure.update_yaxes(fixedrange=True, rangemode="tozero", nticks=4, exponentformat="e")
    return figure.update_layout(showlegend=False)


def scores_figure(
    runs: Sequence[Run], titles: Mapping[str, str], x_title: str, *, log: bool
) -> go.Figure:
    """Plot a colour for each series and a dash for each run, with a band around each curve."""
    figure, colours = go.Figure(), {name: class_colour(i) for i, name in enumerate(titles)}
    for run, dash in zip(reversed(runs), cycle(DASHES)):
        points = bands(score_table(run.scores)) if run.scores else pd.DataFrame()
        for series in (name for name in titles if name in points.index):
            name = titles[series] + (f", run {run.number}" if len(runs) > 1 else "")
            for part, trace in enumerate(_curve(points.loc[series], name, colours[series], dash)):
                # By its uid, a curve that the user has hidden stays hidden while others arrive.
                figure.add_trace(trace.update(uid=f"{series}-{run.number}-{part}"))
    ticks = sorted({score.labels for run in runs for score in run.scores})
    figure.update_xaxes(title=x_title, type="log" if log else "linear", tickvals=ticks)
    figure.update_yaxes(title="Accuracy", tickformat=".1~%", maxallowed=1.005)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    return figure.update_layout(legend=legend, showlegend=True)


def disagreement_figure(
    disagreement: Disagreement, places: Array, numbers: Mapping[Hashable, int]
) -> go.Figure:
    """Plot the rows at their `places` (n, 2). `numbers` maps each class to its colour's number."""
    agreed, differing = disagreement.drawn()
    inferred, model = disagreement.predictions["label"].to_numpy(object), disagreement.model

    def dots(rows: Array, **style: object) -> go.Scatter:
        return go.Scatter(x=places[rows, 0], y=places[rows, 1], mode="markers", **style)

    def colours(names: Array) -> list[str]:
        return [class_colour(numbers[name]) for name in names]

    faint = {"size": 5, "opacity": 0.3, "color": colours(inferred[agreed])}
    ring = {"width": 2.5, "color": colours(model[differing])}
    notes = [
        f"Row {row + 1:,}<br>Project: {plot_literal(inferred[row])}"
        f"<br>Model: {plot_literal(model[row])}"
        for row in differing
    ]
    bold = {"size": 10, "color": colours(inferred[differing]), "line": ring}
    figure = go.Figure(
        [
            dots(agreed, name="Agreed", marker=faint, hoverinfo="skip", showlegend=False),
            dots(
                differing,
                name="Disputed",
                marker=bold,
                text=notes,
                hoverinfo="text",
                showlegend=False,
            ),
        ]
    )
    for name, number in list(numbers.items())[:MOST_IN_LEGEND]:
        key = {"size": 9, "color": class_colour(number)}
        figure.add_scatter(
            x=[None], y=[None], mode="markers", marker=key, name=plot_literal(str(name)[:30])
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return figure.update_layout(legend={"itemclick": False, "itemdoubleclick": False})


def _curve(points: pd.DataFrame, name: str, colour: str, dash: str) -> list[go.Scatter]:
    x = points.index.to_list()
    band = go.Scatter(
        x=x + x[::-1],
        y=[*points["low"], *points["high"].iloc[::-1]],
        mode="lines",
        fill="toself",
        fillcolor=colour,
        opacity=0.15,
        line={"color": colour, "width": 8 if len(x) == 1 else 0},
        hoverinfo="skip",
        legendgroup=name,
        showlegend=False,
    )
    line = go.Scatter(
        x=x,
        y=points["mean"].to_list(),
        name=name,
        legendgroup=name,
        mode="lines+markers",
        line={"color": colour, "dash": dash},
        customdata=points[["low", "high", "count"]].to_numpy().tolist(),
        hovertemplate=f"{name}<br>%{{y:.1%}} at %{{x}} labels<br>%{{customdata[0]:.1%}} to "
        "%{customdata[1]:.1%}, seeds: %{customdata[2]}<extra></extra>",
    )
    return [band, line]
