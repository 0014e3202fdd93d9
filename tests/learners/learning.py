"""Short ways from labels to beliefs, for the tests of the learners."""

import numpy as np

from sslviz.graph import GraphSettings, build_graph
from sslviz.learners import Features, believe, learn


def features_of(X, distance="euclidean"):
    settings = GraphSettings(distance=distance)
    return Features(build_graph(X, settings), settings, rows=X, is_table=distance == "euclidean")


def first(truth, count):
    return np.where(np.arange(len(truth)) < count, truth, -1)


def learned(features, labels):
    """Return the fit and the beliefs."""
    fit, setup = learn(features, labels, 0)
    return fit, believe(setup.solve(labels), setup)


def overlapping(rows, pattern=(0, 1), seed=0):
    truth = np.resize(pattern, rows)
    return np.random.default_rng(seed).standard_normal((rows, 6)) + 0.6 * truth[:, None], truth


def by_one_column(rows=500, columns=40):
    """The class follows from thresholds on column 3, and the others are noise."""
    X = np.random.default_rng(0).standard_normal((rows, columns))
    return X, np.digitize(X[:, 3], [-0.5, 0.5])
