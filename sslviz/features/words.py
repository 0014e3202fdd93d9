"""This module makes features from text with no download: TF-IDF of words and character trigrams.

Trigrams match misspellings, word forms and part numbers that whole words miss. Stored pipelines
depend on how text is cut here, so a different way of cutting needs a new kind of encoder.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Sparse
from sslviz.features.encoder import Fitted
from sslviz.phrases import counted
from sslviz.progress import Progress, part, silent
from sslviz.table.cells import spread, trimmed
from sslviz.table.table import Table

MOST_TERMS = 30_000
"""The vocabulary holds at most this many words, and as many trigrams."""
VOCABULARY_SAMPLE = 50_000
MOST_MATCHES = 5e9
"""Finding neighbours costs one step for each trigram that two texts share. Beyond this many, the
commonest ones, which say least, are left out, down to those in `COMMON` of the texts."""
COMMON = 0.02

# Chinese, Japanese and Thai have no spaces, so there each two characters count as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(f"(?:[^\\W{UNSPACED}]|[\u0900-\u0dff]){{2,}}")
_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")

Cut = Callable[[str], list[str]]


def texts_of(table: Table, columns: list[str]) -> list[str]:
    """Return each row's text columns, joined."""
    cells = (trimmed(table.column(name)).tolist() for name in columns)
    return ["\n".join(filter(None, row)) for row in zip(*cells, strict=True)]


def words_of(text: str) -> list[str]:
    return [word for token in _tokens(text) for word in _words(token)]


def _tokens(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", text).casefold().split()


def _words(token: str) -> list[str]:
    return _WORD.findall(token) + _PAIR.findall(token)


def _trigrams(token: str) -> list[str]:
    padded = f" {token} "
    return [padded[start : start + 3] for start in range(len(token))]


@dataclass(frozen=True)
class Words:
    """This encoder weighs words and trigrams half each.

    A text with no term of the vocabulary is one of `unknown_texts`. It has a feature of its own, so
    that it is not taken for a copy of the empty text.
    """

    columns: list[str]
    words: dict[str, float]  # each term's inverse document frequency
    trigrams: dict[str, float]
    unknown_texts: list[str]

    @property
    def names(self) -> list[str]:
        return [
            *self.words,
            *(f"‹{trigram}›" for trigram in self.trigrams),
            *(f"“{t}”" for t in self.unknown_texts),
        ]

    def transform(self, table: Table, progress: Progress) -> Sparse:
        return self.encode_texts(texts_of(table, self.columns), progress)

    def encode_texts(self, texts: list[str], progress: Progress = silent) -> Sparse:
        if not texts:
            return sparse.csr_array((0, len(self.names)), dtype=np.float32)
        return self.with_unknown_texts(self.weigh(texts, progress), texts)

    def weigh(self, texts: list[str], progress: Progress) -> Sparse:
        """Return the (n, words + trigrams) TF-IDF weights, with rows of length 1 or 0."""
        blocks = []
        for block in gen_batches(len(texts), 5000):
            progress(block.start / len(texts), "Counting words")
            tokens: dict[str, int] = {}
            counts = _tally(map(_tokens, texts[block]), tokens, grow=True)
            halves = []
            for cut, index, weights in self._vocabularies:
                X = (counts @ _tally(map(cut, tokens), index)).sorted_indices()
                X.data = (1 + np.log(X.data)) * weights[X.indices]
                halves.append(_unit_rows(X))
            blocks.append(_unit_rows(sparse.hstack(halves, "csr")))
        return sparse.vstack(blocks, "csr")

    def with_unknown_texts(self, X: Sparse, texts: list[str]) -> Sparse:
        index = {text: column for column, text in enumerate(self.unknown_texts)}
        return sparse.hstack([X, _tally(([text] for text in texts), index)], "csr")

    @cached_property
    def _vocabularies(self) -> list[tuple[Cut, dict[str, int], Array]]:
        return [
            (
                cut,
                {term: i for i, term in enumerate(terms)},
                np.array([*terms.values()], np.float32),
            )
            for cut, terms in ((_words, self.words), (_trigrams, self.trigrams))
        ]


def fit_words(table: Table, columns: list[str], progress: Progress) -> Fitted:
    progress(0.0, "Collecting words")
    texts = texts_of(table, columns)
    distinct = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    sample = [distinct[row] for row in spread(len(distinct), VOCABULARY_SAMPLE)]
    tokens: dict[str, int] = {}
    counts = _tally(map(_tokens, sample), tokens, grow=True)
    progress(0.1, "Collecting words")
    words = _vocabulary(counts, map(_words, tokens), np.inf)
    progress(0.2, "Collecting words")
    trigrams = _vocabulary(counts, map(_trigrams, tokens), MOST_MATCHES / len(distinct) ** 2)
    X = Words(columns, words, trigrams, []).weigh(texts, part(progress, 0.3, 1))
    unknown_texts = {texts[row] for row in np.flatnonzero(np.diff(X.indptr) == 0)} - {""}
    encoder = Words(columns, words, trigrams, sorted(unknown_texts)[:MOST_TERMS])
    blank = texts.count("")
    notes = [f"There is no text in {counted(blank, 'row')}."] if blank else []
    return Fitted(encoder, encoder.with_unknown_texts(X, texts), notes)


def _vocabulary(counts: Sparse, cuts: Iterable[list[str]], most_shared: float) -> dict[str, float]:
    """Return the terms that two texts or more hold, with their weights.

    `counts` is (texts, tokens), and `cuts` gives each token's terms. Two texts are to share no
    more than `most_shared` terms on average.
    """
    index: dict[str, int] = {}
    holders = (counts @ _tally(cuts, index, grow=True)).count_nonzero(axis=0)
    terms, total = list(index), counts.shape[0]
    rarest_first = sorted(np.flatnonzero(holders >= 2), key=lambda i: (holders[i], terms[i]))
    share = holders[rarest_first] / total
    affordable = np.count_nonzero((np.cumsum(share**2) <= most_shared) | (share <= COMMON))
    weights = (1 + np.log((1 + total) / (1 + holders))).round(4).tolist()
    return {terms[i]: weights[i] for i in rarest_first[:affordable][-MOST_TERMS:]}


def _tally(rows: Iterable[list[str]], index: dict[str, int], *, grow: bool = False) -> Sparse:
    """Return (rows, terms) counts.

    Terms that `index` lacks are added if `grow`, or else skipped.
    """
    columns: list[int] = []
    ends = [0]
    for row in rows:
        if grow:
            columns += [index.setdefault(term, len(index)) for term in row]
        else:
            columns += [index[term] for term in row if term in index]
        ends.append(len(columns))
    entries = (
        np.ones(len(columns), np.float32),
        np.array(columns, np.int32),
        np.array(ends, np.int32),
    )
    return sparse.csr_array(entries, shape=(len(ends) - 1, len(index)))


def _unit_rows(X: Sparse) -> Sparse:
    return normalize(X, copy=False) if X.nnz else X
