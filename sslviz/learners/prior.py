"""What the person already knows, as a belief about every node: class names, and guesses.

Both are weak taken row by row. Most of what they give comes from the unlabeled rows: a name
moves to the middle of the texts that it attracts, and a guess is held against its neighbours'.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd, row_norms

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.graph import Graph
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
"""Of the softmax over cosines."""
BALANCE = 0.5
"""0 leaves the classes' sizes as they come, and 1 makes them equal."""
SMOOTHING, SWEEPS = 0.75, 6
NAME_WEIGHT, LABEL_WEIGHT = 0.5, 10
"""In a class's centre: its name against its texts' mean, and a label against an inferred row."""
FIRST_IMPRESSION = 0.3
"""The first round's part in the result. Where later rounds left it, doubt remains."""
CORRECTIONS = 12
"""So many steps does an answer spread while the prior is made."""
RIGHT_AT_FIRST, IMAGINED_ANSWERS = 0.8, 3
"""Before any answer a source is taken to be right so often, as if so many had shown it."""
NEIGHBOURS_AT_FIRST = 0.57
"""So a guess stands until the answers speak, unless its neighbours are nearly sure."""
TRUSTS = np.linspace(0.01, 0.99, 50)


@dataclass(frozen=True, eq=False)
class WeakLabels:
    texts: Matrix | None = None  # (m, d)
    names: Mapping[int, Array] = field(default_factory=dict)
    """By class ID, the vector (d,) of its name and description."""
    guesses: Mapping[str, Array] = field(default_factory=dict)
    """By column, each row's (n,) class ID, or -1."""
    key: str | None = None
    """Equal for equal knowledge of the same rows. None for rows with neither text nor guesses."""

    @cached_property
    def classes(self) -> Array:
        ids = np.concatenate([list(self.names), *self.guesses.values()]).astype(np.intp)
        return np.unique(ids[ids >= 0])

    @cached_property
    def directions(self) -> tuple[Array, Array]:
        """The texts (m, r) and the names (named, r), each about their own mean, at length 1."""
        assert self.texts is not None
        texts, names = normalize(self.texts), normalize(np.array(list(self.names.values())))
        sample = texts[:: 1 + texts.shape[0] // MOST_ROWS]
        axes = randomized_svd(sample, DIMENSIONS, n_iter=3, random_state=0)[2].T
        reduced = texts @ axes, names @ axes
        texts, names = (normalize(each - each.mean(axis=0)).astype(np.float32) for each in reduced)
        return texts * (row_norms(self.texts) > 0)[:, None], names


@dataclass(frozen=True)
class Answers:
    nodes: Array  # (l,)
    targets: Array  # (l, K)


def infer_prior(graph: Graph, knowledge: WeakLabels, labels: Array) -> Prior:
    """From the knowledge, and from `labels` (n,), which correct it. An empty item gets none."""
    classes = np.union1d(knowledge.classes, labels[labels >= 0])
    given = _by_node(graph, labels, classes)
    nodes = np.flatnonzero(given.sum(axis=1))
    answers = Answers(nodes, given[nodes].toarray())
    walk = normalize(graph.weights, "l1").astype(np.float32)
    shares = np.full((graph.size, len(classes)), 1 / len(classes), np.float32)
    said = np.zeros(graph.size, bool)
    if knowledge.names:
        named = np.searchsorted(classes, list(knowledge.names))
        shares = _from_names(walk, *knowledge.directions, named, answers)
        said |= knowledge.directions[0].any(axis=1)
    if knowledge.guesses:
        columns = [_by_node(graph, ids, classes) for ids in knowledge.guesses.values()]
        shares = _from_guesses(walk, columns, shares if knowledge.names else None, answers)
        guessed = np.sum([column.sum(axis=1) for column in columns], axis=0)
        said |= guessed + walk @ guessed > 0
    return Prior(classes, np.ascontiguousarray(shares.T * (said & graph.linked)), FULL_TRUST)


def leak_for(prior: Prior | None) -> float:
    """Where a prior speaks for the far rows, a label should reach about as many as a class has."""
    if not prior:
        return LEAK
    classes, nodes = prior.shares.shape
    return max(LEAK, min(classes / nodes, MOST_LEAK) * prior.trust / FULL_TRUST)


def pack_prior(prior: Prior) -> dict[str, Array]:
    count = min(KEPT, len(prior.classes))
    places = np.argpartition(-prior.shares, count - 1, axis=0)[:count]
    return {
        "prior_classes": prior.classes,
        "prior_places": places.astype(np.int16),
        "prior_shares": np.take_along_axis(prior.shares, places, axis=0).astype(np.float16),
    }


def unpack_prior(parameters: Mapping[str, Array], gone: Collection[int]) -> Prior:
    """What was not stored of a node's shares is spread evenly."""
    classes, kept = parameters["prior_classes"], parameters["prior_shares"].astype(np.float32)
    rest = np.maximum(1 - kept.sum(axis=0), 0) * kept.any(axis=0) / len(classes)
    shares = np.tile(rest, (len(classes), 1))
    np.put_along_axis(shares, parameters["prior_places"], kept + rest, axis=0)
    alive = ~np.isin(classes, list(gone))
    return Prior(classes[alive], shares[alive], float(parameters["trust"]))


def _from_names(walk: Sparse, texts: Array, names: Array, named: Array, answers: Answers) -> Array:
    """(m, K) by rounds of: assign the texts to the nearest centres, smooth, move the centres."""
    anchors = np.zeros((answers.targets.shape[1], names.shape[1]), np.float32)
    anchors[named] = names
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
    return (1 - FIRST_IMPRESSION) * shares + FIRST_IMPRESSION * first


def _assign(walk: Sparse, points: Array, centres: Array) -> Array:
    own = softmax(points @ centres.T / np.float32(TEMPERATURE), axis=1) * centres.any(axis=1)
    scale = np.ones(len(centres), np.float32)
    for _ in range(10):  # Sinkhorn's scaling to classes of one size.
        scale = 1 / (inverse(own @ scale) @ own + 1e-6)
    shares = own = _summing_to_one(own * scale**BALANCE)
    for _ in range(SWEEPS):
        shares = (1 - SMOOTHING) * own + SMOOTHING * (walk @ shares)
    return shares


def _corrected(walk: Sparse, shares: Array, answers: Answers) -> Array:
    """With the answers' differences from `shares` spread a few steps, as the field will do."""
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
    walk: Sparse, columns: list[Sparse], by_name: Array | None, answers: Answers
) -> Array:
    """(m, K) from each node's own guesses, and as far as the answers allow from its neighbours'.

    Each column (m, K) has a table of how often it makes each guess for each class.
    """
    count = columns[0].shape[1]
    expected = np.full((1, count), 1 / count, np.float32)
    if by_name is not None:
        trust = _trust(by_name[answers.nodes], expected, answers)
        expected = trust * by_name + (1 - trust) * expected
    tables = []
    for column in columns:
        trust = _trust(column[answers.nodes].toarray(), _habit(column), answers)
        tables.append((trust * np.eye(count) + (1 - trust) * _habit(column)).astype(np.float32))

    own = _weighed(expected, columns, tables)
    unaided = Answers(answers.nodes[:0], answers.targets[:0])
    shared = _consensus(walk, expected, columns, tables, unaided)
    trust = _trust(shared[answers.nodes], own[answers.nodes], answers, NEIGHBOURS_AT_FIRST)
    if len(answers.nodes):
        shared = _consensus(walk, expected, columns, tables, answers)
    return trust * shared + (1 - trust) * own


