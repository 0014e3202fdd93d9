"""This package reduces a cell to what a person reads: no markup, quoted mail or boilerplate."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from sslviz.features.cleaning.boilerplate import find_boilerplate, without
from sslviz.features.cleaning.markup import displayed, is_html
from sslviz.features.cleaning.replies import own_words
from sslviz.phrases import counted, listed
from sslviz.table.cells import TEXT, spread, trimmed
from sslviz.table.table import Table

SAMPLE, MOST_LETTERS = 2000, 4_000_000
"""A column is judged by so many cells, or by fewer where they are long."""
FEWEST_REPLIES, LEAST_SHARE = 3, 0.02
"""A column holds mail if so many of its texts quote another, and this share of them."""


@dataclass(frozen=True)
class Cleaning:
    """A cleaning says what is taken from the cells of one column."""

    markup: bool = False
    replies: bool = False
    boilerplate: list[str] = field(default_factory=list)

    def clean(self, cell: str) -> str:
        text = cell.strip()
        text = displayed(text) if self.markup else text
        text = own_words(text) if self.replies else text
        return without(self._sentences, text) if self.boilerplate else text

    def note(self, column: str) -> str:
        parts = ["markup"] * self.markup + ["quoted mail"] * self.replies
        if self.boilerplate:
            count = counted(len(self.boilerplate), "sentence")
            parts.append(f"{count} that many rows share ({listed(self.boilerplate, 2)})")
        return f"{column!r} is compared and shown without {' or '.join(parts)}."

    @cached_property
    def _sentences(self) -> frozenset[str]:
        return frozenset(self.boilerplate)


def fit_cleanings(table: Table, columns: list[str]) -> dict[str, Cleaning]:
    """Return a cleaning for each of these columns that needs one."""
    cleanings = {name: _fit(_sample(table, name)) for name in columns}
    return {name: each for name, each in cleanings.items() if each != Cleaning()}


def cleaned(table: Table, cleanings: Mapping[str, Cleaning]) -> Table:
    """Return the table with the clean texts in place of the cells."""
    if not cleanings:
        return table
    frame = table.frame.copy(deep=False)
    for name, cleaning in cleanings.items():
        frame[table.find(name)] = trimmed(table.column(name)).map(cleaning.clean).astype(TEXT)
    return replace(table, frame=frame)


def _sample(table: Table, column: str) -> list[str]:
    cells = trimmed(table.column(column))
    cells = cells[cells != ""]
    count = min(SAMPLE, max(50, int(MOST_LETTERS * len(cells) / (cells.str.len().sum() or 1))))
    return list(dict.fromkeys(cells.iloc[spread(len(cells), count)]))


def _fit(texts: list[str]) -> Cleaning:
    if markup := is_html(texts):
        texts = list(map(displayed, texts))
    own = list(map(own_words, texts))
    quoting = sum(map(str.__ne__, own, texts))
    replies = quoting >= max(FEWEST_REPLIES, LEAST_SHARE * len(texts))
    return Cleaning(markup, replies, find_boilerplate([*dict.fromkeys(own if replies else texts)]))
