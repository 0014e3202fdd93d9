"""What a person brings besides answers: the names of the listed classes, and columns of guesses."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset
from sslviz.graph import Graph
from sslviz.learners import WeakLabels
from sslviz.loop.classes import LabelClass
from sslviz.loop.ledger import Ledger

Encode = Callable[[Sequence[str]], list[Array | None]]
"""Gives each text's vector among the rows' text features, or None where it has no way to."""

NOTHING = WeakLabels()


class Informant:
    """Reads the knowledge of a ledger's state from its data set, and remembers the latest."""

    def __init__(self, dataset: Dataset | None, encode: Encode | None = None) -> None:
        self._dataset, self._encode = dataset, encode
        self._latest = NOTHING

    def knowledge(self, ledger: Ledger, graph: Graph) -> WeakLabels:
        if self._dataset is None or not (self._has_text or self._dataset.guesses):
            return self._latest
        if self._latest.key != ledger.listing:
            names = self._names(self._dataset, ledger.listed) if self._has_text else {}
            texts = _text_features(self._dataset, self._dataset.features) if names else None
            self._latest = WeakLabels(
                None if texts is None else texts[graph.first_row],
                names,
                guessed_ids(self._dataset, ledger),
                ledger.listing,
            )
        return self._latest

    @cached_property
    def _has_text(self) -> bool:
        return self._dataset is not None and self._dataset.pipeline.text_block is not None

    def _names(self, dataset: Dataset, listed: Sequence[LabelClass]) -> dict[int, Array]:
        """A name says something only beside another."""
        if len(listed) < 2:
            return {}
        texts = [wording(each) for each in listed]
        vectors = self._encode(texts) if self._encode else encode_texts(dataset, texts)
        pairs = zip(listed, vectors, strict=True)
        names = {each.id: vector for each, vector in pairs if vector is not None and vector.any()}
        return names if len(names) > 1 else {}


def brought_classes(dataset: Dataset) -> dict[str, str]:
    """Those of its list with their descriptions, and then any others that a column guesses."""
    guessed = {name for column in dataset.guesses.values() for name in column if name is not None}
    return dataset.classes | dict.fromkeys(sorted(guessed - set(dataset.classes)), "")


def wording(named: LabelClass) -> str:
    """The text that stands for a class."""
    return ": ".join(filter(None, [str(named.name).replace("_", " "), named.description]))


def encode_texts(dataset: Dataset, texts: Sequence[str]) -> list[Array | None]:
    if (features := dataset.encode_texts(texts)) is None:
        return [None] * len(texts)
    block = _text_features(dataset, features)
    return list(sparse.csr_array(block).toarray())


def guessed_ids(dataset: Dataset, ledger: Ledger) -> dict[str, Array]:
    """By column, (n,) the listed class that each guess now means, through renames and merges."""
    state, columns = ledger.state, {}
    ids = {**state.former, **{each.name: each.id for each in state.classes}}
    for column, guesses in dataset.guesses.items():
        places, names = pd.factorize(guesses)
        meant = (ids.get(name, -1) for name in names)
        heirs = [state.heir(id) if id in ledger.ever_listed else -1 for id in meant]
        columns[column] = np.array([*heirs, -1])[places]
    return {column: each for column, each in columns.items() if (each >= 0).any()}


def _text_features(dataset: Dataset, features: Matrix) -> Matrix:
    assert dataset.pipeline.text_block
    return features[:, dataset.pipeline.text_block[1]]
