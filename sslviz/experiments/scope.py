"""This module says which experiments a project's known classes allow, and how rough they are."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Table
from sslviz.errors import InputError
from sslviz.experiments.holdout import hold_out, read_split
from sslviz.phrases import counted

FEWEST_FOR_CURVES = 20
FEWEST_FOR_RACE = 100
ROUGH_BELOW = 100
"""With fewer test rows, one of them moves a score by more than a point."""
LABEL_COUNTS = (2, 4, 10, 20, 40, 100, 200, 400, 1000, 2000, 4000, 10_000)


@dataclass(frozen=True, eq=False)
class Scope:
    answers: Array
    """This holds (n,) class names, and None where the class is not known."""
    split: Array | None = None
    """This mask (n,) marks the test rows, if the data says which they are."""
    hidden: bool = False
    """The answers are true classes that the project keeps hidden, and not its given labels."""

    @cached_property
    def known(self) -> int:
        return int(np.count_nonzero(self.classes >= 0))

    @cached_property
    def class_count(self) -> int:
        return int(self.classes.max()) + 1

    @cached_property
    def test(self) -> Array:
        """Return the test mask (n,). Without a split, it is the one that `sslviz compare` uses."""
        return hold_out(self.classes) if self.split is None else self.split

    @cached_property
    def scored(self) -> int:
        return int(np.count_nonzero(self.test & (self.classes >= 0)))

    @property
    def label_counts(self) -> list[int]:
        """List the numbers of labels to offer, from one a class to all that are not held out."""
        most = self.known - self.scored
        counts = [count for count in LABEL_COUNTS if self.class_count <= count < most]
        return [*counts, most] if most <= LABEL_COUNTS[-1] else counts

    @property
    def first_label_counts(self) -> list[int]:
        """Pick three of `label_counts` as the default, from two labels a class if possible."""
        counts = self.label_counts
        too_few = sum(count < 2 * self.class_count for count in counts)
        return counts[max(0, min(too_few, len(counts) - 3)) :][:3]

    @property
    def most_questions(self) -> int:
        """Return the longest race. A longer one would mostly score the rows it asked about."""
        return self.known // 4

    def obstacle_to_curves(self) -> str | None:
        if self.known < FEWEST_FOR_CURVES or self.class_count < 2:
            return (
                "To score a method, sslviz holds back some rows whose class is known. "
                f"{self._shortage(FEWEST_FOR_CURVES)}"
            )
        if not self.scored:
            return "No test row has a known class to score against. Label more rows."
        if self.known - self.scored < 2:
            return "Nearly all rows with a known class are test rows. Label some of the others."
        return None

    def obstacle_to_race(self) -> str | None:
        if self.known < FEWEST_FOR_RACE or self.class_count < 2:
            return (
                "In a race, the computer answers the questions from rows whose class is known. "
                f"{self._shortage(FEWEST_FOR_RACE)}"
            )
        return None

    def _shortage(self, fewest: int) -> str:
        noun, classes = "hidden answer" if self.hidden else "given label", self.class_count
        held = f"{counted(self.known, noun)} in {counted(classes, 'class')}"
        return (
            f"That takes at least {fewest} such rows, in two classes or more. "
            f"This project has {held if self.known else 'none yet'}."
        )

    @cached_property
    def classes(self) -> Array:
        """Return (n,) a number for each known class, and -1 for the other rows."""
        return pd.factorize(self.answers, sort=True)[0]


def hidden_tag(answers: Array | None, ids: Mapping[Hashable, int], tag: int) -> Array | None:
    """Return (n,) 1 where a tag applies by the rows' tuples of `answers`, and 0 elsewhere.

    `ids` gives the tag that each name now means. A row with no answer has -1. Return None if the
    answers never name the tag, since a person has then added it.
    """
    if answers is None:
        return None
    places, sets = pd.factorize(answers)
    applies = [any(ids.get(name) == tag for name in names) for names in sets]
    return np.array([*applies, -1])[places] if any(applies) else None


def split_columns(table: Table) -> dict[str, Array]:
    """Return the columns that say train or test in every row, each with its test mask (n,)."""
    splits = {}
    for name, column in table.frame.items():
        if str(column.iloc[0]).strip().casefold().startswith(("train", "test", "dev", "val")):
            try:
                splits[str(name)] = read_split(table, str(name))
            except InputError:
                continue
    return {name: test for name, test in splits.items() if 0 < test.sum() < len(test)}


def small_test_warning(scored: int) -> str:
    """Return a warning if `scored` test rows are too few to trust, or else an empty text."""
    if scored >= ROUGH_BELOW:
        return ""
    return (
        f"With only {counted(scored, 'test row')}, each one moves a score by "
        f"{100 / scored:.1f} points, so trust only large gaps."
    )
