"""This module says what a search has proved, and whether ranking or drawing pays better now.

Every unread row is taken to be no hit, and that never changes. So one test runs from the
first answer on, with the hits as its faults, while the ranking is free to go on learning. The test
takes nothing on trust from the ranking: hits that it ranks last are as likely to be drawn as any.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.stats.drawing import NEVER, RandomSample
from sslviz.stats.sequential import ALPHA, Draws, evidence, most_left, rejects

DRY_RUN_SHARE = 0.75
"""The ranking is followed until a run of misses is this share of the gap that would lie between
hits if the goal were just missed. The run only starts the draws, and is no part of the proof."""
COSTLY_SHARE = 0.5
"""A proof is costly if it takes more than this share of the unread rows."""
FEWEST_HITS = 5
"""From fewer, no curve is drawn to estimate the rest."""


def allowed_misses(found: int, target: float) -> int:
    """Return the most hits that may be left, for `found` to be `target` of them all."""
    share = Fraction(str(target))
    return math.floor(found * (1 - share) / share)


class Curve(NamedTuple):
    points: list[tuple[int, int]]
    """Each step has the rows read and the hits found."""
    checks: list[tuple[int, int]]
    """These stretches of the rows read were random checks."""
    rows: int


@dataclass(frozen=True, eq=False)
class Search:
    target: float
    sample: RandomSample
    hit: Array
    """(n,) It says whether a row was answered with the class."""
    answered: Array
    """(n,) It says whether a row has an answer. One that was read and has none may be a hit."""
    targets: Sequence[tuple[int, float]]
    """Each target that was ever set is here, after the time at which it was set."""

    @property
    def read_at(self) -> Array:
        return self.sample.read_at

    @property
    def began(self) -> int:
        """The ranking had no part in what was read until then."""
        return self.targets[0][0]

    @cached_property
    def found(self) -> int:
        return int(np.count_nonzero(self.hit))

    @cached_property
    def unread(self) -> int:
        return int(np.count_nonzero(self.read_at == NEVER))

    @cached_property
    def undecided(self) -> Array:
        """These rows were skipped, or people differ on them."""
        return np.flatnonzero((self.read_at != NEVER) & ~self.answered)

    @cached_property
    def sequence(self) -> Array:
        """These rows were read, the earliest first."""
        rows = self.sample.order[self.read_at[self.sample.order] != NEVER]
        return rows[np.argsort(self.read_at[rows], kind="stable")]

    @property
    def allowed(self) -> int:
        return allowed_misses(self.found, self.target)

    @cached_property
    def proved(self) -> bool:
        return self.found > 0 and self._leaves_at_most(self.allowed - len(self.undecided))

    @cached_property
    def hangs_on_undecided(self) -> bool:
        """It is true if only answers for the undecided rows are wanting."""
        return len(self.undecided) > 0 and not self.proved and self._leaves_at_most(self.allowed)

    @cached_property
    def most_missed(self) -> int:
        """This bound on the hits not found holds at all times, with 95% confidence."""
        return len(self.undecided) + most_left(self._draws, self._faults, self.unread, ALPHA)

    @property
    def least_recall(self) -> float:
        return self.found / (self.found + self.most_missed) if self.found else 0.0

    @cached_property
    def ranked_left(self) -> int:
        """The ranking may offer so many more rows without a hit before the draws take over."""
        if not self.found:
            return self.unread
        latest = max(self.read_at[self.hit].max(), self.began)
        dry = np.count_nonzero(self.read_at[self.sequence] > latest)
        return max(
            math.ceil(DRY_RUN_SHARE * (self.unread + dry) / (self.allowed + 1)) - int(dry), 0
        )

    @cached_property
    def answers_left(self) -> int:
        """The proof takes so many more answers, if no further hit turns up."""
        if self.proved or self.hangs_on_undecided:
            return 0 if self.proved else len(self.undecided)
        draws, unread = self._draws, self.unread - min(self.ranked_left, self.unread)
        more = min(unread, math.ceil(-2 * np.log(ALPHA) * unread / (self.allowed + 1)))
        longer = Draws(
            np.concatenate([draws.unread, unread - np.arange(more)]),
            np.concatenate([draws.found, np.full(more, self._faults)]),
            np.concatenate([draws.faulty, np.zeros(more, bool)]),
            np.concatenate([np.asarray(draws.allowed), np.full(more, self.allowed)]),
            draws.wide,
        )
        enough = evidence(longer, self._faults + self.allowed + 1)[len(draws) :] >= -np.log(ALPHA)
        checks = int(enough.argmax()) if enough.any() else more
        return max(min(self.unread - unread + checks, self.unread - self.allowed), 1)

    @property
    def is_costly(self) -> bool:
        return not self.proved and self.answers_left > COSTLY_SHARE * self.unread

    @cached_property
    def likely_missed(self) -> int | None:
        """This estimate follows how the hits thin out, once they do. It proves nothing."""
        rows = self.sequence[self.read_at[self.sequence] > self.began]
        is_drawn = np.isin(rows, self.sample.checked)
        places = np.flatnonzero(self.hit[rows[~is_drawn]]) + 0.5
        ranked, drawn = len(rows) - int(is_drawn.sum()), rows[is_drawn]
        if len(places) < FEWEST_HITS or np.mean(places > ranked / 2) > 1 / 3:
            return None
        left = hits_to_come(places, ranked, len(drawn), int(self.hit[drawn].sum()), self.unread)
        return min(round(left), self.most_missed)

    def curve(self, most_steps: int = 400) -> Curve:
        places = np.flatnonzero(self.hit[self.sequence]).tolist()
        points = [(0, 0)]
        for found in reversed(range(self.found, 0, -1 - self.found // most_steps)):
            points += [(places[found - 1], points[-1][1]), (places[found - 1] + 1, found)]
        is_check = np.isin(self.sequence, self.sample.checked)
        edges = np.flatnonzero(np.diff(is_check, prepend=False, append=False)).tolist()
        checks = list(zip(edges[::2], edges[1::2], strict=True))
        return Curve([*points, (len(self.sequence), self.found)], checks, len(self.hit))

    def _leaves_at_most(self, hits: int) -> bool:
        if hits < 0 or self.unread <= hits:
            return hits >= 0
        return rejects(self._draws, self._faults + hits + 1, ALPHA)

    @property
    def _faults(self) -> int:
        return self.found + len(self.undecided)

    @cached_property
    def _draws(self) -> Draws:
        """Each aims at the misses that the hits and the target of its time would allow."""
        faulty = self.hit | ((self.read_at != NEVER) & ~self.answered)
        draws = self.sample.draws(faulty, 0)
        aims = list(zip(draws.found.tolist(), self.sample.aims(self.targets).tolist(), strict=True))
        allowed = {aim: allowed_misses(*aim) for aim in set(aims)}
        return replace(draws, allowed=np.array([allowed[aim] for aim in aims], int), wide=True)


def hits_to_come(places: Array, ranked: int, drawn: int, drawn_hits: int, unread: int) -> float:
    """Estimate the hits among the `unread` rows, as a median over curves by their likelihood.

    Of the first `ranked` places in the ranking, those in `places` were hits. So were `drawn_hits`
    of `drawn` random rows from the rest. On a curve, the chance of a hit at the place t goes as
    1 / (1 + (t / τ)ᵏ) + ε / (1 + t / τ): the hits that the ranking finds, and the stragglers.
    """
    if not unread:
        return 0.0
    rest = unread + drawn
    curves = np.meshgrid(np.geomspace(1, 2 * (ranked + rest), 50), [2, 4, 16], [0.02, 0.1, 0.5])
    tau, k, epsilon = (each.reshape(-1, 1) for each in curves)

    def rate(t: Array) -> Array:
        return 1 / (1 + (t / tau) ** k) + epsilon / (1 + t / tau)

    head, tail = np.geomspace(0.01, ranked, 200), np.geomspace(ranked, ranked + rest, 200)
    later = np.trapezoid(rate(tail), tail) / rest
    exposure = np.trapezoid(rate(head), head) + drawn * later
    hits = len(places) + drawn_hits
    logs = np.log(rate(places)).sum(1) + drawn_hits * np.log(later) - hits * np.log(exposure)
    left = np.minimum(hits / exposure * later, 1) * unread
    return float(np.quantile(left, 0.5, weights=np.exp(logs - logs.max()), method="inverted_cdf"))
