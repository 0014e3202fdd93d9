"""These actions are all that can happen to a project. It stores them, so their fields are a format.

An action names a row by its number and a class by its ID, which no other class ever has.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.log.annotations import OWNER, Annotation, Kind, Numbers
from sslviz.log.classes import LabelClass, Name, NewClass
from sslviz.log.targets import Shares, Target
from sslviz.stats.strata import Design, shuffle


@dataclass(frozen=True)
class Annotate:
    """Say something about rows. The labels may be of the `new` classes."""

    annotations: Sequence[Annotation]
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class AddClasses:
    new: Sequence[NewClass]


@dataclass(frozen=True)
class RenameClass:
    id: int
    name: Name


@dataclass(frozen=True)
class DescribeClasses:
    ids: Sequence[int]
    descriptions: Sequence[str]


@dataclass(frozen=True)
class OpenField:
    """Begin a field, with the `new` classes or tags."""

    name: str
    has_tags: bool = False
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class RenameField:
    name: str


@dataclass(frozen=True)
class RemoveField:
    pass


@dataclass(frozen=True)
class DescribeField:
    """Say what is asked about each item. A blank question stands for the usual one."""

    question: str
    instructions: str


@dataclass(frozen=True)
class MergeClasses:
    ids: Sequence[int]
    into: int


@dataclass(frozen=True)
class SplitClass:
    """Label examples of the parts, which the other rows follow. The class goes if it is no part."""

    id: int
    annotations: Sequence[Annotation]
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class DeleteClass:
    """Remove the class, so that its rows are open again."""

    id: int


@dataclass(frozen=True)
class AddRows:
    """Add `count` rows from `first` on, with the labels and the classes that they bring."""

    first: int
    count: int
    annotations: Sequence[Annotation] = ()
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class Configure:
    """Give new values to fields of `Settings`."""

    changes: Mapping[str, Any]


@dataclass(frozen=True)
class RevertRefit:
    """Do without what was learned from the labels, until the next refit is due."""


@dataclass(frozen=True)
class SetGoal:
    """Set out to prove a target, or renew its proof. None drops the goal."""

    target: Target | None
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class Inherit:
    """Begin a merged project's field with its classes, and the IDs of its copies' entries."""

    classes: Sequence[LabelClass]
    entries: Numbers
    name: str = ""
    has_tags: bool = False
    origins: Sequence[str] = ()
    """The same field in another copy of the project shares one of these."""


@dataclass(frozen=True)
class Freeze:
    """Fix the `labels` of the rows from `first` on, so that random checks can test them."""

    labels: Numbers
    excluded: Numbers
    """These places in `labels` were answered or skipped. The checks are drawn from the others."""
    allowed: int
    """The goal allowed so many of the others to be wrong."""
    seed: int
    first: int = 0
    additions: Sequence[int] = ()
    """These entries had added rows, which tells the rows from later ones of the same numbers."""

    @property
    def rows(self) -> range:
        return range(self.first, self.first + len(self.labels))

    @cached_property
    def classes(self) -> set[int]:
        return set(np.unique(self.labels).tolist()) - {-1}


@dataclass(frozen=True)
class Thaw:
    """Give up the freeze of the rows from `first` on, and let answers spread there again."""

    surprise: float
    """The random checks met so many times more wrong labels than the model expected."""
    first: int = 0


@dataclass(frozen=True)
class Conclude:
    """Record that `drawn` random checks have proved `share` of `count` rows from `first` on."""

    share: float
    count: int
    drawn: int
    digest: str
    """It identifies the labels that the proof is about."""
    first: int = 0
    trusted_all: bool = False
    """A proof that project format 2 holds took every given label as right."""


@dataclass(frozen=True)
class StartAudit:
    """Draw `rows` at random from a `population` of inferred ones, and use the first `count`."""

    count: int
    size: int
    """The project had so many rows."""
    population: int
    rows: Numbers
    predictions: Numbers
    asked: Numbers
    """For each row, this is the first that looks just the same, whose answer counts for both."""
    models: str = ""
    """The predictions followed from the language models' guesses of this key."""


