"""Running the refits that the ledger says are due, without holding up a key."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from typing import Any, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Graph, GraphSettings
from sslviz.loop import actions
from sslviz.loop.inference import Inference
from sslviz.loop.ledger import Basis, Ledger
from sslviz.metric import Fit, can_refit, refit
from sslviz.propagation import propagate


class Learned(NamedTuple):
    refit: actions.Refit
    inference: Inference | None
    """Made ready for the fit, unless that changes nothing."""


class Refits:
    """Runs one refit at a time: on `executor`, or else at once in the caller's thread."""

    def __init__(self, executor: Executor | None, seed: int) -> None:
        self._executor, self._seed = executor, seed
        self._job: Future[Learned] | None = None

    @property
    def running(self) -> bool:
        return self._job is not None

    def wait(self) -> None:
        if job := self._job:
            wait([job])

    def advance(self, ledger: Ledger, base: Graph) -> Learned | None:
        """Start a refit if one is due, and return one that has ended and is still of use.

        Labels that came meanwhile are first taken in, in the background too, so no key waits.
        """
        if not self._job and is_due(ledger, base):
            self._job = self._submit(_learn, base, ledger, ledger.due, self._seed)
        if not self._job or not self._job.done():
            return None
        job, self._job = self._job, None
        learned, labels = job.result(), ledger.state.labels
        if not ledger.due or ledger.due.points != learned.refit.points:
            return self.advance(ledger, base)
        if learned.inference and not np.array_equal(learned.inference.field.labels, labels):
            self._job = self._submit(_catch_up, learned, labels)
            return None
        return learned

    def _submit(self, work: Callable[..., Learned], *args: Any) -> Future[Learned]:
        if self._executor:
            return self._executor.submit(work, *args)
        done: Future[Learned] = Future()
        done.set_result(work(*args))
        return done


def is_due(ledger: Ledger, base: Graph) -> bool:
    return ledger.due is not None and can_refit(base)


def learn(base: Graph, settings: GraphSettings, labels: Array, seed: int) -> Fit | None:
    """A function of these alone, so the same answers give the same fit wherever they are given."""
    given = np.bincount(base.node_of[labels >= 0], minlength=base.size) > 0
    if given.all():
        return None
    return refit(base, settings, propagate(base, labels).best, given, seed)


def _learn(base: Graph, ledger: Ledger, basis: Basis, seed: int) -> Learned:
    settings = ledger.state.settings.graph
    fit = learn(base, settings, basis.labels, seed)
    changes = fit or ledger.fit
    inference = Inference(base, settings, fit, ledger.state.labels, seed) if changes else None
    return Learned(actions.Refit(basis.points, basis.answers, fit), inference)


def _catch_up(learned: Learned, labels: Array) -> Learned:
    if learned.inference:
        learned.inference.field.update(labels)
    return learned
