"""A set of tags is one whole number, whose bit i stands for the tag of ID i.

So a row's set can be compared, stored and counted like a class, and -1 still means no label.
"""

from collections.abc import Iterable, Mapping, Sequence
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
    distinct = [int(each) for each in distinct]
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


class Word(NamedTuple):
    """An annotation is still its author's last word on these `tags` of a row.

    The other fields are those of a record.
    """

    tags: int
    at: int = 0
    kind: int = 0
    source: int = 0
    is_vote: bool = False
    reviewed: bool = False


class TagValue(NamedTuple):
    """This is all that one person has said of one row's tags: three sets, and when it was said."""

    applying: int = 0
    decided: int = 0
    seen: int = 0
    """These were decided by an answer, and not in bulk or by a file."""
    words: tuple[Word, ...] = ()

    def without(self, tags: int) -> "TagValue":
        words = (each._replace(tags=left) for each in self.words if (left := each.tags & ~tags))
        return TagValue(self.applying & ~tags, self.decided & ~tags, self.seen & ~tags, (*words,))

    def updated(self, applying: int, word: Word, heirs: Mapping[int, int]) -> "TagValue":
        """Decide the word's tags, and forget those that `heirs` says were merged into them.

        A bulk label that repeats an answer leaves it one.
        """
        about = word.tags
        if not word.is_vote:
            applied, _, seen = self.merged(heirs)
            about &= ~(seen & ~(applied ^ applying))
        old = self.without(with_merged(about, heirs))
        return TagValue(
            old.applying | applying & about,
            old.decided | about,
            old.seen | about * word.is_vote,
            (*old.words, word._replace(tags=about)) if about else old.words,
        )

    def merged(self, heirs: Mapping[int, int]) -> tuple[int, int, int]:
        """Return the three sets, in which a tag applies if any that was merged into it does."""
        applying, seen_applying = self.applying, self.applying & self.seen
        for id, heir in heirs.items():
            applying |= (self.applying >> id & 1) << heir
            seen_applying |= ((self.applying & self.seen) >> id & 1) << heir
        return applying, self.decided | applying, seen_applying | self.seen & ~applying

    def word_on(self, own: int, group: int) -> tuple[int, Word]:
        """Return 1 if a tag of the `group` applies, else 0 if one of its `own` is decided, or -1.

        The word is the one that says so. It takes all words on the group to say that none applies.
        """
        deciding = self.applying & group or self.decided & own
        if not deciding:
            return -1, Word(0)
        word = max((w for w in self.words if w.tags & deciding), key=lambda w: (w.is_vote, w.at))
        if self.applying & group:
            return 1, word
        return 0, word._replace(at=max(each.at for each in self.words if each.tags & group))


def with_merged(tags: int, heirs: Mapping[int, int]) -> int:
    """Return the set with those tags too that were merged into its own."""
    return tags | as_set(id for id, heir in heirs.items() if tags >> heir & 1)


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
