"""An open project joins its file, the journal that writes it, and the worker that infers."""

import os
import tempfile
import weakref
from concurrent.futures import Executor
from pathlib import Path

from sslviz.data import Dataset
from sslviz.log import Intent, Ledger, Settings, actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.annotations import OWNER
from sslviz.loop.loop import sampling_seed
from sslviz.project.contents import Map, stored_dataset
from sslviz.project.journal import Journal
from sslviz.project.snapshot import Snapshot
from sslviz.project.team import Leases
from sslviz.project.worker import Worker
from sslviz.store import Catalog, Store
from sslviz.store.migration import migrate


class Project:
    """Any thread may call any method. Writing never waits for a solve, nor reading for a write.

    Refits run on `executor`, or else before a snapshot is given. The owner is whoever works with
    `catalog`. Random checks repeat only with a `seed`.
    """

    def __init__(
        self,
        path: Path,
        executor: Executor | None = None,
        *,
        seed: int | None = None,
        catalog: Catalog | None = None,
    ) -> None:
        self.store, self.seed, self.leases = Store(path), seed, Leases()
        migrate(self.store)
        first = stored_dataset(self.store)
        self.journal = Journal(self.store, first_ledger(first), (catalog or Catalog()).identity)
        self.worker = Worker(self.journal, first, executor, seed)
        weakref.finalize(self, self.worker.stop)

    @property
    def ledger(self) -> Ledger:
        return self.journal.ledger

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
        """The project was started from this sample, if from any."""
        return self.store.document("sample")

    @property
    def dataset(self) -> Dataset:
        """It needs no solve. To use it beside labels, take both from one snapshot."""
        return self.worker.contents(self.ledger).dataset

    @property
    def map(self) -> Map:
        return self.snapshot().map()

    def sampling_seed(self) -> int:
        return sampling_seed(self.seed)

    def do(
        self,
        action: actions.Action | Intent,
        origin: Origin = Origin(),
        *,
        seen: int | None = None,
        parts: dict[str, dict[str, bytes]] | None = None,
    ) -> Entry | None:
        """Commit an action, as `Journal.do` does. Settings that give no graph are refused."""
        if isinstance(action, actions.Configure) and origin.who == OWNER:
            ledger = self.ledger
            if (
                graph := ledger.doing(action).schema.settings.graph
            ) != ledger.schema.settings.graph:
                self.worker.contents(ledger).graph(graph)
        return self.journal.do(action, origin, seen=seen, parts=parts)

    def sync(self) -> None:
        """Take in what other programs have done."""
        self.journal.sync()

    def snapshot(self) -> Snapshot:
        """Return one in which every action so far has spread. A refit may still be under way."""
        known = self.worker.latest
        if known and known.ledger is self.ledger and not (known.early or known.refitting):
            return known
        return self.worker.snapshot()

    def settled(self, questions: int = 0) -> Snapshot:
        """Return the state that the log leads to, wherever it is opened. Exports use this."""
        return self.worker.settled(questions)

    def close(self) -> None:
        """Stop the work in the background, and save what was measured since the last action."""
        self.worker.stop()
        self.journal.close()


def first_ledger(dataset: Dataset) -> Ledger:
    return Ledger(len(dataset), Settings(distance=dataset.labeling_distance))


def open_project(name_or_file: str | Path) -> Project:
    """Open it for reading. That may migrate it, so one that cannot be written opens as a copy."""
    path = Catalog().find(name_or_file)
    if all(os.access(place, os.W_OK) for place in (path, path.parent)):
        return Project(path)
    folder = tempfile.TemporaryDirectory()
    Store(path).copy_to(copy := Path(folder.name, path.name))
    project = Project(copy)
    weakref.finalize(project, folder.cleanup)
    return project
