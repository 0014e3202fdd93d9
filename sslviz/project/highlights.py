"""This module finds the words of a text that weigh most for its predicted class.

An embedding has no words to ask, so the predictions themselves are asked: a word weighs as much as
the other texts that hold it have this class more often than chance would give.

    z = (a - n q) / sqrt(n q (1 - q))

Here n other texts hold the word, a of them have the class, and q is the class's share of all texts.
"""

import re
from weakref import WeakKeyDictionary

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.features.words import UNSPACED
from sslviz.project.topics import MOST_TEXTS, WordCounts, content_words
from sslviz.table.cells import spread
from sslviz.table.table import Table

LEAST_Z = 3.0
FEWEST_WORDS, MOST_WORDS, WORDS_PER_MARK = 3, 8, 15
"""A short text has up to the fewest words marked, and a longer one more."""

_samples: WeakKeyDictionary[Table, tuple[Array, WordCounts | None]] = WeakKeyDictionary()


def weighty_words(dataset: Dataset, classes: Array, row: int, text: str) -> list[str]:
    """Return the words of a row's `text` that speak for its class, from all rows' `classes`."""
    if dataset.table not in _samples:
        rows = np.asarray(spread(len(dataset), MOST_TEXTS))
        _samples[dataset.table] = rows, WordCounts.of(dataset, rows)
    rows, counts = _samples[dataset.table]
    if counts is None or classes[row] < 0:
        return []
    words = content_words(text)
    known, holds = counts.holders(words)
    others = rows != row
    alike = (classes[rows] == classes[row]) & others
    n, a, q = others.astype(float) @ holds, alike.astype(float) @ holds, alike.mean()
    z = (a - n * q) / np.sqrt(np.maximum(n * q * (1 - q), 1e-9))
    most = int(np.clip(len(words) // WORDS_PER_MARK, FEWEST_WORDS, MOST_WORDS))
    least = max(LEAST_Z, z.max(initial=0) / 3)
    return [known[at] for at in np.argsort(-z)[:most] if z[at] >= least and a[at] > 1]


def split_at(text: str, words: list[str]) -> list[str]:
    """Cut the text so that every second piece is one of the words, in whatever case it has."""
    if not words:
        return [text]
    letter = f"[^\\W{UNSPACED}]"
    patterns = (
        re.escape(word)
        if re.match(f"[{UNSPACED}]", word)
        else f"(?<!{letter}){re.escape(word)}(?!{letter})"
        for word in words
    )
    return re.split(f"({'|'.join(patterns)})", text, flags=re.IGNORECASE)
