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
    chart = Chart("Mode", numbers, {"Frequency λ": list(frequencies)})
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
    legend = "The more violet a point, the more it is like the one in the ring. No label is used."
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
        "A graph vibrates like a drum. Its **modes** are the eigenvectors of the Laplacian L, and "
        "each one's frequency λ is its energy. The slowest modes change only across gaps, so here "
        "the second mode finds the two moons without a single label."
    ),
    formula=r"L = D - W = \sum_i \lambda_i\, \phi_i \phi_i^\top",
    task="Step to the faster modes. On a chessboard with little noise, each island has a λ of 0.",
    failure=(
        "Modes know the shape and nothing of the classes. Once noise fills the gap, the second "
        "mode just cuts the cloud in half."
    ),
    failing={"noise": 100},
    draw=draw_modes,
    controls=[NEIGHBOURS],
    start={"noise": 35},
    needs_labels=False,
    project_task="Step to the faster modes, and see which of them part your classes.",
)

KERNELS = Demo(
    key="kernels",
    tab="Kernels",
    title="Graph kernels",
    text=(
        "A kernel says how alike two points are. The **RBF** kernel spreads in circles, and jumps "
        "the gap. **Diffusion** damps the graph's fast modes, so likeness flows like heat along "
        "the data. A **random walk** of t steps does nearly the same."
    ),
    formula=r"K_t = e^{-tL} = \sum_i e^{-t\lambda_i}\, \phi_i \phi_i^\top",
    task="Click the tip of a spiral and press Play.",
    failure="A few noisy points bridge the arms, and the heat leaks into the other class.",
    failing={"noise": 80},
    draw=draw_kernels,
    controls=[NEIGHBOURS],
    start={"data": "spirals", "noise": 10},
    size=260,
    needs_labels=False,
    picks="picks the centre",
)
