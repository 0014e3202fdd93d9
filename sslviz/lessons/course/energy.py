"""Lesson 2 derives the harmonic function from the energy, and shows it beside the mincut."""

import numpy as np

from sslviz.lessons.board import Board
from sslviz.lessons.demo import NEIGHBOURS, Demo, Slider, Values
from sslviz.lessons.methods.energy import averaging, energy, gaussian_graph, mincut
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.picture import Picture, edges_of, scored_plane, time_lapse
from sslviz.propagation import harmonic

ROUNDS = 2000


def draw(board: Board, values: Values) -> Picture:
    W, y = gaussian_graph(board.places, values["k"], values["sigma"]), board.given
    edges = edges_of(W)
    cut = one_hot(mincut(W, y))
    exact = np.nan_to_num(harmonic(W, y))
    reached = exact.any(axis=1, keepdims=True)
    states = {
        f"Rounds of averaging: {done:,}": F * reached
        for done, F in time_lapse(averaging(W, y), ROUNDS, 36)
    }
    states["The exact solution"] = exact
    left, *right = (
        scored_plane(board, title, F, note=f"energy {round(energy(W, F), 12):.3g}", edges=edges)
        for title, F in [("Mincut", cut), *(("Harmonic function", F) for F in states.values())]
    )
    return Picture([[left], right], list(states))


ENERGY = Demo(
    key="energy",
    title="From energy to the harmonic function",
    text=(
        "An edge costs **energy** when its ends disagree. If every point must take a side, the "
        "cheapest labeling is the **mincut**. Allow values in between and the energy falls "
        "further, until each point is the weighted mean of its neighbours: the **harmonic "
        "function**, whose shades say how close each call is."
    ),
    formula=r"E(f) = \tfrac12 \sum_{i,j} w_{ij}\,(f_i - f_j)^2",
    task=(
        "Lower k to 2, and the graph falls apart. Raise it to 50, and see that a short σ still "
        "keeps the moons apart."
    ),
    failure=(
        "With many long edges the graph ignores the gap. Mincut snips off a single label, and the "
        "harmonic function goes flat."
    ),
    failing={"k": 100, "sigma": 1},
    draw=draw,
    controls=[
        NEIGHBOURS,
        Slider(
            "sigma",
            "Edge reach σ",
            0.1,
            (0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1),
            "σ in w = exp(-d² / σ²). The picture is 2 wide.",
        ),
    ],
    start={"noise": 30},
)
