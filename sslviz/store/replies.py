"""This module keeps the replies of language models in the project's file.

A run is one model with one prompt, however often it is resumed. The two tables are made for a
project's first reply. They hold no key, no address and no text that a model wrote.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from sslviz.log import Ledger, actions
from sslviz.log.model_guesses import ModelGuesses, Models
from sslviz.store.file import Store, Transaction

_TABLES = (
    """CREATE TABLE IF NOT EXISTS llm_runs (
    id INTEGER PRIMARY KEY, field INTEGER NOT NULL, model TEXT NOT NULL, prompt TEXT NOT NULL,
    basis TEXT NOT NULL, served_as TEXT NOT NULL, temperature REAL,
    UNIQUE (field, model, prompt))""",
    """CREATE TABLE IF NOT EXISTS llm_replies (
    number INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL, addition INTEGER NOT NULL,
    row INTEGER NOT NULL, kind TEXT NOT NULL, ids TEXT NOT NULL, confidence REAL,
    tokens_in INTEGER NOT NULL, tokens_out INTEGER NOT NULL, is_trial INTEGER NOT NULL,
    time REAL NOT NULL, UNIQUE (run, addition, row))""",
    "CREATE INDEX IF NOT EXISTS llm_replies_by_run ON llm_replies (run)",
)


class ReplyKind(StrEnum):
    guess = auto()
    unreadable = auto()
    """The reply named no class."""
    refusal = auto()
    failure = auto()
    """No reply came, so the row is asked about again."""


class Reply(NamedTuple):
    kind: ReplyKind
    ids: tuple[int, ...] = ()
    """It named the class, or the tags, of these IDs."""
    confidence: float | None = None
    tokens_in: int = 0
    tokens_out: int = 0
    is_trial: bool = False
    time: float = 0.0


class Run(NamedTuple):
    model: str
    prompt: str
    basis: str = ""
    """This is a digest of the field's question and classes when the prompt was last used."""
    served_as: str = ""
    """The server gave the model this name, which may hold its version."""
    temperature: float | None = None
    """It is None if the server would only use its own."""
    replies: Mapping[int, Reply] = {}
    """These are by row."""

    @property
    def counts(self) -> bool:
        """A prompt that was only tried, or got no reply, changes no prediction."""
        replies = self.replies.values()
        return any(not each.is_trial and each.kind != ReplyKind.failure for each in replies)


def keep_replies(store: Store, field: int, ledger: Ledger, run: Run) -> None:
    """Add the replies of `run` to those that are stored.

    A row is stored with the entry that added it, since other rows may take its number after undo.
    """
    firsts, additions = _additions(ledger)
    with store.writing() as file:
        database = file.database
        for statement in _TABLES:
            database.execute(statement)
        query = "INSERT INTO llm_runs VALUES (NULL,?1,?2,?3,?4,?5,?6) "
        query += "ON CONFLICT (field, model, prompt) DO UPDATE "
        query += "SET basis = ?4, served_as = ?5, temperature = ?6"
        database.execute(query, [field, *run[:-1]])
        query = "SELECT id FROM llm_runs WHERE field = ? AND model = ? AND prompt = ?"
        [(id,)] = database.execute(query, [field, run.model, run.prompt]).fetchall()
        places = np.searchsorted(firsts, list(run.replies), "right") - 1
        rows = (
            (id, additions[place], int(row), kind.value, json.dumps(ids), *rest)
            for place, (row, (kind, ids, *rest)) in zip(places, run.replies.items(), strict=True)
        )
        database.executemany("REPLACE INTO llm_replies VALUES (NULL,?,?,?,?,?,?,?,?,?,?)", rows)


def stored_runs(store: Store, field: int, ledger: Ledger) -> list[Run]:
    """Return the field's runs, with their replies about today's rows. The latest comes last."""
    runs, additions = [], _additions(ledger)[1]
    with store.reading() as file, store.decoding():
        if not _has_tables(file):
            return []
        query = "SELECT * FROM llm_runs WHERE field = ?"
        for id, _, *about in file.database.execute(query, [field]).fetchall():
            found = file.database.execute("SELECT * FROM llm_replies WHERE run = ?", [id])
            replies = {
                row: Reply(ReplyKind(kind), tuple(json.loads(ids)), *rest)
                for _, _, addition, row, kind, ids, *rest in found.fetchall()
                if addition in additions and 0 <= row < ledger.schema.size
            }
            runs += [Run(*about)._replace(replies=replies)] if replies else []
    return sorted(runs, key=lambda run: max(each.time for each in run.replies.values()))


def forget_model(store: Store, field: int, model: str) -> None:
    with store.writing() as file:
        if _has_tables(file):
            runs, which = "FROM llm_runs WHERE field = ? AND model = ?", [field, model]
            file.database.execute(f"DELETE FROM llm_replies WHERE run IN (SELECT id {runs})", which)
            file.database.execute(f"DELETE {runs}", which)


def latest_replies(file: Transaction) -> dict[int, tuple[int, ...]]:
    """Return by field the number of each run's last reply. Any change of the replies alters it."""
    latest: dict[int, tuple[int, ...]] = {}
    query = "SELECT field, (SELECT max(number) FROM llm_replies WHERE run = id) FROM llm_runs"
    for field, number in file.database.execute(query).fetchall() if _has_tables(file) else ():
        latest[field] = *latest.get(field, ()), number
    return latest


def reply_times(file: Transaction) -> set[tuple[int, float]]:
    """Return the row and the time of every reply, which tell it from those of another copy."""
    query = "SELECT row, time FROM llm_replies"
    return set(file.database.execute(query)) if _has_tables(file) else set()


def standing_replies(runs: Iterable[Run]) -> dict[int, Reply]:
    """Return each row's latest reply. A failure stands only where there is no other."""
    pairs = (pair for run in runs for pair in run.replies.items())
    return dict(sorted(pairs, key=lambda pair: (pair[1].kind != ReplyKind.failure, pair[1].time)))


def guesses_of(runs: Sequence[Run]) -> Models:
    by_name = {}
    for model in sorted({run.model for run in runs}):
        replies = standing_replies(run for run in runs if run.model == model and run.counts)
        if rows := sorted(row for row, each in replies.items() if each.kind == ReplyKind.guess):
            named = [replies[row].ids for row in rows]
            confidences = np.array([replies[row].confidence for row in rows], float)
            by_name[model] = ModelGuesses(np.array(rows, np.int64), named, confidences)
    return Models(by_name)


def _has_tables(file: Transaction) -> bool:
    found = file.database.execute("SELECT 1 FROM sqlite_master WHERE name = 'llm_replies'")
    return bool(found.fetchall())


def _additions(ledger: Ledger) -> tuple[list[int], list[int]]:
    """Return the first row of each batch of rows, and the entry that added it, or 0."""
    firsts = {
        entry.number: entry.action.first
        for entry in ledger.schema_edits
        if isinstance(entry.action, actions.AddRows)
    }
    return [0, *firsts.values()], [0, *firsts]
