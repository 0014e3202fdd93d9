"""This module draws the plots of the Compare page."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import cycle, groupby
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from sslviz.arrays import Array
from sslviz.experiments.interactive import Duel
from sslviz.experiments.verdicts import bands
from sslviz.models import Losses
from sslviz.phrases import counted
from sslviz.store.runs import Run, Score, score_table
from sslviz.table.cells import spread
from sslviz.ui.compare.disagreement import MOST_AGREED, MOST_DIFFERING, Disagreement
from sslviz.ui.palette import CLASS_COLOURS, UNREACHED, class_colour
from sslviz.ui.words import plot_literal

TERMS = ("Misfit to the labels", "Neighbours differ (γ)", "Too sure (κ)", "Large weights (λ)")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SERIES_COLOURS = [CLASS_COLOURS[number] for number in (0, 1, 6, 3, 4)] + [UNREACHED]
"""Thin lines in these colours show on a light page and on a dark one."""
OUTCOME_STYLES = list(zip(("triangle-up", "triangle-down", "x"), SERIES_COLOURS, strict=False))
INK = "black"
"""The browser puts the colour of the page's text in its place."""
AROUND, MAP_HEADER = 380, 40
"""In a tall window, a plot grows until so many pixels are left for the rest of the page."""
CROWD = 200
"""Marks are smaller if there are so many."""
MOST_IN_LEGEND = 12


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
        hover = "Pass %{x}: %{y:.3g}<extra></extra>"
        trace = go.Scatter(y=term, x0=1, name=title, mode="lines", line=line, hovertemplate=hover)
        figure.add_trace(trace, 1, column)
        if not term.any():
            figure.update_yaxes(range=[0, 1], tickvals=[0], row=1, col=column)
    figure.update_annotations(font_size=13)
    figure.update_xaxes(fixedrange=True, showticklabels=not validating, nticks=4, tickangle=0)
    figure.update_yaxes(fixedrange=True, rangemode="tozero", nticks=4, exponentformat="e")
    return figure.update_layout(showlegend=False)


def scores_figure(
    runs: Sequence[Run], titles: Mapping[str, str], x_title: str, *, bold: Collection[str] = ()
) -> go.Figure:
    """Plot a colour for each series and a dash for each run.

    If some series are `bold`, the others are thin and have no band, so that all stay readable.
    """

    def is_thin(score: Score) -> bool:
        return score.series not in bold

    figure, colours = go.Figure(), dict(zip(titles, SERIES_COLOURS, strict=False))
    for run, dash in zip(reversed(runs), cycle(DASHES)):
        # The bands rest on the bold series alone, so two of those part where their gap is clear.
        kinds = groupby(sorted(run.scores, key=is_thin), is_thin)
        points = pd.concat([bands(score_table(each)) for _, each in kinds] or [pd.DataFrame()])
        for series in (name for name in titles if name in points.index):
            name = titles[series] + (f", run {run.number}" if len(runs) > 1 else "")
            line = _line(points.loc[series], name, {"color": colours[series], "dash": dash})
            traces = [_band(points.loc[series], name, colours[series]), line]
            if series == next(iter(titles)):  # It is drawn first, and must show beneath an equal.
                line.update(line_width=5, marker_size=12)
            if bold and series not in bold:
                traces = [line.update(line_width=1.2, marker_size=5)]
            for part, trace in enumerate(traces):
                # By its uid, a curve that the user has hidden stays hidden while others arrive.
                uid = f"{series}-{part}" + (f"-{run.number}" if len(runs) > 1 else "")
                figure.add_trace(trace.update(uid=uid, meta={"run": run.number} if bold else None))
    ticks = sorted({score.labels for run in runs for score in run.scores})
    figure.update_xaxes(title=x_title, tickvals=ticks)
    figure.update_yaxes(title="Accuracy", tickformat=".1~%", maxallowed=1.005)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    return figure.update_layout(
        legend=legend,
        showlegend=True,
        modebar_orientation="v",
        margin_r=32,
        meta={"around": AROUND},
    )


