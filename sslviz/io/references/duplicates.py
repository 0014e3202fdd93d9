"""This module finds the papers that several databases list, each in a slightly different way.

The rules are strict. A missed duplicate costs one question, but a false one can hide a paper.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.io.references.columns import ABSTRACT, OTHER_NAMES, TITLE, are_papers, cells_of
from sslviz.phrases import counted
from sslviz.table.assumptions import Assumption
from sslviz.table.table import Table

DUPLICATES = {"once": "Ask about them once", "apart": "Ask about each"}
SHARED_WORDS = 0.8
"""Two texts agree if the longer has this share of the shorter one's words."""
TELLING_TITLE = 30
"""A title of this many letters identifies a paper without an abstract. `Editorial` does not."""
MOST_COMPARED = 20
"""A paper is compared with at most this many earlier ones that have its title or its DOI."""


class _Paper(NamedTuple):
    title: str
    letters: str  # of the title, without case, accents, spaces or punctuation
    abstract: str
    doi: str
    year: str


def with_duplicates_noted(table: Table) -> Table:
    first = _first_listings(table.frame)
    if not len(rows := np.flatnonzero(first != np.arange(len(first)))):
        return table
    taken = table.options.duplicates or "once"
    assumed = Assumption("duplicates", "What about duplicate references?", DUPLICATES, taken)
    note = (
        f"Found {counted(len(rows), 'duplicate reference')}, such as row {rows[0] + 1:,}, which "
        f"repeats row {first[rows[0]] + 1:,}. Every row is exported."
    )
    return replace(table, notes=(*table.notes, note), assumptions=(*table.assumptions, assumed))


def stand_ins(table: Table, earlier: Table | None = None) -> Array | None:
    """Return (n,) the row whose features each row takes, or None if each keeps its own.

    Rows with equal features are one node of the graph, and so one question. The rows of `earlier`
    are counted first.
    """
    if table.options.duplicates == "apart" or not are_papers(table.frame):
        return None
    whole = table if earlier is None else earlier.followed_by(table)
    first, start = _first_listings(whole.frame), len(whole) - len(table)
    return None if (first == np.arange(len(whole)))[start:].all() else first[start:]


def _first_listings(frame: pd.DataFrame) -> Array:
    """Return (n,) the first row that lists each row's paper."""
    first = np.arange(len(frame))
    if not are_papers(frame):
        return first
    titles = cells_of(frame, TITLE, OTHER_NAMES[TITLE]).tolist()
    columns = (
        titles,
        ["".join(_words(title)) for title in titles],
        cells_of(frame, ABSTRACT, OTHER_NAMES[ABSTRACT], "abstract note"),
        cells_of(frame, "doi").str.lower().str.extract(r"(10\.\d+/\S*[^\s.])")[0].fillna(""),
        cells_of(frame, "year", "publication_year").str.extract(r"(\d{4})")[0].fillna(""),
    )
    papers = [_Paper(*cells) for cells in zip(*columns, strict=True)]
    rows_with: dict[str, list[int]] = defaultdict(list)
    for row, paper in enumerate(papers):
        keys = list(filter(None, (paper.doi, paper.letters)))
        others = (other for key in keys for other in rows_with[key][:MOST_COMPARED])
        first[row] = next((other for other in others if _are_same(paper, papers[other])), row)
        for key in keys if first[row] == row else ():
            rows_with[key].append(row)
    return first


def _are_same(one: _Paper, other: _Paper) -> bool:
    """Compare two papers that share a DOI or a title."""
    if one.doi and other.doi:  # All abstracts of a conference may have one DOI.
        same_title = one.letters == other.letters or _agree(one.title, other.title)
        return one.doi == other.doi and same_title
    if one.year and other.year and one.year != other.year:
        return False
    if one.abstract and other.abstract:
        return _agree(one.abstract, other.abstract)
    return len(one.letters) >= TELLING_TITLE and bool(one.year and other.year)


def _agree(one: str, other: str) -> bool:
    fewer, more = sorted((set(_words(one)), set(_words(other))), key=len)
    return len(fewer & more) >= SHARED_WORDS * len(fewer) > 0


def _words(text: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", bare)
