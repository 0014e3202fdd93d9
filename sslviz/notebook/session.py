"""The labeling loop on a DataFrame's rows."""

import importlib.util
import os
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from sslviz.data import check_place
from sslviz.errors import InputError
from sslviz.loop import Plan, actions, label_by_name
from sslviz.loop.finding import start_finding
from sslviz.loop.proving import Proof
from sslviz.notebook.naming import ClassNames, RowNames
from sslviz.phrases import counted, listed
from sslviz.project import Project
from sslviz.store import Store
from sslviz.store.catalog import SUFFIX

if TYPE_CHECKING:
    from sslviz.notebook.view import View

UNNAMED = "Notebook"
"""A DataFrame's project has this name until it is saved."""
NEEDS_WIDGETS = "To label in this cell, run pip install '.[notebook]' in sslviz's source folder."


class Session:
    """What `sslviz.open` returns. It has `Labeler`'s methods, with rows named by the index.

    Shown in a notebook's cell, it is the Label page. It works on a project file of its own, which
    ends with it.
    """

    def __init__(
        self, project: Project, rows: RowNames, classes: ClassNames, original: Path | None = None
    ) -> None:
        self._project, self._rows, self._classes = project, rows, classes
        self._view: View | None = None
        self._left_at = {original.resolve(): _log_length(original)} if original else {}

    @property
    def roles(self) -> dict[str, str]:
        """What each column is used for."""
        return {name: str(role) for name, role in self._project.dataset.roles.items()}

    @property
    def notes(self) -> list[str]:
        """What was assumed, filled in or left out when the data was read."""
        return list(self._project.dataset.notes)

    def suggest(self) -> Hashable:
        """The row to ask about next, or None when nothing is left or the goal is proved."""
        self._project.settled()
        with self._project.solving() as loop:
            for question in loop.questions():
                loop.expect(question.row)
                return self._rows.name(question.row)
        return None

    def label(self, rows: Any, name: Hashable) -> None:
        """Give a row, several or those of a mask, as one step, the class `name`."""
        found, text = self._rows.positions(rows).tolist(), self._classes.text(name)
        self._do(label_by_name(found, [text] * len(found)), actions.QUESTION)

    def skip(self, rows: Any) -> None:
        """Never suggest these rows. They still get a prediction."""
        self._do(actions.Skip(self._rows.positions(rows).tolist()))

    def undo(self) -> None:
        """Reverse the latest step, whether it was taken in code or in the cell."""
        self._do(actions.Undo())

    def redo(self) -> None:
        """Reverse the latest `undo`, if nothing was labeled or skipped since."""
        self._do(actions.Redo())

    def prove(self, target: float | None) -> None:
        """Set out to prove that at least `target` of all rows are right. See `Labeler.prove`."""
        self._do(actions.SetGoal(target))

    def find(self, name: Hashable, recall: float = 0.95) -> None:
        """Set out to find at least `recall` of the class `name`. See `Labeler.find`."""
        self._do(start_finding(self._classes.text(name), recall, self._project.seed))

    def proof(self) -> Proof | None:
        """How the goal stands, or None if there is none."""
        self._project.settled()
        with self._project.solving() as loop:
            goal = loop.proving() or loop.finding()
            return goal.summary() if goal else None

    def predictions(self) -> pd.DataFrame:
        """By the frame's index: `label`, `source` and `confidence`, as `Labeler` gives them."""
        found = self._project.settled().predictions().set_axis(self._rows.index)
        labels = self._classes.values(found["label"])
        return found.assign(label=pd.Series(labels, found.index, object))

    def probabilities(self) -> pd.DataFrame:
        """Rows by classes, under the frame's index. A row sums to 1, or is NaN if unreached."""
        found = self._project.settled().probabilities().set_axis(self._rows.index)
        return found.set_axis(self._classes.values(found.columns).tolist(), axis=1)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a project file, which the app and `sslviz.open` read."""
        path = Path(path).expanduser()
        if path.suffix != SUFFIX:
            raise InputError(f"A project's file ends in {SUFFIX}, and {path.name!r} does not.")
        check_place(path)
        if path.exists() and path.stat().st_size:
            length = _log_length(path)
            if self._left_at.get(path.resolve(), length) != length:
                raise InputError(
                    f"{path.name} has been worked on since this session opened or saved it, and "
                    "that work would be lost. Save under another name."
                )
        self._project.settled()
        if self._project.name == UNNAMED:
            self._project.store.write(documents={"name": path.stem})
        self._project.store.copy_to(path)
        self._left_at[path.resolve()] = _log_length(path)

    def __repr__(self) -> str:
        state = self._project.ledger.state
        counts = counted(state.size, "row"), counted(len(state.classes), "class")
        by_role = pd.Series(self.roles, dtype=object).groupby(self.roles).groups
        lines = [f"<sslviz session: {', '.join(counts)}, {state.given:,} labeled>"]
        lines += [f"  {role}: {listed(list(names), 12)}" for role, names in by_role.items()]
        return "\n".join(lines + self.notes)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if not importlib.util.find_spec("anywidget"):
            return {"text/plain": f"{self!r}\n{NEEDS_WIDGETS}"}
        from sslviz.notebook.view import View

        self._view = self._view or View(self._project)
        bundle, _ = self._view._repr_mimebundle_(**options) or ({}, {})
        return bundle | {"text/plain": repr(self)}

    def _do(self, action: actions.Action | Plan, why: str = "") -> None:
        self._project.do(action, actions.Origin(why))
        if self._view:
            self._view.refresh()


def _log_length(path: Path) -> int:
    """It refuses a file that is no project."""
    store = Store(path)
    store.version()
    with store.reading() as file:
        return file.database.execute("SELECT count(*) FROM log").fetchone()[0]
