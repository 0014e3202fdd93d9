"""This module gives each picture and clip an address, by which the browser fetches it."""

import base64
import hashlib
from typing import Any, NamedTuple
from urllib.parse import quote

from sslviz.data import Dataset, Item
from sslviz.errors import InputError
from sslviz.features.spectra import spectrogram
from sslviz.table.clips import as_wav, seconds_of

LARGEST_INLINE = 1000
"""A picture of no more bytes, such as a digit, stays in its card: a request would take more."""


class Content(NamedTuple):
    body: bytes
    media_type: str


def media_card(project: str, row: int, item: Item) -> dict[str, Any]:
    """Return the addresses of an item's picture and sound. A clip's picture is its spectrogram.

    An address ends in a digest of the content, so a browser may keep it, and never shows a row's
    successor in its place.
    """
    if item.picture and len(item.picture) <= LARGEST_INLINE:
        inline = base64.b64encode(item.picture).decode()
        return {"picture": f"data:{_picture_type(item.picture)};base64,{inline}", "sound": None}
    if item.picture is None and item.sound is None:
        return {"picture": None, "sound": None}
    folder = f"{quote(project)}/media/{row}/{_digest(item)}"
    sound = None
    if item.sound is not None:
        sound = {"address": f"{folder}/sound", "seconds": seconds_of(item.sound)}
    return {"picture": f"{folder}/picture", "sound": sound}


def content_at(dataset: Dataset, row: str, digest: str, part: str) -> Content:
    """Return what the last three parts of an address name."""
    is_row = row.isdecimal() and len(row) < 12 and int(row) < len(dataset)
    if is_row and digest == _digest(item := dataset.item(int(row))):
        if part == "sound" and item.sound:
            return Content(as_wav(item.sound), "audio/wav")
        if part == "picture" and (picture := picture_of(item)):
            return Content(picture, _picture_type(picture))
    raise InputError("The project has no such picture or sound.")


def picture_of(item: Item) -> bytes | None:
    return item.picture if item.sound is None else spectrogram(item.sound)


def _digest(item: Item) -> str:
    return hashlib.sha256(item.picture or item.sound or b"").hexdigest()[:16]


def _picture_type(picture: bytes) -> str:
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"
