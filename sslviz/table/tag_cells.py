"""This module reads cells of tags: lists, or names that are joined by a separator."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.table.cells import trimmed
from sslviz.table.class_names import means_no_label, members_of, tidy

ALWAYS = ";"
"""This separates tags wherever it stands, since no tag's name may hold it."""
SEPARATORS = "|", ",", "#"
"""A column with no semicolon uses one of these. The others may be part of a name, as in `C#`."""


def read_tags(
    column: pd.Series, *, unlabeled: Iterable[str] = (), known: Iterable[str] = ()
) -> Array:
    """Return (n,) each row's tuple of tag names, which is empty for `[]`, and None for a blank.

    The values in `unlabeled` are blanks too. A cell that is the name of a `known` tag stays whole.
    """
    codes, distinct = pd.factorize(trimmed(column))
    cells, known, blanks = [tidy(cell) for cell in distinct], set(known), set(map(tidy, unlabeled))
    lists = {cell: found for cell in cells if (found := members_of(cell)) != [cell]}
    lists |= {cell: [cell] for cell in cells if cell in known}
    separator = _separator([cell for cell in cells if cell not in lists], known)
    tags = np.full(len(cells), None, object)
    for place, cell in enumerate(cells):
        if cell and cell not in blanks and (cell in known or not means_no_label(cell)):
            parts = lists[cell] if cell in lists else _parts(cell, separator)
            tags[place] = _names(ALWAYS.join(parts).split(ALWAYS))
    return tags[codes]


def tag_names(tags: Iterable[tuple[str, ...] | None]) -> list[str]:
    """Return the distinct names in these rows' tags, in the order of their first use."""
    return list(dict.fromkeys(name for own in dict.fromkeys(tags) for name in own or ()))


def _separator(cells: list[str], known: Collection[str]) -> str:
    """Return the separator in use that leaves the fewest new names."""
    used = [mark for mark in (ALWAYS, *SEPARATORS) if any(_joins(mark, cell) for cell in cells)]
    if ALWAYS in used or not used:
        return ALWAYS

    def new_names(mark: str) -> int:
        return len(set(_names(part for cell in cells for part in _parts(cell, mark))) - set(known))

    return min(used, key=new_names)


def _joins(mark: str, cell: str) -> bool:
    return mark in cell.strip(mark)


def _parts(cell: str, separator: str) -> list[str]:
    """A list that was typed without quotes, such as `[card, pin]`, loses its brackets."""
    is_bracketed = cell.startswith("[") and cell.endswith("]") and "]" not in cell[:-1]
    return (cell[1:-1] if is_bracketed else cell).split(separator)


def _names(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, parts))))
