"""This module finds the sentences that many texts share, and that say nothing about any of them.

Being shared is not enough, since in templated data the shared sentence is the content. Boilerplate
stands apart, beside free prose, and the texts that hold it are no more alike than any others.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, groupby

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from sslviz.arrays import Array, Sparse
from sslviz.features.words import words_of

FEWEST_TEXTS, LEAST_SHARE = 5, 0.02
"""A sentence is shared if so many different texts hold it, and this share of them."""
PROSE = 3
"""A text is more than a template if it has so many words outside its shared sentences."""
PASSAGE = 8
"""Shared sentences stand apart if they fill their line, or have so many words together."""
SOLE_OPENING = 0.8
"""Where texts open in several ways, as with alerts, the opening is the content. It is a banner
only if it accounts for this share of the shared openings."""
FORMULAIC = 0.35
"""Texts whose words have this mean cosine are a form that was filled in, and not free prose."""
RELATED = 0.03
"""A sentence tells the topic if the rest of its texts is this much more alike than usual."""

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def without(boilerplate: Collection[str], text: str) -> str:
    """Return the text without these sentences, or all of it if nothing else would be left."""
    lines = []
    for line in text.splitlines():
        sentences = _sentences(line)
        kept = [sentence for sentence in sentences if _key(sentence) not in boilerplate]
        lines.append(line if kept == sentences else " ".join(kept) or None)
    if lines == text.splitlines():
        return text
    rest = "\n".join(line for line in lines if line is not None)
    return re.sub(r"\n{3,}", "\n\n", rest).strip() or text


def find_boilerplate(texts: Sequence[str]) -> list[str]:
    """Return the boilerplate among these different texts, the commonest first."""
    keyed = [[[*map(_key, _sentences(line))] for line in text.splitlines()] for text in texts]
    holders = defaultdict(list)
    for row, lines in enumerate(keyed):
        for key in set(chain(*lines)):
            holders[key].append(row)
    fewest = max(FEWEST_TEXTS, LEAST_SHARE * len(texts))
    shared = {key for key, rows in holders.items() if len(rows) >= fewest}
    if not shared:
        return []
    own = [_words(" ".join(key for key in chain(*lines) if key not in shared)) for lines in keyed]
    has_prose = np.array([len(words) >= PROSE for words in own])
    if has_prose.sum() < FEWEST_TEXTS:
        return []
    vectors = normalize(CountVectorizer(analyzer=list, binary=True).fit_transform(own))
    if _likeness(vectors[has_prose], np.zeros(vectors.shape[1])) > FORMULAIC:
        return []
    apart = _standing_apart([keyed[row] for row in np.flatnonzero(has_prose)], shared)
    centre = np.asarray(vectors[has_prose].mean(axis=0)).ravel()

    def is_boilerplate(key: str) -> bool:
        rows = [row for row in holders[key] if has_prose[row]]
        if 2 * apart[key] <= len(holders[key]):
            return False
        return _likeness(vectors[rows], centre) < RELATED + 0.5 / len(rows)  # Few vary by chance.

    return sorted(filter(is_boilerplate, shared), key=lambda key: (-len(holders[key]), key))


def _standing_apart(texts: list[list[list[str]]], shared: set[str]) -> Counter[str]:
    """Count the texts in which each shared sentence stands where boilerplate does."""
    apart, opening, openings = Counter[str](), Counter[str](), 0
    for lines in texts:
        first, later = set[str](), set[str]()
        has_begun = False
        for run, is_shared, is_line in _runs(lines, shared):
            length = sum(len(_words(key)) for key in run)
            if not is_shared:
                has_begun |= length >= PROSE and not run[-1].endswith(",")
            elif is_line or length >= PASSAGE:
                is_greeting = run[-1].endswith(",")
                (later if has_begun or is_greeting else first).update(run)
        apart.update(later)
        opening.update(first - later)
        openings += bool(first)
    return apart + Counter({k: n for k, n in opening.items() if n >= SOLE_OPENING * openings})


def _runs(lines: list[list[str]], shared: set[str]) -> Iterator[tuple[list[str], bool, bool]]:
    """Yield each line's runs of sentences, whether they are shared, and whether they fill it."""
    for line in lines:
        for is_shared, keys in groupby(line, shared.__contains__):
            yield (run := list(keys)), is_shared, len(run) == len(line)


def _likeness(vectors: Sparse, centre: Array) -> float:
    """Return the mean product of two different unit vectors (n, d), seen from the `centre`."""
    count, total = vectors.shape[0], np.asarray(vectors.sum(axis=0)).ravel()
    products = (total @ total - count) / (count * (count - 1))
    return float(products - 2 * total @ centre / count + centre @ centre)


def _sentences(line: str) -> list[str]:
    return [sentence for sentence in _BETWEEN_SENTENCES.split(line.strip()) if sentence]


def _key(sentence: str) -> str:
    """Long sentences are the same if they differ only in a long number, such as a ticket's."""
    key = " ".join(words := sentence.casefold().split())
    return re.sub(r"\d{4,}", "0000", key) if len(words) >= PASSAGE else key


def _words(sentence: str) -> list[str]:
    return [word for word in words_of(sentence) if not any(map(str.isdigit, word))]
