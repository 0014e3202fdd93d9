"""This module makes a zero-shot prior for every node from weak labels: class names and guesses.

Both are weak when taken row by row. Most of what they give comes from the unlabeled rows: a name
moves to the middle of the texts that it attracts, and a guess is held against its neighbours'.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd, row_norms

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.graph import Graph
from sslviz.graph.growing import inherited
from sslviz.propagation import LEAK, Prior
from sslviz.propagation.rules import inverse

FULL_TRUST = 0.9
"""The rest is left for classes that nobody listed."""
MOST_LEAK = 0.03
KEPT = 5
"""A fit stores the shares of so many classes for each node."""
DIMENSIONS, MOST_ROWS = 128, 20_000
"""Texts are reduced to so many principal components, which are found from so many."""
ROUNDS = 5
TEMPERATURE = 0.065
"""The softmax over cosines has this temperature."""
BALANCE = 0.5
"""A balance of 0 leaves the classes' sizes as they come, and 1 makes them equal."""
SMOOTHING, SWEEPS = 0.75, 6
NAME_WEIGHT, LABEL_WEIGHT = 0.5, 10
"""In a centre, a name weighs so much against its texts' mean, and a label against a prediction."""
FIRST_ROUND = 0.3
"""The first round has this share in the result, so doubt remains where later rounds disagree."""
CORRECTIONS = 12
"""An answer spreads so many steps while the prior is made."""
RIGHT_AT_FIRST, IMAGINED_ANSWERS = 0.8, 3
"""Before any answer a source is taken to be right so often, as if so many had shown it."""
NEIGHBOURS_AT_FIRST = 0.57
"""With this trust in its neighbours, a guess stands before any answer unless they are sure."""
TRUSTS = np.linspace(0.01, 0.99, 50)


