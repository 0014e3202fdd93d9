"""A stratified random sample gives each class's share of the rows, with an interval.

The estimate is Σ W p̂ over the strata, where W is a stratum's share of the rows and p̂ the class's
share of its checks. Its variance is V(p) = Σ v p (1 - p), with v = W² (1/n - 1/N) for n checks of
N rows. The interval is the score interval: it keeps each share θ with (Σ W p̂ - θ)² ≤ z² V(p), where
p are the likeliest shares in the strata that add up to θ (Gart and Nam 1990). For one stratum that
is Wilson's. Unlike the usual normal interval, it allows for what a stratum's checks have missed.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from sslviz.arrays import Array
from sslviz.stats.strata import KNOWN, Design

UNSURE = -1
Marks = Callable[[Array], Array]
"""For some rows it returns (l, K): 1 where a row has a class, 0 where it has not, or `UNSURE`."""

FEWEST_CHECKS = 6
"""A stratum that is due fewer checks than this joins its neighbour."""
WIDEST_GAP = 0.25
"""Further checks make up for skips only while those take less than this share of the margin."""


class Tally(NamedTuple):
    """This is what a sample says of each of its strata. All figures count rows."""

    sizes: Array  # (H,)
    variances: Array  # (H,) that of the estimated count, over p (1 - p)
    having: Array  # (H, K) estimated to have each class
    lacking: Array  # (H, K)
    seen: Array  # (H, 2, K) answered as having and as lacking it

    @classmethod
    def of(cls, samples: Sequence["Sample"]) -> "Tally":
        return cls(*map(np.concatenate, zip(*(each.tally for each in samples), strict=True)))


class Intervals(NamedTuple):
    """Each is (K,). `least` and `most` are the estimates if no skip or every skip has a class."""

    share: Array
    low: Array
    high: Array
    least: Array
    most: Array
    below: Array
    """The sampling error reaches so far below `least`, unless the answers seen rule that out."""
    above: Array

    @property
    def reach(self) -> Array:
        """The interval ends at most so far from the estimate."""
        return np.nan_to_num(np.maximum(self.share - self.low, self.high - self.share), nan=1.0)

    def minus(self, other: "Intervals") -> "Intervals":
        """Return the difference from a separate group, by Newcombe's (1998) square and add."""
        least, most = self.least - other.most, self.most - other.least
        below, above = np.hypot(self.below, other.above), np.hypot(self.above, other.below)
        low, high = np.maximum(least - below, -1), np.minimum(most + above, 1)
        return Intervals(self.share - other.share, low, high, least, most, below, above)


class Sample:
    """The sample of some `rows` is all that come before the first one that is not `read` (n,).

    So a row that somebody chose to read counts only once its turn has come.
    """

    def __init__(self, design: Design, rows: Array, read: Array, marks: Marks) -> None:
        self._design, self.rows, self._marks = design, rows, marks
        keys = design.keys[rows]
        unread = np.flatnonzero(~read[rows] & (keys >= 0))
        self.waiting = int(rows[unread[keys[unread].argmin()]]) if len(unread) else None
        """This row is the next check."""
        self.cut = np.inf if self.waiting is None else float(design.keys[self.waiting])
        self.is_member = keys < self.cut
        self.members = rows[self.is_member]
        """These are the checks and the known rows."""
        self.population = int(np.count_nonzero(keys >= 0))
        self.checks = len(self.members) - (len(rows) - self.population)

    @cached_property
    def marks(self) -> Array:
        return self._marks(self.members)

    @cached_property
    def strata(self) -> Array:
        """Each of the rows has its stratum here, after small ones are joined. The known are 0.

        Strata are joined by the checks that they are due. To go by those that they got would bias
        the estimate, so that is the last resort, for a stratum with no answer at all.
        """
        own, fewest = self._design.strata[self.rows] - KNOWN, FEWEST_CHECKS
        due = np.bincount(own, self._chances)[1:]
        answered = (self.marks != UNSURE).any(axis=1)
        while True:
            strata = np.append(0, 1 + _runs(due, fewest))[own]
            counts = np.bincount(strata[self.is_member], answered, strata.max() + 1)
            if strata.max() <= 1 or counts[1:].all():
                return strata
            fewest *= 2

    @cached_property
    def weights(self) -> Array:
        """Each member stands for so many rows."""
        strata, weights = self.strata[self.is_member], 1 / self._chances[self.is_member]
        return weights * np.bincount(self.strata)[strata] / np.bincount(strata, weights)[strata]

    @cached_property
    def tally(self) -> Tally:
        sizes = np.bincount(self.strata)
        within = (self.strata[self.is_member] == np.arange(len(sizes))[:, None]).astype(float)
        variances = np.maximum(within @ self.weights**2 - sizes, 0)
        said = self.marks == 1, self.marks == 0
        having, lacking = ((within * self.weights) @ each for each in said)
        seen = np.stack([within @ each for each in said], axis=1)
        return Tally(*(each[sizes > 0] for each in (sizes, variances, having, lacking, seen)))

    def checks_left(self, margin: float, alpha: float) -> int:
        """Forecast how many more checks the margin takes. It is 0 once the checks should stop."""
        if self.waiting is None:
            return 0
        most = plain_size(self.population, margin, alpha) - self.checks
        if not self.checks or not self.marks.size:
            return max(most, 1)
        if (reach := _reach(self.tally, margin, alpha)) <= margin:
            return 0
        spread = (1 / self.checks - 1 / self.population) * (margin / reach) ** 2
        left = round(1 / (spread + 1 / self.population)) - self.checks
        return max(min(left, most) if most > 0 else left, 1)

    @cached_property
    def _chances(self) -> Array:
        chances = np.minimum(self.cut * self._design.rates[self.rows], 1)
        return np.where(self._design.strata[self.rows] == KNOWN, 1, chances)


