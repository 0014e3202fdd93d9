"""The schema is all of a field's state but its labels: rows, classes, settings and goal.

It is small and seldom changes, so undo simply derives it again from the edits that still stand.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.log import actions
from sslviz.log.classes import GONE, LabelClass, Name, check_name, check_tag_name, with_keys
from sslviz.log.settings import Settings
from sslviz.log.targets import AboutTag, Accuracy, Elsewhere, Recall, Shares, Target

UNNAMED = "label"
LONGEST_NAME = 60


@dataclass(frozen=True, eq=False)
class Schema:
    size: int
    settings: Settings
    every_class: Mapping[int, LabelClass] = field(default_factory=dict)
    """By ID, this holds the merged and deleted classes too."""
    split_at: Mapping[int, int] = field(default_factory=dict)
    """By ID, this is the number of the entry that last split a class."""
    additions: tuple[int, ...] = ()
    """These are the numbers of the entries that added rows."""
    reverted_at: int = 0
    """This entry last reverted a refit."""
    name: str = ""
    """The field that a project starts with may have none."""
    exists: bool = True
    """This is false before the field is opened, and once it is removed."""
    has_tags: bool = False
    tag: Name = None
    """In the view of one tag as two classes, this is that tag's name."""
    question: str = ""
    instructions: str = ""
    target: Target | None = None
    target_set_at: int = 0
    keeps_proved: bool = False
    """Proved labels stay under any later goal, until the goal of accuracy itself is dropped."""

    @property
    def title(self) -> str:
        return self.name or UNNAMED

    @property
    def is_about_tags(self) -> bool:
        """It is a field of tags, or the view of one of them."""
        return self.has_tags or self.tag is not None

    @cached_property
    def classes(self) -> tuple[LabelClass, ...]:
        return tuple(each for each in self.every_class.values() if each.merged_into is None)

    @cached_property
    def by_id(self) -> dict[int, LabelClass]:
        return {each.id: each for each in self.classes}

    @cached_property
    def by_name(self) -> dict[Name, LabelClass]:
        return {each.name: each for each in self.classes}

    def find(self, id: int) -> LabelClass:
        if id not in self.by_id:
            raise InputError(
                "That class is gone: it was merged, deleted or undone. Nothing was changed."
            )
        return self.by_id[id]

    def successor(self, id: int) -> int:
        """Return the class that now has the rows of this one: itself, another, or GONE."""
        while (known := self.every_class.get(id)) and known.merged_into is not None:
            id = known.merged_into
        return id if known else GONE

    @cached_property
    def heirs(self) -> dict[int, int]:
        """By the ID of each class that was merged into one that still exists, this is that one."""
        pairs = ((id, self.successor(id)) for id in self.every_class)
        return {id: heir for id, heir in pairs if heir not in (id, GONE)}

    def successors(self, ids: Array) -> Array:
        """A record of tags holds no class's ID, so it stays as it is."""
        if self.has_tags:
            return ids
        return self._successors[np.minimum(ids, len(self._successors) - 1)]

    @cached_property
    def _successors(self) -> Array:
        return np.array([*map(self.successor, range(max(self.every_class, default=0) + 2))], "i4")

    @cached_property
    def meanings(self) -> dict[Name, int]:
        """By every name that a class has had, this is its successor. A present name comes first."""
        every = self.every_class.values()
        past = {name: self.successor(c.id) for c in every for name in (*c.former_names, c.name)}
        return past | {each.name: each.id for each in self.classes}

    @cached_property
    def guess_meanings(self) -> dict[Name, int]:
        """A guess was written before any rename, so it means the class that was first so called."""
        firsts = (
            (c.first_name, self.successor(c.id)) for c in reversed([*self.every_class.values()])
        )
        return self.meanings | {name: id for name, id in firsts if id != GONE}

    def names(self, ids: Array) -> Array:
        """Return the name of each class, and None for -1."""
        names = np.full(max(self.by_id, default=0) + 2, None)
        for each in self.classes:
            names[each.id] = each.name
        return names[ids]

    def after(self, entry: actions.Entry) -> "Schema":
        """Return itself if the edit leaves it alone. An impossible one raises `InputError`."""
        for_all_fields = actions.OpenField | actions.Inherit | actions.AddRows | actions.Configure
        if not self.exists and not isinstance(entry.action, for_all_fields):
            raise InputError("That field was removed. Nothing was changed.")
        schema = self._with_new_classes(entry)
        match entry.action:
            case actions.OpenField(name, has_tags):
                return replace(schema, name=_field_name(name), has_tags=has_tags, exists=True)
            case actions.RenameField(name):
                return replace(schema, name=_field_name(name))
            case actions.RemoveField():
                return replace(schema, exists=False)
            case actions.RenameClass(id, name):
                return schema._renamed(schema.find(id), name)
            case actions.DescribeClasses(ids, descriptions):
                pairs = zip(ids, descriptions, strict=True)
                return schema._with(*(schema.find(id).described(text) for id, text in pairs))
            case actions.DescribeField(question, instructions):
                return replace(schema, question=question, instructions=instructions)
            case actions.MergeClasses(ids, into):
                for id in sorted(set(ids) - {schema.find(into).id}):
                    schema = schema._without(id, into)
            case actions.SplitClass(id, annotations):
                split_at = {**schema.split_at, schema.find(id).id: entry.number}
                stays = any(id in each.values for each in annotations)
                return replace(schema if stays else schema._without(id), split_at=split_at)
            case actions.DeleteClass(id):
                return schema._without(id)
            case actions.AddRows(first, count):
                if first != schema.size:
                    raise InputError("The project's rows have changed meanwhile. Add these again.")
                additions = *schema.additions, entry.number
                return replace(schema, size=first + count, additions=additions)
            case actions.Configure(changes):
                return replace(schema, settings=replace(schema.settings, **changes))
            case actions.RevertRefit():
                return replace(schema, reverted_at=entry.number)
            case actions.SetGoal(target):
                return schema._aiming_at(target, entry.number)
            case actions.Inherit(classes, _, name, has_tags):
                return replace(schema._with(*classes), name=name, has_tags=has_tags, exists=True)
        return schema

    def _with_new_classes(self, entry: actions.Entry) -> "Schema":
        new = []
        for id, name, description, listed in actions.new_classes_of(entry.action):
            made = LabelClass(id, name, description, origins=[f"{entry.id}/{id}"])
            if getattr(entry.action, "has_tags", self.has_tags):
                check_tag_name(name)
            new.append(made.described(description) if listed else made)
        return self._with(*with_keys(new, self.classes)) if new else self

    def _with(self, *classes: LabelClass) -> "Schema":
        return replace(self, every_class={**self.every_class, **{c.id: c for c in classes}})

    def _renamed(self, old: LabelClass, name: Name) -> "Schema":
        (check_tag_name if self.has_tags else check_name)(name)
        if self.by_name.get(name, old) is not old:
            raise InputError(f"There is already a class {name!r}. Merge the two instead.")
        renamed = old._replace(name=name, former_names=[*old.former_names, old.name])
        return self._with(renamed)._with_prior_moved(old.name, name)

    def _without(self, id: int, into: int = GONE) -> "Schema":
        gone = self.find(id)
        schema = self._with(gone._replace(merged_into=into))
        if _subject(self.target) == id:
            schema = replace(schema, target=None)
        return schema._with_prior_moved(gone.name, None if into == GONE else self.by_id[into].name)

    def _with_prior_moved(self, old: Name, new: Name) -> "Schema":
        """Pass a class's expected size on to the name that follows it, if any does."""
        priors = dict(self.settings.priors or {})
        if (passed := priors.pop(old, 0)) and new is not None:
            priors[new] = priors.get(new, 0) + passed
        return replace(self, settings=replace(self.settings, priors=priors or None))

    def _aiming_at(self, target: Target | None, number: int) -> "Schema":
        if target and self.has_tags and isinstance(target, Recall):
            raise InputError("Choose the tag to search for.")
        if (id := _subject(target)) is not None:
            self.find(id)
        aim = target or self.target
        is_other = _subject(aim) is not None or isinstance(aim, Elsewhere | Shares)
        keeps = isinstance(target, Accuracy) or (is_other and self.keeps_proved)
        return replace(self, target=target, target_set_at=number, keeps_proved=keeps)


def _subject(target: Target | None) -> int | None:
    """Return the ID of the one class or tag that the target is about, if it is about one."""
    if isinstance(target, AboutTag):
        return target.tag
    return target.id if isinstance(target, Recall) else None


def _field_name(name: str) -> str:
    if not isinstance(name, str) or not 0 < len(name.strip()) <= LONGEST_NAME:
        raise InputError(f"A field's name is a text of 1 to {LONGEST_NAME} characters.")
    return name.strip()
