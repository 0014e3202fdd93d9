"""A refit learns from the labels as they grow, without holding up a key.

Which fit belongs to a state follows from that state alone, so the fits are only a cache.
"""

import hashlib
import itertools
import logging
import math
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.learners import Features, Fit, Setup, WeakLabels, learn
from sslviz.learners.distance import Search
from sslviz.log import Labeling
from sslviz.propagation import HarmonicSolution

DOZEN, GROWTH = 12, 1.4
"""A refit is due at a dozen labels, and whenever they have grown by this factor."""
EARLY = 7, 9
"""Refits are due at these too, unless there are names or guesses, which take more to judge."""
NEW_GRAPH_EVERY = 4
"""In large data, only one refit in so many learns the distance anew."""
KEPT = 4
"""So many fits are remembered, which undo may want."""


class FitKey(NamedTuple):
    """Equal keys mean an equal fit."""

    points: str
    """A fit applies only to the points that it was learned on, and to those added to them."""
    evidence: str


class FitCache:
    """This one lives in memory. A project's also writes to its file."""

    def __init__(self) -> None:
        self.fits: dict[FitKey, Fit] = {}
        """The latest comes last."""

    def keep(self, key: FitKey, fit: Fit) -> None:
        self.fits = dict([*self.fits.items(), (key, fit)][-KEPT:])


class Learned(NamedTuple):
    key: FitKey
    features: Features
    fit: Fit
    setup: Setup
    solution: HarmonicSolution | None
    """There is none where the loop's own solution still serves."""


class Refits:
    """It runs one refit at a time: on `executor`, or else at once in the caller's thread."""

    def __init__(
        self, cache: FitCache, executor: Executor | None, seed: int, search: Search
    ) -> None:
        self._cache, self._executor, self._seed, self._search = cache, executor, seed, search
        self._training_set = lru_cache(1)(training_set)
        self._attempted: FitKey | None = None
        self._failed: tuple[FitKey | None, str] = None, ""
        self.job: Future[Learned] | None = None

    def key(self, state: Labeling, weak_labels: WeakLabels) -> FitKey | None:
        """Return the key of the fit that belongs to the state, if any does."""
        if not (found := self._training_set(state, len(weak_labels.classes) > 0)):
            return None
        settings = state.settings
        points = "".join(f"{x}-" for x in (settings.distance, state.reverted_at, *state.additions))
        return FitKey(points, f"{settings.k}-{settings.weights}-{weak_labels.key}-{found[1]}")

    def fit(self, key: FitKey | None) -> Fit | None:
        """Return the fit of that key, or the latest that applies until it has been learned."""
        fits = self._cache.fits
        usable = (
            fits[each] for each in reversed(fits) if key and key.points.startswith(each.points)
        )
        return fits[key] if key in fits else next(usable, None)

    def problem(self, key: FitKey | None) -> str | None:
        return self._failed[1] if key and key == self._failed[0] else None

    def advance(self, state: Labeling, features: Features) -> Learned | None:
        """Start a refit if one is due, and return one that has ended and is still of use.

        Labels that came meanwhile are first taken in, in the background too, so no key waits.
        """
        key = self.key(state, features.weak)
        due = key if key not in self._cache.fits and not self.problem(key) else None
        if due and not self.job:
            self._attempted = due
            self.job = self._submit(self._learn, due, state, features)
        if not self.job or not self.job.done():
            return None
        job, self.job = self.job, None
        if error := job.exception():
            logging.getLogger(__name__).warning("A refit failed: %r", error)
            said = f"Learning from the latest answers failed ({error!r:.200}). They still spread."
            self._failed = self._attempted, f"{said} The last good fit is in use."
        elif due and due.points == (learned := job.result()).key.points:
            labels = learned.setup.graph.spreading(state.labels)
            if not learned.solution or np.array_equal(learned.solution.labels, labels):
                self._cache.keep(learned.key, learned.fit)
                return learned
            self.job = self._submit(self._catch_up, learned, state.labels)
        return self.advance(state, features)

    def _learn(self, key: FitKey, state: Labeling, features: Features) -> Learned:
        found = self._training_set(state, len(features.weak.classes) > 0)
        assert found
        known = [features.graph, *features.learned_graphs.values()]
        earlier = _earlier_labels(state) if features.is_large else None
        fit, setup = learn(features, found[0], self._seed, self._search, earlier)
        solution = setup.solve(state.labels) if setup.prior or setup.graph not in known else None
        for name in setup.weights:
            setup.learners[name].prepare()
        return self._catch_up(Learned(key, features, fit, setup, solution), state.labels)

    def _catch_up(self, learned: Learned, labels: Array) -> Learned:
        if learned.solution:
            learned.solution.update(learned.setup.graph.spreading(labels))
            if self._executor:
                learned.solution.solver.prepare(0)
        return learned

    def _submit(self, work: Callable[..., Learned], *args: Any) -> Future[Learned]:
        if self._executor:
            return self._executor.submit(work, *args)
        done: Future[Learned] = Future()
        try:
            done.set_result(work(*args))
        except Exception as error:  # `advance` reports it, as it does one from the executor.
            done.set_exception(error)
        return done


def training_set(state: Labeling, informed: bool = False) -> tuple[Array, str] | None:
    """Return (n,) the labels up to the one that reached the latest threshold, and their digest."""
    counts = thresholds(state.given, informed)
    if not counts or not state.settings.refit or state.settings.is_textbook:
        return None
    labels, last = labels_up_to(state, counts[-1])
    if last < state.reverted_at:
        return None
    return labels, hashlib.sha256(labels.tobytes()).hexdigest()[:16]


def _earlier_labels(state: Labeling) -> Array:
    """Return (n,) the labels of the latest refit that was to make a new graph of large data."""
    counts = thresholds(state.given, informed=True)[NEW_GRAPH_EVERY - 1 :: NEW_GRAPH_EVERY]
    return labels_up_to(state, counts[-1])[0] if counts else np.full(state.size, -1)


def thresholds(given: int, informed: bool) -> list[int]:
    """Return the numbers of labels, up to `given`, at which a refit is due."""
    later = (math.ceil(DOZEN * GROWTH**step) for step in itertools.count())
    counts = itertools.chain(() if informed else EARLY, later)
    return list(itertools.takewhile(lambda count: count <= given, counts))


def labels_up_to(state: Labeling, count: int) -> tuple[Array, int]:
    """Return (n,) the labels up to the entry that gave the `count`th of them, and that entry."""
    rows = np.flatnonzero(state.labels >= 0)
    since = state.agreed["since"][rows]
    last = int(np.partition(since, count - 1)[count - 1])
    labels = np.full(state.size, -1, np.int32)
    labels[rows[since <= last]] = state.labels[rows[since <= last]]
    return labels, last
