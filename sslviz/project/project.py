"""An open project joins its file, the journal that writes it, and the worker that infers."""

import os
import tempfile
import weakref
from collections.abc import Mapping
from concurrent.futures import Executor
from copy import copy
from pathlib import Path
from threading import Lock

from sslviz.data import Dataset
from sslviz.log import Change, Intent, Ledger, Log, Settings, actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.annotations import OWNER
from sslviz.log.fields import in_field
from sslviz.log.one_tag import lifted
from sslviz.loop.loop import sampling_seed
from sslviz.project.contents import Map, Shelf, stored_dataset
from sslviz.project.journal import Journal
from sslviz.project.snapshot import Snapshot, TagSnapshot
from sslviz.project.team import Leases
from sslviz.project.worker import Worker
from sslviz.store import Catalog, Store
from sslviz.store.migration import migrate


class Project:
    """Any thread may call any method. Writing never waits for a solve, nor reading for a write.

    Refits run on `executor`, or else before a snapshot is given. The owner is whoever works with
    `catalog`. Random checks repeat only with a `seed`.

    Its ledger, snapshots and actions are those of its first field. `field` and `tag` give a view
    that is about another, and is a project in every other way.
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
        self.journal = Journal(self.store, first_log(first), (catalog or Catalog()).identity)
        self._shelf = Shelf(self.store, first, self.log.ledger().schema.additions)
        self._executor, self._workers, self._hiring = executor, dict[int, Worker](), Lock()
        self._field: int | None = None
        self.tag_id: int | None = None
        self._whole: Project | None = None
        """A view keeps the project open that it is a view of."""
        weakref.finalize(self, self._shelf.stop)

    def field(self, id: int) -> "Project":
        self.log.ledger(id)
        return self.nearest_view(id, None)

    def tag(self, id: int) -> "Project":
        """Return the view that shows one tag of this field as two classes."""
        self.log.ledger(self._field).schema.find(id)
        return self.nearest_view(self.field_id, id)

    def nearest_view(
        self,
        field: int | None,
        tag: int | None,
        states: Mapping[int, Ledger | Snapshot] | None = None,
    ) -> "Project":
        """Return that view, or what is left of it: its field, or else the first.

        What is left is judged by the log, or by the ledgers or snapshots in `states`.
        """
        states = states or self.log.fields
        view = copy(self)
        view._whole = self._whole or self
        view._field = field if field is not None and field in states else next(iter(states))
        state = states[view._field].state
        view.tag_id = (
            tag if view._field == field and state.has_tags and tag in state.by_id else None
        )
        return view

    @property
    def field_id(self) -> int:
        return self.log.first if self._field is None else self._field

    @property
    def log(self) -> Log:
        return self.journal.log

    @property
    def ledger(self) -> Ledger:
        ledger = self.log.ledger(self._field)
        return ledger if self.tag_id is None else ledger.of_tag(self.tag_id)

    @property
    def worker(self) -> Worker:
        with self._hiring:
            if (id := self.field_id) not in self._workers:
                self._workers[id] = Worker(self.journal, self._shelf, id, self._executor, self.seed)
            return self._workers[id]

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
        return self.worker.contents(self.ledger).of_field(self.field_id)[0]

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
        """Commit an action in this field, as `Journal.do` does.

        Settings that give no graph are refused.
        """
        if isinstance(action, actions.Configure) and origin.who == OWNER:
            ledger = self.ledger
            if (
                graph := ledger.doing(action).schema.settings.graph
            ) != ledger.schema.settings.graph:
                self.worker.contents(ledger).graph(graph)
        return self.journal.do(self.change(action), origin, seen=seen, parts=parts)

    def change(self, action: actions.Action | Intent) -> Change:
        """Return what an action in this view means for the whole log."""
        if (tag := self.tag_id) is None:
            return in_field(self._field, action)

        def intent(ledger: Ledger) -> actions.Action | None:
            done = action(ledger.of_tag(tag)) if callable(action) else action
            return done and lifted(done, tag)

        return in_field(self._field, intent)

    def shown(self, snapshot: Snapshot) -> Snapshot:
        """Return what this view shows of a snapshot of its field."""
        if isinstance(snapshot, TagSnapshot) and self.tag_id is not None:
            return snapshot.view(self.tag_id)
        return snapshot

    def sync(self) -> None:
        """Take in what other programs have done."""
        self.journal.sync()

    def snapshot(self) -> Snapshot:
        """Return one in which every action so far has spread. A refit may still be under way."""
        known, ledger = self.worker.latest, self.log.ledger(self._field)
        is_final = known and not (known.early or known.refitting or self.worker.intake.is_behind)
        if not known or known.ledger is not ledger or not is_final:
            known = self.worker.snapshot()
        return self.shown(known)

    def settled(self, questions: int = 0) -> Snapshot:
        """Return the state that the log leads to, wherever it is opened. Exports use this."""
        return self.shown(self.worker.settled(questions))

    def settled_fields(self) -> dict[int, Snapshot]:
        """Return by ID the settled state of every field. All are about the same rows."""
        while True:
            fields = {id: self.field(id).settled() for id in self.log.fields}
            if len({each.state.additions for each in fields.values()}) == 1:
                return fields

    def close(self) -> None:
        """Stop the work in the background, and save what was measured since the last action."""
        self._shelf.stop()
        self.journal.close()


def first_log(dataset: Dataset) -> Log:
    return Log(len(dataset), Settings(distance=dataset.labeling_distance))


def open_project(name_or_file: str | Path) -> Project:
    """Open it for reading. That may migrate it, so one that cannot be written opens as a copy."""
    path = Catalog().find(name_or_file)
    if all(os.access(place, os.W_OK) for place in (path, path.parent)):
        return Project(path)
    folder = tempfile.TemporaryDirectory()
    Store(path).copy_to(writable := Path(folder.name, path.name))
    project = Project(writable)
    weakref.finalize(project, folder.cleanup)
    return project
