"""A project file is one SQLite database of a log, named parts, small documents and caches."""

import json
import os
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from urllib.parse import quote
from zipfile import BadZipFile

from sslviz.errors import InputError, NewerVersion, StorageError, check_version
from sslviz.log.actions import Entry, Origin
from sslviz.store import records

APPLICATION_ID = int.from_bytes(b"sslv")
VERSION = 3
PIECE_BYTES = 100_000_000
"""A longer part is stored in pieces, since SQLite holds at most 1 GB in a cell."""
LOCK_SECONDS = 3.0
"""A write waits so long for another program that is writing."""

_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE parts (
    folder TEXT NOT NULL, name TEXT NOT NULL, piece INTEGER NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (folder, name, piece)
);
CREATE TABLE documents (name TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE log (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, fields TEXT NOT NULL, arrays BLOB,
    why TEXT NOT NULL, who TEXT NOT NULL, sender TEXT NOT NULL, sequence INTEGER NOT NULL,
    place TEXT NOT NULL, time REAL, given INTEGER NOT NULL, id INTEGER NOT NULL
);
CREATE TABLE outcomes (
    number INTEGER PRIMARY KEY, given INTEGER NOT NULL, changed INTEGER, accuracy REAL
);
CREATE TABLE fits (
    field INTEGER NOT NULL, key TEXT NOT NULL, content BLOB NOT NULL, PRIMARY KEY (field, key)
);
"""
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


class Outcome(NamedTuple):
    """This came of the entry with that number. No state depends on it, and it may be missing."""

    number: int
    given: int
    """So many rows had a given label afterwards."""
    changed: int | None
    """It changed so many inferred labels."""
    accuracy: float | None
    """This share was right afterwards, where the answers are known."""


class ProjectDeleted(InputError):
    def __init__(self) -> None:
        super().__init__("This project was deleted. Open another on the Data page.")


class ProjectReplaced(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} was replaced by another file while it was open, so nothing is saved now. "
            "Refresh the page, or open it again, to go on with the file as it is now."
        )


class Store:
    """Each call opens the file anew, so no thread shares a connection and none is left open.

    The rollback journal, unlike a write-ahead log, leaves every commit in the file itself. The file
    is read through SQLite alone: closing any other handle on it would drop this process's locks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()

    @classmethod
    def create(cls, path: Path) -> "Store":
        store = cls(path)
        with store._connected("rwc") as database:
            database.executescript(_SCHEMA)
        return store

    def version(self, *, check_every_page: bool = False) -> int:
        """It refuses a file that is not a whole project of a version that this sslviz can read."""
        with self._connected() as database:
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise self.damaged()
            version = database.execute("PRAGMA user_version").fetchone()[0]
            check_version(self.path.name, version, VERSION)
            if check_every_page and database.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise self.damaged()
            return version

    def damaged(self) -> InputError:
        return InputError(
            f"{self.path.name} is damaged, or is no sslviz project. It was left as it is."
        )

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Whatever cannot be made sense of was damaged, since only sslviz writes the file."""
        try:
            yield
        except (NewerVersion, ProjectDeleted):
            raise
        except (ValueError, LookupError, TypeError, AttributeError, EOFError, BadZipFile) as error:
            raise self.damaged() from error

    @contextmanager
    def reading(self) -> Iterator["Transaction"]:
        with self._connected() as database:
            yield Transaction(self, database)

    @contextmanager
    def writing(self) -> Iterator["Transaction"]:
        """Write all or nothing. No other program writes meanwhile, so what is read stays true."""
        with self._connected() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield Transaction(self, database)

    def parts(self, folder: str) -> dict[str, bytes]:
        with self.reading() as file:
            return file.parts(folder)

    def stretch(self, folder: str, name: str, start: int, end: int) -> bytes:
        """Return these bytes of a part, without reading the rest of it."""
        found, query = b"", "SELECT rowid FROM parts WHERE folder = ? AND name = ? ORDER BY piece"
        wanted = end - start
        with self._connected() as database:
            for (rowid,) in database.execute(query, [folder, name]).fetchall():
                with database.blobopen("parts", "content", rowid, readonly=True) as piece:
                    piece.seek(first := min(max(start, 0), len(piece)))
                    found += piece.read(max(end - first, 0))
                    start, end = start - len(piece), end - len(piece)
        if len(found) != wanted:
            raise self.damaged()
        return found

    def document(self, name: str) -> Any:
        with self.reading() as file:
            return file.document(name)

    def write(
        self,
        *,
        folders: Mapping[str, Mapping[str, bytes]] | None = None,
        documents: Mapping[str, Any] | None = None,
    ) -> None:
        with self.writing() as file:
            file.put(folders=folders, documents=documents)

    def copy_to(self, path: Path) -> None:
        with self._connected() as database, Store(path)._connected("rwc") as copy:
            database.backup(copy)

    def to_bytes(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.copy_to(copy := Path(folder, "copy"))
            return copy.read_bytes()

    @contextmanager
    def _connected(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        address = f"{uri(self.path)}?mode={mode}"
        try:
            with closing(
                sqlite3.connect(address, LOCK_SECONDS, uri=True, isolation_level=None)
            ) as db:
                yield db
        except sqlite3.Error as error:
            if mode == "rw" and not self.path.exists() and self.path.parent.exists():
                raise ProjectDeleted from error
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                raise self.damaged() from error
            raise StorageError(f"Cannot use the project file {self.path}: {error}.") from error


class Transaction:
    def __init__(self, store: Store, database: sqlite3.Connection) -> None:
        self.store, self.database = store, database

    def parts(self, folder: str, without: str | None = None) -> dict[str, bytes]:
        pieces = defaultdict(list)
        query = "SELECT name, content FROM parts WHERE folder = ? AND name IS NOT ?"
        query += " ORDER BY name, piece"
        for name, content in self.database.execute(query, [folder, without]):
            pieces[name].append(content)
        return {name: b"".join(contents) for name, contents in pieces.items()}

    def holds(self, folder: str) -> bool:
        found = self.database.execute("SELECT 1 FROM parts WHERE folder = ? LIMIT 1", [folder])
        return bool(found.fetchall())

    def document(self, name: str) -> Any:
        """Return what was stored under `name`, or None."""
        found = self.database.execute("SELECT content FROM documents WHERE name = ?", [name])
        with self.store.decoding():
            return next((json.loads(content) for (content,) in found.fetchall()), None)

    def log(self, after: int = 0) -> list[Entry]:
        found = self.database.execute("SELECT * FROM log WHERE number > ? ORDER BY number", [after])
        with self.store.decoding():
            return [
                Entry(
                    number, records.decode_action(kind, fields, arrays), Origin(*origin), time, id
                )
                for number, kind, fields, arrays, *origin, time, _, id in found.fetchall()
            ]

    def has_entry(self, entry: Entry) -> bool:
        """Say whether this is still a file of today's format, with that very entry in its log."""
        if self.database.execute("PRAGMA user_version").fetchone()[0] != VERSION:
            return False
        found = self.database.execute("SELECT id FROM log WHERE number = ?", [entry.number])
        return found.fetchall() == [(entry.id,)]

    def outcomes(self) -> dict[int, Outcome]:
        return {row[0]: Outcome(*row) for row in self.database.execute("SELECT * FROM outcomes")}

    def fits(self, field: int) -> dict[str, bytes]:
        query = "SELECT key, content FROM fits WHERE field = ? ORDER BY rowid"
        return dict(self.database.execute(query, [field]))

    def keep_fit(self, field: int, key: str, content: bytes, most: int) -> None:
        """Store a fit, and drop all but the field's latest `most`."""
        self.database.execute("REPLACE INTO fits VALUES (?,?,?)", [field, key, content])
        latest = "SELECT rowid FROM fits WHERE field = ?1 ORDER BY rowid DESC LIMIT ?2"
        query = f"DELETE FROM fits WHERE field = ?1 AND rowid NOT IN ({latest})"
        self.database.execute(query, [field, most])

    def given(self) -> int:
        """Count the given labels without a replay. Every version's log can tell."""
        last = self.database.execute("SELECT given FROM log ORDER BY number DESC LIMIT 1")
        return next((given for (given,) in last.fetchall()), 0)

    def append(self, entry: Entry, given: int) -> None:
        row = entry.number, *records.encode_action(entry.action), *entry.origin, entry.time, given
        self.database.execute("INSERT INTO log VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", [*row, entry.id])

    def record(self, *outcomes: Outcome) -> None:
        self.database.executemany("REPLACE INTO outcomes VALUES (?,?,?,?)", outcomes)

    def put(
        self,
        *,
        folders: Mapping[str, Mapping[str, bytes]] | None = None,
        documents: Mapping[str, Any] | None = None,
    ) -> None:
        """Replace these folders of parts, and these documents."""
        database = self.database
        for folder, parts in (folders or {}).items():
            database.execute("DELETE FROM parts WHERE folder = ?", [folder])
            database.executemany("INSERT INTO parts VALUES (?,?,?,?)", _pieces(folder, parts))
        for name, content in (documents or {}).items():
            database.execute("REPLACE INTO documents VALUES (?,?)", [name, json.dumps(content)])


def uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a network share's server must be part of the path."""
    posix = path.as_posix()
    return f"file://{'' if posix.startswith('/') else '/'}{quote(os.fsencode(posix), '/:')}"


def _pieces(folder: str, parts: Mapping[str, bytes]) -> Iterator[tuple[str, str, int, memoryview]]:
    for name, content in parts.items():
        for piece, start in enumerate(range(0, len(content) or 1, PIECE_BYTES)):
            yield folder, name, piece, memoryview(content)[start : start + PIECE_BYTES]
