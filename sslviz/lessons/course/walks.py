"""Lesson 3 finds the harmonic function by random walks, and in an electric network."""

from dataclasses import replace

import numpy as np

from sslviz.lessons.board import Board
from sslviz.lessons.demo import NEIGHBOURS, Demo, Values
from sslviz.lessons.methods.energy import gaussian_graph
from sslviz.lessons.methods.walks import circuit, walk
from sslviz.lessons.picture import Edges, Picture, Plane, edges_of, time_lapse
from sslviz.propagation import harmonic

WALKERS = 500
MOST_STEPS, FRAMES = 3000, 90
SIGMA = 0.5


def draw(board: Board, values: Values) -> Picture:
    W, y = gaussian_graph(board.places, values["k"], SIGMA), board.given
    F, live = harmonic(W, y), y[y >= 0].min()
    name = board.names[live]
    # Unless one was picked, start where there is most to see: unreached, or else about 2 to 1.
    start = int(np.argmin(np.abs(F[:, live] - 0.65))) if board.focus is None else board.focus
    value, edges = F[start, live], edges_of(W)

    walks = walk(W, y, np.full(WALKERS, start), np.random.default_rng(board.seed))
    steps = dict(time_lapse(walks, MOST_STEPS, FRAMES))
    # Shades, voltages and currents would all give the answer away, so they wait for the last frame.
    blank, film = np.zeros_like(F), []
    for at in steps.values():
        note = f"{np.mean(y[at] == live):.0%} stopped at {name}, {np.mean(y[at] < 0):.0%} walking"
        film.append(
            Plane(f"{WALKERS} walkers", blank, note, edges=edges, walkers=at, tags={start: "start"})
        )
    film[-1] = replace(film[-1], shares=F)

    voltages, wires, currents = circuit(W, y, live)
    reading = "no voltage" if np.isnan(value) else f"{voltages[start]:.2f} V"
    terminals = {
        int(point): "1 V" if y[point] == live else "0 V" for point in np.flatnonzero(y >= 0)
    }
    off = Plane("Electric network", blank, edges=edges, tags={**terminals, start: "? V"})
    on = replace(
        off,
        shares=F,
        note=f"{reading} at the start",
        edges=Edges(wires, currents / max(currents.max(), 1e-9), arrows=True),
        tags={**terminals, start: reading},
    )
    *earlier, last = steps
    answer = "none" if np.isnan(value) else f"{value:.2f}"
    return Picture(
        [film, [off] * len(earlier) + [on]],
        [
            *(f"Step {step:,}. What share will stop at {name}?" for step in earlier),
            f"Step {last:,}. Harmonic value at the start: {answer}",
        ],
        opening=0,
        legend="At the end, shades show the harmonic function, and arrows show the current.",
    )


WALKS = Demo(
    key="walks",
    title="Walkers and voltages",
    text=(
        "**Walkers** leave one point and follow random edges until they meet a label. The share "
        "that stops at A is the harmonic value of that point. Now make each edge a wire, hold A "
        "at 1 volt, and hold the other labels at 0. The point's **voltage** is the same number "
        "again."
    ),
    formula=r"f_i = P(\text{meet A first} \mid \text{start at } i) = V_i",
    letters=(
        "$f_i$ is the harmonic value of point $i$, and $V_i$ is its voltage. $P$ is a probability."
    ),
    task=(
        "What share of the walkers will stop at A? Decide, and then press Play. Click another "
        "point to start there."
    ),
    failure=(
        "In a part of the graph that has no label, the walkers never stop and no current flows. "
        "sslviz calls such points unreached."
    ),
    failing={"data": "chessboard", "k": 2, "step": FRAMES},
    draw=draw,
    controls=[replace(NEIGHBOURS, default=4, stops=(1, 2, 3, 4, 5, 6, 8, 10))],
    start={"noise": 45},
    size=60,
    picks="picks the start",
)