@dataclass(frozen=True, eq=False)
class WeakLabels:
    texts: Matrix | None = None  # (m, d)
    names: Mapping[int, Array] = field(default_factory=dict)
    """This maps a class ID to the vectors (wordings, d) of its name and of those merged into it."""
    guesses: Mapping[str, Array] = field(default_factory=dict)
    """This maps a column to each row's guess (n,), as a class ID or -1."""
    key: str | None = None
    """The key is equal for equal weak labels, and None for rows with neither text nor guesses."""

    @cached_property
    def classes(self) -> Array:
        ids = np.concatenate([list(self.names), *self.guesses.values()]).astype(np.intp)
        return np.unique(ids[ids >= 0])

    @cached_property
    def directions(self) -> tuple[Array, Array]:
        """Return the texts (m, r) and the wordings (w, r), each about their mean, at length 1."""
        assert self.texts is not None
        texts, names = normalize(self.texts), normalize(np.vstack(list(self.names.values())))
        sample = texts[:: 1 + texts.shape[0] // MOST_ROWS]
        axes = randomized_svd(sample, DIMENSIONS, n_iter=3, random_state=0)[2].T
        reduced = texts @ axes, names @ axes
        texts, names = (normalize(each - each.mean(axis=0)).astype(np.float32) for each in reduced)
        return texts * (row_norms(self.texts) > 0)[:, None], names


class _Answers(NamedTuple):
    nodes: Array  # (l,)
    targets: Array  # (l, K)


def infer_prior(graph: Graph, weak_labels: WeakLabels, labels: Array) -> Prior:
    """Return the prior of the weak labels, as `labels` (n,) correct it. An empty item gets none."""
    classes = np.union1d(weak_labels.classes, labels[labels >= 0])
    given = graph.class_shares(labels, classes).astype(np.float32)
    nodes = np.flatnonzero(given.sum(axis=1))
    answers = _Answers(nodes, given[nodes].toarray())
    walk = normalize(graph.weights, "l1").astype(np.float32)
    shares = np.full((graph.size, len(classes)), 1 / len(classes), np.float32)
    said = np.zeros(graph.size, bool)
    if weak_labels.names:
        named = np.searchsorted(
            classes, [id for id, each in weak_labels.names.items() for _ in each]
        )
        shares = _from_names(walk, *weak_labels.directions, named, answers)
        said |= weak_labels.directions[0].any(axis=1)
    if weak_labels.guesses:
        columns = [
            graph.class_shares(ids, classes).astype(np.float32)
            for ids in weak_labels.guesses.values()
        ]
        shares = _from_guesses(walk, columns, shares if weak_labels.names else None, answers)
        guessed = np.sum([column.sum(axis=1) for column in columns], axis=0)
        said |= guessed + walk @ guessed > 0
    return Prior(classes, np.ascontiguousarray(shares.T * (said & graph.linked)), FULL_TRUST)


def leak_for(prior: Prior | None) -> float:
    """Return the leak. Where a prior speaks for far rows, a label reaches about a class's size."""
    if not prior:
        return LEAK
    classes, nodes = prior.shares.shape
    return max(LEAK, min(classes / nodes, MOST_LEAK) * prior.trust / FULL_TRUST)


class PriorParameters(NamedTuple):
    """These parameters hold a prior compactly, by each node's likeliest classes."""

    classes: Array  # (K,)
    places: Array  # (kept, m) in `classes`
    shares: Array  # (kept, m)
    leak: float

    @classmethod
    def pack(cls, prior: Prior) -> "PriorParameters":
        count = min(KEPT, len(prior.classes))
        places = np.argpartition(-prior.shares, count - 1, axis=0)[:count]
        shares = np.take_along_axis(prior.shares, places, axis=0).astype(np.float16)
        return cls(prior.classes, places.astype(np.int16), shares, leak_for(prior))

    def unpack(self, graph: Graph, trust: float, gone: Collection[int]) -> Prior:
        """Spread evenly what was not kept. A node that was added since borrows a neighbour's."""
        places, kept = (
            inherited(graph, self.places),
            inherited(graph, self.shares).astype(np.float32),
        )
        rest = np.maximum(1 - kept.sum(axis=0), 0) * kept.any(axis=0) / len(self.classes)
        shares = np.tile(rest, (len(self.classes), 1))
        np.put_along_axis(shares, places, kept + rest, axis=0)
        alive = ~np.isin(self.classes, list(gone))
        return Prior(self.classes[alive], shares[alive], trust)


def _from_names(walk: Sparse, texts: Array, names: Array, named: Array, answers: _Answers) -> Array:
    """Return shares (m, K) by a soft k-means of the `texts` x that is anchored at the `names` a.

    `named` gives each name's class. Each name has a centre μ, and a class sums its centres' shares.
    A round assigns the texts to the centres, and then moves the centres:

        Q_ik ∝ v_k^b exp(cos(Ax_i, μ_k) / T)      v makes the centres equally large
        S ← (1 - α) Q + α D⁻¹W S                  for a few sweeps, from S = Q
        m_k = Σ_i S_ik³ x_i / Σ_i S_ik³           S is first corrected by the answers
        A = (C + tr(C) / r · I)^(-1/2)            C (r, r) is the covariance about the means m
        μ_k = unit(A m_k) + λ unit(A a_k)

    b is `BALANCE`, T is `TEMPERATURE`, α is `SMOOTHING` and λ is `NAME_WEIGHT`. The first round has
    A = I, and μ_k = a_k + λ times the sum of its answered texts. v is the scaling of Sinkhorn and
    Knopp (1967), and the sweeps are label spreading (Zhou et al. 2004) with a random walk.
    """
    unnamed = np.setdiff1d(np.arange(answers.targets.shape[1]), named)
    order = np.argsort(owners := np.r_[named, unnamed], kind="stable")
    anchors = np.pad(names, [(0, len(unnamed)), (0, 0)])[order]
    starts = np.flatnonzero(np.diff(owners[order], prepend=-1))
    answers = _by_nearest_anchor(answers, texts[answers.nodes] @ anchors.T, starts)
    points = texts
    centres = normalize(anchors + NAME_WEIGHT * answers.targets.T @ texts[answers.nodes])
    first = shares = _assign(walk, points, centres)
    for _ in range(ROUNDS - 1):
        weights = _corrected(walk, shares, answers) ** 3
        weights[answers.nodes] = LABEL_WEIGHT * answers.targets
        means = _summing_to_one(weights.T) @ texts
        whitening = _whitening(texts - means[weights.argmax(axis=1)])
        points = normalize(texts @ whitening)
        pulled = normalize(means @ whitening) + NAME_WEIGHT * normalize(anchors @ whitening)
        shares = _assign(walk, points, normalize(pulled))
    return np.add.reduceat((1 - FIRST_ROUND) * shares + FIRST_ROUND * first, starts, 1)


def _by_nearest_anchor(answers: _Answers, cosines: Array, starts: Array) -> _Answers:
    """Give each answer to the nearest anchor of its class. Each class's begin at its `starts`."""
    targets, each = np.zeros(cosines.shape, np.float32), np.arange(len(cosines))
    for place, own in enumerate(np.split(cosines, starts[1:], axis=1)):
        targets[each, starts[place] + own.argmax(axis=1)] = answers.targets[:, place]
    return _Answers(answers.nodes, targets)


def _assign(walk: Sparse, points: Array, centres: Array) -> Array:
    own = softmax(points @ centres.T / np.float32(TEMPERATURE), axis=1) * centres.any(axis=1)
    scale = np.ones(len(centres), np.float32)
    for _ in range(10):  # Sinkhorn's scaling to classes of one size.
        scale = 1 / (inverse(own @ scale) @ own + 1e-6)
    shares = own = _summing_to_one(own * scale**BALANCE)
    for _ in range(SWEEPS):
        shares = (1 - SMOOTHING) * own + SMOOTHING * (walk @ shares)
    return shares


def _corrected(walk: Sparse, shares: Array, answers: _Answers) -> Array:
    """Add to `shares` the answers' differences from them, spread a few steps along the graph."""
    if not len(answers.nodes):
        return shares
    differences = answers.targets - shares[answers.nodes]
    spread = np.zeros_like(shares)
    for _ in range(CORRECTIONS):
        spread[answers.nodes] = differences
        spread = walk @ spread
    return _summing_to_one(np.maximum(shares + spread, 0))


def _whitening(gaps: Array) -> Array:
    variances, axes = np.linalg.eigh(gaps.T @ gaps / len(gaps))
    return axes / np.sqrt(np.maximum(variances, 0) + variances.mean() + 1e-12)


def _from_guesses(
    walk: Sparse, columns: list[Sparse], by_name: Array | None, answers: _Answers
) -> Array:
    """Return shares (m, K) from a node's guesses, and its neighbours' as far as the answers allow.

    Each column (m, K) has a table of how often it makes each guess for each class.
    """
    count = columns[0].shape[1]
    expected = np.full((1, count), 1 / count, np.float32)
    if by_name is not None:
        trust = _trust(by_name[answers.nodes], expected, answers)
        expected = trust * by_name + (1 - trust) * expected
    tables = []
    for column in columns:
        trust = _trust(column[answers.nodes].toarray(), _frequencies(column), answers)
        tables.append(
            (trust * np.eye(count) + (1 - trust) * _frequencies(column)).astype(np.float32)
        )

    own = _weighed(expected, columns, tables)
    unaided = _Answers(answers.nodes[:0], answers.targets[:0])
    shared = _consensus(walk, expected, columns, tables, unaided)
    trust = _trust(shared[answers.nodes], own[answers.nodes], answers, NEIGHBOURS_AT_FIRST)
    if len(answers.nodes):
        shared = _consensus(walk, expected, columns, tables, answers)
    return trust * shared + (1 - trust) * own


def _consensus(
    walk: Sparse, expected: Array, columns: list[Sparse], starts: list[Array], answers: _Answers
) -> Array:
    """Return shares (m, K) by rounds after Dawid and Skene (1979), with the neighbours as a judge.

    The tables are counted against the neighbours alone, or each guess would confirm itself.
    """
    shares = _weighed(expected, columns, starts)
    sizes = shares.mean(axis=0)
    likeness = max(_likeness(walk, column) for column in columns) ** 2
    for _ in range(ROUNDS - 1):
        near = walk @ (0.4 * shares + 0.6 * (walk @ (walk @ shares)))
        near = _corrected(walk, near, answers)
        near = _summing_to_one((near * inverse(near.mean(axis=0))) ** 2 * sizes)
        near = _summing_to_one((likeness * near + (1 - likeness) * sizes) * expected)
        weights = near.copy()
        weights[answers.nodes] = LABEL_WEIGHT * answers.targets
        tables = []
        for column, start in zip(columns, starts, strict=True):
            counted = weights.T @ column + IMAGINED_ANSWERS * LABEL_WEIGHT * start
            tables.append((1 - FIRST_ROUND) * _summing_to_one(counted) + FIRST_ROUND * start)
        shares = _weighed(near, columns, tables)
    return shares


def _weighed(expected: Array, columns: list[Sparse], tables: list[Array]) -> Array:
    """Return shares (m, K) by Bayes' rule, from the chance of a node's guesses under each class."""
    logs = sum(column @ np.log(table.T) for column, table in zip(columns, tables, strict=True))
    return _summing_to_one(softmax(logs, axis=1) * expected + 1e-12)


def _trust(
    said: Array, otherwise: Array, answers: _Answers, at_first: float = RIGHT_AT_FIRST
) -> float:
    """Return the t under which t · said + (1 - t) · otherwise best predicts the answers (l, K)."""
    hits, luck = (
        (each * answers.targets).sum(axis=1)[said.any(axis=1)] for each in (said, otherwise)
    )
    before = at_first * np.log(TRUSTS) + (1 - at_first) * np.log(1 - TRUSTS)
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


def _summing_to_one(rows: Array) -> Array:
    return rows * inverse(rows.sum(axis=1, keepdims=True))