def _consensus(
    walk: Sparse, expected: Array, columns: list[Sparse], starts: list[Array], answers: Answers
) -> Array:
    """(m, K) by rounds after Dawid and Skene (1979), with the neighbours as one more judge.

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
            tables.append(
                (1 - FIRST_IMPRESSION) * _summing_to_one(counted) + FIRST_IMPRESSION * start
            )
        shares = _weighed(near, columns, tables)
    return shares


def _weighed(expected: Array, columns: list[Sparse], tables: list[Array]) -> Array:
    """(m, K) Bayes' rule, with the chance of each node's guesses under each class."""
    logs = sum(column @ np.log(table.T) for column, table in zip(columns, tables, strict=True))
    return _summing_to_one(softmax(logs, axis=1) * expected + 1e-12)


def _trust(
    said: Array, otherwise: Array, answers: Answers, at_first: float = RIGHT_AT_FIRST
) -> float:
    """The t under which t · said + (1 - t) · otherwise, both (l, K), best foretells the answers."""
    hits, luck = (
        (each * answers.targets).sum(axis=1)[said.any(axis=1)] for each in (said, otherwise)
    )
    before = at_first * np.log(TRUSTS) + (1 - at_first) * np.log(1 - TRUSTS)
    return float(TRUSTS[np.argmax(_support(hits, luck) + IMAGINED_ANSWERS * before)])


def _likeness(walk: Sparse, column: Sparse) -> float:
    """How far a node's guess follows its neighbours', from 0 to 1. That needs no answer."""
    guessed = np.flatnonzero(column.sum(axis=1))[:: 1 + column.shape[0] // MOST_ROWS]
    hits = normalize(walk @ column, "l1").multiply(column).sum(axis=1)
    return float(TRUSTS[_support(hits[guessed], (column @ _habit(column))[guessed]).argmax()])


def _support(hits: Array, luck: Array) -> Array:
    """For each of `TRUSTS`, the log likelihood of that mixture."""
    return np.log(np.outer(TRUSTS, hits) + np.outer(1 - TRUSTS, luck) + 1e-12).sum(axis=1)


def _habit(column: Sparse) -> Array:
    """(K,) how often the column makes each guess."""
    counts = column.sum(axis=0) + 0.1
    return counts / counts.sum()


def _by_node(graph: Graph, ids: Array, classes: Array) -> Sparse:
    """(m, K) each class's share among the `ids` (n,) of a node's rows that have one."""
    rows = np.flatnonzero(ids >= 0)
    nodes = graph.node_of[rows]
    shares = (1 / np.bincount(nodes)[nodes]).astype(np.float32)
    places = nodes, np.searchsorted(classes, ids[rows])
    return sparse.csr_array((shares, places), shape=(graph.size, len(classes)))


def _summing_to_one(rows: Array) -> Array:
    return rows * inverse(rows.sum(axis=1, keepdims=True))
