"""This module defines what every encoder offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sslviz.arrays import Matrix
from sslviz.progress import Progress
from sslviz.table.table import Table


class Encoder(Protocol):
    @property
    def columns(self) -> Sequence[str]:
        """Return the table's columns that it reads."""

    @property
    def names(self) -> Sequence[str]:
        """Return one name for each feature that it makes."""

    def transform(self, table: Table, progress: Progress) -> Matrix: ...


class Fitted(NamedTuple):
    encoder: Encoder
    features: Matrix  # (n, len(encoder.names))
    notes: Sequence[str] = ()
