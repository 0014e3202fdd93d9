"""A sequential test bounds the faults among unread rows, however often one looks at it.

A *fault* is a wrong label or, in a search, a missed hit. The labels are frozen, so the rows hold
a fixed, unknown number w of faults. With n rows unread and e faults found, a uniform draw is a
fault with chance p = (w - e) / n. Had there been d fewer, the chance would be q = (w - d - e) / n.
The product over the draws of q / p for a fault, and (1 - q) / (1 - p) for any other row, is a
martingale if w is the truth, and so is its mean over several d. By Ville's inequality it ever
reaches 1 / α with a chance of at most α, so w is rejected once it does.

Every factor grows with w, so rejecting one w rejects all above it. Rows that are read for any other
reason change n and e and add no factor. See Waudby-Smith and Ramdas 2020, "Confidence sequences
for sampling without replacement".
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from sslviz.arrays import Array

ALPHA = 0.05
"""This is the chance of a false claim, over all attempts at a goal."""
FIRST_SHARE = 0.8
GAPS = np.array([1.0, 0.88, 0.75, 0.6, 0.4, 0.2])
"""Each is a d, as a share of the fewest faults that would miss the goal."""
WEIGHTS = np.array([0.2, 0.3, 0.25, 0.15, 0.07, 0.03])
WIDE_SHARES, WIDE_WEIGHTS = np.array([0.0, 0.3, 0.6]), np.array([0.04, 0.03, 0.03])
"""In these further alternatives, only a share of the w - e faults is left."""


@dataclass(frozen=True, eq=False)
class Draws:
    """These are the random checks of one attempt, in the order drawn."""

    unread: Array
    """(T,) Each was drawn from so many rows."""
    found: Array
    """(T,) So many faults had been found since the freeze, by any kind of reading."""
    faulty: Array
    """(T,) It says whether each was a fault."""
    allowed: int | Array
    """The goal allowed so many faults. It aims the test, and must be set before each draw."""
    wide: bool = False
    """It aims a little at a w far above the goal too, so that `most_left` falls early."""

    def __len__(self) -> int:
        return len(self.unread)


def alpha_of(attempt: int) -> float:
    """Return the part of `ALPHA` for an attempt, counted from 0. The parts sum to `ALPHA`."""
    return ALPHA * ((1 - FIRST_SHARE) / (attempt * (attempt + 1)) if attempt else FIRST_SHARE)


def evidence(draws: Draws, faults: Array | float) -> Array:
    """Return (..., T + 1) the log evidence against `faults` (...) at the freeze, from 0 draws on.

    `faults` is at least the number found. Where there are too few rows for it, this is infinite.
    """
    left = np.asarray(faults, float)[..., None, None] - draws.found
    fewer = np.maximum(left - GAPS[:, None] * (draws.allowed + 1), 0)
    weights = WEIGHTS
    if draws.wide:
        fewer = np.concatenate([fewer, WIDE_SHARES[:, None] * left], axis=-2)
        weights = np.concatenate([(1 - WIDE_WEIGHTS.sum()) * WEIGHTS, WIDE_WEIGHTS])
    ours = np.where(draws.faulty, fewer, draws.unread - fewer)
    theirs = np.where(draws.faulty, left, draws.unread - left)
    impossible = (theirs <= 0) | (left > draws.unread)
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(np.where(impossible, 1, ours) / np.where(impossible, 1, theirs))
        mixed = np.log(weights @ np.exp(logs.cumsum(axis=-1)))
    mixed[np.logical_or.accumulate(impossible[..., 0, :], axis=-1)] = np.inf
    return np.concatenate([np.zeros((*mixed.shape[:-1], 1)), mixed], axis=-1)


def rejects(draws: Draws, faults: int, alpha: float) -> bool:
    """Say whether the draws rule out that there were `faults` or more at the freeze."""
    return bool(evidence(draws, faults).max() >= -np.log(alpha))


def most_left(draws: Draws, found: int, unread: int, alpha: float) -> int:
    """Return the most faults that the `unread` rows can hold, once `found` have been found."""
    return bisect_left(
        range(1, unread + 1), True, key=lambda left: rejects(draws, found + left, alpha)
    )


def fewest_checks(unread: int, allowed: int, alpha: float) -> int:
    """Count the faultless draws that it takes to show that at most `allowed` faults are left."""
    if unread <= allowed:
        return 0

    def enough(count: int) -> bool:
        clean = Draws(unread - np.arange(count), np.zeros(count), np.zeros(count, bool), allowed)
        return rejects(clean, allowed + 1, alpha)

    most = min(unread - allowed, int(-2 * np.log(alpha) * unread / (allowed + 1)) + 1)
    return bisect_left(range(most), True, key=enough)


def expected_evidence(share: Array, faults: Array, allowed: int) -> Array:
    """Forecast what a random `share` of rows that hold `faults` will add to `evidence`.

    It finds k = share · faults of them, so the number to reject is w = k + allowed + 1. This is the
    log of the ratio of the binomial chances of k under the truth and under w, or 0 if w is no more.
    """
    seen = share * faults
    rival = np.maximum(seen + allowed + 1, faults)
    ways = gammaln(faults + 1) - gammaln(faults - seen + 1)
    rival_ways = gammaln(rival + 1) - gammaln(rival - seen + 1)
    return ways - rival_ways - (rival - faults) * np.log1p(-share)