def add_ghost(figure: go.Figure, run: Run, series: str, name: str) -> None:
    """Draw an earlier run's curve of `series` faintly, in the first series' colour."""
    points = bands(score_table(run.scores)).loc[series]
    line = _line(points, name, {"color": SERIES_COLOURS[0], "dash": "dot"})
    style = {"opacity": 0.55, "marker_symbol": "circle-open", "meta": {"run": run.number}}
    figure.add_trace(line.update(uid="ghost", **style))
    figure.update_xaxes(tickvals=sorted({*figure.layout.xaxis.tickvals, *points.index.to_list()}))


def duel_figure(duel: Duel, places: Array, answers: Array) -> go.Figure:
    """Plot the rows at their `places` (n, 2). `answers` (n,) are their known classes."""
    figure, marks = go.Figure(), len(duel.labeled) + np.count_nonzero(duel.ssl_mlp != duel.mlp)

    def add(rows: Array, marker: dict[str, Any], **options: Any) -> None:
        x, y = places[rows].T.tolist() if len(rows) else ([None], [None])
        figure.add_scatter(x=x, y=y, mode="markers", marker=marker, **options)

    def mark(name: str, rows: Array, notes: list[str], symbol: str, colour: str) -> None:
        some = spread(len(rows), MOST_DIFFERING)
        marker = {"symbol": symbol, "color": colour, "size": 9 if marks < CROWD else 6}
        text = [
            f"Row {rows[at] + 1:,}<br>Known class: {plot_literal(answers[rows[at]])}{notes[at]}"
            for at in some
        ]
        add(rows[some], marker, name=f"{name} ({len(rows):,})", text=text, hoverinfo="text")

    faint = {"color": UNREACHED, "size": 4, "opacity": 0.35}
    add(spread(len(places), MOST_AGREED), faint, hoverinfo="skip", showlegend=False)
    for (name, mask), style in zip(duel.outcomes.items(), OUTCOME_STYLES, strict=True):
        notes = [
            f"<br>SSL-MLP: {plot_literal(first)}<br>Supervised MLP: {plot_literal(second)}"
            for first, second in zip(duel.ssl_mlp[mask], duel.mlp[mask], strict=True)
        ]
        mark(name, duel.tested[mask], notes, *style)
    mark("Had a label", duel.labeled, [""] * len(duel.labeled), "square-open", INK)
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    legend = {"orientation": "h", "y": 0, "yanchor": "top", "itemsizing": "constant"}
    return figure.update_layout(
        legend=legend, margin={"t": 0}, meta={"around": AROUND + MAP_HEADER}
    )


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

    faint = {"size": 5, "opacity": 0.5, "color": colours(inferred[agreed])}
    ring = {"width": 2.5, "color": colours(model[differing])}
    notes = [
        f"Row {row + 1:,}<br>Project's prediction: {plot_literal(inferred[row])}"
        f"<br>Model's prediction: {plot_literal(model[row])}"
        for row in differing
    ]
    bold = {"size": 10, "color": colours(inferred[differing]), "line": ring}
    figure = go.Figure(
        [
            dots(agreed, name="Agreed", marker=faint, hoverinfo="skip", showlegend=False),
            dots(
                differing,
                name="Differing",
                marker=bold,
                text=notes,
                hoverinfo="text",
                showlegend=False,
            ),
        ]
    )
    # A legend of some of the classes would mislead, and hovering names them all.
    for name, number in numbers.items() if len(numbers) <= MOST_IN_LEGEND else ():
        key = {"size": 9, "color": class_colour(number)}
        figure.add_scatter(
            x=[None], y=[None], mode="markers", marker=key, name=plot_literal(str(name)[:30])
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    legend = {"itemclick": False, "itemdoubleclick": False}
    return figure.update_layout(legend=legend, meta={"around": AROUND + 60})


def _band(points: pd.DataFrame, name: str, colour: str) -> go.Scatter:
    x = points.index.to_list()
    return go.Scatter(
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


def _line(points: pd.DataFrame, name: str, style: Mapping[str, str]) -> go.Scatter:
    return go.Scatter(
        x=points.index.to_list(),
        y=points["mean"].to_list(),
        name=name,
        legendgroup=name,
        mode="lines+markers",
        line={"width": 2.5, **style},
        marker={"size": 8},
        text=[counted(count, "seed") for count in points["count"]],
        hovertemplate=name + "<br>%{y:.1%} with %{x} labels<br>Mean of %{text}<extra></extra>",
    )
