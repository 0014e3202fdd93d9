"""A language model's guesses name classes by ID. They lie beside the log, and outside undo."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.log.classes import GONE
from sslviz.log.schema import Schema


@dataclass(frozen=True, eq=False)
class ModelGuesses:
    """These are one model's guesses in one field. They follow their classes through merges."""

    rows: Array  # (r,) ascending
    named: Sequence[tuple[int, ...]]
    """Each of the rows was guessed to have the class, or the tags, of these IDs."""
    confidences: Array  # (r,) NaN where the server gave none

    def of_row(self, row: int, schema: Schema) -> list[int] | None:
        """Return the classes or tags that the row's guess now means, or None if it has no guess."""
        place = int(np.searchsorted(self.rows, row))
        if place == len(self.rows) or self.rows[place] != row:
            return None
        return meaning(self.named[place], schema)

    def meanings(self, schema: Schema) -> tuple[Array, list[list[int]]]:
        """Return each row's place (n,) among the distinct guesses, or -1, and what those mean."""
        own, distinct = pd.factorize(pd.Series(self.named, dtype=object))
        places = np.full(schema.size, -1)
        places[self.rows] = own
        return places, [meaning(each, schema) for each in distinct]

    def ids(self, schema: Schema) -> Array:
        """Return (n,) the class that each row's guess now means, or -1."""
        places, meanings = self.meanings(schema)
        return np.array([*(ids[0] if len(ids) == 1 else GONE for ids in meanings), GONE])[places]

    def ranks(self, size: int) -> Array | None:
        """Return (n,) the rank of each guess's confidence, from 0 to 1, and 0.5 for a gap."""
        stated = pd.Series(self.confidences, self.rows).dropna()
        ranks = ((stated.rank() - 0.5) / len(stated)).reindex(range(size), fill_value=0.5)
        return ranks.to_numpy(np.float32) if len(stated) else None


@dataclass(frozen=True, eq=False)
class Models:
    """These are the guesses of all models that were asked about one field, by their names."""

    by_name: Mapping[str, ModelGuesses] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        """It is equal for equal guesses, and empty if there are none."""
        digest = hashlib.sha256()
        for name, each in self.by_name.items():
            digest.update(repr((name, each.named)).encode())
            digest.update(each.rows.tobytes() + each.confidences.tobytes())
        return digest.hexdigest()[:16] if self.by_name else ""


NO_MODELS = Models()


def meaning(ids: tuple[int, ...], schema: Schema) -> list[int]:
    """Return the classes or tags that now have the rows of these."""
    return sorted({schema.successor(id) for id in ids} - {GONE})
