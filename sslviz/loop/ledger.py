"""What the user has said so far. It infers nothing, so replaying any number of actions is quick."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError, check_choice
from sslviz.loop import actions
from sslviz.loop.classes import Classes, check_name, find, including
from sslviz.loop.settings import Settings
from sslviz.metric import Fit
from sslviz.provenance import GIVEN

OPEN, SKIPPED = -1, -2
"""The marks of a row with no label. One with a label is marked by its source's place in GIVEN."""


class Setup(NamedTuple):
    """All of the state that is not kept by row."""

    classes: Classes
    settings: Settings
    fit: Fit | None


class Patch(NamedTuple):
    """A change of state. Putting it in place gives the patch that takes it out again."""

    setup: Setup
    rows: Array = np.zeros(0, np.intp)
    labels: Array | int = -1
    marks: Array | int = OPEN


class Ledger:
    def __init__(self, size: int, settings: Settings) -> None:
        self.setup = Setup((), settings, None)
        self.labels = np.full(size, -1, np.int16)
        self.marks = np.full(size, OPEN, np.int8)
        self.done: list[Patch] = []
        self.undone: list[Patch] = []

    def apply(self, action: actions.Action) -> None:
        """An action that cannot be done raises `InputError` and changes nothing."""
        match action:
            case actions.Undo():
                if self.done:
                    self.undone.append(self._swap(self.done.pop()))
            case actions.Redo():
                if self.undone:
                    self.done.append(self._swap(self.undone.pop()))
            case actions.Baseline():
                self.done, self.undone = [], []
            case actions.Refit(fit):
                # What was learned before rows were added describes points that have since moved.
                if fit is None or fit.rows == len(self.labels):
                    self.setup = self.setup._replace(fit=fit)
            case _:
                self.done.append(self._swap(self._plan(action)))
                self.undone = []

    def _swap(self, patch: Patch) -> Patch:
        before = Patch(self.setup, patch.rows, self.labels[patch.rows], self.marks[patch.rows])
        self.setup = patch.setup
        self.labels[patch.rows], self.marks[patch.rows] = patch.labels, patch.marks
        return before

    def _plan(self, edit: actions.Edit) -> Patch:
        setup = self.setup
        match edit:
            case actions.Label(rows, names, source):
                check_choice("source", source, GIVEN)
                classes = including(setup.classes, names)
                number = {each.name: each.number for each in classes}
                labels = np.array([number[name] for name in names], np.int16)
                setup = setup._replace(classes=classes)
                return Patch(setup, self._checked(rows), labels, GIVEN.index(source))
            case actions.Unlabel(rows):
                return Patch(setup, self._checked(rows))
            case actions.Skip(rows):
                checked = self._checked(rows)
                return Patch(setup, checked[self.labels[checked] < 0], marks=SKIPPED)
            case actions.AddClasses(names):
                return Patch(setup._replace(classes=including(setup.classes, names)))
            case actions.RenameClass(name, to):
                return self._rename(name, to)
            case actions.MergeClasses(names, into):
                heir = find(setup.classes, into).number
                gone = self._without([name for name in names if name != into], into)
                return gone._replace(labels=heir, marks=self.marks[gone.rows])
            case actions.DeleteClass(name):
                return self._without([name], None)
            case actions.Configure(changes):
                settings = replace(setup.settings, **changes)
                fit = setup.fit if settings.graph == setup.settings.graph else None
                return Patch(Setup(setup.classes, settings, fit))
            case actions.RevertRefit():
                return Patch(setup._replace(fit=None))

    def _rename(self, name: Hashable, to: Hashable) -> Patch:
        classes, settings, fit = self.setup
        renamed = find(classes, name)
        check_name(to)
        if any(each.name == to for each in classes if each != renamed):
            raise InputError(f"There is already a class {to!r}. Merge the two instead.")
        classes = tuple(each._replace(name=to) if each == renamed else each for each in classes)
        return Patch(Setup(classes, _pass_priors(settings, [name], to), fit))

    def _without(self, names: Sequence[Hashable], heir: Hashable) -> Patch:
        """Take out these classes, their labels, and what was learned from telling them apart."""
        classes, settings, _ = self.setup
        numbers = [find(classes, name).number for name in names]
        kept = tuple(each for each in classes if each.number not in numbers)
        setup = Setup(kept, _pass_priors(settings, names, heir), None)
        return Patch(setup, np.flatnonzero(np.isin(self.labels, numbers)))

    def _checked(self, rows: Sequence[int]) -> Array:
        checked = np.asarray(rows)
        if checked.ndim != 1 or (checked.size and checked.dtype.kind not in "iu"):
            raise InputError(f"Rows are given by their whole numbers, not as {rows!r:.60}.")
        outside = checked[(checked < 0) | (checked >= len(self.labels))]
        if outside.size:
            raise InputError(f"There is no row {outside[0]}. Use 0 to {len(self.labels) - 1}.")
        return checked.astype(np.intp)


def _pass_priors(settings: Settings, names: Sequence[Hashable], heir: Hashable) -> Settings:
    priors = dict(settings.priors or {})
    passed = sum(priors.pop(name, 0) for name in names)
    if passed and heir is not None:
        priors[heir] = priors.get(heir, 0) + passed
    return replace(settings, priors=priors or None)
