"""This module shows the map behind one point of a learning curve."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import streamlit as st

from sslviz.arrays import Array
from sslviz.experiments.interactive import NETWORKS, Duel
from sslviz.phrases import counted
from sslviz.project.snapshot import Snapshot
from sslviz.store.runs import Run
from sslviz.ui import layout
from sslviz.ui.compare import figures
from sslviz.ui.compare.runs import PLOT_HEIGHT

CLOSED = "closed-point"


class ClickedPoint(NamedTuple):
    run: Run
    labels: int
    message: Any
    """The plot sent this, which differs for each click."""

    @property
    def seeds(self) -> list[int]:
        """List the seeds for which both networks have been scored at this point."""
        here = [score for score in self.run.scores if score.labels == self.labels]
        first, second = ({s.seed for s in here if s.series == name} for name in NETWORKS)
        return sorted(first & second)


def clicked(message: Any, drawn: Mapping[int, Run]) -> ClickedPoint | None:
    """Return the point that the plot's `message` names, while its run is drawn and its map open."""
    if not message or message == st.session_state.get(CLOSED) or message["run"] not in drawn:
        return None
    return ClickedPoint(drawn[message["run"]], message["x"], message)


def show(
    point: ClickedPoint, duel_of: Callable[[int], Duel] | None, snapshot: Snapshot, answers: Array
) -> None:
    """`duel_of` takes a seed. It is None if the run cannot be repeated on today's project."""
    seeds = point.seeds if duel_of else []
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f"**Run {point.run.number}, with {counted(point.labels, 'label')}**",
            help="Each grey dot is a row, and rows that are alike lie close together. Squares had "
            "a label. The coloured marks are the test rows on which the two networks disagree. "
            "Point at a mark to see its classes.",
            width="stretch",
        )
        seed = (
            st.selectbox(
                "Seed",
                seeds,
                format_func=lambda seed: f"Seed {seed + 1}",
                key="point-seed",
                label_visibility="collapsed",
                width=110,
            )
            if seeds
            else None
        )
        st.button(
            "Close",
            on_click=st.session_state.update,
            args=({CLOSED: point.message},),
            type="tertiary",
        )
    if duel_of is None:
        st.info("This run may not fit today's labels and rows. Draw the curves again for its maps.")
    elif seed is None:
        st.info("The two networks have not been scored at this point yet.")
    else:
        with st.spinner("Training the two networks again"):
            duel = duel_of(seed)
        places = snapshot.map().layout[snapshot.graph.node_of]
        figure = figures.duel_figure(duel, places, answers)
        layout.plot(figure, "point-map", PLOT_HEIGHT - figures.MAP_HEADER)
