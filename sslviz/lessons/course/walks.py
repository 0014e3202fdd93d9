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
MOST_STEPS = 3000
SIGMA = 0.5


def draw(board: Board, values: Values) -> Picture:
    W, y = gaussian_graph(board.places, values["k"], SIGMA), board.given
    F, live = harmonic(W, y), y[y >= 0].min()
    name = board.names[live]
    # Unless one was picked, start where there is most to see: unreached, or else about 2 to 1.
    start = int(np.argmin(np.abs(F[:, live] - 0.65))) if board.focus is None else board.focus
    value, edges = F[start, live], edges_of(W)

    walks = walk(W, y, np.full(WALKERS, start), np.random.default_rng(board.seed))
    steps = dict(time_lapse(walks, MOST_STEPS, 90))
    film = []
    for at in steps.values():
        note = f"{np.mean(y[at] == live):.0%} stopped at {name}, {np.mean(y[at] < 0):.0%} walking"
        film.append(
            Plane(f"{WALKERS} walkers", F, note, edges=edges, walkers=at, tags={start: "start"})
        )

    voltages, wires, currents = circuit(W, y, live)
    reading = "no voltage" if np.isnan(value) else f"{voltages[start]:.2f} V"
    terminals = {
        int(point): "1 V" if y[point] == live else "0 V" for point in np.flatnonzero(y >= 0)
    }
    network = Plane(
        "Electric network",
        F,
        f"{reading} at the start",
        edges=Edges(wires, currents / max(currents.max(), 1e-9), arrows=True),
        tags={**terminals, start: reading},
    )
    answer = "none" if np.isnan(value) else f"{value:.2f}"
    captions = [f"Step {step:,}. Harmonic value at the start: {answer}" for step in steps]
    return Picture([film, [network]], captions)


WALKS = Demo(
    key="walks",
    title="Walkers and voltages",
    text=(
        "Let **walkers** wander along the edges until they meet a label: the share that stops at A "
        "is the harmonic value of their start. Or make each edge a resistor, hold A at 1 volt and "
        "ground the rest: the **voltage** is that same number. Arrows show the current."
    ),
    formula=r"f_i = P(\text{meet A first} \mid \text{start at } i) = V_i",
    task="Click a point near a label, guess its voltage, and press Play.",
    failure=(
        "On an island with no label the walkers never stop and no current flows. sslviz calls "
        "such points unreached."
    ),
    failing={"data": "chessboard", "k": 2},
    draw=draw,
    controls=[replace(NEIGHBOURS, default=4, stops=(1, 2, 3, 4, 5, 6, 8, 10))],
    start={"noise": 45},
    size=60,
    picks="picks the start",
)
