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
        "An edge joins two neighbours, and costs **energy** when their values differ. If every "
        "value must be 0 or 1, the cheapest labeling is the **mincut**. If values in between are "
        "allowed, the energy falls further, until each point has the weighted mean of its "
        "neighbours. That is the **harmonic function**. Its shades show how sure each point is."
    ),
    formula=r"E(f) = \tfrac12 \sum_{i,j} w_{ij}\,(f_i - f_j)^2",
    letters=(
        "$E$ is the energy. $f_i$ is the value of point $i$: 1 at a label A, and 0 at the others. "
        "$w_{ij}$ is the weight of the edge from $i$ to $j$."
    ),
    task=(
        "On the moons, lower k to 2, and the graph falls apart. Raise it to 50: a short edge "
        "reach σ still keeps the classes apart."
    ),
    failure=(
        "With many long edges, the graph ignores the gap. The mincut cuts off a single label, and "
        "the harmonic function is nearly the same everywhere."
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
            "An edge of length d has the weight exp(-d² / σ²). The picture is 2 units wide.",
        ),
    ],
    start={"noise": 30},
)
