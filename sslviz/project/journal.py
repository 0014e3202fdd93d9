"""The journal is the one writer of a project's log. An action is in the file before it counts."""

from contextlib import suppress
from threading import RLock

from sslviz.errors import InputError, StorageError
from sslviz.log import Intent, Ledger, actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.conflicts import check_allowed, check_seen
from sslviz.project.contents import in_folders
from sslviz.store import Outcome, ProjectReplaced, Store
from sslviz.store.file import Transaction


class Journal:
    """Any thread may call any method. None of them ever waits for a solve."""

    def __init__(self, store: Store, start: Ledger, place: str) -> None:
        self.store, self.ledger, self.place = store, start, place
        self.replaced = False
        """The file is no longer the one that was opened."""
        self._writing = RLock()
        self._unsaved: list[Outcome] = []
        with store.reading() as file:
            self._catch_up(file)
            self.outcomes = file.outcomes()

    def do(
        self,
        action: actions.Action | Intent,
        origin: Origin = Origin(),
        *,
        seen: int | None = None,
        parts: dict[str, dict[str, bytes]] | None = None,
    ) -> Entry | None:
        """Commit an action, and return None if there was nothing to do. An error changes nothing.

        An intent is shown the ledger while no program can add to it. `seen` is the position of the
        snapshot that the person acted on. `parts` are stored in folders of this entry's own.
        """
        with self._writing:
            with self.store.writing() as file:
                ledger = self._catch_up(file)
                if origin.sender and origin.sequence <= ledger.acknowledged.get(origin.sender, 0):
                    return None
                if not (done := action(ledger) if callable(action) else action):
                    return None
                check_allowed(done, origin.who)
                if seen is not None:
                    check_seen(ledger, done, origin, seen)
                after = ledger.doing(done, origin._replace(place=self.place))
                entry, unsaved = after.entries[-1], self._unsaved[:]
                file.append(entry, after.state.given)
                file.record(*unsaved)
                resized = after.state.size != ledger.state.size
                rows = {"rows": after.state.size} if resized else None
                file.put(folders=in_folders(parts or {}, entry.number), documents=rows)
            self.ledger = after
            del self._unsaved[: len(unsaved)]
        return entry

    def sync(self) -> Ledger:
        """Take in what other programs have done."""
        with self._writing, self.store.reading() as file:
            return self._catch_up(file)

    def note(self, outcome: Outcome) -> None:
        """Keep what came of an entry. It is saved with the next, to spare each key a write."""
        self.outcomes[outcome.number] = outcome
        self._unsaved.append(outcome)

    def close(self) -> None:
        if self._unsaved:
            with suppress(InputError, StorageError), self._writing, self.store.writing() as file:
                self._catch_up(file)
                file.record(*self._unsaved)

    def _catch_up(self, file: Transaction) -> Ledger:
        if self.ledger.entries and (self.replaced or not file.has_entry(self.ledger.entries[-1])):
            self.replaced = True
            self.store.version()  # What is no project at all says so.
            raise ProjectReplaced(self.store.path.name)
        if entries := file.log(after=self.ledger.position):
            with self.store.decoding():
                self.ledger = self.ledger.then(*entries, repairing=True)
        return self.ledger
