"""This module has lists of pictures or clips that read each one only when it is wanted."""

import tempfile
import weakref
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any


class LazyMedia(Sequence[bytes]):
    def __init__(self, count: int, read: Callable[[int], bytes]) -> None:
        self._rows, self._read = range(count), read

    @classmethod
    def joined(cls, first: Sequence[bytes], second: Sequence[bytes]) -> "LazyMedia":
        cut = len(first)
        return cls(cut + len(second), lambda row: first[row] if row < cut else second[row - cut])

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        rows = self._rows[place]
        if isinstance(rows, range):
            return LazyMedia(len(rows), lambda at: self._read(rows[at]))
        return self._read(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the contents, since it cannot read from where they are."""
        return list, (list(self),)


class Spool:
    """A spool keeps media in a temporary file, so that hours of sound take no memory."""

    def __init__(self) -> None:
        self._file, self._lock = tempfile.TemporaryFile(), Lock()  # noqa: SIM115
        self._ends = [0]
        weakref.finalize(self, self._file.close)

    def add(self, content: bytes) -> int:
        """Keep `content`, and return the number by which to read it."""
        with self._lock:
            self._file.seek(self._ends[-1])
            self._ends.append(self._ends[-1] + self._file.write(content))
            return len(self._ends) - 2

    def read(self, number: int) -> bytes:
        with self._lock:
            self._file.seek(self._ends[number])
            return self._file.read(self._ends[number + 1] - self._ends[number])
