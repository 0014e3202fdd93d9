"""The state that a list of edits leads to: what each person said, and the labels that follow."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError, check_choice
from sslviz.loop import actions
from sslviz.loop.classes import Classes, LabelClass, check_name, find, including
from sslviz.loop.goals import Accuracy, Goal, Recall
from sslviz.loop.said import OPEN, SKIPPED, Consensus, Said, consensus
from sslviz.loop.settings import Settings
from sslviz.provenance import GIVEN

GONE = -1
"""The heir of a deleted class."""


@dataclass(frozen=True, eq=False)
class Labeling:
    """Never changed once made, so any thread may read it."""

    size: int
    settings: Settings
    classes: Classes = ()
    said: Mapping[str, Said] = field(default_factory=dict)
    """By person."""
    heirs: Mapping[int, int] = field(default_factory=dict)
    """For each class that is no more, the one that it was merged into, or GONE."""
    former: Mapping[Hashable, int] = field(default_factory=dict)
    """Names that were given up, each with the class that had it last."""
    additions: tuple[int, ...] = ()
    """The numbers of the entries that added rows."""
    reverted: int = 0
    """The number of the entry that last reverted a refit."""
    goal: Goal | None = None

    @cached_property
    def consensus(self) -> Consensus:
        return consensus(self.said, self.size, len(self.classes))

    @property
    def agreed(self) -> Said:
        return self.consensus.agreed

    @cached_property
    def undisputed(self) -> Array:
        """(n,) the given labels without those on which people differ. A proof trusts only these."""
        labels = self.labels.copy()
        labels[self.consensus.disputed] = -1
        return labels

    @property
    def labels(self) -> Array:
        return self.agreed.labels

    @property
    def marks(self) -> Array:
        return self.agreed.marks

    @cached_property
    def given(self) -> int:
        """How many rows have a given label."""
        return int(np.count_nonzero(self.labels >= 0))

    @cached_property
    def by_id(self) -> dict[int, LabelClass]:
        return {each.id: each for each in self.classes}

    @cached_property
    def by_name(self) -> dict[Hashable, LabelClass]:
        return {each.name: each for each in self.classes}

    def heir(self, id: int) -> int:
        """The class that now has the rows of this one: itself, another, or GONE."""
        while id in self.heirs:
            id = self.heirs[id]
        return id if id in self.by_id else GONE

    def names(self, ids: Array) -> Array:
        """The name of each class, and None for -1."""
        names = np.full(max(self.by_id, default=0) + 2, None)
        for each in self.classes:
            names[each.id] = each.name
        return names[ids]

    def after(self, edits: Iterable[actions.Entry]) -> "Labeling":
        """An edit that cannot be done raises `InputError`."""
        draft = _Draft(self)
        for entry in edits:
            draft.apply(entry)
        return draft.finished()


class _Draft:
    """A labeling while edits are applied to it. It copies a person's arrays once, if at all."""

    def __init__(self, start: Labeling) -> None:
        self.size, self.settings, self.classes = start.size, start.settings, start.classes
        self.said, self.heirs, self.former = dict(start.said), dict(start.heirs), dict(start.former)
        self.additions, self.reverted, self.goal = start.additions, start.reverted, start.goal
        self._copied: set[str] = set()

    def finished(self) -> Labeling:
        for said in self.said.values():
            for array in said:
                array.flags.writeable = False
        return Labeling(**{name: value for name, value in vars(self).items() if name[0] != "_"})

    def apply(self, entry: actions.Entry) -> None:
        who = entry.origin.who
        match entry.action:
            case actions.Label(rows, classes, source, new):
                self._label(entry, rows, classes, [source], new)
            case actions.Unlabel(rows):
                self._unlabel(entry, self._checked(rows))
            case actions.Skip(rows):
                checked = self._checked(rows)
                self._say(entry, checked[self._own(who).labels[checked] < 0], -1, SKIPPED)
            case actions.AddClasses(new):
                self.classes = including(self.classes, new)
            case actions.RenameClass(id, name):
                self._rename(find(self.classes, id), name)
            case actions.DescribeClasses(ids, descriptions):
                for id, description in zip(ids, descriptions, strict=True):
                    self._put(find(self.classes, id)._replace(description=description))
            case actions.MergeClasses(ids, into):
                heir = find(self.classes, into)
                for id in dict.fromkeys(id for id in ids if id != into):
                    self._remove(find(self.classes, id), heir)
            case actions.SplitClass(id, rows, classes, opened, new):
                whole = find(self.classes, id)
                self._unlabel(entry, self._checked(opened))
                self._label(entry, rows, classes, ["human"], new)
                if id not in classes:
                    self._remove(whole, None)
            case actions.DeleteClass(id):
                self._remove(find(self.classes, id), None)
            case actions.AddRows(first, count, rows, classes, sources, new):
                self._grow(entry, first, count)
                self._label(entry, rows, classes, sources, new)
            case actions.Configure(changes):
                self.settings = replace(self.settings, **changes)
            case actions.RevertRefit():
                self.reverted = entry.number
            case actions.SetGoal(target):
                self.goal = None if target is None else Accuracy(target)
            case actions.Find(id, target, seed, new):
                self.classes = including(self.classes, new)
                self.goal = Recall(find(self.classes, id).id, target, seed)

    def _label(
        self,
        entry: actions.Entry,
        rows: actions.Numbers,
        classes: actions.Numbers,
        sources: Sequence[str],
        new: Sequence[actions.NewClass],
    ) -> None:
        for source in set(sources):
            check_choice("source", source, GIVEN)
        if new:
            self.classes = including(self.classes, new)
        ids = np.asarray(classes, np.int32)
        for id in set(ids.tolist()):
            find(self.classes, id)
        self._say(entry, self._checked(rows), ids, [GIVEN.index(source) for source in sources])

    def _say(
        self, entry: actions.Entry, rows: Array, labels: Array | int, marks: Sequence[int] | int
    ) -> None:
        said = self._own(entry.origin.who)
        first = np.where(said.since[rows] > 0, said.since[rows], entry.number)
        said.since[rows] = np.where(np.asarray(labels) >= 0, first, 0)
        said.labels[rows], said.marks[rows], said.at[rows] = labels, marks, entry.number
        said.ruled[rows] = self._rules(entry.origin, rows) & (said.labels[rows] >= 0)

    def _rules(self, origin: actions.Origin, rows: Array) -> Array:
        """The owner rules on a row by changing it knowingly. A mere answer is a vote."""
        rules = np.full(len(rows), origin.why == actions.SETTLED)
        if origin.who == actions.OWNER and origin.why in actions.KNOWINGLY:
            for who, said in self.said.items():
                rules |= (said.labels[rows] >= 0) & (who != actions.OWNER)
        return rules

    def _unlabel(self, entry: actions.Entry, rows: Array) -> None:
        """The owner takes away everybody's answers, and anybody else their own."""
        origin = entry.origin
        everybody = origin.who == actions.OWNER and origin.why != actions.MERGED
        for who in list(self.said) if everybody else [origin.who]:
            spoken = rows[self._own(who).at[rows] > 0] if who != origin.who else rows
            self._say(entry._replace(origin=origin._replace(who=who)), spoken, -1, OPEN)

    def _own(self, who: str) -> Said:
        if who not in self._copied:
            self._copied.add(who)
            said = self.said.get(who)
            self.said[who] = Said(*map(np.copy, said)) if said else Said.nothing(self.size)
        return self.said[who]

    def _grow(self, entry: actions.Entry, first: int, count: int) -> None:
        if first != self.size:
            raise InputError("The project's rows have changed meanwhile. Add these again.")
        self.size, self.additions = first + count, (*self.additions, entry.number)
        for who, said in self.said.items():
            self.said[who] = Said(*map(np.concatenate, zip(said, Said.nothing(count), strict=True)))

    def _rename(self, renamed: LabelClass, name: Hashable) -> None:
        check_name(name)
        if any(each.name == name for each in self.classes if each != renamed):
            raise InputError(f"There is already a class {name!r}. Merge the two instead.")
        self._put(renamed._replace(name=name))
        self._give_up(renamed, name)

    def _put(self, changed: LabelClass) -> None:
        self.classes = tuple(changed if each.id == changed.id else each for each in self.classes)

    def _remove(self, gone: LabelClass, heir: LabelClass | None) -> None:
        self.classes = tuple(each for each in self.classes if each != gone)
        self.heirs[gone.id] = heir.id if heir else GONE
        if isinstance(self.goal, Recall) and self.goal.id == gone.id:
            self.goal = None
        self._give_up(gone, heir and heir.name)
        for said in map(self._own, list(self.said)):
            rows = said.labels == gone.id
            if heir:
                said.labels[rows] = heir.id
            else:
                said.labels[rows], said.marks[rows], said.since[rows] = -1, OPEN, 0
                said.ruled[rows] = False

    def _give_up(self, owner: LabelClass, successor: Hashable) -> None:
        """Remember the class's name, and pass its expected size on to the name that follows."""
        self.former[owner.name] = owner.id
        priors = dict(self.settings.priors or {})
        if (passed := priors.pop(owner.name, 0)) and successor is not None:
            priors[successor] = priors.get(successor, 0) + passed
        self.settings = replace(self.settings, priors=priors or None)

    def _checked(self, rows: actions.Numbers) -> Array:
        checked = np.asarray(rows)
        if checked.ndim != 1 or (checked.size and checked.dtype.kind not in "iu"):
            raise InputError(f"Rows are given by their whole numbers, not as {rows!r:.60}.")
        outside = checked[(checked < 0) | (checked >= self.size)]
        if outside.size:
            raise InputError(f"There is no row {outside[0]}. Use 0 to {self.size - 1}.")
        return checked.astype(np.intp)
