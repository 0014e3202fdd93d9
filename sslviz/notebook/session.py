"""A session runs the labeling loop on a DataFrame's rows."""

import importlib.util
import os
from collections.abc import Hashable, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any

import pandas as pd

from sslviz.errors import InputError
from sslviz.extras import install_hint
from sslviz.goals import Goals
from sslviz.io.class_list import as_classes
from sslviz.labeler import LabelingMethods, kind_of_label
from sslviz.log import Intent, Ledger, actions, add_classes, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import add_field
from sslviz.log.one_tag import WITH
from sslviz.log.targets import AboutTag, Accuracy, Recall
from sslviz.notebook.naming import Classes, ClassNames, RowNames, described_classes
from sslviz.phrases import counted, listed
from sslviz.project import Project
from sslviz.project.copying import check_project_path, work_lost_by_replacing

if TYPE_CHECKING:
    from sslviz.notebook.view import LabelWidget

UNNAMED = "Notebook"
"""A DataFrame's project has this name until it is saved."""
IMPORTING = actions.Origin("import")


class Session(LabelingMethods):
    """`sslviz.open` returns a session. It has `Labeler`'s methods, with rows named by the index.

    Those are about its first field, and `field` gives a session about another. Shown in a
    notebook's cell, it is the Label page, with all fields.
    """

    def __init__(self, project: Project, rows: RowNames, classes: dict[int, ClassNames]) -> None:
        self._project, self._rows, self._names, self._seed = project, rows, classes, project.seed
        self._view: LabelWidget | None = None
        self._opened: Session | None = None
        """A field keeps alive the session that `open` gave, which has the files and the widget."""

    @property
    def roles(self) -> dict[str, str]:
        """Each column is used for this."""
        return {name: str(role) for name, role in self._project.dataset.roles.items()}

    @property
    def notes(self) -> list[str]:
        """This was assumed, filled in or left out when the data was read."""
        return list(self._project.dataset.notes)

    def add_field(self, name: str, classes: Classes = None, *, tags: bool = False) -> "Session":
        """Ask another question about each item, and return that field as `field` does.

        It takes one of its `classes`, or with `tags` any number. If the field is there already, it
        only gains those that are new, so that a notebook can be run again.
        """
        described = described_classes(classes)
        self._project.sync()
        if (id := self._id_of(name)) is None:
            self._project.journal.do(add_field(name, as_classes(described), tags=tags), IMPORTING)
        elif self._project.log.ledger(id).schema.has_tags != tags:
            raise InputError(
                f"The field {name!r} is there already, and takes {'a class' if tags else 'tags'}. "
                f"Pass tags={not tags}, or choose another name."
            )
        field = self.field(name)
        for each in described:
            field._class_name(each)
        add_listed(field._project, as_classes(described))
        self._refresh()
        return field

    def field(self, name: str) -> "Session":
        """Return a session about this field. Undo and redo stay those of the whole project."""
        self._project.sync()
        id, field = self._id_of(name), copy(self)
        field._project = self._project.field(self._project.log.find(name) if id is None else id)
        field._opened = self._opened or self
        return field

    def label(self, rows: Any, name: Any) -> None:
        """Give a row the class `name`, or in a field of tags a list of all that apply, or `[]`.

        Several rows at once get a bulk label, which a proof checks like a prediction.
        """
        if not self._has_tags:
            return super().label(rows, name)
        found, listing = self._positions(rows), pd.api.types.is_list_like(name)
        names = [self._class_name(each) for each in (name if listing else [name])]
        kind = kind_of_label(rows, len(found))
        return self._do(tag_by_name(found, [names] * len(found), kind, overrules=kind == Kind.bulk))

    def prove(self, target: float | None, tag: Hashable = None) -> None:
        """Set out to prove that at least `target` of all rows are right. None drops the goal.

        In a field of tags, a row is right if all its tags are, or else if this one `tag` is.
        `suggest` then mixes in random checks, which must be answered without a look at the
        predictions, and gives None once it is proved. Call this again to renew a stale proof.
        """
        if tag is None or target is None:
            return super().prove(target)
        self._project.sync()
        schema, name = self._project.ledger.schema, self._class_name(tag)
        if not schema.has_tags:
            raise InputError(
                f"The field {schema.title!r} has classes, and no tags. Leave out tag=."
            )
        if name not in schema.by_name:
            known = listed(list(map(str, schema.by_name)), 12) or "none"
            raise InputError(f"There is no tag {name!r}. The tags so far are: {known}.")
        about = AboutTag(target, schema.by_name[name].id, Accuracy(target))
        return self._do(actions.SetGoal(about))

    def find(self, name: Hashable, recall: float = 0.95) -> None:
        """Set out to find at least `recall` of the rows with this class or tag, and to prove it.

        `suggest` then gives the likeliest hit or a random check, and None once it is proved. It is
        quickest if a hit is labeled first.
        """
        if not self._has_tags:
            return super().find(name, recall)
        tag, search = self._class_name(name), Recall(recall, WITH, self._project.sampling_seed())

        def intent(ledger: Ledger) -> actions.SetGoal:
            [id], new = ledger.class_ids([tag])
            return actions.SetGoal(AboutTag(recall, id, search), new)

        return self._do(intent)

    def suggest(self) -> Hashable:
        """Return the row to ask about next, or None when nothing is left or the goal is proved."""
        snapshot = self._project.settled(questions=1)
        if not snapshot.questions:
            return None
        row = snapshot.questions[0].row
        self._project.worker.run(lambda loop: loop.expect(row), snapshot)
        return self._rows.name(row)

    def predictions(self) -> pd.DataFrame:
        """Return `label`, `source` and `confidence` as `Labeler` does, by the frame's index.

        In a field of tags a label is a list, and its source is "partial" if only some are given.
        """
        found, names = super().predictions().set_axis(self._rows.index), self._classes
        labels = (names.lists if self._has_tags else names.values)(found["label"])
        return found.assign(label=pd.Series(labels, found.index, object))

    def probabilities(self) -> pd.DataFrame:
        """Return rows by classes, by the frame's index. A row sums to 1, or is NaN if unreached.

        In a field of tags, each column is the probability that one tag applies.
        """
        found = super().probabilities().set_axis(self._rows.index)
        return found.set_axis(self._classes.values(found.columns).tolist(), axis=1)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write a project file. One with work that this session lacks takes `overwrite=True`."""
        path, project = check_project_path(path), self._project
        project.settled_fields()
        if path.exists() and path.samefile(project.path):
            return
        if not overwrite and (lost := work_lost_by_replacing(path, project.log, project.store)):
            raise InputError(
                f"{path.name} holds {counted(lost, 'step')} of work that this session lacks. Go on "
                f"with it by sslviz.open(..., project={str(path)!r}), save under another name, or "
                "replace it with overwrite=True."
            )
        if project.name == UNNAMED:
            project.store.write(documents={"name": path.stem})
        project.store.copy_to(path)

    def __repr__(self) -> str:
        state, fields = self._project.ledger.state, self._project.log.fields.values()
        noun = "tag" if state.has_tags else "class"
        counts = counted(state.size, "row"), counted(len(state.classes), noun)
        by_role = pd.Series(self.roles, dtype=object).groupby(self.roles).groups
        lines = [f"<sslviz session: {', '.join(counts)}, {state.given:,} labeled>"]
        if len(fields) > 1:
            titles = listed([ledger.schema.title for ledger in fields], 12)
            lines.append(f"  about {state.title!r}, of the fields {titles}")
        lines += [f"  {role}: {listed(list(names), 12)}" for role, names in by_role.items()]
        return "\n".join(lines + self.notes)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if not importlib.util.find_spec("anywidget"):
            hint = f"Labeling in this cell needs anywidget. {install_hint('notebook')}"
            return {"text/plain": f"{self!r}\n{hint}"}
        from sslviz.notebook.view import LabelWidget

        opened = self._opened or self
        opened._view = opened._view or LabelWidget(opened._project)
        bundle, _ = opened._view._repr_mimebundle_(**options) or ({}, {})
        return bundle | {"text/plain": repr(self)}

    @property
    def _has_tags(self) -> bool:
        return self._project.ledger.schema.has_tags

    @property
    def _classes(self) -> ClassNames:
        return self._names.setdefault(self._project.field_id, ClassNames())

    def _id_of(self, name: str) -> int | None:
        """A field also answers to the names that it had, and to that of its column."""
        fields, name = self._project.log.fields, name.strip() if isinstance(name, str) else name
        names = [(ledger.schema.title, id) for id, ledger in fields.items()]
        for id, ledger in fields.items():
            edits = (entry.action for entry in ledger.schema_edits)
            naming = actions.OpenField | actions.RenameField
            names += [(edit.name, id) for edit in edits if isinstance(edit, naming)]
            if column := self._project.field(id).dataset.label_column:
                names.append((column, id))
        return next((id for known, id in names if known == name), None)

    def _refresh(self) -> None:
        if view := (self._opened or self)._view:
            view.refresh()

    def _do(self, action: actions.Action | Intent) -> None:
        self._project.do(action, actions.Origin("question"))
        self._refresh()

    def _settled(self) -> Goals:
        return self._project.settled().goals

    def _by_class(self, table: pd.DataFrame) -> pd.DataFrame:
        names = dict(zip(texts := table.index.unique(-1), self._classes.values(texts), strict=True))
        return table.rename(names, level=table.index.nlevels - 1)

    def _positions(self, rows: Any) -> list[int]:
        return self._rows.positions(rows).tolist()

    def _class_name(self, name: Hashable) -> str:
        known, text = len(self._classes.numeric), self._classes.text(name)
        if len(self._classes.numeric) > known:
            document = numeric_classes(self._project.field_id)
            self._project.store.write(documents={document: self._classes.numeric})
        return text


def numeric_classes(field: int) -> str:
    """Name the document that lets a resumed session give a field's classes back as numbers."""
    return f"numeric classes of field {field}" if field else "numeric classes"


def add_listed(field: Project, classes: Mapping[str, str]) -> None:
    """Add those that the field has never had. One that was renamed or deleted stays so."""
    known = field.ledger.schema.meanings
    if new := {name: text for name, text in classes.items() if name not in known}:
        field.do(add_classes(new), IMPORTING)
