"""This module describes a lesson's picture as plain data: animations, and perhaps a chart."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from sslviz.arrays import Array, Sparse
from sslviz.lessons.board import Board

T = TypeVar("T")

EXTENT = 1.04
"""This is the distance from the centre of a plane to its edge, as in the browser."""
GROUND_SIDE = 48
GROUND = np.dstack(np.meshgrid(*[np.linspace(-EXTENT, EXTENT, GROUND_SIDE)] * 2)).reshape(-1, 2)
"""A model colours the background at these places (side², 2), row by row from the bottom."""
MOST_EDGES = 2500


class Edges(NamedTuple):
    ends: Array  # (edges, 2) points
    widths: Array  # (edges,) from 0 to 1
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane is one frame. A point takes its largest share's colour, as strong as the margin."""

    title: str
    shares: Array  # (n, K) from 0 to 1; a row of zeros or NaN has no colour
    note: str = ""
    accuracy: float | None = None
    wrong: Array | None = None  # (n,) points to cross out
    given: Array | None = None  # (n,) the labels to mark, if not the board's own
    hidden: Array | None = None  # (n,) points to leave out
    ground: Array | None = None  # (side², K) shares at `GROUND`
    edges: Edges | None = None
    curves: Sequence[Array] = ()  # each (m, 2)
    walkers: Array | None = None  # (walkers,) the point that each is on
    tags: Mapping[int, str] = field(default_factory=dict)
    """These points get a ring and a few words each."""
    of_classes: bool = True
    """If this is false, the shares are a quantity's positive and negative parts, not classes."""


class Chart(NamedTuple):
    """A chart has curves with one value for each frame."""

    x_title: str
    x: Sequence[float]
    curves: Mapping[str, Sequence[float]]
    percent: bool = False
    shown_ahead: bool = False
    """The part that has not been played shows faintly. In a contest, that would tell the end."""


@dataclass(frozen=True, eq=False)
class Picture:
    films: Sequence[Sequence[Plane]]
    """These animations play side by side. A shorter one holds its last frame."""
    captions: Sequence[str] = ("",)
    """Each frame has one caption."""
    chart: Chart | None = None
    opening: int = -1
    """This frame is shown first. It is normally the result."""
    legend: str = (
        "A large point has a label. A faint one is unsure, no label reaches a grey one, "
        "and × is wrong."
    )
    needs_clicks: bool = False
    """The lesson cannot start until clicks have changed the labels."""


def scored_plane(board: Board, title: str, shares: Array, **more: Any) -> Plane:
    """Return a plane of predicted classes, scored against the true ones."""
    shares = np.nan_to_num(shares)
    best = np.where(shares.any(axis=1), shares.argmax(axis=1), -1)
    return Plane(title, shares, accuracy=board.accuracy(best), wrong=board.wrong(best), **more)


def edges_of(W: Sparse) -> Edges:
    """Return the heaviest edges of a symmetric graph, as many as can be told apart."""
    upper = sparse.triu(W, 1, format="coo")
    kept = np.argsort(-upper.data, kind="stable")[:MOST_EDGES]
    ends = np.column_stack([upper.row, upper.col])[kept]
    return Edges(ends, np.sqrt(upper.data[kept] / upper.data.max(initial=0)))


def as_shares(scores: Array) -> Array:
    """Map `scores` (n, K) into 0 to 1, keeping each row's winner and, up to 1, its margin."""
    return np.clip(1 + scores - scores.max(axis=1, keepdims=True), 0, 1)


def time_lapse(states: Iterable[T], last: int, frames: int) -> Iterator[tuple[int, T]]:
    """Yield numbered states at growing intervals, ending at `last` or at the final state."""
    wanted = set(np.geomspace(1, last + 1, frames).round().astype(int) - 1)
    passed_over = []
    for number, state in zip(range(last + 1), states, strict=False):
        passed_over = [(number, state)]
        if number in wanted:
            yield passed_over.pop()
    yield from passed_over
