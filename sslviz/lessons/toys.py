"""This module makes toy data sets in the plane."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array

MARGIN = 0.95
"""Every toy fills the square from -MARGIN to MARGIN."""


class Shape(NamedTuple):
    title: str
    place: Callable[[Array, Array, np.random.Generator], tuple[Array, Array]]
    """This maps each point's class (n,) and its position in that class, 0 to 1, to x and y."""
    most_classes: int
    blur: float
    """This is the standard deviation of the noise at its highest."""
    smallest: float = 1.0
    """This is the size of every other class relative to the first."""


def _moons(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    flip = 1 - 2 * (truth % 2)
    return np.cos(np.pi * along) + 1.15 * truth, 1.5 * flip * (np.sin(np.pi * along) - 0.25)


def _rings(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    return _polar(truth + 0.7, 2 * np.pi * along)


def _spirals(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    arms, outward = truth.max() + 1, np.sqrt(0.05 + 0.95 * along)
    return _polar(outward, 2 * np.pi * (truth + 2.6 * outward) / arms)


def _blobs(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    classes = truth.max() + 1
    x, y = _polar(1 / np.sin(np.pi / classes), 2 * np.pi * truth / classes + np.pi + 0.5)
    return x + rng.normal(0, 0.2, len(x)), y + rng.normal(0, 0.2, len(x))


def _uneven(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    x, y = _polar(np.sqrt(along) * np.where(truth, 0.3, 1), rng.uniform(0, 2 * np.pi, len(along)))
    return x + 1.45 * truth, y


def _chessboard(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    row, pair = np.divmod((8 * along).astype(int), 2)
    return _in_cells(2 * pair + (row + truth) % 2, row, rng)


def _plaid(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Make cells where x or y alone tells the class, and the two are independent within it."""
    row, column = np.divmod((9 * along).astype(int), 3)
    return _in_cells(2 * column + truth, 2 * row + truth, rng)


def _stripes(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    return 2 * rng.random(len(along)), 0.5 * truth


def _crosscut(truth: Array, along: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Make two long clusters, with the class changing part-way along each."""
    cluster, along = np.divmod(2 * along, 1)
    return 2 * (truth + along) / (truth.max() + 1), 0.6 * cluster


def _polar(radius: Array | float, angle: Array) -> tuple[Array, Array]:
    return radius * np.cos(angle), radius * np.sin(angle)


def _in_cells(column: Array, row: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    return column + rng.uniform(0, 0.45, len(row)), row + rng.uniform(0, 0.45, len(row))


SHAPES = {
    "moons": Shape("Moons", _moons, 4, 0.4),
    "rings": Shape("Rings", _rings, 3, 0.35),
    "spirals": Shape("Spirals", _spirals, 3, 0.12),
    "blobs": Shape("Blobs", _blobs, 4, 0.8),
    "chessboard": Shape("Chessboard", _chessboard, 2, 0.3),
    "uneven": Shape("Large and small", _uneven, 2, 0.3, smallest=0.1),
    "crosscut": Shape("Crosscut", _crosscut, 4, 0.2),
    "stripes": Shape("Stripes", _stripes, 4, 0.25),
    "plaid": Shape("Plaid", _plaid, 2, 0.3),
}


def toy(name: str, size: int, classes: int, noise: float, seed: int) -> tuple[Array, Array]:
    """Return about `size` shuffled points (n, 2) and their classes (n,). `noise` is 0 to 1."""
    shape, rng = SHAPES[name], np.random.default_rng(seed)
    shares = np.r_[1, np.full(min(classes, shape.most_classes) - 1, shape.smallest)]
    counts = np.round(size * shares / shares.sum()).astype(int)
    truth = np.repeat(np.arange(len(counts)), counts)
    along = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
    points = np.column_stack(shape.place(truth, along, rng))
    points += noise * shape.blur * rng.normal(size=points.shape)
    order = rng.permutation(len(truth))
    return in_square(points)[order], truth[order]


def in_square(points: Array) -> Array:
    """Centre `points` (n, 2) and scale them by one factor to fill the picture."""
    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    return centred * (MARGIN / (np.abs(centred).max() or 1.0))
