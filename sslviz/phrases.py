"""This module formats the lists, counts and percentages in messages."""

from collections.abc import Sequence

COUNTING = (
    "Counts of predicted labels can be far from the true shares. For shares with intervals, set "
    "the goal “Estimate the shares” in the app."
)


def listed(names: Sequence[str], most: int = 5) -> str:
    """Quote `names` for a sentence, and cut the list short when there are many."""
    shown = ", ".join(repr(name[:60]) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def in_a_row(parts: Sequence[str]) -> str:
    """Join the parts of a sentence, as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def percent(share: float) -> str:
    """Format `share` with the digits that it was given with, such as 98% or 99.5%."""
    return f"{100 * share:.10g}%"


def points(margin: float) -> str:
    """Format a margin in percentage points, such as ±3 points."""
    number = f"{100 * margin:.10g}"
    return f"±{number} {'point' if number == '1' else 'points'}"
