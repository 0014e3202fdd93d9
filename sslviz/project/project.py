"""The one writer of a project. Every action is in the file before it counts."""

import os
import tempfile
import time
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import RLock, Thread

import numpy as np

from sslviz.data import Dataset
from sslviz.errors import InputError, StorageError
from sslviz.loop import Ledger, Loop, Plan, Settings, actions
from sslviz.loop.actions import Entry, Origin
from sslviz.progress import Cancelled
from sslviz.project.conflicts import check_seen
from sslviz.project.contents import Contents, Map, in_folders, stored_dataset
from sslviz.project.head_start import HeadStart, needs_head_start
from sslviz.project.remembering import remembered_search
from sslviz.project.snapshot import Snapshot
from sslviz.project.team import Leases, check_allowed
from sslviz.store import Catalog, Outcome, Store
from sslviz.store.file import Transaction
from sslviz.store.migration import migrate


class Project:
    """Any thread may call any method. Writing never waits for a solve, nor reading for a write.

    Refits run on `executor`, or else in the thread that calls `sync` or `settled`.
    """

    ledger: Ledger
    """The log so far. It is replaced, never changed."""
    outcomes: Mapping[int, Outcome]
    """By the number of the entry. This too is replaced."""

    def __init__(self, path: Path, executor: Executor | None = None, *, seed: int = 0) -> None:
        self.store, self._executor, self.seed = Store(path), executor, seed
        self._writing, self._solving = RLock(), RLock()
        self.leases = Leases()
        migrate(self.store)
        self._first = stored_dataset(self.store)
        self.ledger = first_ledger(self._first)
        with self.store.reading() as file:
            self._catch_up(file)
            self.outcomes = file.outcomes()
        self._unsaved: list[Outcome] = []
        self._snapshot: Snapshot | None = None
        self._take_rows(self.ledger)
        self._head_start: HeadStart | None = None
        if executor and needs_head_start(self.ledger) and not self._contents.has_graph:
            self._head_start = HeadStart(self._contents, lambda: self.ledger, seed)
            Thread(target=self._build, daemon=True).start()

    @property
    def head_start(self) -> HeadStart | None:
        """For questions while the graph is built, for which all else that solves must wait."""
        return self._head_start if needs_head_start(self.ledger) else None

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def name(self) -> str:
        return str(self.store.document("name"))

    @property
    def sample(self) -> str | None:
        """The sample that the project was started from, if it was."""
        return self.store.document("sample")

    def do(
        self,
        action: actions.Action | Plan,
        origin: Origin = Origin(),
        *,
        seen: int | None = None,
        parts: dict[str, dict[str, bytes]] | None = None,
    ) -> Entry | None:
        """Commit an action. If that raises, nothing has changed. None if there was nothing to do.

        A plan is shown the ledger while no program can add to it. `seen` is the position of the
        snapshot that the person acted on. `parts` are stored in folders of this entry's own.
        """
        if isinstance(action, actions.Configure) and origin.who == actions.OWNER:
            self._try_settings(action)
        placed = origin._replace(place=self.store.place())
        with self._writing:
            with self.store.writing() as file:
                ledger = self._catch_up(file)
                if origin.sender and origin.sequence <= ledger.acknowledged(origin.sender):
                    return None
                if not (planned := action(ledger) if callable(action) else action):
                    return None
                check_allowed(planned, origin)
                if seen is not None:
                    check_seen(ledger, planned, origin, seen)
                entry = Entry(len(ledger) + 1, planned, placed, time.time())
                after, unsaved = ledger.then(entry), self._unsaved[:]
                file.append(entry, after.state.given)
                file.record(*unsaved)
                resized = after.state.size != ledger.state.size
                rows = {"rows": after.state.size} if resized else None
                file.put(folders=in_folders(parts or {}, entry.number), documents=rows)
            self.ledger = after
            del self._unsaved[: len(unsaved)]
        return entry

    def sync(self) -> None:
        """Take in what other programs have done, and move refits and a proof along."""
        with self._writing, self.store.reading() as file:
            self._catch_up(file)
        if self.head_start:
            return
        while self._adopt_refit() or self._take_proof_step():
            pass

    def snapshot(self) -> Snapshot:
        """Every action so far has spread in it. A refit may still be under way."""
        if (known := self._snapshot) and known.ledger is self.ledger:
            return known
        with self.solving() as loop:
            result, before = loop.result(), self._snapshot
            if before and before.ledger is result.ledger:
                return before
            snapshot = self._contents.snapshot(result)
            self._measure(before, snapshot)
            self._snapshot = snapshot
            return snapshot

    def settled(self) -> Snapshot:
        """The state that the log leads to, wherever it is opened. Exports and audits use this."""
        while True:
            self.sync()
            with self.solving() as loop:
                if not loop.refits.running and not loop.wants_refit():
                    return self.snapshot()
            loop.refits.wait()

    @property
    def refitting(self) -> bool:
        return self._loop.refits.running

    @contextmanager
    def solving(self) -> Iterator[Loop]:
        """The loop at the latest entry, for questions. Keys wait for whatever is done in here."""
        with self._solving:
            ledger = self.ledger
            if ledger.state.additions != self._contents.additions:
                self._contents.close()
                self._take_rows(ledger)
            self._loop.ledger = ledger
            yield self._loop

    @property
    def dataset(self) -> Dataset:
        """Without a solve. To use it beside labels, take both from one snapshot."""
        if (contents := self._contents).additions == self.ledger.state.additions:
            return contents.dataset
        with self.solving():
            return self._contents.dataset

    @property
    def map(self) -> Map:
        with self.solving() as loop:
            contents, graph = self._contents, loop.graph
        return contents.map(graph)

    def close(self) -> None:
        """Stop the work in the background, and save what was measured since the last action."""
        self._contents.close()
        if self._unsaved:
            with suppress(InputError, StorageError), self.store.writing() as file:
                file.record(*self._unsaved)

    def _build(self) -> None:
        """If this fails, whoever solves next meets the same error, and has somebody to tell."""
        try:
            with suppress(Cancelled, InputError, StorageError):
                self.snapshot()
                _ = self.map
        finally:
            self._head_start = None

    def _catch_up(self, file: Transaction) -> Ledger:
        if entries := file.log(after=len(self.ledger)):
            with self.store.decoding():
                self.ledger = self.ledger.then(*entries)
        return self.ledger

    def _adopt_refit(self) -> bool:
        """The next may be due already, if the answers came faster than the refits."""
        with self.solving() as loop:
            if not (refit := loop.finished_refit()):
                return False
            self.snapshot()  # So that the refit's changes are not put down to the last answer.
            self.do(refit)
            return True

    def _take_proof_step(self) -> bool:
        """A step holds only for the very log that it was worked out from."""
        with self.solving() as loop:
            if not (step := loop.proof_step()):
                return False
            self.snapshot()  # So that the last answer's changes are put down to it.
            self.do(lambda ledger: step if len(ledger) == len(loop.ledger) else None)
            return True

    def _take_rows(self, ledger: Ledger) -> None:
        self._contents = contents = Contents(self.store, self._first, ledger.state.additions)
        self._loop = Loop(
            ledger,
            contents.graph,
            dataset=contents.dataset,
            encode=contents.encode,
            search=partial(remembered_search, self.store),
            seed=self.seed,
            executor=self._executor,
        )
        weakref.finalize(self, self._contents.stopping.set)

    def _try_settings(self, action: actions.Configure) -> None:
        """Settings under which no graph can be built must not get into the log."""
        settings = self.ledger.then(Entry(len(self.ledger) + 1, action)).state.settings
        if settings.graph != self.ledger.state.settings.graph:
            self._contents.graph(settings.graph)

    def _measure(self, before: Snapshot | None, now: Snapshot) -> None:
        """What came of the latest entry. It is saved with the next, to spare each key a write."""
        if now.position in self.outcomes:
            return
        changed = None
        if before and before.dataset is now.dataset:
            moved = (before.row_classes != now.row_classes) & (now.state.labels < 0)
            changed = int(np.count_nonzero(moved))
        accuracy = now.answers.accuracy(now) if now.answers else None
        outcome = Outcome(now.position, now.state.given, changed, accuracy)
        self.outcomes = {**self.outcomes, outcome.number: outcome}
        self._unsaved.append(outcome)


def first_ledger(dataset: Dataset) -> Ledger:
    return Ledger.empty(len(dataset), Settings(distance=dataset.labeling_distance))


def open_project(name_or_file: str | Path) -> Project:
    """To read it. Opening may migrate or refit, so one that cannot be written opens as a copy."""
    path = Catalog().find(name_or_file)
    if all(os.access(place, os.W_OK) for place in (path, path.parent)):
        return Project(path)
    folder = tempfile.TemporaryDirectory()
    Store(path).copy_to(copy := Path(folder.name, path.name))
    project = Project(copy)
    weakref.finalize(project, folder.cleanup)
    return project
