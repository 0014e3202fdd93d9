"""Hints score each pair of a node and a tag before any answer, from names and from guesses.

A text has several tags, so its embedding is near none of their names. A name is therefore also
compared with each word of the text, and the best word counts.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.features.words import Words, words_of
from sslviz.learners.features import Features, WeakLabels
from sslviz.learners.guess_patterns import LEAST_GAP, extended, gap_share
from sslviz.learners.linear import fit_linear
from sslviz.learners.tags.stacking import Usual
from sslviz.propagation.rules import inverse
from sslviz.table.cells import spread

BY_TEXT, BY_WORD, BY_SPELLING = 0.5, 0.6, 2.5
"""A name's log odds rise so much with each deviation of the two cosines, and with its spelling."""
BY_TERMS, BY_SPELLING_ALONE = 0.3, 5.0
"""Without an embedding, they rise so much with the cosine of the terms and with the spelling."""
BY_DESCRIPTION = 0.8
"""A word that only this tag's description has counts so much, against a word of the name."""
USUAL_LOG_ODDS = -4.0
IMAGINED_NAMES = 5
"""Names are taken about their mean, in which so many more are like the mean text."""
MOST_TEXTS, WORD_PENALTY = 5000, 0.3
"""The words' vectors are fitted to so many texts, with this penalty."""
BESIDE_GUESSES = 0.25
"""Where a row has guesses, names start with this share of their usual weight."""


class Hint(NamedTuple):
    """Its scores count as they are, and as far as the answers nearby have not replaced them."""

    learner: str
    scores: Array  # (K, m) about each tag's mean
    direct: Usual
    fading: Usual


class TagGuess(NamedTuple):
    """This is one column of guessed tags."""

    pairs: Sparse  # (n, IDs) 1 for each guessed tag
    guessed: Array  # (n,) whether the row has a guess, which may be that no tag applies
    ranks: Array | None = None


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """These are the words of the nodes' texts. They stay the same while the tags change."""

    encoder: Words
    terms: Sparse  # (m, words + trigrams) by TF-IDF
    texts: Matrix  # (m, d) by the rows' own text features

    @property
    def is_embedded(self) -> bool:
        return isinstance(self.texts, np.ndarray) and self.texts.shape != self.terms.shape

    @cached_property
    def holds(self) -> Sparse:
        """Return (m, words) a 1 for each word of each text."""
        return sparse.csr_array(self.terms[:, : len(self.encoder.words)] > 0, dtype=np.float32)

    @cached_property
    def vectors(self) -> Array:
        """Return the directions (words, d) whose sums best give the texts' embeddings."""
        some = spread(self.texts.shape[0], MOST_TEXTS)
        texts = normalize(self.texts[some])
        [vectors] = fit_linear(
            [normalize(self.holds[some])], texts - texts.mean(axis=0), WORD_PENALTY
        )
        return normalize(vectors)

    def best_word(self, scores: Array) -> Array:
        """Return (m,) the highest of the `scores` (words,) in each text, and 0 without a word."""
        starts, best = self.holds.indptr, np.zeros(self.holds.shape[0], np.float32)
        filled = np.diff(starts) > 0
        best[filled] = np.maximum.reduceat(scores[self.holds.indices], starts[:-1][filled])
        return best

    def spelling(self, words: list[str]) -> Array:
        """Return (m,) how fully each text spells one of the `words`, and all of them."""
        encoder, start = self.encoder, len(self.encoder.words)
        wanted = encoder.encode_texts(words)[:, start : start + len(encoder.trigrams)].toarray()
        # Trigrams that no text has are missing from the vocabulary, and count as not found.
        weights = np.square(wanted) * inverse(np.square(wanted).sum(axis=1, keepdims=True))
        weights *= np.minimum((wanted > 0).sum(axis=1) / [len(w) for w in words], 1)[:, None]
        used = np.flatnonzero(weights.any(axis=0))
        found = np.square((self._by_term[:, start + used] > 0) @ weights[:, used].T)
        return (found.max(axis=1) + found.mean(axis=1)) / 2

    @cached_property
    def _by_term(self) -> sparse.csc_array:
        return sparse.csc_array(self.terms)


@dataclass(frozen=True, eq=False)
class WeakTags(WeakLabels):
    """Each of the `names` has two vectors here: with its description, and without."""

    spellings: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    """This maps a tag's ID to its name and its description."""
    vocabulary: Callable[[], Vocabulary] | None = None
    columns: tuple[TagGuess, ...] = ()


class Hints(NamedTuple):
    each: list[Hint]
    reached: Array  # (m,) whether any of them speaks for the node
    shares: Array | None  # (K, 1) of the rows for which each tag is guessed


