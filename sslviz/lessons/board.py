"""This module holds the points that a lesson works on, and applies the user's clicks to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.graph import Graph, GraphSettings, build_graph
from sslviz.lessons.toys import in_square, toy

CLASS_NAMES = ("A", "B", "C", "D")
EXAMPLE = "a-or-b"
"""This choice of data is the twelve points of Zhu, Lafferty and Ghahramani (2003)."""


@dataclass(frozen=True, eq=False)
class Board:
    """A board is a lesson's data set. Its points are distinct, so each is a node of the graph."""

    places: Array  # (n, 2) in the picture, from -1 to 1
    features: Matrix  # (n, d); for toy data, the places
    truth: Array  # (n,) class numbers, or -1 where nobody knows
    given: Array  # (n,) class numbers, or -1 where unlabeled
    names: tuple[str, ...]
    seed: int = 0
    distance: str = "euclidean"
    point_names: Mapping[int, str] = field(default_factory=dict)
    """These name the points that a lesson's text speaks of."""
    focus: int | None = None
    """This is the point that the user picked, in a lesson that looks at one."""
    rows: Array | None = None
    """The points of a project are these rows (n,) of it."""

    @property
    def ids(self) -> Array:
        """Return the number (n,) by which a link names each point: its row, or else its place."""
        return np.arange(len(self.given)) if self.rows is None else self.rows

    def point_of(self, id: int | None) -> int | None:
        return next((int(point) for point in np.flatnonzero(self.ids == id)), None)

    @property
    def is_flat(self) -> bool:
        """Say whether the picture is the feature space itself, so that any place has a class."""
        return self.features is self.places

    def graph(self, k: int = 10) -> Graph:
        """Build a graph of the kind that the Label page uses."""
        return build_graph(self.features, GraphSettings(k, self.distance, "shared"))

    def wrong(self, best: Array) -> Array:
        """Return a mask (n,) of the unlabeled points whose true class is known and not `best`."""
        return (self.given < 0) & (self.truth >= 0) & (best != self.truth)

    def accuracy(self, best: Array) -> float | None:
        """Score `best` on the unlabeled points whose true class is known, if there are any."""
        scored = np.count_nonzero((self.given < 0) & (self.truth >= 0))
        return 1 - np.count_nonzero(self.wrong(best)) / scored if scored else None


def toy_board(shape: str, size: int, classes: int, noise: float, labels: int, seed: int) -> Board:
    """Make toy data with so many `labels` in each class. More labels keep the earlier ones."""
    places, truth = toy(shape, size, classes, noise, seed)
    given = np.full(len(truth), -1)
    for each in range(truth.max() + 1):
        given[np.flatnonzero(truth == each)[:labels]] = each
    return Board(places, places, truth, given, CLASS_NAMES[: truth.max() + 1], seed)


def example_board() -> Board:
    """Make the paper's example: two labels, the lone point a above, and nine points B below."""
    nine = [(x, y) for x in (0.1, 0.2, 0.3) for y in (-0.1, 0, 0.1)]
    points = np.array([(1, 1), (-1, 1), (0, 2), *nine])
    given = np.r_[0, 1, np.full(10, -1)]
    point_names = {2: "a"} | dict.fromkeys(range(3, 12), "B")
    places = 0.85 * in_square(points)
    return Board(places, points, np.full(12, -1), given, ("0", "1"), point_names=point_names)


def with_points(board: Board, places: Sequence[tuple[float, float]]) -> Board:
    """Append points of unknown class at `places`, if the board is flat."""
    known = {tuple(place) for place in board.places}
    new = [place for place in dict.fromkeys(places) if place not in known]
    if not new or not board.is_flat:
        return board
    joined, unknown = np.vstack([board.places, new]), np.full(len(new), -1)
    truth, given = np.r_[board.truth, unknown], np.r_[board.given, unknown]
    return replace(board, places=joined, features=joined, truth=truth, given=given)


def with_labels(board: Board, labels: Mapping[int, int]) -> Board:
    """Give a class, or -1 for none, by the points' `ids`. What the board lacks is ignored."""
    given = board.given.copy()
    known = {-1, *(number for number, name in enumerate(board.names) if name)}
    for id, number in labels.items():
        if number in known:
            given[board.ids == id] = number
    return replace(board, given=given)


def with_noise_features(board: Board, count: int, spread: float) -> Board:
    """Add `count` features of pure noise to a flat board. The picture does not show them."""
    if not count or not board.is_flat:
        return board
    noise = np.random.default_rng([board.seed, 1]).normal(0, spread, (len(board.places), count))
    return replace(board, features=np.hstack([board.places, noise]))
