"""A set of tags is one whole number, whose bit i stands for the tag of ID i.

So a row's set can be compared, stored and counted like a class, and -1 still means no label.
"""

from collections.abc import Iterable, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array


def as_set(ids: Iterable[int]) -> int:
    return sum(1 << int(id) for id in set(ids))


def members(tags: int) -> list[int]:
    return [id for id in range(max(tags, 0).bit_length()) if tags >> id & 1]


def unpack(sets: Sequence[int] | Array, ids: Sequence[int] | Array) -> Array:
    """Return (n, K) whether each of the `sets` holds each of the tags."""
    places, distinct = pd.factorize(np.asarray(sets, object))
    width = 1 + max([*map(int, ids), *(each.bit_length() for each in distinct), 0]) // 8
    packed = b"".join(max(each, 0).to_bytes(width, "little") for each in distinct)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(-1, width), 1, bitorder="little")
    return bits[:, np.asarray(ids, np.intp)].astype(bool)[places]


def pack(held: Array, ids: Sequence[int] | Array) -> Array:
    """Return (n,) the sets that hold the tags `ids` where `held` (n, K) says so."""
    bits = np.zeros((len(held), 1 + max(ids, default=0)), bool)
    bits[:, np.asarray(ids, np.intp)] = held
    packed = np.packbits(bits, 1, bitorder="little")
    distinct, places = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)
    return np.array([int.from_bytes(each.tobytes(), "little") for each in distinct], object)[places]


class TagValue(NamedTuple):
    """This is all that one person has said of one row's tags, as three sets."""

    applying: int = 0
    decided: int = 0
    seen: int = 0
    """These were decided by an answer, and not in bulk or by a file."""

    def updated(self, applying: int, about: int, is_seen: bool, void: int) -> "TagValue":
        """Decide the tags `about`, and forget the `void`. Repeating an answer leaves it one."""
        kept = ~(about | void)
        seen = about if is_seen else about & self.seen & ~(self.applying ^ applying)
        old = (each & kept for each in self)
        return TagValue(*(a | b for a, b in zip(old, (applying & about, about, seen), strict=True)))


class TagValues:
    """A record of a field of tags has a place in this list as its label.

    The list only grows, so all states of a field share it.
    """

    def __init__(self) -> None:
        self._values: list[TagValue] = []
        self._places: dict[TagValue, int] = {}
        self._lock = Lock()

    def __getitem__(self, place: int) -> TagValue:
        return self._values[place] if place >= 0 else TagValue()

    def place_of(self, value: TagValue) -> int:
        with self._lock:
            if value not in self._places:
                self._places[value] = len(self._values)
                self._values.append(value)
            return self._places[value]
