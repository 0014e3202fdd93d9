"""Lesson 7 shows the Laplacian's spectrum, and the kernels that come from it."""

import numpy as np

from sslviz.arrays import Array
from sslviz.lessons.board import Board
from sslviz.lessons.demo import NEIGHBOURS, Demo, Values
from sslviz.lessons.methods.spectrum import diffusion_kernel, rbf_kernel, spectrum, walk_kernel
from sslviz.lessons.picture import Chart, Picture, Plane, edges_of

MODES = 24
TIMES = np.unique(np.geomspace(1, 300, 28).round().astype(int))


def draw_modes(board: Board, values: Values) -> Picture:
    W = board.graph(values["k"]).weights
    frequencies, modes = (part[..., :MODES] for part in spectrum(W))
    numbers, edges = range(1, len(frequencies) + 1), edges_of(W)
    film = [
        Plane(
            f"Mode {number}", _signed(mode), f"λ = {frequency:.2g}", edges=edges, of_classes=False
        )
        for number, frequency, mode in zip(numbers, frequencies, modes.T, strict=True)
    ]
    chart = Chart("Mode", numbers, {"Frequency λ": list(frequencies)}, shown_ahead=True)
    captions = [f"Mode {number} of {len(board.given)}" for number in numbers]
    legend = "Violet is positive and green is negative. No label is used."
    return Picture([film], captions, chart, opening=1, legend=legend)


def draw_kernels(board: Board, values: Values) -> Picture:
    W = board.graph(values["k"]).weights
    centre = int(np.argmax(board.given >= 0)) if board.focus is None else board.focus
    modes = spectrum(W)
    kernels = {
        "RBF": lambda time: rbf_kernel(board.places, W, centre, time),
        "Diffusion": lambda time: diffusion_kernel(modes, centre, time),
        "Random walk": lambda time: walk_kernel(W, centre, time),
    }
    films = [
        [_kernel_plane(board, title, kernel(time), centre) for time in TIMES]
        for title, kernel in kernels.items()
    ]
    legend = "The more violet a point is, the more it is like the ringed one. No label is used."
    return Picture(films, [f"Time t = {time}" for time in TIMES], legend=legend)


def _kernel_plane(board: Board, title: str, row: Array, centre: int) -> Plane:
    own = board.truth[centre]
    share = row[board.truth == own].sum() / max(row[board.truth >= 0].sum(), 1e-300)
    note = f"{share:.0%} on its own class" if own >= 0 else ""
    return Plane(title, _signed(row), note, tags={centre: ""}, of_classes=False)


def _signed(quantity: Array) -> Array:
    return np.clip(np.column_stack([quantity, -quantity]) / np.abs(quantity).max(), 0, 1)


SPECTRUM = Demo(
    key="spectrum",
    tab="Modes",
    title="The spectrum",
    text=(
        "A graph can vibrate like a drum. Each pattern of vibration is a **mode**, and has a "
        "frequency λ. In a slow mode, neighbours have nearly the same value, so the colour "
        "changes only where few edges cross. Slow modes can therefore find clusters without any "
        "label."
    ),
    example="Here, the second mode separates the moons.",
    formula=r"L = D - W = \sum_i \lambda_i\, \phi_i \phi_i^\top",
    letters=(
        "$L$ is the graph's Laplacian. $W$ holds the edges' weights, and $D$ their sum at each "
        r"point. Mode $i$ is the eigenvector $\phi_i$, with the eigenvalue $\lambda_i$."
    ),
    task=(
        "Press Step for faster modes. Then choose the chessboard with little noise: there is one "
        "mode with λ = 0 for each separate part of the graph."
    ),
    failure=(
        "Modes know the shape of the data, but not the classes. Once noise fills the gap, the "
        "second mode just cuts the cloud in half."
    ),
    failing={"noise": 100},
    draw=draw_modes,
    controls=[NEIGHBOURS],
    start={"noise": 35},
    needs_labels=False,
    project_task=(
        "Press Step for faster modes. Which of them separate groups that you know from the map?"
    ),
)

KERNELS = Demo(
    key="kernels",
    tab="Kernels",
    title="Graph kernels",
    text=(
        "A **kernel** says how alike two points are. The **RBF** (Gaussian) kernel uses only "
        "their distance, so it spreads in circles and jumps across gaps. The **diffusion** kernel "
        "spreads along the graph's edges, like heat. A **random walk** of t steps does nearly the "
        "same."
    ),
    formula=r"K_t = e^{-tL} = \sum_i e^{-t\lambda_i}\, \phi_i \phi_i^\top",
    letters=(
        "$K_t$ is the diffusion kernel after the time $t$. $L$ is the graph's Laplacian, with the "
        r"modes $\phi_i$ and their frequencies $\lambda_i$."
    ),
    task="Click a point at the end of a cluster, and press Play.",
    failure="A few noisy points can join two clusters. The heat then leaks into the other class.",
    failing={"noise": 80},
    draw=draw_kernels,
    controls=[NEIGHBOURS],
    start={"data": "spirals", "noise": 10},
    size=260,
    needs_labels=False,
    picks="picks the centre",
)
