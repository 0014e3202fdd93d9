"""This module finds the typical words of texts, which name a region before it has a class."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from sslviz.arrays import Array, Sparse
from sslviz.data import Dataset, Role
from sslviz.features.words import words_of
from sslviz.graph import Graph
from sslviz.table.cells import spread

MOST_TEXTS = 5000
LONGEST_TEXT = 1000
WORDS = 2
"""A region of the map is named by so many words."""
STEM = 4
"""A name never has two words that begin with the same so many letters."""
REGIONS = (20, 80, 320)
"""The map has this many regions at each level of zoom."""
SMALLEST_REGION = 10


class Topic(NamedTuple):
    node: int
    """This node lies in the middle of the region."""
    words: list[str]
    level: int


def topics(dataset: Dataset, graph: Graph, layout: Array) -> list[Topic]:
    """List the map's regions that have typical words, by level and then the largest first."""
    nodes = np.asarray(spread(len(layout), MOST_TEXTS))
    if not (counts := WordCounts.of(dataset, graph.first_row[nodes])):
        return []
    places, found = layout[nodes], []
    most = len(np.unique(places, axis=0)) // SMALLEST_REGION
    for level, size in enumerate(sorted({min(size, most) for size in REGIONS} - {0})):
        means = KMeans(size, n_init=1, random_state=0).fit(places)
        for region in np.argsort(-np.bincount(means.labels_), kind="stable"):
            inside = np.flatnonzero(means.labels_ == region)
            away = np.linalg.norm(places[inside] - means.cluster_centers_[region], axis=1)
            if words := counts.typical(inside):
                found.append(Topic(int(nodes[inside[away.argmin()]]), words, level))
    return found


class WordCounts:
    """This records which of some texts hold which words."""

    def __init__(self, texts: Sequence[list[str]]) -> None:
        counter = CountVectorizer(analyzer=list, binary=True)
        self._holds = counter.fit_transform(texts).tocsc()
        self._words = counter.get_feature_names_out()
        self._places = counter.vocabulary_
        self._overall = np.asarray(self._holds.mean(axis=0)).ravel()

    @classmethod
    def of(cls, dataset: Dataset, rows: Array) -> "WordCounts | None":
        """Count the words of `rows`, or return None if they have none."""
        if Role.text not in dataset.roles.values():
            return None
        texts = [content_words(dataset.item(row).text or "") for row in rows]
        return cls(texts) if any(texts) else None

    def holders(self, words: Sequence[str]) -> tuple[list[str], Sparse]:
        """Return those of the words that any text holds, and (texts, words) which hold them."""
        known = [word for word in dict.fromkeys(words) if word in self._places]
        return known, self._holds[:, [self._places[word] for word in known]]

    def typical(self, chosen: Array, most: int = WORDS) -> list[str]:
        """Return the words of highest p log(p / q), found in p of `chosen` texts and q of all."""
        holders = np.asarray(self._holds[chosen].sum(axis=0)).ravel()
        shared = np.flatnonzero(holders >= 2)
        share = holders[shared] / len(chosen)
        score = share * np.log(share / self._overall[shared])
        best = np.argsort(-score, kind="stable")
        by_stem: dict[str, str] = {}
        for word in self._words[shared[best[score[best] > 1e-9]]]:
            by_stem.setdefault(word[:STEM], word)
        return list(by_stem.values())[:most]


def content_words(text: str) -> list[str]:
    words = words_of(re.sub(r"\w+n['’]t\b|['’](?:ve|re|ll)\b", "", text[:LONGEST_TEXT]))
    return [word for word in words if word not in ENGLISH_STOP_WORDS and not word.isdigit()]
