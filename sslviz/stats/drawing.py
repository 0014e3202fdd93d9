"""The random checks follow from the order in which rows were read, so nobody can choose them.

The rows wait in one shuffled order. As soon as a drawn row is read, the first unread one in that
order is drawn next. It stays drawn until it is read, and counts in whichever way that happens.
Only that one row may be asked about for its place in the order. If later ones were, people who
answer some classes faster than others would pick the sample.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sslviz.arrays import Array
from sslviz.stats.sequential import Draws

NEVER = np.iinfo(np.int32).max
"""An unread row was read at this time."""


@lru_cache(4)
def shuffled(rows: int, *seed: int) -> Array:
    """NumPy promises never to change `RandomState`, so a stored project keeps its draws."""
    return np.random.RandomState([rows, *seed]).permutation(rows)


class RandomSample:
    """`read_at` (n,) is when each row was first read: 0 if before the draws began, or `NEVER`."""

    def __init__(self, order: Array, read_at: Array) -> None:
        self.order, self.read_at = order, read_at
        times = read_at[order]
        drawn = order[times > np.maximum.accumulate(np.concatenate([[0], times[:-1]]))]
        self.checked = drawn[read_at[drawn] < NEVER]
        """These rows were drawn and have been read."""
        self.waiting = int(drawn[-1]) if len(drawn) > len(self.checked) else None
        """This row is drawn and not yet read."""
        self._drawn_at = np.concatenate([[0], read_at[self.checked]])[:-1]

    def aims(self, history: Sequence[tuple[int, float]]) -> Array:
        """Return for each check the last value that was set before its draw, or else the first."""
        times, values = zip(*history, strict=True)
        return np.array(values)[np.maximum(np.searchsorted(times, self._drawn_at) - 1, 0)]

    def draws(self, faulty: Array, allowed: int | Array) -> Draws:
        """Return the checks for the test. `faulty` (n,) tells the faults among the rows read."""
        since = (self.read_at > 0) & (self.read_at < NEVER)
        read, found = (
            np.searchsorted(np.sort(self.read_at[rows]), self._drawn_at, side="right")
            for rows in (since, since & faulty)
        )
        return Draws(np.count_nonzero(self.read_at) - read, found, faulty[self.checked], allowed)