def intervals(tally: Tally, alpha: float) -> Intervals:
    """The low end counts no skip toward a class, and the high end counts every one.

    The estimate takes skips to be like the answers in their stratum. It is NaN if there are none.
    """
    sizes, total = tally.sizes[:, None], tally.sizes.sum()
    ends = np.hstack([tally.having, tally.lacking]) / sizes
    least, lowest = tally.sizes @ ends / total, _lowest(ends, tally, alpha)
    low = np.maximum(lowest, tally.seen.sum(axis=0).ravel() / total)
    # Each has first the rows with a class, and then those without it, whose low end is its high.
    low, least, errors = (each.reshape(2, -1) for each in (low, least, least - lowest))
    share = tally.sizes @ _among_answers(tally) / total
    bounds = np.fmin(low[0], share), np.fmax(1 - low[1], share)
    return Intervals(share, *bounds, least[0], 1 - least[1], *errors)


def plain_size(rows: int, margin: float, alpha: float) -> int:
    """Return about how many checks a simple random sample takes, at worst."""
    unlimited = (ndtri(alpha / 2) / (2 * margin)) ** 2 + 1 / margin
    return round(unlimited * rows / (unlimited + rows))


def _reach(tally: Tally, margin: float, alpha: float) -> float:
    """Return the widest reach. Where skips take too much, that of the answers alone counts."""
    found = intervals(tally, alpha)
    gap = np.maximum(found.share - found.least, found.most - found.share)
    if not (hindered := gap > WIDEST_GAP * margin).any():
        return float(found.reach.max())
    shares, sizes = _among_answers(tally), tally.sizes[:, None]
    answered = (tally.having + tally.lacking).max(axis=1) / tally.sizes
    filled = tally._replace(
        variances=tally.variances / answered, having=shares * sizes, lacking=(1 - shares) * sizes
    )
    return float(np.where(hindered, intervals(filled, alpha).reach, found.reach).max())


def _among_answers(tally: Tally) -> Array:
    with np.errstate(invalid="ignore"):
        return tally.having / (tally.having + tally.lacking)


def _lowest(shares: Array, tally: Tally, alpha: float) -> Array:
    """Return the score interval's low end for each column of `shares` (H, K), by bisection.

    For a multiplier t, the likeliest p solves p̂ - p = t (v / W) p (1 - p), and the end is where
    t² V(p) = z². Half a check is then taken off, since counts are whole numbers.
    """
    total, shares = tally.sizes.sum(), shares.clip(0, 1)
    parts, variances = tally.sizes / total, tally.variances / total**2
    pull, log_t = (variances / parts)[:, None], np.full(shares.shape[1], 10.0)
    for step in 10 * 0.5 ** np.arange(1, 25):
        a = (t := np.exp(log_t)) * pull
        likeliest = 2 * shares / (1 + a + np.sqrt((1 - a) ** 2 + 4 * a * (1 - shares)))
        is_within = t * (parts @ (shares - likeliest)) < ndtri(alpha / 2) ** 2
        log_t += np.where(is_within, step, -step)
    sampled = parts[variances > 0].sum()
    return parts @ likeliest - (variances.sum() / sampled / 2 if sampled else 0)


def _runs(amounts: Array, least: float) -> Array:
    """Number the runs of neighbours that each add up to `least`. What is left joins the last."""
    runs, run, held = np.zeros(len(amounts), np.intp), 0, 0.0
    for place, amount in enumerate(amounts.tolist()):
        runs[place], held = run, held + amount
        if held >= least:
            run, held = run + 1, 0.0
    return np.minimum(runs, max(run - 1, 0))
