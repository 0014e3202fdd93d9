"""A target is what a person sets out to prove."""

import math
from dataclasses import dataclass
from fractions import Fraction

from sslviz.errors import InputError


@dataclass(frozen=True)
class Target:
    share: float

    def __post_init__(self) -> None:
        if not isinstance(self.share, float) or not 0 < self.share < 1:
            raise InputError(
                f"The target is {self.share!r:.60}. Use a share between 0 and 1, such as 0.98."
            )


@dataclass(frozen=True)
class Accuracy(Target):
    """At least `share` of the rows have the right label."""

    def allowed(self, rows: int) -> int:
        """Return how many may be wrong. In floats, 1 - 0.9 of 100 would be less than 10."""
        return math.floor((1 - Fraction(str(self.share))) * rows)


@dataclass(frozen=True)
class AboutTag(Target):
    """The `target` is about one tag, as if having it and lacking it were two classes."""

    tag: int
    target: Target


@dataclass(frozen=True)
class Elsewhere(Target):
    """In the view of one tag, this stands for a target about another tag or about whole rows."""


@dataclass(frozen=True)
class Recall(Target):
    """At least `share` of the rows of the class `id` have been given it."""

    id: int
    seed: int
    """The first seed that is logged for a class orders its random checks for good."""
    trusted_until: int = 0
    """Up to this entry, a search that project format 2 holds took bulk labels as read."""


@dataclass(frozen=True)
class Shares(Target):
    """Each class's or tag's share of the rows is known to within the margin `share`."""

    by: str | None = None
    """The shares are broken down by this column."""
    per_group: bool = False
    """The margin must hold in each group, and not only over all rows."""

    def __post_init__(self) -> None:
        if not isinstance(self.share, float) or not 0 < self.share < 0.5:
            raise InputError(
                f"The margin is {self.share!r:.60}. Use a share between 0 and 0.5, such as 0.03 "
                "for ±3 points."
            )
        if self.per_group and self.by is None:
            raise InputError("A margin for each group needs a column to break the shares down by.")

    @property
    def margin_by(self) -> str | None:
        return self.by if self.per_group else None

    def covers(self, other: "Shares") -> bool:
        """Say whether reaching this target reaches the other too."""
        return self.share <= other.share and other.margin_by in (None, self.margin_by)