def find_hints(weak: WeakLabels, features: Features, tags: Array) -> Hints:
    graph = features.graph
    reached = np.zeros(graph.size, bool)
    if not isinstance(weak, WeakTags):
        return Hints([], reached, None)
    hints, shares, guesses = [], [], np.zeros((len(tags), graph.size * bool(weak.columns)), "f4")
    for pairs, guessed, ranks in weak.columns:
        rows = np.flatnonzero(guessed)
        nodes, part = graph.node_of[rows], 1 / len(weak.columns)
        means = (1 / np.bincount(nodes)[nodes], (nodes, rows)), (graph.size, len(guessed))
        scores = (sparse.csr_array(*means) @ pairs[:, tags]).T.toarray().astype(np.float32)
        shares.append(scores[:, nodes].mean(axis=1, keepdims=True))
        scores[:, np.unique(nodes)] -= shares[-1]
        reached[nodes] = True
        guesses += scores * np.float32(part)
        hints.append(Hint("guesses", scores, Usual(3.5 * part, 2), Usual(2 * part, 1.5)))
        if ranks is not None:
            sure = scores * (ranks[graph.first_row] - np.float32(0.5))
            hints.append(Hint("guesses", sure, Usual(part, 1.5), Usual(0, 0.5)))
    if follow := reached.any() and gap_share(features, reached) >= LEAST_GAP:
        nodes = np.flatnonzero(reached)
        scores = extended(features, nodes, guesses[:, nodes].T).T * ~reached
        hints.append(Hint("guess-patterns", scores, Usual(5, 3), Usual(3, 2)))
    if weak.spellings:
        odds = _log_odds_by_names(weak, tags)
        chances = expit(odds + np.float32(USUAL_LOG_ODDS))
        chances -= chances.mean(axis=1, keepdims=True)
        hints += _from_names(odds, chances, BESIDE_GUESSES if reached.any() else 1)
        if reached.any() and not reached.all():
            hints += _from_names(odds * ~reached, chances * ~reached, 1 - BESIDE_GUESSES)
        reached |= odds.any()
    return Hints(hints, reached | follow, np.mean(shares, axis=0) if shares else None)


def _from_names(odds: Array, chances: Array, part: float) -> list[Hint]:
    return [
        Hint("names", odds, Usual(0.25 * part, 0.3), Usual(0.55 * part, 0.4)),
        Hint("names", chances, Usual(0, 0.3), Usual(1.5 * part, 1)),
    ]


def _log_odds_by_names(weak: WeakTags, tags: Array) -> Array:
    """Return (K, m) how much each name raises the log odds of its tag, above their mean."""
    assert weak.vocabulary
    vocabulary = weak.vocabulary()
    texts, is_embedded = normalize(vocabulary.texts), vocabulary.is_embedded
    odds = np.zeros((len(tags), texts.shape[0]), np.float32)
    weight = BY_SPELLING if is_embedded and weak.names else BY_SPELLING_ALONE
    uses = Counter(word for own in weak.spellings.values() for word in {*words_of(" ".join(own))})
    for id, (name, description) in weak.spellings.items():
        spelled = vocabulary.spelling(words_of(name) or [name])
        if own := [
            w for w in words_of(description) if uses[w] == 1 and w not in ENGLISH_STOP_WORDS
        ]:
            spelled = np.maximum(spelled, BY_DESCRIPTION * vocabulary.spelling(own))
        odds[np.searchsorted(tags, id)] = weight * spelled
    if weak.names:
        places, mean = np.searchsorted(tags, list(weak.names)), texts.mean(axis=0)
        described, bare = (_about_mean(each, mean) for each in np.stack([*weak.names.values()], 1))
        cosines = (texts @ described.T).T
        odds[places] += (BY_TEXT if is_embedded else BY_TERMS) * _standardized(cosines)
        if is_embedded and vocabulary.holds.nnz:
            best = [vocabulary.best_word(each) for each in bare @ vocabulary.vectors.T]
            odds[places] += BY_WORD * _standardized(np.array(best))
    return odds - odds.mean(axis=1, keepdims=True)


def _about_mean(names: Array, mean_text: Array) -> Array:
    """Take away what all names share, such as the words that begin every description."""
    names = normalize(names)
    mean = (names.sum(axis=0) + IMAGINED_NAMES * mean_text) / (len(names) + IMAGINED_NAMES)
    return normalize(names - mean).astype(np.float32)


def _standardized(cosines: Array) -> Array:
    """All tags share one deviation, so a name along which no text varies says little."""
    cosines = cosines - cosines.mean(axis=1, keepdims=True)
    return cosines / max(float(cosines.std()), 1e-6)
