"""This module sorts the rows into groups, by a column's values or by the months of its dates."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data.dataset import Dataset
from sslviz.errors import InputError
from sslviz.io.roles import Role
from sslviz.table.cells import trimmed
from sslviz.table.vectors import holds_vectors

MOST_GROUPS = 100
BLANK = "(blank)"

_YEAR_FIRST = r"^(\d{4})[-/.](\d\d?)[-/.]\d\d?(?:[T ]|$)"
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:[T ]|$)"
_SPELLED = r"^(\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})(?:[T ]|$)"


class Groups(NamedTuple):
    names: list[str]
    """They are in order, with the blank one last. A month is written as 2024-03."""
    places: Array
    """(n,) Each row has the place of its group in `names`."""
    problem: str | None = None
    """It says why shares cannot be broken down by these groups."""


_KNOWN: WeakKeyDictionary[Dataset, dict[str, Groups]] = WeakKeyDictionary()


def groups_of(dataset: Dataset, column: str) -> Groups:
    known = _KNOWN.setdefault(dataset, {})
    if column not in known:
        known[column] = _groups(dataset, column)
    return known[column]


def grouping_column(dataset: Dataset, name: str) -> str:
    """Return the column that is meant, or refuse one that gives no groups."""
    column = dataset.table.find(name)
    if problem := groups_of(dataset, column).problem:
        raise InputError(problem)
    return column


def grouping_columns(dataset: Dataset) -> list[str]:
    """Return the columns to offer, those with the role of a group first."""
    roles = Role.group, Role.shown, Role.category, Role.ignored, Role.number
    return [name for role in roles for name in dataset.with_role(role)]


def _groups(dataset: Dataset, column: str) -> Groups:
    cells = dataset.table.frame[column]
    problem: str | None
    if dataset.roles.get(column) in (Role.label, Role.tags) or holds_vectors(cells):
        problem = f"{column!r} holds labels or vectors. Choose another column for the groups."
        return Groups([BLANK], np.zeros(len(cells), np.intp), problem)
    places, values = pd.factorize(trimmed(cells).fillna("").to_numpy(object))
    texts, problem = pd.Series(values, dtype=object), None
    try:
        texts = _by_month(texts, column)
    except InputError as error:
        problem = str(error)
    names = _in_order(texts.unique())
    if len(names) > MOST_GROUPS:
        problem = problem or (
            f"{column!r} gives {len(names):,} groups, and the limit is {MOST_GROUPS}. "
            "Choose a column with fewer values."
        )
    places = pd.Index(names).get_indexer(pd.Index(texts))[places]
    return Groups([name or BLANK for name in names], places, problem)


def _in_order(names: Array) -> list[str]:
    numbers = pd.to_numeric(pd.Series(names), errors="coerce").fillna(np.inf)
    keys = {name: (not name, n, name.casefold()) for name, n in zip(names, numbers, strict=True)}
    return sorted(keys, key=keys.__getitem__)


def _by_month(texts: pd.Series, column: str) -> pd.Series:
    """Put its month in place of each date, if most of these distinct texts are dates."""
    first, last = (texts.str.extract(form).astype(float) for form in (_YEAR_FIRST, _YEAR_LAST))
    spelled = pd.to_datetime(texts.str.extract(_SPELLED)[0], format="mixed", errors="coerce")
    last = last[(last[[0, 1]].min(axis=1) <= 12) & (last[[0, 1]].max(axis=1) <= 31)]
    year = first[0].fillna(last[2].where(last[2] > 99, (last[2] + 31) % 100 + 1969))
    year = year.fillna(spelled.dt.year)
    if 2 * year.count() <= (texts != "").sum():
        return texts
    day_first, month_first = (last[0] > 12).any(), (last[1] > 12).any()
    if day_first == month_first and (last[0] != last[1]).any():
        example = texts[(last[0] != last[1]).idxmax()]
        raise InputError(
            f"The dates in {column!r}, such as {example!r}, do not show whether the day or the "
            "month comes first. Write them as 2024-03-31."
        )
    month = first[1].fillna(last[int(day_first)]).fillna(spelled.dt.month)
    dated = month.between(1, 12)
    months = [f"{y:.0f}-{m:02.0f}" for y, m in zip(year[dated], month[dated], strict=True)]
    return texts.mask(dated, pd.Series(months, texts.index[dated], object))
