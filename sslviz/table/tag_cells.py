"""This module reads cells of tags: lists, or names that are joined by a separator."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.table.cells import spread, trimmed
from sslviz.table.class_names import means_no_label, members_of, tidy

ALWAYS = ";"
"""This separates tags wherever it stands, since no tag's name may hold it."""
SEPARATORS = "|", ",", "#"
"""A column with no semicolon uses one of these. The others may be part of a name, as in `C#`."""
SAMPLE, LONGEST_TAG, MANY_SETS = 2000, 60, 30

Label: TypeAlias = str | tuple[str, ...] | None
"""A row has a class, a tuple of tags, or no label."""


def read_tags(
    column: pd.Series,
    *,
    unlabeled: Iterable[str] = (),
    known: Iterable[str] = (),
    separator: str | None = None,
) -> Array:
    """Return (n,) each row's tuple of tag names, which is empty for `[]`, and None for a blank.

    The values in `unlabeled` are blanks too. A cell that is the name of a `known` tag stays whole.
    """
    codes, distinct = pd.factorize(trimmed(column))
    cells, known, blanks = [tidy(cell) for cell in distinct], set(known), set(map(tidy, unlabeled))
    lists = {cell: found for cell in cells if (found := members_of(cell)) != [cell]}
    lists |= {cell: [cell] for cell in cells if cell in known}
    separator = separator or _separator([cell for cell in cells if cell not in lists], known)
    tags = np.full(len(cells), None, object)
    for place, cell in enumerate(cells):
        if cell and cell not in blanks and (cell in known or not means_no_label(cell)):
            parts = lists[cell] if cell in lists else _parts(cell, separator)
            tags[place] = _names(ALWAYS.join(parts).split(ALWAYS))
    return tags[codes]


def looks_like_tags(
    column: pd.Series,
    *,
    known: Collection[str] = (),
    separators: Sequence[str] = (ALWAYS, *SEPARATORS),
) -> bool:
    """Say whether cells list several names, or join names that also stand first or alone in others.

    So `card;pin` beside `pin` is two tags, but `hardware|printer` beside `hardware|screen` is one
    class, as is each of the `known` classes. Many sets of fewer names are tags in any order.
    """
    if "binary" in str(column.dtype):
        return False
    cells = trimmed(column.iloc[spread(len(column), SAMPLE)])
    if (cells != "").sum() < SAMPLE / 10 < len(column) / 10:  # The sample missed most labels.
        cells = trimmed(column.dropna())
    distinct = [cell for cell in cells[cells != ""].unique()[:SAMPLE] if cell not in known]
    if lists := [members for cell in distinct if len(members := members_of(cell)) > 1]:
        return all(_may_be_tag(name) and not _is_fraction(name) for own in lists for name in own)
    plain = [cell for cell in distinct if members_of(cell) == [cell]]
    if all(cell.lstrip("+-").replace(",", "").replace(".", "").isdecimal() for cell in plain):
        separators = [mark for mark in separators if mark != ","]  # These are numbers, as in 1,5.
    return any(_are_joined(plain, mark, known) for mark in separators)


def names_in(label: Label) -> tuple[str, ...]:
    return (label,) if isinstance(label, str) else label or ()


def distinct_names(labels: Iterable[Label]) -> list[str]:
    """Return the classes or tags in these rows' labels, in the order of their first use."""
    return list(dict.fromkeys(name for own in dict.fromkeys(labels) for name in names_in(own)))


def name_counts(labels: Iterable[Label]) -> Counter[str]:
    """Count the rows that have each class or tag."""
    counts = Counter[str]()
    for label, rows in Counter(labels).items():
        counts.update(dict.fromkeys(names_in(label), rows))
    return counts


def renamed(labels: Array, becomes: Mapping[str, Any]) -> Array:
    """Return the (n,) labels under other names. A class or a tag that `becomes` None is dropped."""

    def anew(label: Label) -> Any:
        names = (becomes.get(name, name) for name in names_in(label))
        kept = tuple(dict.fromkeys(name for name in names if name is not None))
        return kept if isinstance(label, tuple) else next(iter(kept), None)

    new = {label: anew(label) for label in set(labels)}
    return np.fromiter(map(new.get, labels), object, len(labels))


def _are_joined(cells: list[str], mark: str, known: Collection[str]) -> bool:
    sets = [own for cell in cells if (own := _names(_parts(cell, mark)))]
    joined, names = [own for own in sets if len(own) > 1], distinct_names(sets)
    if not joined or not all(map(_may_be_tag, names)):
        return False
    leading = {own[0] for own in sets}.union(known)
    # Semicolons seldom join the levels of a hierarchy, so there a first name may stand alone too.
    alone = {own[0] for own in sets if len(own) == 1 and mark == ALWAYS}
    recurring = sum(own[0] in alone or not leading.isdisjoint(own[1:]) for own in joined)
    is_rare = len(joined) < len(sets) / 10 and mark != ALWAYS
    return (2 * recurring >= len(joined) and not is_rare) or len(sets) >= max(
        MANY_SETS, 2 * len(names)
    )


def _may_be_tag(name: str) -> bool:
    return len(name) <= LONGEST_TAG and not name.startswith(("[", "{"))


def _is_fraction(name: str) -> bool:
    return "." in name and name.lstrip("-").replace(".", "", 1).isdecimal()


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
