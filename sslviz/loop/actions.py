"""All that can happen to a labeling. A project stores these, so their fields are a format.

An action names a row by its number and a class by its ID, which no other class ever has.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from sslviz.arrays import Array
from sslviz.learners import Fit

Numbers: TypeAlias = Sequence[int] | Array

OWNER = "owner"


class NewClass(NamedTuple):
    id: int
    name: Hashable
    description: str = ""


@dataclass(frozen=True)
class Label:
    """Give each of `rows` the class beside it in `classes`, which may be among the `new`."""

    rows: Numbers
    classes: Numbers
    source: str = "human"
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class Unlabel:
    """Make `rows` open again, whether they were labeled or skipped."""

    rows: Numbers


@dataclass(frozen=True)
class Skip:
    rows: Numbers


@dataclass(frozen=True)
class AddClasses:
    new: Sequence[NewClass]


@dataclass(frozen=True)
class RenameClass:
    id: int
    name: Hashable


@dataclass(frozen=True)
class DescribeClasses:
    ids: Sequence[int]
    descriptions: Sequence[str]


@dataclass(frozen=True)
class MergeClasses:
    ids: Sequence[int]
    into: int


@dataclass(frozen=True)
class SplitClass:
    """`rows` are examples of the parts, each of the class beside it. The other rows follow them.

    `opened` lose their label, which no longer says enough. If no part is the class, it goes.
    """

    id: int
    rows: Numbers
    classes: Numbers
    opened: Numbers = ()
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class DeleteClass:
    """The class goes, and its rows are open again."""

    id: int


@dataclass(frozen=True)
class AddRows:
    """`count` rows from `first` on. Those that bring a label are `rows`, each from its source."""

    first: int
    count: int
    rows: Numbers = ()
    classes: Numbers = ()
    sources: Sequence[str] = ()
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]
    """New values for fields of `Settings`."""


@dataclass(frozen=True)
class RevertRefit:
    """Do without what was learned from the labels, until the next refit is due."""


@dataclass(frozen=True)
class Refit:
    """What was learned from some answers, with the keys of the `Basis` that they were."""

    points: str
    answers: str
    fit: Fit | None
    """None where the answers supported nothing."""


@dataclass(frozen=True)
class StartAudit:
    """A random sample of the `population` of inferred rows, of which the first `count` are used."""

    count: int
    size: int
    """The project's rows."""
    population: int
    rows: Numbers
    """In the order drawn, so that every beginning of them is a random sample too."""
    guesses: Numbers
    asked: Numbers
    """For each row, the first that looks just the same, whose answer counts for both."""


@dataclass(frozen=True)
class ResizeAudit:
    """Use this many of the latest audit's rows. With none, it is as if it had never begun."""

    count: int


@dataclass(frozen=True)
class SetGoal:
    """Set out to prove that this share of the rows is right, or renew that. None drops any goal."""

    target: float | None


@dataclass(frozen=True)
class Find:
    """Set out to find this share of the rows of a class, which may be among the `new`."""

    id: int
    target: float
    seed: int = 0
    new: Sequence[NewClass] = ()


@dataclass(frozen=True)
class Freeze:
    """Begin an attempt at a proof. While it stands, an answer changes only its own row."""

    guesses: Numbers
    """A class for every row, or -1."""
    answered: Numbers
    """The rows that were labeled or skipped. The random checks are drawn from the others."""
    classes: Sequence[int]
    premises: Sequence[int]
    """The numbers of the edits, other than answers, on which the guesses rest."""
    allowed: int
    """How many of the guesses the goal allowed to be wrong."""
    seed: int


@dataclass(frozen=True)
class Thaw:
    """Give up the attempt, and let answers spread again."""

    surprise: float
    """How many times more wrong guesses the random checks met than the model expected."""


@dataclass(frozen=True)
class Conclude:
    """The attempt has proved `target` of `rows`, with `given` labels and `drawn` random checks."""

    target: float
    rows: int
    given: int
    drawn: int
    classes: Sequence[int]
    labels: str
    """A digest of the labels that it is about."""


@dataclass(frozen=True)
class Baseline:
    """What came before is the starting point, which undo does not pass."""


@dataclass(frozen=True)
class Undo:
    """Take back the latest standing edit of the person who says so."""


@dataclass(frozen=True)
class Redo:
    pass


Edit = (
    Label
    | Unlabel
    | Skip
    | AddClasses
    | RenameClass
    | DescribeClasses
    | MergeClasses
    | SplitClass
    | DeleteClass
    | AddRows
    | Configure
    | RevertRefit
    | SetGoal
    | Find
)
"""The actions that undo reverses."""
ProofStep = Freeze | Thaw | Conclude
Action = Edit | Refit | ProofStep | StartAudit | ResizeAudit | Baseline | Undo | Redo

QUESTION, CLICK, LASSO, AUDIT, IMPORT = "question", "click", "lasso", "audit", "import"
GRID, SPLIT = "grid", "split"
KEPT, CHANGED, CORRECTED = "doubt-kept", "doubt-changed", "table"
"""Why an answer was given. The last three are rulings and corrections on the Review page."""
SECOND, SETTLED, MERGED = "second", "settled", "merge"
"""A second opinion, the ruling on a dispute, and an answer from another copy of the project."""
KNOWINGLY = CLICK, LASSO, GRID, SPLIT, KEPT, CHANGED, CORRECTED
"""For these reasons a row is labeled with its present label on screen."""


class Origin(NamedTuple):
    """Where an action comes from."""

    why: str = ""
    who: str = OWNER
    sender: str = ""
    """A tab, which numbers its actions in `sequence` so that it can learn that they arrived."""
    sequence: int = 0
    place: str = ""
    """Which copy of the file it was written in. The project fills that in."""


class Entry(NamedTuple):
    """One line of the log. The first has the number 1."""

    number: int
    action: Action
    origin: Origin = Origin()
    time: float | None = None
    """In seconds since 1970. Version 1 of the project file did not record it."""
