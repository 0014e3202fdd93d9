"""This module finds rows by their words, by their meaning, or by likeness to another row."""

import re

import numpy as np
import pandas as pd
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset, Role
from sslviz.errors import InputError
from sslviz.graph import Graph
from sslviz.table.cells import as_text
from sslviz.table.vectors import holds_vectors


def search(dataset: Dataset, query: str, labels: pd.Series | None = None) -> Array:
    """Return a mask (n,) of the rows whose cells or label hold every word of `query`, in any case.

    "#12" is the 12th row.
    """
    if numbered := re.fullmatch(r"\s*#(\d{1,18})\s*", query):
        return np.arange(1, len(dataset) + 1) == int(numbered[1])
    found = np.ones(len(dataset), bool)
    for word in query.split():
        holds = np.zeros(len(dataset), bool)
        columns = [dataset.table.frame[name] for name in _searched_columns(dataset, word)]
        for column in columns if labels is None else [*columns, labels]:
            holds |= as_text(column).str.contains(word, case=False, regex=False).to_numpy(bool)
        found &= holds
    return found


def by_meaning(dataset: Dataset, graph: Graph, query: str, count: int) -> Array:
    """Return up to `count` nodes whose texts have the highest cosine with `query`, best first."""
    block, encoded = dataset.pipeline.text_block, dataset.encode_texts([query])
    if block is None or encoded is None:
        raise InputError("A search by meaning needs texts, and their model on this computer.")
    texts = dataset.features[:, block[1]]
    products = (texts @ _first_row(encoded)[block[1]])[graph.first_row]
    related = np.flatnonzero(products > 0)
    cosines = products[related] / row_norms(texts)[graph.first_row[related]]
    return related[_lowest(-cosines, count)]


def like(graph: Graph, node: int, count: int) -> Array:
    """Return `node` and its nearest nodes, `count` in all, by the distance that made the graph."""
    points = graph.points
    distances = row_norms(points, squared=True) - 2 * (points @ _first_row(points[[node]]))
    distances[graph.weights.sum(axis=1) == 0] = np.inf
    distances[node] = -np.inf
    nearest = _lowest(distances, count)
    return nearest[distances[nearest] < np.inf]


def _first_row(X: Matrix) -> Array:
    return (X if isinstance(X, np.ndarray) else X.toarray())[0]


def _lowest(scores: Array, count: int) -> Array:
    """Return the positions of the `count` lowest scores, ascending. A tie goes to the earliest."""
    limit = np.partition(scores, count)[count] if count < len(scores) else np.inf
    chosen = np.flatnonzero(scores <= limit)
    return chosen[np.argsort(scores[chosen], kind="stable")[:count]]


def _searched_columns(dataset: Dataset, word: str) -> list[str]:
    """List the columns to search. Numbers are slow to print, so only a number is sought in them."""
    roles = {Role.text, Role.category, Role.shown}
    if dataset.picture_shape is None and re.fullmatch(r"[-+.,\d]+", word):
        roles.add(Role.number)
    return [
        name
        for name, role in dataset.roles.items()
        if (role in roles or name == dataset.display_column)
        and name not in dataset.revealing_columns
        and not holds_vectors(dataset.table.frame[name])
    ]
