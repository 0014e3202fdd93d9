"""Each field of a project has one worker. It owns the loop, and publishes snapshots of it."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import TypeVar

import numpy as np

from sslviz.errors import InputError, StorageError
from sslviz.log import Ledger, actions
from sslviz.log.fields import in_field
from sslviz.loop import Loop, kind_of_loop
from sslviz.project import early
from sslviz.project.caches import StoredFits, remembered_search
from sslviz.project.contents import Contents, Shelf
from sslviz.project.intake import Intake
from sslviz.project.journal import Journal
from sslviz.project.snapshot import Snapshot
from sslviz.result import Result
from sslviz.store import Outcome

T = TypeVar("T")

PREVIEW_SECONDS = 30
"""A large project stores its latest predictions at most so often, to show them on reopening."""


class Worker:
    """Any thread may call the public methods. The others run on the worker's own thread.

    Refits run on `background`. With one, a large project has early snapshots while it is set up.
    """

    def __init__(
        self,
        journal: Journal,
        shelf: Shelf,
        field: int,
        background: Executor | None,
        seed: int | None,
    ) -> None:
        self.latest: Snapshot | None = None
        self.outcomes = journal.outcomes if field == 0 else {}
        """By entry, this came of it. The file keeps those of field 0."""
        self.intake = Intake(journal, field)
        self._journal, self._shelf, self._field = journal, shelf, field
        self._background, self._seed = background, seed
        self._thread = ThreadPoolExecutor(1, "sslviz-worker")
        self._loop: tuple[Contents, Loop] | None = None
        self._preparing: Future[tuple[Contents, Loop]] | None = None
        self._early: early.Early | None = None
        self._measured: Result | None = None
        self._curve: list[tuple[int, float]] = [(0, 0.0)]
        self._previewed = -np.inf
        for outcome in sorted(self.outcomes.values()):
            self._extend_curve(outcome)

    def contents(self, ledger: Ledger) -> Contents:
        return self._shelf.contents(ledger.schema.additions)

    def publish(self, questions: int) -> Future[Snapshot]:
        """Begin on a snapshot, so that the workers of several fields can work at once."""
        return self._thread.submit(self._publish, questions)

    def snapshot(self, questions: int = 0, *, may_be_early: bool = False) -> Snapshot:
        """Return one in which every action so far has spread, with so many questions."""
        while True:
            snapshot = self.publish(questions).result()
            if may_be_early or not snapshot.early:
                return snapshot
            wait(filter(None, [self._preparing]))

    def settled(self, questions: int = 0) -> Snapshot:
        self._thread.submit(self._take_in_all).result()
        while (snapshot := self.snapshot(questions)).refitting:
            wait(filter(None, [self._loop and self._loop[1].refits.job]))
        return snapshot

    def run(self, work: Callable[[Loop], T], on: Snapshot) -> Future[T | None]:
        """Do something with the loop that made a snapshot, unless it has moved on since."""

        def if_current() -> T | None:
            loop = self._early.loop if self._early else self._loop and self._loop[1]
            return work(loop) if loop and loop.ledger is on.ledger else None

        return self._thread.submit(if_current)

    def _take_in_all(self) -> None:
        self.intake.read(self._journal.sync().ledger(self._field), at_once=True)

    def _publish(self, count: int) -> Snapshot:
        ledger = self._journal.sync().ledger(self._field)
        if source := self._early_source(ledger):
            self.latest = source.snapshot(ledger, count)
            self._prepare(ledger)
            return self.latest
        contents, loop = self._catch_up(ledger)
        result, known = loop.result(), self.latest
        self.intake.used()
        refitting, problem = loop.refits.job is not None, loop.refits.problem(loop.fit_key)
        if known and not known.early and known.goals.result is result and known.asked >= count:
            if (known.refitting, known.problem) != (refitting, problem):
                known = self.latest = replace(known, refitting=refitting, problem=problem)
            return known
        questions = loop.questions(count) if count else []
        made = Snapshot.of(loop.goals(), contents, questions, count, self._field)
        self.latest = replace(made, refitting=refitting, problem=problem, curve=self._curve[:])
        if self._may_be_early(ledger) and time.monotonic() > self._previewed + PREVIEW_SECONDS:
            self._previewed = time.monotonic()
            self._thread.submit(self._store_preview, self.latest)
        return self.latest

    def _catch_up(self, ledger: Ledger) -> tuple[Contents, Loop]:
        """An entry's outcome is measured before anything else changes the predictions."""
        contents = self.contents(ledger)
        if not self._loop or (self._loop[0], type(self._loop[1])) != (
            contents,
            kind_of_loop(ledger),
        ):
            self._loop = contents, self._new_loop(contents, ledger)
        loop = self._loop[1]
        loop.ledger = ledger
        if self._measured and self._measured.dataset is contents.of_field(self._field)[0]:
            self._measure(loop.result(), contents)
        is_busy = loop.refits.job is not None
        loop.models = self.intake.read(ledger, at_once=not self._background, is_busy=is_busy)
        self._measure(loop.catch_up(partial(self._commit, loop)), contents)
        return self._loop

    def _commit(self, loop: Loop, step: actions.Action) -> None:
        """A step holds only for the very log that it was worked out from."""
        self._journal.do(in_field(self._field, lambda now: step if now is loop.ledger else None))
        ledger = self._journal.log.ledger(self._field)
        if ledger.schema.additions != loop.ledger.schema.additions:
            raise InputError("The project's rows have changed meanwhile. Try again.")
        loop.ledger = ledger

    def _new_loop(self, contents: Contents, ledger: Ledger) -> Loop:
        return kind_of_loop(ledger)(
            ledger,
            contents.graph,
            dataset=contents.of_field(self._field)[0],
            models=self.intake.read(ledger, at_once=True),
            encode=contents.encode,
            search=partial(remembered_search, self._journal.store),
            fits=StoredFits(self._journal.store, self._field),
            seed=self._seed,
            executor=self._background,
        )

    def _may_be_early(self, ledger: Ledger) -> bool:
        return self._field == 0 and not ledger.schema.has_tags and early.is_large(ledger)

    def _early_source(self, ledger: Ledger) -> early.Early | None:
        """If setting up the loop failed, the worker tries again, and has somebody to tell."""
        if self._loop or not self._background or not self._may_be_early(ledger):
            return None
        if not (self._preparing and self._preparing.done()):
            self._early = self._early or early.source_for(self.contents(ledger), ledger, self._seed)
            if self._early and self._early.serves(ledger):
                return self._early
        self._early = None
        if self._preparing and not self._preparing.exception():
            self._loop = self._preparing.result()
        return None

    def _prepare(self, ledger: Ledger) -> None:
        """Set up the loop on a thread that does not keep the program from ending."""

        def prepare(done: Future[tuple[Contents, Loop]], contents: Contents, loop: Loop) -> None:
            try:
                contents.map(loop.result().graph)
                done.set_result((contents, loop))
            except Exception as error:
                done.set_exception(error)

        if not self._preparing:
            self._preparing, contents = Future(), self.contents(ledger)
            work = self._preparing, contents, self._new_loop(contents, ledger)
            Thread(target=prepare, args=work, daemon=True).start()

    def _store_preview(self, snapshot: Snapshot) -> None:
        with suppress(InputError, StorageError):  # The next answer that cannot be saved says so.
            early.store_preview(self._journal.store, snapshot)

    def _measure(self, now: Result, contents: Contents) -> None:
        before, self._measured = self._measured, now
        known, answers = self.outcomes.get(now.ledger.position), contents.of_field(self._field)[1]
        if before is now or (known and not answers):
            return
        changed = known.changed if known else None
        if not known and before and before.dataset is now.dataset:
            moved = (before.row_classes != now.row_classes) & (now.state.labels < 0)
            changed = int(np.count_nonzero(moved))
        accuracy = answers.accuracy(now) if answers else None
        outcome = Outcome(now.ledger.position, now.state.given, changed, accuracy)
        self.outcomes[outcome.number] = outcome
        if self._field == 0:
            self._journal.note(outcome)
        self._extend_curve(outcome)

    def _extend_curve(self, outcome: Outcome) -> None:
        """A point replaces those of as many labels or more, which were undone."""
        if outcome.accuracy is not None:
            while self._curve and self._curve[-1][0] >= outcome.given:
                self._curve.pop()
            self._curve.append((outcome.given, outcome.accuracy))
