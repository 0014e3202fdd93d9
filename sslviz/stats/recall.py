"""A search for one class: what it has proved, and whether ranking or drawing pays better now.

Every unread row is guessed to be no hit, and that guess never changes. So one test runs from the
first answer on, with the hits as its faults, while the ranking is free to go on learning. The test
takes nothing on trust from the ranking: hits that it ranks last are as likely to be drawn as any.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.stats.drawing import NEVER, as_draws, drawn_rows
from sslviz.stats.sequential import ALPHA, Draws, evidence, most_left, rejects

PATIENCE = 0.75
"""The ranking is followed until a run of misses is this share of the gap that would lie between
hits if the goal were just missed. The run only starts the draws, and is no part of the proof."""
DEAR = 0.5
"""A proof is dear if it takes more than this share of the unread rows."""
FEWEST_HITS = 5
"""From fewer, no curve is drawn to estimate the rest."""


def allowed_misses(found: int, target: float) -> int:
    """The most hits that may be left, for `found` to be `target` of them all."""
    share = Fraction(str(target))
    return math.floor(found * (1 - share) / share)


class Curve(NamedTuple):
    points: list[tuple[int, int]]
    """Rows read and hits found, as steps."""
    checks: list[tuple[int, int]]
    """The stretches of the rows read that were random checks, each from and to."""
    rows: int


@dataclass(frozen=True, eq=False)
class Search:
    target: float
    order: Array
    """(n,) the rows in the shuffled order in which they are drawn."""
    read_at: Array
    """(n,) when each row was first read, from 1 on, or `NEVER`."""
    hit: Array
    """(n,) whether a row was answered with the class."""
    answered: Array
    """(n,) whether it has an answer now. A row that was read and has none may be a missed hit."""
    began: int = 0
    """When the search began. The ranking had no part in what was read until then."""

    @cached_property
    def found(self) -> int:
        return int(np.count_nonzero(self.hit))

    @cached_property
    def unread(self) -> int:
        return int(np.count_nonzero(self.read_at == NEVER))

    @cached_property
    def undecided(self) -> Array:
        """The rows that were skipped, or on which people differ."""
        return np.flatnonzero((self.read_at != NEVER) & ~self.answered)

    @cached_property
    def sequence(self) -> Array:
        """The rows read, the earliest first."""
        rows = self.order[self.read_at[self.order] != NEVER]
        return rows[np.argsort(self.read_at[rows], kind="stable")]

    @property
    def checked(self) -> Array:
        """The rows that were drawn at random and have been read."""
        return self._drawn[0]

    @property
    def waiting(self) -> int | None:
        """The row that is drawn and not yet read."""
        return self._drawn[1]

    @property
    def allowed(self) -> int:
        return allowed_misses(self.found, self.target)

    @cached_property
    def proved(self) -> bool:
        return self.found > 0 and self._leaves_at_most(self.allowed - len(self.undecided))

    @cached_property
    def hangs_on_undecided(self) -> bool:
        """Whether only answers for the undecided rows are wanting."""
        return len(self.undecided) > 0 and not self.proved and self._leaves_at_most(self.allowed)

    @cached_property
    def most_missed(self) -> int:
        """An upper bound on the hits not found, which holds at all times with 95% confidence."""
        return len(self.undecided) + most_left(self._draws, self._faults, self.unread, ALPHA)

    @property
    def least_recall(self) -> float:
        return self.found / (self.found + self.most_missed) if self.found else 0.0

    @cached_property
    def patience(self) -> int:
        """How many more rows the ranking may offer without a hit before the draws take over."""
        if not self.found:
            return self.unread
        latest = max(self.read_at[self.hit].max(), self.began)
        dry = np.count_nonzero(self.read_at[self.sequence] > latest)
        return max(math.ceil(PATIENCE * (self.unread + dry) / (self.allowed + 1)) - int(dry), 0)

    @cached_property
    def answers_left(self) -> int:
        """Until the proof, if no further hit turns up."""
        if self.proved or self.hangs_on_undecided:
            return 0 if self.proved else len(self.undecided)
        draws, unread = self._draws, self.unread - min(self.patience, self.unread)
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
    def dear(self) -> bool:
        return not self.proved and self.answers_left > DEAR * self.unread

    @cached_property
    def likely_missed(self) -> int | None:
        """An estimate from how the hits thin out, once they do. It proves nothing."""
        rows = self.sequence[self.read_at[self.sequence] > self.began]
        is_drawn = np.isin(rows, self.checked)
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
        is_check = np.isin(self.sequence, self.checked)
        edges = np.flatnonzero(np.diff(is_check, prepend=False, append=False)).tolist()
        checks = list(zip(edges[::2], edges[1::2], strict=True))
        return Curve([*points, (len(self.sequence), self.found)], checks, len(self.order))

    def _leaves_at_most(self, hits: int) -> bool:
        if hits < 0 or self.unread <= hits:
            return hits >= 0
        return rejects(self._draws, self._faults + hits + 1, ALPHA)

    @property
    def _faults(self) -> int:
        return self.found + len(self.undecided)

    @cached_property
    def _drawn(self) -> tuple[Array, int | None]:
        return drawn_rows(self.order, self.read_at)

    @cached_property
    def _draws(self) -> Draws:
        """Each aims at the misses that the hits before it would allow."""
        faulty = self.hit | ((self.read_at != NEVER) & ~self.answered)
        draws = as_draws(self.checked, self.read_at, faulty, 0)
        counts, which = np.unique(draws.found, return_inverse=True)
        allowed = np.array([allowed_misses(int(count), self.target) for count in counts], int)
        return Draws(draws.unread, draws.found, draws.faulty, allowed[which], wide=True)


def hits_to_come(places: Array, ranked: int, drawn: int, drawn_hits: int, unread: int) -> float:
    """The hits among the `unread` rows: the median over curves, each weighted by its likelihood.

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
