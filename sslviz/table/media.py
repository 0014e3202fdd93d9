"""This module defines the media that a row may hold beside its cells: a picture or a sound."""

from collections.abc import Callable
from typing import NamedTuple

from sslviz.table import clips, thumbnails


class Medium(NamedTuple):
    """A project keeps a small copy of each file of a medium, which it shows and encodes."""

    noun: str  # for one item, in sentences and in stored projects
    suffixes: tuple[str, ...]
    suffix_of: Callable[[bytes], str | None]  # by a file's content; None if it is of another kind
    missing: bytes  # the copy in a row that has none
    quality: str  # of the copies


PICTURES = Medium(
    "picture",
    thumbnails.SUFFIXES,
    thumbnails.suffix_of,
    thumbnails.MISSING,
    f"of {thumbnails.SIDE} pixels at most",
)
SOUNDS = Medium(
    "clip",
    clips.SUFFIXES,
    clips.suffix_of,
    clips.MISSING,
    f"in mono at {clips.RATE // 1000} kHz",
)
MEDIA = {medium.noun: medium for medium in (PICTURES, SOUNDS)}
