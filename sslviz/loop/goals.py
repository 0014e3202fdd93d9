"""What a person can set out to prove."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from sslviz.errors import InputError


@dataclass(frozen=True)
class Accuracy:
    """At least `target` of all rows have the right label."""

    target: float

    def __post_init__(self) -> None:
        _check(self.target)

    def allowed(self, rows: int) -> int:
        """How many of them may be wrong. In floats, 1 - 0.9 of 100 would be less than 10."""
        return math.floor((1 - Fraction(str(self.target))) * rows)


@dataclass(frozen=True)
class Recall:
    """At least `target` of the rows of the class `id` have been given it."""

    id: int
    target: float
    seed: int = 0
    """Of the order in which rows are drawn."""

    def __post_init__(self) -> None:
        _check(self.target)


Goal: TypeAlias = Accuracy | Recall


def _check(target: float) -> None:
    if not isinstance(target, float) or not 0 < target < 1:
        raise InputError(
            f"The target is {target!r:.60}. Use a share between 0 and 1, such as 0.98."
        )
