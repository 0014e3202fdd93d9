"""Which rows are the random checks. It follows from the order of reading, so nobody can choose.

The rows wait in one shuffled order. As soon as a drawn row is read, the first unread one in that
order is drawn next. It stays drawn until it is read, and counts in whichever way that happens.
"""

from functools import lru_cache

import numpy as np

from sslviz.arrays import Array
from sslviz.stats.sequential import Draws

NEVER = np.iinfo(np.int32).max
"""When an unread row was read."""


@lru_cache(4)
def shuffled(rows: int, *seed: int) -> Array:
    """NumPy promises never to change `RandomState`, so a stored project keeps its draws."""
    return np.random.RandomState([rows, *seed]).permutation(rows)


def drawn_rows(order: Array, read_at: Array) -> tuple[Array, int | None]:
    """The drawn rows that have been read, and the one that is waiting, if any is unread.

    `read_at` (n,) is when each row was first read: 0 if before the draws began, or `NEVER`.
    """
    times = read_at[order]
    earlier = np.maximum.accumulate(np.concatenate([[0], times[:-1]]))
    rows = order[times > earlier]
    if len(rows) and read_at[rows[-1]] == NEVER:
        return rows[:-1], int(rows[-1])
    return rows, None


def as_draws(rows: Array, read_at: Array, faulty: Array, allowed: int | Array) -> Draws:
    """`rows` are from `drawn_rows`, and `faulty` (n,) tells the faults among the rows read."""
    drawn_at = np.concatenate([[0], read_at[rows]])[:-1]
    since = (read_at > 0) & (read_at < NEVER)
    read = np.searchsorted(np.sort(read_at[since]), drawn_at, side="right")
    found = np.searchsorted(np.sort(read_at[since & faulty]), drawn_at, side="right")
    return Draws(np.count_nonzero(read_at) - read, found, faulty[rows], allowed)
