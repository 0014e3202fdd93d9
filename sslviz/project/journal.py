"""The journal is the one writer of a project's log. An action is in the file before it counts."""

from contextlib import suppress
from threading import RLock

from sslviz.errors import InputError, StorageError
from sslviz.log import Change, Log, actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.conflicts import check_allowed, check_seen
from sslviz.project.contents import in_folders
from sslviz.store import Outcome, ProjectReplaced, Store
from sslviz.store.file import Transaction
from sslviz.store.replies import latest_replies


class Journal:
    """Any thread may call any method. None of them ever waits for a solve."""

    def __init__(self, store: Store, start: Log, place: str) -> None:
        self.store, self.log, self.place = store, start, place
        self.replaced = False
        """The file is no longer the one that was opened."""
        self._writing = RLock()
        self._unsaved: list[Outcome] = []
        with store.reading() as file:
            self._catch_up(file)
            self.outcomes = file.outcomes()
            self.latest_replies = latest_replies(file)
            """By field, this changes with a language model's replies, which are not in the log."""

    def do(
        self,
        action: actions.Action | Change,
        origin: Origin = Origin(),
        *,
        seen: int | None = None,
        parts: dict[str, dict[str, bytes]] | None = None,
    ) -> Entry | None:
        """Commit an action, and return None if there was nothing to do. An error changes nothing.

        A change is shown the log while no program can add to it. `seen` is the position of the
        snapshot that the person acted on. `parts` are stored in folders of this entry's own.
        """
        with self._writing:
            with self.store.writing() as file:
                log = self._catch_up(file)
                if origin.sender and origin.sequence <= log.acknowledged.get(origin.sender, 0):
                    return None
                if not (done := action(log) if callable(action) else action):
                    return None
                check_allowed(done, origin.who)
                if seen is not None:
                    check_seen(log, done, origin, seen)
                after = log.doing(done, origin._replace(place=self.place))
                entry, unsaved = after.entries[-1], self._unsaved[:]
                state = after.ledger().state
                file.append(entry, state.given)
                file.record(*unsaved)
                rows = {"rows": state.size} if state.size != log.ledger().state.size else None
                file.put(folders=in_folders(parts or {}, entry.number), documents=rows)
            self.log = after
            del self._unsaved[: len(unsaved)]
        return entry

    def sync(self) -> Log:
        """Take in what other programs have done."""
        with self._writing, self.store.reading() as file:
            self._catch_up(file)
            self.latest_replies = latest_replies(file)
            return self.log

    def note(self, outcome: Outcome) -> None:
        """Keep what came of an entry. It is saved with the next, to spare each key a write."""
        self._unsaved.append(outcome)

    def close(self) -> None:
        if self._unsaved:
            with suppress(InputError, StorageError), self._writing, self.store.writing() as file:
                self._catch_up(file)
                file.record(*self._unsaved)

    def _catch_up(self, file: Transaction) -> Log:
        if self.log.entries and (self.replaced or not file.has_entry(self.log.entries[-1])):
            self.replaced = True
            self.store.version()  # What is no project at all says so.
            raise ProjectReplaced(self.store.path.name)
        if entries := file.log(after=self.log.position):
            with self.store.decoding():
                self.log = self.log.then(*entries, repairing=True)
        return self.log
