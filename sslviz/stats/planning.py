"""A plan says how many rows to read for their doubt and how many at random, for a cheap proof.

Reading a doubtful row proves nothing, but it removes faults, and the fewer faults are left, the
fewer random checks it takes. A plan rests on forecasts. A bad one costs answers, never validity.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.stats.sequential import Draws, evidence, expected_evidence

REGRET = 0.4
"""The test loses this much log evidence by not knowing the true number of faults."""
LEARNING = 0.6
"""While answers spread, the faults fall about as their number to the power of minus this."""
TRUST = 2.0
"""The model's forecast counts as much as this many faults among the random checks."""


class Budget(NamedTuple):
    chosen: int
    """So many rows are chosen for their doubt, or for what they teach."""
    drawn: float

    @property
    def answers(self) -> float:
        return self.chosen + self.drawn


def plan_afresh(doubts: Array, allowed: int, alpha: float, answered: int) -> Budget:
    """Learn on from `answered` answers, then freeze. `doubts` (n,) are the chances of a fault."""
    counts, left = _left_after(doubts)
    learned = left[0] * (1 + counts / max(answered, 1)) ** -LEARNING
    needed = REGRET - np.log(alpha)
    return _cheapest(len(doubts), counts, np.minimum(left, learned), allowed, lambda _: needed)


def plan_onward(doubts: Array, allowed: int, alpha: float, draws: Draws, found: int) -> Budget:
    """Go on with frozen labels. Each fault found makes the earlier `draws` weigh more."""
    counts, left = _left_after(doubts)
    more = np.linspace(0, np.sqrt(left[0]), 9) ** 2
    held = np.minimum(evidence(draws, found + more + allowed + 1)[:, -1], -np.log(alpha))

    def needed(still_left: Array) -> Array:
        had = np.interp(left[0] - still_left, more, held)
        return np.maximum(REGRET * np.exp(-np.maximum(had, 0)) - np.log(alpha) - had, 0.01)

    return _cheapest(len(doubts), counts, left, allowed, needed)


def surprise(draws: Draws, found: int, forecast: float, before: float = 1.0) -> float:
    """Return the factor by which to raise a `forecast` of the faults left, given the random checks.

    This is the mean of a gamma posterior, whose prior has the mean `before`.
    """
    known = np.sum((found - draws.found) / draws.unread)
    expected = np.sum(forecast / draws.unread)
    # Of the faults that were drawn, this share is put down to those that are still unread.
    share = before * expected / max(before * expected + known, 1e-9)
    return float((TRUST + share * draws.faulty.sum()) / (TRUST / before + expected))


def _left_after(doubts: Array) -> tuple[Array, Array]:
    """Return counts from 0 to all rows, and the faults left once so many doubtful ones are read."""
    counts = np.unique([0, *np.geomspace(1, max(len(doubts), 1), 60).round()]).astype(int)
    counts = counts[counts <= len(doubts)]
    left = np.concatenate([[0], np.sort(doubts).cumsum(dtype=float)])[::-1]
    return counts, left[counts]


def _cheapest(
    unread: int, counts: Array, left: Array, allowed: int, needed: Callable[[Array], Array]
) -> Budget:
    """For each count, bisect for the share of the other rows whose draw gives what is `needed`."""
    low, high = np.zeros(len(counts)), np.ones(len(counts))
    for _ in range(24):
        share = (low + high) / 2
        enough = expected_evidence(share, left, allowed) >= needed((1 - share) * left)
        low, high = np.where(enough, low, share), np.where(enough, share, high)
    rest = unread - counts
    drawn = np.minimum(high * rest, np.maximum(rest - allowed, 0))
    best = int(np.argmin(counts + drawn))
    return Budget(int(counts[best]), float(drawn[best]))
