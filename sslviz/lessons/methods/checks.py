"""This module checks predictions in several orders, with the interval that an audit uses."""

from collections.abc import Sequence

import numpy as np

from sslviz.arrays import Array
from sslviz.stats.interval import share_right


def orders_of_checking(points: Array, margin: Array, rng: np.random.Generator) -> dict[str, Array]:
    """Return `points` in a random order, and in the two orders that `margin` (n,) suggests."""
    least_sure = points[np.argsort(margin[points].round(4), kind="stable")]
    return {
        "Random": rng.permutation(points),
        "Least sure first": least_sure,
        "Surest first": least_sure[::-1],
    }


def intervals(errors: Array, counts: Sequence[int]) -> list[tuple[float, float]]:
    """Return the 95% interval of the accuracy after each count of checks.

    `errors` (n,) marks the wrong predictions in the order of checking. The intervals are valid
    only if that order is random.
    """
    if not len(errors):
        return [(0.0, 1.0)] * len(counts)
    return [
        share_right(count - int(errors[:count].sum()), 0, count, len(errors)) for count in counts
    ]
