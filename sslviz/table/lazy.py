"""This module has a list of pictures that reads each one only when it is wanted."""

from collections.abc import Callable, Sequence
from typing import Any


class LazyPictures(Sequence[bytes]):
    def __init__(self, count: int, read: Callable[[int], bytes]) -> None:
        self._rows, self._read = range(count), read

    @classmethod
    def joined(cls, first: Sequence[bytes], second: Sequence[bytes]) -> "LazyPictures":
        cut = len(first)
        return cls(cut + len(second), lambda row: first[row] if row < cut else second[row - cut])

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        rows = self._rows[place]
        return [self._read(row) for row in rows] if isinstance(rows, range) else self._read(rows)
