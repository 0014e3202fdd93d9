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
        if not isinstance(self.target, float) or not 0 < self.target < 1:
            raise InputError(
                f"The target is {self.target!r:.60}. Use a share between 0 and 1, such as 0.98."
            )

    def allowed(self, rows: int) -> int:
        """How many of them may be wrong. In floats, 1 - 0.9 of 100 would be less than 10."""
        return math.floor((1 - Fraction(str(self.target))) * rows)


Goal: TypeAlias = Accuracy
