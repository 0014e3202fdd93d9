"""This view learns a length scale for each feature, as the slides of Zhu et al. do."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from sslviz.data import Dataset
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.scales import Scales, learn_scales
from sslviz.ui import jobs, layout, views
from sslviz.ui.palette import CLASS_COLOURS
from sslviz.ui.words import plot_literal

MOST_BARS = 20


def show(project: Project, snapshot: Snapshot) -> None:
    dataset, state = snapshot.dataset, snapshot.state
    distance = state.settings.distance
    learn = partial(learn_scales, dataset.features, snapshot.graph, state.labels, distance)
    key = "scales", views.key_of(project), project.path
    job = jobs.find(key)
    controls, plot = layout.sides()
    with controls:
        st.markdown(
            "This method weighs the features so that as few rows as possible are left in doubt. "
            "It is here for study, and does not change the predictions.",
            help="One length scale σ per feature, by minimizing the entropy of the propagated "
            "labels (Zhu, Ghahramani and Lafferty 2003).",
        )
        if st.button("Learn the scales", disabled=layout.is_running(job)):
            jobs.start(key, learn)
            st.rerun()
        layout.follow(job, "scales", "Cancelled.")
    if job and (scales := job.result):
        with plot:
            figure = _picture if dataset.picture_shape else _bars
            layout.plot(figure(scales, dataset), "scales", 440, toolbar=False)
            st.markdown(
                f"A feature with a weight above 1 counts for more than before. With "
                f"{counted(scales.labels, 'label')} among {counted(scales.rows, 'row')}, the doubt "
                f"(entropy) fell from {scales.entropies[0]:.2f} to {scales.entropies[1]:.2f} bits."
            )


def _picture(scales: Scales, dataset: Dataset) -> go.Figure:
    """Plot each pixel's weight. A constant pixel is blank, and colour channels are averaged."""
    weights = np.ma.masked_all(dataset.features.shape[1])
    weights[scales.features] = scales.weights
    shape = dataset.picture_shape or ()
    pixels = weights.reshape(*shape[:2], -1).mean(axis=2).filled(np.nan)
    hover = "Weight %{z:.2f}<extra></extra>"
    figure = go.Figure(go.Heatmap(z=pixels, colorscale="Viridis", hovertemplate=hover))
    figure.update_xaxes(visible=False, constrain="domain")
    return figure.update_yaxes(visible=False, autorange="reversed", scaleanchor="x")


def _bars(scales: Scales, dataset: Dataset) -> go.Figure:
    heaviest = np.argsort(scales.weights)[-MOST_BARS:]
    names = [plot_literal(dataset.feature_names[i][:40]) for i in scales.features[heaviest]]
    bars = go.Bar(x=scales.weights[heaviest], orientation="h", marker_color=CLASS_COLOURS[0])
    figure = go.Figure(bars.update(hovertemplate="Weight %{x:.2f}<extra></extra>"))
    figure.update_yaxes(tickvals=list(range(len(names))), ticktext=names)
    return figure.update_xaxes(title="Weight")
