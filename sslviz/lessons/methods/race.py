"""This module has three query strategies in their textbook forms, on the harmonic function."""

from collections.abc import Callable, Iterator

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.propagation import harmonic
from sslviz.queries import expected_error

Cost = Callable[[Sparse, Array, Array, np.random.Generator], Array]
"""A cost maps W, y and the probabilities F to (n,) values. The lowest point is asked about."""

COSTS: dict[str, Cost] = {
    "Expected error": lambda W, y, F, rng: expected_error(W, y),
    "Most uncertain": lambda W, y, F, rng: F.max(axis=1),
    "Random": lambda W, y, F, rng: rng.random(len(y)),
}


def probabilities_of(W: Sparse, y: Array) -> Array:
    """Return the harmonic function (n, K), with equal probabilities where no label reaches."""
    return np.nan_to_num(harmonic(W, y), nan=1 / (y.max() + 1))


def cheapest(costs: Array, among: Array) -> int:
    """Return the point of least cost. Rounding makes ties, so that every machine agrees."""
    return int(np.argmin(np.where(among, costs.round(6), np.inf)))


def ask(
    cost: Cost, W: Sparse, y: Array, truth: Array, rng: np.random.Generator
) -> Iterator[tuple[Array, Array, int | None]]:
    """Yield the labels, probabilities and point just asked, at first and after each answer."""
    point = None
    while True:
        F = probabilities_of(W, y)
        yield y, F, point
        if not (answerable := (y < 0) & (truth >= 0)).any():
            return
        point = cheapest(cost(W, y, F, rng), answerable)
        y = np.where(np.arange(len(y)) == point, truth, y)
