"""A loop whose every action is in the file before it counts."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from sslviz.data import Dataset, Table, unpack
from sslviz.errors import InputError
from sslviz.graph import Graph, GraphSettings, build_graph
from sslviz.loop import Loop, actions
from sslviz.loop.ledger import Ledger
from sslviz.progress import Progress, part, silent
from sslviz.project import records
from sslviz.project.answers import Answers
from sslviz.project.map import Map
from sslviz.project.starting import contents, first_settings, starting_actions, unmeasured_entries
from sslviz.project.store import Entry, Overtaken, Store


class Project:
    """The state is a replay of the log. Threads that share a project read it under `lock`."""

    dataset: Dataset
    answers: Answers | None
    loop: Loop
    history: list[Entry]

    def __init__(self, path: Path, executor: Executor | None = None) -> None:
        self.store, self.lock = Store(path), RLock()
        self._executor = executor
        self._map: Map | None = None
        self.store.check()
        self._load()

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def name(self) -> str:
        return str(self.store.document("name"))

    @property
    def sample(self) -> str | None:
        """The sample that the project was started from, if it was."""
        return self.store.document("sample")

    @property
    def map(self) -> Map:
        with self.lock, self._reading():
            self._map = self._map or Map(self.store, self.loop.graph, self.dataset.layout)
            return self._map

    def predictions(self) -> pd.DataFrame:
        with self.lock:
            return self.loop.predictions()

    def do(self, action: actions.Action, origin: str = "", sequence: int = 0) -> Entry:
        """Apply an action and commit it. If that raises, nothing has changed.

        `origin` and `sequence` say who sent it, so that the sender can learn that it arrived.
        """
        with self.lock:
            try:
                return self._commit(action, origin, sequence)
            except Overtaken:
                return self._commit(action, origin, sequence)

    def acknowledged(self, origin: str) -> int:
        """The highest sequence number that the log holds from `origin`."""
        return max((entry.sequence for entry in self.history if entry.origin == origin), default=0)

    def sync(self) -> None:
        """Take in what other programs have done, and adopt a refit if one has finished."""
        with self.lock:
            self._catch_up()
            if refit := self.loop.finished_refit():
                self.do(refit)

    def add_rows(self, table: Table, *, progress: Progress = silent) -> None:
        """Add rows at the end, with any labels that they bring. The map is drawn anew."""
        with self.lock:
            self._catch_up()
            dataset, settings = self.dataset, self.loop.settings.graph
        longer = dataset.followed_by(dataset.alike(table, progress=part(progress, 0, 0.5)))
        graph = build_graph(longer.features, settings, progress=part(progress, 0.5, 1))
        with self.lock:
            self._catch_up()
            if self.dataset is not dataset:
                raise InputError("Other rows were added to this project meanwhile. Try again.")
            added = starting_actions(longer, first=len(dataset))
            entries = unmeasured_entries(longer, self.history, added)
            self.store.write(*entries, **contents(longer, graph, settings))
            self._load()
            self.loop.refits.notice(0, self.loop.given)

    def close(self) -> None:
        """Stop the work in the background."""
        if self._map:
            self._map.close()
        self._map = None

    def _load(self) -> None:
        self.close()
        self.dataset = unpack(self.store.parts("data"))
        self.answers = None if self.dataset.answers is None else Answers(self.dataset.answers)
        settings = first_settings(self.dataset)
        self.loop = Loop(len(self.dataset), self._graph, settings, executor=self._executor)
        self.history = []
        self._replay(self.store.log())

    def _catch_up(self) -> None:
        if self.store.document("rows") != len(self.dataset):
            self._load()
        self._replay(self.store.log(after=len(self.history)))

    def _replay(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            with self._reading():
                self.loop.apply(records.decode_action(*entry[1:4]), replayed=True)
            self.history.append(entry)

    def _commit(self, action: actions.Action, origin: str, sequence: int) -> Entry:
        self._catch_up()
        loop = self.loop
        before = loop.row_classes()
        loop.apply(action)
        try:
            after = loop.row_classes()
            changed = int(np.count_nonzero((before != after) & (loop.ledger.labels < 0)))
            accuracy = self.answers.accuracy(after, loop.classes) if self.answers else None
            outcome = loop.given, changed, accuracy
            number = len(self.history) + 1
            entry = Entry(number, *records.encode_action(action), origin, sequence, *outcome)
            self.store.write(entry)
        except BaseException:
            committed, self.history = self.history, []
            loop.restart(Ledger(len(self.dataset), first_settings(self.dataset)))
            self._replay(committed)
            raise
        self.history.append(entry)
        return entry

    def _graph(self, settings: GraphSettings) -> Graph:
        with self._reading():
            stored = records.decode_graph(
                self.store.parts("graph"), self.dataset.features, settings
            )
        graph = stored or build_graph(self.dataset.features, settings)
        if not stored:
            self.store.write(folders={"graph": records.encode_graph(graph, settings)})
        return graph

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Whatever cannot be made sense of was damaged, since only sslviz writes the file."""
        try:
            yield
        except (ValueError, KeyError, TypeError, IndexError, EOFError, BadZipFile) as error:
            raise self.store.damaged() from error
