"""A confidence sequence says how many labels are right, wherever a random sample of them stops.

It keeps each count under which the sample is at least α times as likely as under a beta-binomial
prior. That ratio is a martingale, so the truth is ever dropped with a chance of at most α
(Waudby-Smith and Ramdas 2020, "Confidence sequences for sampling without replacement").
"""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from scipy.stats import betabinom, hypergeom

from sslviz.stats.sequential import ALPHA

PRIOR = 3.0, 1.0
"""It leans to labels that are mostly right, which narrows their interval. Any prior is valid."""


def share_right(right: int, unsure: int, drawn: int, population: int) -> tuple[float, float]:
    """Return the 95% interval, from `drawn` rows of `population`. It closes as they become all.

    Rows of which nobody could tell tend to be the hard ones, so leaving them out would flatter the
    result. The low end counts the `unsure` as wrong, and the high end as right.
    """
    fewest_right = _fewest(right, drawn, population, PRIOR)
    fewest_wrong = _fewest(drawn - right - unsure, drawn, population, PRIOR[::-1])
    return fewest_right / population, 1 - fewest_wrong / population


@lru_cache(1024)
def _fewest(found: int, drawn: int, population: int, prior: tuple[float, float]) -> int:
    """Return the fewest of a kind that the population can hold, if the sample has `found`."""
    bar = np.log(ALPHA) + betabinom.logpmf(found, drawn, *prior)
    likeliest = min(found * (population + 1) // max(drawn, 1), population)
    return bisect_left(
        range(likeliest),
        True,
        key=lambda held: bool(hypergeom.logpmf(found, population, held, drawn) > bar),
    )
