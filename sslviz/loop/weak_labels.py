"""Weak labels are what a person brings besides answers: class names, and columns of guesses."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset
from sslviz.graph import Graph
from sslviz.learners import WeakLabels
from sslviz.log.classes import GONE
from sslviz.log.schema import Schema

Encode = Callable[[Sequence[str]], list[Array | None]]
"""It gives each text's vector among the rows' text features, or None where it has no way to."""

NOTHING = WeakLabels()


class WeakLabelReader:
    """It reads a data set's weak labels under a schema, and remembers the latest."""

    def __init__(self, dataset: Dataset | None, encode: Encode | None = None) -> None:
        self._dataset, self._encode = dataset, encode
        self._schema: Schema | None = None
        self._latest = NOTHING

    def read(self, schema: Schema, graph: Graph) -> WeakLabels:
        if (dataset := self._dataset) is not None and schema is not self._schema:
            wordings = _wordings(schema) if dataset.pipeline.text_block else []
            guesses = guessed_ids(dataset, schema)
            digest = hashlib.sha256(json.dumps(wordings).encode())
            digest.update(np.array(list(guesses.values())).tobytes())
            key = digest.hexdigest()[:16] if wordings or guesses else None
            if key != self._latest.key:
                names = _vectors(wordings, self._encode or partial(encode_texts, dataset))
                texts = (
                    _text_features(dataset, dataset.features)[graph.first_row] if names else None
                )
                self._latest = WeakLabels(texts, names, guesses, key)
            self._schema = schema
        return self._latest


def brought_classes(dataset: Dataset) -> dict[str, str]:
    """Return the listed classes with their descriptions, then any others that a column guesses."""
    guessed = {name for column in dataset.guesses.values() for name in column if name is not None}
    return dataset.classes | dict.fromkeys(sorted(guessed - set(dataset.classes)), "")


def encode_texts(dataset: Dataset, texts: Sequence[str]) -> list[Array | None]:
    if (features := dataset.encode_texts(texts)) is None:
        return [None] * len(texts)
    return list(sparse.csr_array(_text_features(dataset, features)).toarray())


def guessed_ids(dataset: Dataset, schema: Schema) -> dict[str, Array]:
    """Return by column (n,) the class that each guess now means, through renames and merges."""
    columns = {}
    for column, guesses in dataset.guesses.items():
        places, names = pd.factorize(guesses)
        ids = [schema.guess_meanings.get(name, GONE) for name in names]
        columns[column] = np.array([*ids, GONE])[places]
    return {column: each for column, each in columns.items() if (each >= 0).any()}


def _wordings(schema: Schema) -> list[tuple[int, str]]:
    """A class stands for the wordings of all that were merged into it."""
    pairs = ((schema.successor(id), each.wording) for id, each in schema.every_class.items())
    return [(id, wording) for id, wording in pairs if wording and id != GONE]


def _vectors(wordings: list[tuple[int, str]], encode: Encode) -> dict[int, Array]:
    """A name says something only beside that of another class."""
    if len(dict(wordings)) < 2:
        return {}
    vectors = defaultdict(list)
    for (id, _), vector in zip(wordings, encode([text for _, text in wordings]), strict=True):
        if vector is not None and vector.any():
            vectors[id].append(vector)
    return {id: np.array(each) for id, each in vectors.items()} if len(vectors) > 1 else {}


def _text_features(dataset: Dataset, features: Matrix) -> Matrix:
    assert dataset.pipeline.text_block
    return features[:, dataset.pipeline.text_block[1]]
