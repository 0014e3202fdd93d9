"""This module gathers a field's guesses, from the file's columns and from language models.

All of them follow their classes through renames and merges.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz.arrays import Array, Sparse
from sslviz.data import Dataset
from sslviz.learners import Guess
from sslviz.learners.tags import TagGuess
from sslviz.log.classes import GONE
from sslviz.log.model_guesses import Models
from sslviz.log.schema import Schema
from sslviz.table.tag_cells import names_in


class Guesser(NamedTuple):
    kind: str
    """This is "column" or "model"."""
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def guessed_classes(dataset: Dataset, schema: Schema, models: Models) -> dict[Guesser, Guess]:
    """Return the guesses of all who name any of today's classes."""
    found = {}
    for name, guesses in dataset.guesses.items():
        places, distinct = pd.factorize(guesses)
        ids = np.array([*(schema.guess_meanings.get(each, GONE) for each in distinct), GONE])
        found[Guesser("column", name)] = Guess(ids[places], dataset.confidence_ranks(name))
    for name, own in models.by_name.items():
        found[Guesser("model", name)] = Guess(own.ids(schema), own.ranks(schema.size))
    return {guesser: each for guesser, each in found.items() if (each.ids >= 0).any()}


def guessed_tags(dataset: Dataset, schema: Schema, models: Models) -> dict[Guesser, TagGuess]:
    """Return the guesses of all who name any of today's tags."""
    found = {}
    for name, guesses in dataset.guesses.items():
        places, distinct = pd.factorize(guesses)
        pairs = _pairs(places, [_meaning(each, schema) for each in distinct], schema)
        ranks = dataset.confidence_ranks(name)
        found[Guesser("column", name)] = TagGuess(pairs, places >= 0, ranks)
    for name, own in models.by_name.items():
        places, meanings = own.meanings(schema)
        pairs = _pairs(places, meanings, schema)
        found[Guesser("model", name)] = TagGuess(pairs, places >= 0, own.ranks(schema.size))
    return {guesser: each for guesser, each in found.items() if each.pairs.nnz}


def guesses_of_row(
    dataset: Dataset, schema: Schema, models: Models, row: int
) -> dict[Guesser, list[int]]:
    """Return the class, or the tags, of all who have a guess about this row."""
    found = {
        Guesser("column", name): _meaning(guesses[row], schema)
        for name, guesses in dataset.guesses.items()
        if guesses[row] is not None
    }
    for name, own in models.by_name.items():
        if (ids := own.of_row(row, schema)) is not None:
            found[Guesser("model", name)] = ids
    return {guesser: ids for guesser, ids in found.items() if schema.has_tags or len(ids) == 1}


def _meaning(guess: str | tuple[str, ...], schema: Schema) -> list[int]:
    return sorted({schema.guess_meanings.get(name, GONE) for name in names_in(guess)} - {GONE})


def _pairs(places: Array, meanings: Sequence[list[int]], schema: Schema) -> Sparse:
    """Return (n, IDs) a 1 for each tag of the meaning at the row's place, and none for -1."""
    pairs = np.zeros((len(meanings) + 1, max(schema.by_id, default=0) + 1), bool)
    for place, ids in enumerate(meanings):
        pairs[place, ids] = True
    return sparse.csr_array(pairs)[places]
