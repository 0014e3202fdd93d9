"""This module predicts a row's class from what outside models or rules have guessed."""

from collections.abc import Collection
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sslviz.arrays import Array, Sparse
from sslviz.learners.features import MOST_ROWS, Features
from sslviz.learners.weak import (
    FIRST_ROUND,
    LABEL_WEIGHT,
    ROUNDS,
    Answers,
    WeakLearner,
    corrected,
    summing_to_one,
)
from sslviz.propagation.rules import inverse

RIGHT_AT_FIRST, IMAGINED_ANSWERS = 0.7, 3
"""Before any answer a column is taken to know the class so often, as if so many had shown it."""
CONFIDENCE = 1.4
"""The surest guess of a column counts this much more than the least sure, where the mean is 1."""
TRUSTS = np.linspace(0.01, 0.99, 50)


class Guesses(WeakLearner):
    """It takes each row's own guesses. With one column, its best class is that column."""

    title: ClassVar[str] = "the guesses"

    @staticmethod
    def usual_weight(features: Features, trusted: Collection[str]) -> float:
        return 2 if "guesses" in trusted else 0

    @staticmethod
    def usual_trust(features: Features) -> float:
        return 5 if features.weak.guesses else 0

    @staticmethod
    def infer(features: Features, classes: Array, answers: Answers) -> Array:
        columns = _columns(features, classes)
        guessed = np.sum([column.shares.sum(axis=1) for column in columns], axis=0)
        return (
            _weighed(np.ones(1, "f4"), columns, _tables(columns, answers)) * (guessed > 0)[:, None]
        )


class NeighboursGuesses(WeakLearner):
    """It holds each guess against those of the row's neighbours, which mends scattered errors."""

    title: ClassVar[str] = "similar items' guesses"

    @staticmethod
    def usual_trust(features: Features) -> float:
        """It is expected to help as far as neighbours' guesses agree at all."""
        columns = _columns(features, features.weak.classes)
        return 4 * max((_likeness(features.walk, each.shares) for each in columns), default=0) ** 2

    @staticmethod
    def infer(features: Features, classes: Array, answers: Answers) -> Array:
        columns, walk = _columns(features, classes), features.walk
        guessed = np.sum([column.shares.sum(axis=1) for column in columns], axis=0)
        shares = _consensus(walk, columns, _tables(columns, answers), answers)
        return shares * (guessed + walk @ guessed > 0)[:, None]


class _Column(NamedTuple):
    shares: Sparse  # (m, K) among the guesses of a node's rows
    force: Array  # (m, 1) how much the guess counts for its stated confidence


def _columns(features: Features, classes: Array) -> list[_Column]:
    graph, columns = features.graph, []
    for ids, ranks in features.weak.guesses.values():
        force = 1 + CONFIDENCE * ((0.5 if ranks is None else ranks[graph.first_row, None]) - 0.5)
        shares = graph.class_shares(graph.spreading(ids), classes).astype(np.float32)
        columns.append(_Column(shares, np.asarray(force, np.float32)))
    return columns


def _tables(columns: list[_Column], answers: Answers) -> list[Array]:
    """Return for each column (K, K) how often it makes each guess for each class.

    The answers only rank the columns here. How far the best one counts is for the combiner.
    """
    trusts = np.array([_trust(column.shares, answers) for column in columns])
    trusts *= RIGHT_AT_FIRST / trusts.max()
    same = np.eye(columns[0].shares.shape[1])
    return [
        (trust * same + (1 - trust) * _frequencies(column.shares)).astype(np.float32)
        for column, trust in zip(columns, trusts, strict=True)
    ]


def _consensus(
    walk: Sparse, columns: list[_Column], starts: list[Array], answers: Answers
) -> Array:
    """Return shares (m, K) by rounds after Dawid and Skene (1979), with the neighbours as a judge.

    The tables are counted against the neighbours alone, or each guess would confirm itself.
    """
    shares = _weighed(np.ones(1, np.float32), columns, starts)
    sizes = shares.mean(axis=0)
    likeness = max(_likeness(walk, column.shares) for column in columns) ** 2
    for _ in range(ROUNDS - 1):
        near = walk @ (0.4 * shares + 0.6 * (walk @ (walk @ shares)))
        near = corrected(walk, near, answers)
        near = summing_to_one((near * inverse(near.mean(axis=0))) ** 2 * sizes)
        near = summing_to_one(likeness * near + (1 - likeness) * sizes)
        weights = near.copy()
        weights[answers.nodes] = LABEL_WEIGHT * answers.targets
        tables = []
        for column, start in zip(columns, starts, strict=True):
            counted = weights.T @ column.shares + IMAGINED_ANSWERS * LABEL_WEIGHT * start
            tables.append((1 - FIRST_ROUND) * summing_to_one(counted) + FIRST_ROUND * start)
        shares = _weighed(near, columns, tables)
    return shares


def _weighed(expected: Array, columns: list[_Column], tables: list[Array]) -> Array:
    """Return shares (m, K) by Bayes' rule, from the chance of a node's guesses under each class."""
    pairs = zip(columns, tables, strict=True)
    logs = sum(column.force * (column.shares @ np.log(table.T)) for column, table in pairs)
    return summing_to_one(softmax(logs, axis=1) * expected + 1e-12)


def _trust(column: Sparse, answers: Answers) -> float:
    """Return the t under which t · guess + (1 - t) · chance best predicts the answers."""
    said = column[answers.nodes].toarray()
    hits, luck = (
        (each * answers.targets).sum(axis=1)[said.any(axis=1)]
        for each in (said, _frequencies(column))
    )
    before = RIGHT_AT_FIRST * np.log(TRUSTS) + (1 - RIGHT_AT_FIRST) * np.log(1 - TRUSTS)
    return float(TRUSTS[np.argmax(_log_likelihoods(hits, luck) + IMAGINED_ANSWERS * before)])


def _likeness(walk: Sparse, column: Sparse) -> float:
    """Return how far a node's guess follows its neighbours', from 0 to 1. It needs no answer."""
    guessed = np.flatnonzero(column.sum(axis=1))[:: 1 + column.shape[0] // MOST_ROWS]
    hits = normalize(walk @ column, "l1").multiply(column).sum(axis=1)
    return float(
        TRUSTS[_log_likelihoods(hits[guessed], (column @ _frequencies(column))[guessed]).argmax()]
    )


def _log_likelihoods(hits: Array, luck: Array) -> Array:
    """Return the log likelihood of the mixture at each of `TRUSTS`."""
    return np.log(np.outer(TRUSTS, hits) + np.outer(1 - TRUSTS, luck) + 1e-12).sum(axis=1)


def _frequencies(column: Sparse) -> Array:
    """Return how often the column makes each guess, (K,)."""
    counts = column.sum(axis=0) + 0.1
    return counts / counts.sum()