@dataclass(frozen=True)
class ResizeAudit:
    """Use this many of the latest audit's rows. With none, the audit is put aside."""

    count: int


@dataclass(frozen=True)
class DrawSample:
    """Put the rows from `first` on in the random order whose checks estimate the shares."""

    labels: Numbers
    """Each row had this prediction or given label."""
    strata: Numbers
    rates: Sequence[float] | Array
    """Each stratum is drawn from at this rate."""
    seed: int
    first: int = 0

    @cached_property
    def design(self) -> Design:
        return shuffle(np.asarray(self.strata), np.asarray(self.rates), self.seed, self.first)


@dataclass(frozen=True)
class ShowShares:
    """Show the shares among the first `size` rows, of which these have been `read`."""

    target: Shares
    size: int
    read: Numbers
    alpha: float
    """Each interval may miss with this chance."""
    finished: bool
    """The checks ended by themselves, and nobody stopped them early."""


@dataclass(frozen=True)
class OfTag:
    """Take a step of sampling for one tag alone."""

    tag: int
    step: "SamplingStep"


@dataclass(frozen=True)
class InFields:
    """Do each of the `parts` in the field whose ID is beside it, as one step for undo."""

    fields: Sequence[int]
    parts: Sequence["Action"]


@dataclass(frozen=True)
class Baseline:
    """Mark what came before as the starting point, which undo does not pass."""


@dataclass(frozen=True)
class Undo:
    """Take back the latest standing edit of the person who says so."""


@dataclass(frozen=True)
class Redo:
    pass


Edit = (
    Annotate
    | AddClasses
    | RenameClass
    | DescribeClasses
    | OpenField
    | RenameField
    | RemoveField
    | DescribeField
    | MergeClasses
    | SplitClass
    | DeleteClass
    | AddRows
    | Configure
    | RevertRefit
    | SetGoal
    | Inherit
)
"""Undo reverses these actions."""
SamplingStep = Freeze | Thaw | Conclude | StartAudit | ResizeAudit | DrawSample | ShowShares | OfTag
"""Undo never reverses these, so nobody can draw a sample twice."""
Action = Edit | SamplingStep | InFields | Baseline | Undo | Redo


class Origin(NamedTuple):
    """An origin says where an action comes from."""

    why: str = ""
    """This is a note for the report, such as "question" or "lasso". No logic reads it."""
    who: str = OWNER
    sender: str = ""
    """This is a tab, which numbers its actions in `sequence` to learn that they arrived."""
    sequence: int = 0
    place: str = ""
    """This is the installation that wrote it, which tells the owners of copies apart."""


class Entry(NamedTuple):
    """An entry is one line of the log. The numbers ascend from 1, and may have gaps."""

    number: int
    action: Action
    origin: Origin = Origin()
    time: float | None = None
    """It is in seconds since 1970. Project format 1 did not record it."""
    id: int = 0
    """Only this very entry has it, in every copy of the project."""


def label(
    rows: Numbers,
    classes: Numbers,
    kind: Kind = Kind.answer,
    new: Sequence[NewClass] = (),
    **options: Any,
) -> Annotate:
    """Give each row the class beside it. The `options` are those of `Annotation`."""
    return Annotate([Annotation(kind, rows, classes, **options)], new)


def tag(
    rows: Numbers,
    sets: Numbers,
    about: int,
    kind: Kind = Kind.answer,
    new: Sequence[NewClass] = (),
    **options: Any,
) -> Annotate:
    """Give each row the set of tags beside it, which decides the tags in the set `about`."""
    return Annotate([Annotation(kind, rows, tags=sets, about=about, **options)], new)


def skip(rows: Numbers) -> Annotate:
    return Annotate([Annotation(Kind.skip, rows)])


def unlabel(rows: Numbers) -> Annotate:
    """Open rows again. The owner removes everybody's labels and skips, and a guest their own."""
    return Annotate([Annotation(Kind.removal, rows, overrules=True)])


def annotations_of(action: Action) -> Sequence[Annotation]:
    return getattr(action, "annotations", ())


def new_classes_of(action: Action) -> Sequence[NewClass]:
    return getattr(action, "new", ())
