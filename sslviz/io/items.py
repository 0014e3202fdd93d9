"""This module decides whether a file's items are its texts, or the rows of a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.features.words import UNSPACED, words_of
from sslviz.table.cells import spread, trimmed
from sslviz.table.class_names import read_class_names
from sslviz.table.numerals import is_gap
from sslviz.table.table import Table

SAMPLE = 2000
FEW_COLUMNS = 3
"""So few columns beside a text only describe it."""
MOSTLY, NEARLY_ALL = 0.75, 0.9
FEWEST_ANSWERS, FEWEST_FILLED = 10, 0.2
"""An open question has so many different answers, and is answered in this share of the rows."""
BY_CHANCE = 0.1
"""Labels follow the text if chance would put them all on rows with a text less often than this."""


def text_is_item(table: Table, texts: Sequence[str], others: int, labels: Array) -> bool:
    """Say whether the columns `texts` are the items, and the `others` only describe them.

    `labels` (n,) are the class names in the file, with None for no label.
    """
    if not others:
        return True
    cells = pd.DataFrame({name: written(table.frame[name]) for name in texts})
    has_text, is_labeled = (cells != "").any(axis=1).to_numpy(), pd.notna(labels)
    filled, some = has_text.mean(), cells[has_text].iloc[spread(int(has_text.sum()), SAMPLE)]
    if _copies_disagree(cells[has_text & is_labeled], labels[has_text & is_labeled]):
        return False
    is_asked = others <= FEW_COLUMNS or any(map(is_question, texts))
    distinct = len(some.drop_duplicates())
    if not is_asked and distinct <= len(some) / 10:
        return False
    if filled >= MOSTLY or (is_asked and filled >= 0.5):
        return True
    if is_labeled.any() and has_text[is_labeled].mean() < NEARLY_ALL:
        return False
    is_open = distinct >= min(FEWEST_ANSWERS, len(some)) and (is_asked or distinct > len(some) / 2)
    follow = filled ** is_labeled.sum() < BY_CHANCE
    return bool(is_open and (follow or filled >= 0.5 or (is_asked and filled >= FEWEST_FILLED)))


def is_question(name: str) -> bool:
    """Say whether a column's name is what a survey asked."""
    return "?" in name or "？" in name or len(name.split()) >= 5


def is_freely_typed(column: pd.Series) -> bool:
    """Tell short answers, such as "price" and "the price", from the names of categories.

    They come in many forms, and most share a word with another.
    """
    cells = written(column)
    answers = [set(words_of(cell)) for cell in cells[cells != ""].str.casefold().unique()]
    holders = pd.Series([word for words in answers for word in words], dtype=object).value_counts()
    shared = set(holders.index[holders > 1])
    sharing = sum(bool(words & shared) for words in answers)
    return len(answers) >= FEWEST_ANSWERS and sharing >= len(answers) / 3


def mean_words(text: pd.Series) -> float:
    return float((1 + text.str.count(r"\s+") + text.str.count(f"[{UNSPACED}]") / 2).mean())


def written(column: pd.Series) -> pd.Series:
    """Return the cells as text, with the likes of `NA` blank."""
    text = trimmed(column)
    return text.mask(is_gap(text), "")


def labels_in(table: Table, column: str | None) -> Array:
    if column is None:
        return np.full(len(table), None, object)
    return read_class_names(table.frame[column]).names


def _copies_disagree(cells: pd.DataFrame, labels: Array) -> bool:
    """Say whether equal texts so often have different labels that the text cannot decide them."""
    groups = pd.Series(labels, cells.index).groupby([cells[name] for name in cells])
    disagreeing = int((groups.nunique() > 1).sum())
    return disagreeing >= 2 and disagreeing > groups.ngroups / 4
