"""Pieces of English that messages in every package are made of."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names for a sentence, cut short when there are many."""
    shown = ", ".join(repr(name[:60]) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(count: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def percent(share: float) -> str:
    """With the digits that it was given with: 98% and 99.5%."""
    return f"{100 * share:.10g}%"
