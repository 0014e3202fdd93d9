"""Clocks, memory gauges and made-up data that the benchmarks share."""

import resource
import sys
import time
from itertools import product

import numpy as np
from sklearn.decomposition import PCA

COMPONENTS = 50


def timed(work, *arguments):
    """The seconds that it took, and its result."""
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def step(labeler, truth):
    row = labeler.suggest()
    labeler.label(row, truth[row])
    labeler.predictions()


def peak_gigabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def cap_memory(gigabytes=8):
    """Past this, the benchmark fails instead of the machine. Child processes inherit it."""
    resource.setrlimit(resource.RLIMIT_DATA, (int(gigabytes * 1e9),) * 2)


def shifted_copies(file, rows):
    """Features (rows, 50) and classes, from an .npz of square pictures such as MNIST's.

    Each row is a picture moved by up to two pixels, as its first principal components. Fewer rows
    are a random part of more.
    """
    with np.load(file) as stored:
        X, y = stored["X"], stored["y"]
    side = round(X[0].size ** 0.5)
    shifts = sorted(product(range(-2, 3), repeat=2), key=lambda shift: np.hypot(*shift))[:15]
    rng = np.random.default_rng(0)
    moves, picks = np.divmod(rng.permutation(len(shifts) * len(X))[:rows], len(X))
    pca = PCA(COMPONENTS, random_state=0).fit(X[:10_000].reshape(-1, side**2).astype(np.float32))
    features = np.empty((len(picks), COMPONENTS), np.float32)
    for move, shift in enumerate(shifts):
        moved = np.roll(X[picks[moves == move]].reshape(-1, side, side), shift, axis=(1, 2))
        features[moves == move] = pca.transform(moved.reshape(-1, side**2).astype(np.float32))
    return features, y[picks]


def clusters(rows, classes):
    """Features (rows, 32) and classes: overlapping clusters in 10 dimensions, with some noise."""
    rng = np.random.default_rng(0)
    truth = rng.integers(classes, size=rows)
    latent = 1.5 * rng.standard_normal((classes, 10))[truth] + rng.standard_normal((rows, 10))
    X = (latent @ rng.standard_normal((10, 32))).astype(np.float32)
    return X + 0.3 * rng.standard_normal(X.shape, np.float32), truth
