"""An annotation is what one person said about rows. Its kind decides what that counts for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

import numpy as np

from sslviz.arrays import Array
from sslviz.log.tag_values import members

Numbers: TypeAlias = Sequence[int] | Array

OWNER = "owner"


class Kind(IntEnum):
    """The project file stores the names."""

    answer = 1
    """A person saw the item and named its class. It is their vote."""
    ruling = 2
    """The owner saw the item and decided between the votes. It is no vote."""
    bulk = 3
    """A person gave the class to items that were not shown to them."""
    imported = 4
    """The label came with a file."""
    skip = 5
    removal = 6


SEEN = Kind.answer, Kind.ruling
"""A proof takes only these as right."""
LABELS = *SEEN, Kind.bulk, Kind.imported


@dataclass(frozen=True)
class Annotation:
    kind: Kind
    rows: Numbers
    values: Numbers = ()
    """For a kind of label, each row has the ID of its class here."""
    overrules: bool = False
    """The present label was on screen, so the owner's word is a ruling where others have voted."""
    source: str = ""
    """An export calls it this in place of its kind's usual word, as for a sample's answers."""
    as_vote: bool = False
    """It is a vote whatever its kind, as every label was in project format 2."""

    tags: Numbers = ()
    """In a field of tags, each row has here the set of those that apply, in place of a value."""
    about: int = 0
    """It decides this set of tags, and says nothing of the others."""

    @property
    def classes(self) -> set[int]:
        """These classes or tags are given to at least one row."""
        tags = (id for each in set(self.tags) for id in members(int(each)))
        return {*np.unique(self.values).tolist(), *tags}

    @property
    def exported_source(self) -> str:
        return self.source or ("human" if self.kind in SEEN else self.kind.name)
