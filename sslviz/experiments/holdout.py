"""This module splits rows into training and test sets, and draws the labels that a method sees."""

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Table
from sslviz.errors import InputError
from sslviz.phrases import listed
from sslviz.table.cells import trimmed

TEST_SHARE = 0.25
TEST_WORDS = ("test", "testing")
TRAINING_WORDS = ("train", "training", "dev", "val", "valid", "validation")


def read_split(table: Table, column: str) -> Array:
    """Return a mask (n,) of the rows that `column` puts in the test set."""
    words = trimmed(table.column(column)).str.casefold()
    if strange := list(words[~words.isin(TEST_WORDS + TRAINING_WORDS)].unique()):
        raise InputError(
            f"The split column {column!r} holds {listed(strange)}. Use train or test in every row."
        )
    return words.isin(TEST_WORDS).to_numpy()


def hold_out(y: Array) -> Array:
    """Return a test mask (n,) with a quarter of each class of `y` (n,), and no row that is -1."""
    test = np.zeros(len(y), bool)
    rows, rank = _ranked_in_class(y, seed=0)
    test[rows] = rank < np.rint(TEST_SHARE * np.bincount(y[rows]))[y[rows]]
    return test


def reveal(y: Array, count: int, seed: int) -> Array:
    """Return `y` (n,) with all but `count` labels set to -1. Those are drawn evenly by class.

    A small class gives all it has. With one seed, a larger draw holds every smaller one.
    """
    rows, rank = _ranked_in_class(y, seed)
    if count > len(rows):
        raise InputError(
            f"Cannot draw {count:,} labels: only {len(rows):,} training rows have one. "
            "Ask for fewer."
        )
    turn = np.random.default_rng(seed).permutation(y.max() + 1)
    drawn = rows[np.lexsort((turn[y[rows]], rank))[:count]]
    revealed = np.full(len(y), -1)
    revealed[drawn] = y[drawn]
    return revealed


def _ranked_in_class(y: Array, seed: int) -> tuple[Array, Array]:
    """Return the rows that have a class, and each one's rank in a random order of its class."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(y >= 0))
    rows = rows[np.argsort(y[rows], kind="stable")]
    return rows, np.arange(len(rows)) - np.searchsorted(y[rows], y[rows])
