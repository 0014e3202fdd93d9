"""From version 1 of the project file to version 2.

Version 1 named classes by their names, kept audits in a document, and had one column for an
action's sender and its purpose. It recorded neither who answered nor when.
"""

import json
from dataclasses import replace
from typing import Any

from sslviz import arrays
from sslviz.data import unpack
from sslviz.learners import Fit
from sslviz.loop import Ledger, Settings, actions, label_by_name
from sslviz.store.file import LOG_SCHEMA, Outcome, Transaction
from sslviz.store.records import fingerprint

PURPOSES = actions.AUDIT, actions.KEPT, actions.CHANGED, actions.CORRECTED


def upgrade(file: Transaction) -> None:
    database, dataset = file.database, unpack(file.parts("data"))
    old = database.execute("SELECT * FROM log ORDER BY number").fetchall()
    database.execute("DROP TABLE log")
    for statement in LOG_SCHEMA.split(";"):
        database.execute(statement)

    log = _Translation(
        file, Ledger.empty(len(dataset), Settings(distance=dataset.labeling_distance))
    )
    draws = (file.document("audits") or {"draws": []})["draws"]
    for number, kind, fields, learned, sender, sequence, *outcome in old:
        if log.take(kind, json.loads(fields), learned, sender, sequence):
            file.record(Outcome(len(log.ledger), *outcome))
        for draw in draws:
            if draw["position"] == number:
                log.start_audit(draw)
    log.hold_fit()

    documents = {"source": None, "fingerprint": file.document("source") and fingerprint(dataset)}
    for kind in ("curves", "race"):
        documents[f"runs/{kind}"] = (file.document(f"studies/{kind}") or {}).get("studies")
    if training := file.document("training"):
        documents["training"] = {name: each for name, each in training.items() if name != "version"}
    file.put(documents=documents)
    database.execute(
        "DELETE FROM documents WHERE name = 'audits' OR name LIKE 'studies/%' OR content = 'null'"
    )


class _Translation:
    """Writes the new log while it follows the fit that version 1 had in force."""

    def __init__(self, file: Transaction, ledger: Ledger) -> None:
        self._file, self.ledger = file, ledger
        self._fit: Fit | None = None
        self._held: Fit | None = None
        self._done: list[Fit | None] = []
        self._undone: list[Fit | None] = []

    def take(
        self, kind: str, fields: dict[str, Any], learned: bytes | None, sender: str, sequence: int
    ) -> bool:
        """Says whether the new log has an entry for it."""
        length = len(self.ledger)
        if kind == "Refit":
            # What was learned before rows were added was never applied again.
            if learned is None or fields["rows"] == self.ledger.state.size:
                parameters = None if learned is None else arrays.from_bytes(learned)
                self._fit = None if parameters is None else Fit(parameters, fields["summary"])
                self.hold_fit()
        else:
            graph, action = self.ledger.state.settings.graph, self._action(kind, fields)
            self._append(action, _origin(action, sender, sequence))
            self._follow_fit(action, graph != self.ledger.state.settings.graph)
        return len(self.ledger) > length

    def start_audit(self, draw: dict[str, Any]) -> None:
        self.hold_fit()
        guesses = [self._id(name) for name in draw["guesses"]]
        rows, asked, population = draw["rows"], draw["asked"], draw["population"]
        size = draw["size"]
        start = actions.StartAudit(len(rows), size, population, rows, guesses, asked)
        self._append(start, actions.Origin(actions.AUDIT))

    def hold_fit(self) -> None:
        """Log the old fit as the one that belongs here, so that the project shows what it did."""
        basis = self.ledger.basis
        if basis and (self.ledger.due or self._held is not self._fit):
            # Even no fit is logged as one, lest class names that never counted begin to.
            fit = replace(self._fit or Fit({}, ""), knowledge=self.ledger.listing)
            self._append(actions.Refit(basis.points, basis.answers, fit), actions.Origin())
            self._held = self._fit

    def _action(self, kind: str, fields: dict[str, Any]) -> Any:
        match kind:
            case "Label":
                return label_by_name(**fields)(self.ledger)
            case "AddClasses":
                return actions.AddClasses(self.ledger.class_ids(fields["names"])[1])
            case "RenameClass":
                return actions.RenameClass(self._id(fields["name"]), fields["to"])
            case "MergeClasses":
                merged = [self._id(name) for name in fields["names"]]
                return actions.MergeClasses(merged, self._id(fields["into"]))
            case "DeleteClass":
                return actions.DeleteClass(self._id(fields["name"]))
        return getattr(actions, kind)(**fields)

    def _follow_fit(self, action: actions.Action, new_graph: bool) -> None:
        match action:
            case actions.Undo() if self._done:
                self._undone.append(self._fit)
                self._fit = self._done.pop()
            case actions.Redo() if self._undone:
                self._done.append(self._fit)
                self._fit = self._undone.pop()
            case actions.Baseline():
                self._done, self._undone = [], []
            case edit if isinstance(edit, actions.Edit):
                self._done, self._undone = [*self._done, self._fit], []
                drops = actions.MergeClasses | actions.DeleteClass | actions.RevertRefit
                if new_graph or isinstance(edit, drops):
                    self._fit = None

    def _id(self, name: str) -> int:
        return self.ledger.state.by_name[name].id

    def _append(self, action: actions.Action, origin: actions.Origin) -> None:
        if self.ledger.baseline:  # Nothing tells which of these a copy shares, so each has its own.
            origin = origin._replace(place=self._file.store.place())
        entry = actions.Entry(len(self.ledger) + 1, action, origin)
        self.ledger = self.ledger.then(entry)
        self._file.append(entry, self.ledger.state.given)


def _origin(action: actions.Action, sender: str, sequence: int) -> actions.Origin:
    if sender in PURPOSES:
        return actions.Origin(sender)
    if not sender and isinstance(action, actions.Label):
        return actions.Origin(actions.IMPORT if action.source == "imported" else "")
    return actions.Origin(sender=sender, sequence=sequence)
