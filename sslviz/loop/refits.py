"""Running the refits that the ledger says are due, without holding up a key."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from typing import Any, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners import Model, WeakLabels, learn
from sslviz.learners.distance import Search
from sslviz.loop import actions
from sslviz.loop.ledger import Ledger


class Learned(NamedTuple):
    refit: actions.Refit
    knowledge: WeakLabels
    model: Model
    """Made ready for the fit."""


class Refits:
    """Runs one refit at a time: on `executor`, or else at once in the caller's thread."""

    def __init__(self, executor: Executor | None, seed: int, search: Search) -> None:
        self._executor, self._seed, self._search = executor, seed, search
        self._job: Future[Learned] | None = None

    @property
    def running(self) -> bool:
        return self._job is not None

    def wait(self) -> None:
        if job := self._job:
            wait([job])

    def advance(self, ledger: Ledger, base: Graph, knowledge: WeakLabels) -> Learned | None:
        """Start a refit if one is due, and return one that has ended and is still of use.

        Labels that came meanwhile are first taken in, in the background too, so no key waits.
        """
        if not self._job and ledger.due:
            self._job = self._submit(self._learn, ledger, base, knowledge)
        if not self._job or not self._job.done():
            return None
        job, self._job = self._job, None
        learned, labels = job.result(), ledger.state.labels
        if not ledger.due or ledger.due.points != learned.refit.points:
            return self.advance(ledger, base, knowledge)
        if not np.array_equal(learned.model.labels, labels):
            self._job = self._submit(self._catch_up, learned, labels)
            return None
        return learned

    def _learn(self, ledger: Ledger, base: Graph, knowledge: WeakLabels) -> Learned:
        basis, state = ledger.due, ledger.state
        assert basis
        model = learn(base, state.settings.graph, knowledge, basis.labels, self._seed, self._search)
        refit = actions.Refit(basis.points, basis.answers, model.fit)
        return self._catch_up(Learned(refit, knowledge, model), state.labels)

    def _catch_up(self, learned: Learned, labels: Array) -> Learned:
        learned.model.update(labels)
        if self._executor:
            learned.model.field.solver.prepare(0)
        return learned

    def _submit(self, work: Callable[..., Learned], *args: Any) -> Future[Learned]:
        if self._executor:
            return self._executor.submit(work, *args)
        done: Future[Learned] = Future()
        done.set_result(work(*args))
        return done
