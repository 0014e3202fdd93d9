"""What a random sample of checked guesses says about all of them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from scipy.stats import hypergeom

TAIL = 0.025
"""The chance of missing the truth on either side, which makes a 95% interval."""


@dataclass(frozen=True)
class Verdict:
    right: int
    wrong: int
    unsure: int
    """Rows of which the person could not tell the class."""
    low: float
    high: float
    confusions: list[tuple[Hashable, Hashable, int]]
    """The guess, the answer, and how often that happened, the commonest first."""

    @property
    def accuracy(self) -> float | None:
        """Among the rows that were answered, if any was."""
        return self.right / (self.right + self.wrong) if self.right + self.wrong else None


def judge(checks: Iterable[tuple[Hashable, Hashable]], population: int) -> Verdict:
    """`checks` are (guess, answer) for rows drawn without replacement from `population` rows.

    An answer of None means "cannot tell". Those rows tend to be the hard ones, so leaving them
    out would flatter the result. The interval's low end counts them wrong, and its high end right.
    """
    pairs = Counter(checks)
    right = sum(count for (guess, answer), count in pairs.items() if guess == answer)
    unsure = sum(count for (_, answer), count in pairs.items() if answer is None)
    drawn = pairs.total()
    wrong = drawn - right - unsure
    low = _fewest(right, drawn, population) / population
    high = 1 - _fewest(wrong, drawn, population) / population
    confusions = [
        (guess, answer, count)
        for (guess, answer), count in pairs.most_common()
        if answer is not None and answer != guess
    ]
    return Verdict(right, wrong, unsure, low, high, confusions)


@lru_cache(1024)
def _fewest(found: int, drawn: int, population: int) -> int:
    """The fewest of a kind that the population can hold, without `found` being a surprise.

    This is Clopper and Pearson's bound for a finite population. It never covers less than it
    says, and closes on the truth as the sample grows to the whole.
    """
    return bisect_left(
        range(population + 1),
        True,
        key=lambda held: bool(hypergeom.sf(found - 1, population, held, drawn) > TAIL),
    )
