"""Predictions sort the rows into strata, and one random order runs through all of them.

Any beginning of that order is a stratified random sample, of all rows and of each group of them.
Doubtful strata are drawn from at a higher rate (Neyman 1934). The rates are fixed beforehand, so no
answer has a say in which row comes next.
"""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array

KNOWN = -1
"""This is the stratum of the rows that were answered before the draw. All of them count."""
MOST_STRATA = 20
SMALLEST_STRATUM = 0.015
"""A stratum has at least this share of the rows."""
LOWEST_RATE = 0.6
"""Predictions may be sure and wrong, so no stratum falls below this share of the mean rate."""
MOST_CLASSES, MOST_ROWS = 12, 20_000
"""The strata are learned from so many rows, and from the classes whose shares are least sure."""


class Design(NamedTuple):
    strata: Array
    """(n,) Neighbouring numbers stand for similar predictions."""
    rates: Array
    """(n,) A row is among those with a key below t with the chance t times its rate, or else 1."""
    keys: Array
    """(n,) The rows are drawn in the order of these. A known row's is negative."""


def stratify(chances: Array) -> tuple[Array, Array]:
    """Return each row's stratum (n,) and each stratum's rate, from the probabilities (n, K).

    The strata are the leaves of a regression tree from the probabilities to themselves.
    """
    from sklearn.tree import DecisionTreeRegressor

    if not chances.size:
        return np.zeros(len(chances), np.int8), np.ones(1)
    variances = np.mean(chances * (1 - chances), axis=0) + 1e-3 * chances.var(axis=0)
    chances = chances[:, np.argsort(-variances, kind="stable")[:MOST_CLASSES]]
    some = chances[:: -(-len(chances) // MOST_ROWS)]
    tree = DecisionTreeRegressor(
        max_leaf_nodes=MOST_STRATA, min_samples_leaf=SMALLEST_STRATUM, random_state=0
    ).fit(some, some)
    leaves = _leaves(tree.tree_.children_left, tree.tree_.children_right)
    places = np.zeros(tree.tree_.node_count, np.int8)
    places[leaves] = np.arange(len(leaves))
    strata = places[tree.apply(chances)]
    return strata, _rates(tree.tree_.value[leaves, :, 0].clip(0, 1), np.bincount(strata))


def _leaves(left: Array, right: Array, node: int = 0) -> list[int]:
    if left[node] < 0:
        return [node]
    return _leaves(left, right, left[node]) + _leaves(left, right, right[node])


def _rates(shares: Array, sizes: Array) -> Array:
    """Follow each stratum's standard deviation, above all for the classes that vary most."""
    variances = shares * (1 - shares)
    deviations = np.sqrt(variances @ np.average(variances, axis=0, weights=sizes) ** 2)
    if not (mean := np.average(deviations, weights=sizes)):
        return np.ones(len(sizes))
    return np.maximum(deviations / mean, LOWEST_RATE)


def shuffle(strata: Array, rates: Array, *seed: int) -> Design:
    """Put each stratum in a random order, and space its rows evenly by its rate.

    NumPy promises never to change `RandomState`, so a stored project keeps its draws.
    """
    random, keys = np.random.RandomState(seed), np.full(len(strata), -1.0)
    order = random.permutation(len(strata))
    for stratum, rate in enumerate(rates):
        rows = order[strata[order] == stratum]
        keys[rows] = (np.arange(len(rows)) + random.random_sample()) / (len(rows) * rate)
    return Design(strata.astype(np.intp), np.append(rates, 1.0)[strata], keys)


def joined(designs: list[Design]) -> Design:
    """Return one design for batches of rows that follow each other. Each keeps its own strata."""
    strata = [
        np.where(each.strata == KNOWN, KNOWN, each.strata + batch * MOST_STRATA)
        for batch, each in enumerate(designs)
    ]
    _, rates, keys = map(np.concatenate, zip(*designs, strict=True))
    return Design(np.concatenate(strata), rates, keys)
