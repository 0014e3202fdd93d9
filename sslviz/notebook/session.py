"""A session runs the labeling loop on a DataFrame's rows."""

import importlib.util
import os
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import pandas as pd

from sslviz.errors import InputError
from sslviz.extras import install_hint
from sslviz.goals import Goals
from sslviz.labeler import LabelingMethods
from sslviz.log import Intent, actions
from sslviz.notebook.naming import ClassNames, RowNames
from sslviz.phrases import counted, listed
from sslviz.project import Project
from sslviz.project.copying import check_project_path, work_lost_by_replacing

if TYPE_CHECKING:
    from sslviz.notebook.view import LabelWidget

UNNAMED = "Notebook"
"""A DataFrame's project has this name until it is saved."""
NUMERIC_CLASSES = "numeric classes"
"""This document lets a resumed session give them back as numbers too."""


class Session(LabelingMethods):
    """`sslviz.open` returns a session. It has `Labeler`'s methods, with rows named by the index.

    Shown in a notebook's cell, it is the Label page.
    """

    def __init__(self, project: Project, rows: RowNames, classes: ClassNames) -> None:
        self._project, self._rows, self._classes, self._seed = project, rows, classes, project.seed
        self._view: LabelWidget | None = None

    @property
    def roles(self) -> dict[str, str]:
        """Each column is used for this."""
        return {name: str(role) for name, role in self._project.dataset.roles.items()}

    @property
    def notes(self) -> list[str]:
        """This was assumed, filled in or left out when the data was read."""
        return list(self._project.dataset.notes)

    def suggest(self) -> Hashable:
        """Return the row to ask about next, or None when nothing is left or the goal is proved."""
        snapshot = self._project.settled(questions=1)
        if not snapshot.questions:
            return None
        row = snapshot.questions[0].row
        self._project.worker.run(lambda loop: loop.expect(row), snapshot)
        return self._rows.name(row)

    def predictions(self) -> pd.DataFrame:
        """Return `label`, `source` and `confidence` as `Labeler` does, by the frame's index."""
        found = super().predictions().set_axis(self._rows.index)
        labels = self._classes.values(found["label"])
        return found.assign(label=pd.Series(labels, found.index, object))

    def probabilities(self) -> pd.DataFrame:
        """Return rows by classes, by the frame's index. A row sums to 1, or is NaN if unreached."""
        found = super().probabilities().set_axis(self._rows.index)
        return found.set_axis(self._classes.values(found.columns).tolist(), axis=1)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write a project file. One with work that this session lacks takes `overwrite=True`."""
        path, project = check_project_path(path), self._project
        project.settled()
        if path.exists() and path.samefile(project.path):
            return
        if not overwrite and (lost := work_lost_by_replacing(path, project.log)):
            raise InputError(
                f"{path.name} holds {counted(lost, 'step')} of work that this session lacks. Go on "
                f"with it by sslviz.open(..., project={str(path)!r}), save under another name, or "
                "replace it with overwrite=True."
            )
        if project.name == UNNAMED:
            project.store.write(documents={"name": path.stem})
        project.store.copy_to(path)

    def __repr__(self) -> str:
        state = self._project.ledger.state
        counts = counted(state.size, "row"), counted(len(state.classes), "class")
        by_role = pd.Series(self.roles, dtype=object).groupby(self.roles).groups
        lines = [f"<sslviz session: {', '.join(counts)}, {state.given:,} labeled>"]
        lines += [f"  {role}: {listed(list(names), 12)}" for role, names in by_role.items()]
        return "\n".join(lines + self.notes)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if not importlib.util.find_spec("anywidget"):
            hint = f"Labeling in this cell needs anywidget. {install_hint('notebook')}"
            return {"text/plain": f"{self!r}\n{hint}"}
        from sslviz.notebook.view import LabelWidget

        self._view = self._view or LabelWidget(self._project)
        bundle, _ = self._view._repr_mimebundle_(**options) or ({}, {})
        return bundle | {"text/plain": repr(self)}

    def _do(self, action: actions.Action | Intent) -> None:
        self._project.do(action, actions.Origin("question"))
        if self._view:
            self._view.refresh()

    def _settled(self) -> Goals:
        return self._project.settled().goals

    def _positions(self, rows: Any) -> list[int]:
        return self._rows.positions(rows).tolist()

    def _class_name(self, name: Hashable) -> str:
        known, text = len(self._classes.numeric), self._classes.text(name)
        if len(self._classes.numeric) > known:
            self._project.store.write(documents={NUMERIC_CLASSES: self._classes.numeric})
        return text
