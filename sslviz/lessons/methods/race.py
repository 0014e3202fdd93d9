"""Three ways to choose a question, in their textbook forms, on the harmonic function."""

from collections.abc import Callable, Iterator

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.propagation import harmonic
from sslviz.queries import expected_error

Cost = Callable[[Sparse, Array, Array, np.random.Generator], Array]
"""(n,) from W, y and the odds. The point where it is lowest is asked about."""

COSTS: dict[str, Cost] = {
    "Expected error": lambda W, y, F, rng: expected_error(W, y),
    "Most uncertain": lambda W, y, F, rng: F.max(axis=1),
    "Random": lambda W, y, F, rng: rng.random(len(y)),
}


def probabilities_of(W: Sparse, y: Array) -> Array:
    """(n, K) the harmonic function, with even odds where no label reaches."""
    return np.nan_to_num(harmonic(W, y), nan=1 / (y.max() + 1))


def cheapest(costs: Array, among: Array) -> int:
    """Costs that differ only by rounding are a tie, so that every machine asks the same point."""
    return int(np.argmin(np.where(among, costs.round(6), np.inf)))


def ask(
    cost: Cost, W: Sparse, y: Array, truth: Array, rng: np.random.Generator
) -> Iterator[tuple[Array, Array, int | None]]:
    """The labels, the odds and the point just asked: at the start, and after each answer."""
    point = None
    while True:
        F = probabilities_of(W, y)
        yield y, F, point
        if not (answerable := (y < 0) & (truth >= 0)).any():
            return
        point = cheapest(cost(W, y, F, rng), answerable)
        y = np.where(np.arange(len(y)) == point, truth, y)
