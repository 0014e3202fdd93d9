"""An annotation is what one person said about rows. Its kind decides what that counts for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from sslviz.arrays import Array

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
    field: int = 0
    """This is the ID of the thing that was asked about each item."""
    overrules: bool = False
    """The present label was on screen, so the owner's word is a ruling where others have voted."""
    source: str = ""
    """An export calls it this in place of its kind's usual word, as for a sample's answers."""
    as_vote: bool = False
    """It is a vote whatever its kind, as every label was in project format 2."""

    @property
    def exported_source(self) -> str:
        return self.source or ("human" if self.kind in SEEN else self.kind.name)
