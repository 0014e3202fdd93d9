"""A refit learns from the labels as they grow, without holding up a key.

Which fit belongs to a state follows from that state alone, so the fits are only a cache.
"""

import hashlib
import logging
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners import Fit, Model, WeakLabels, learn
from sslviz.learners.distance import Search
from sslviz.log import Labeling

FIRST, GROWTH = 12, 1.4
"""A refit is due at `FIRST` labels, and whenever they have grown by the factor `GROWTH`."""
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
    weak_labels: WeakLabels
    model: Model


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
        if not (found := self._training_set(state)):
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

    def advance(self, state: Labeling, base: Graph, weak_labels: WeakLabels) -> Learned | None:
        """Start a refit if one is due, and return one that has ended and is still of use.

        Labels that came meanwhile are first taken in, in the background too, so no key waits.
        """
        key = self.key(state, weak_labels)
        due = key if key not in self._cache.fits and not self.problem(key) else None
        if due and not self.job:
            self._attempted = due
            self.job = self._submit(self._learn, due, state, base, weak_labels)
        if not self.job or not self.job.done():
            return None
        job, self.job = self.job, None
        if error := job.exception():
            logging.getLogger(__name__).warning("A refit failed: %r", error)
            said = f"Learning from the latest answers failed ({error!r:.200}). They still spread."
            self._failed = self._attempted, f"{said} The last good fit is in use."
        elif due and due.points == (learned := job.result()).key.points:
            if np.array_equal(learned.model.labels, state.labels):
                assert learned.model.fit
                self._cache.keep(learned.key, learned.model.fit)
                return learned
            self.job = self._submit(self._catch_up, learned, state.labels)
        return self.advance(state, base, weak_labels)

    def _learn(self, key: FitKey, state: Labeling, base: Graph, weak: WeakLabels) -> Learned:
        found = self._training_set(state)
        assert found
        model = learn(base, state.settings.graph, weak, found[0], self._seed, self._search)
        return self._catch_up(Learned(key, weak, model), state.labels)

    def _catch_up(self, learned: Learned, labels: Array) -> Learned:
        learned.model.update(labels)
        if self._executor:
            learned.model.solution.solver.prepare(0)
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


def training_set(state: Labeling) -> tuple[Array, str] | None:
    """Return (n,) the labels up to the one that reached the latest threshold, and their digest."""
    rows = np.flatnonzero(state.labels >= 0)
    if len(rows) < FIRST or not state.settings.refit or state.settings.is_textbook:
        return None
    # The thresholds are 12, 17, 24, 33, 47 and so on.
    threshold = int(np.ceil(FIRST * GROWTH ** int(np.log(len(rows) / FIRST) / np.log(GROWTH))))
    since = state.agreed["since"][rows]
    if (last := np.partition(since, threshold - 1)[threshold - 1]) < state.reverted_at:
        return None
    labels = np.full(state.size, -1, np.int32)
    labels[rows[since <= last]] = state.labels[rows[since <= last]]
    return labels, hashlib.sha256(labels.tobytes()).hexdigest()[:16]
