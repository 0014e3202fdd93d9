"""This module makes the small copy of each picture that a project keeps, shows and encodes."""

import io
import warnings
from collections.abc import Iterable, Sequence

import numpy as np
import pi_heif
from PIL import Image, ImageOps, PngImagePlugin

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.table import limits

_JPEG, _HEIF = (".jpg", ".jpeg", ".jfif"), (".heic", ".heif")
SUFFIXES = (*_JPEG, *_HEIF, ".png", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".avif")
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "HEIF")
SIDE, SIDE_OF_MANY, MANY = 512, 320, 20_000
"""A thumbnail's longer side has SIDE pixels. Beyond MANY pictures it has fewer, to save memory."""
LOSSLESS = 96
"""Pictures no larger than this are kept as PNG: JPEG would blur them, and save nothing."""
NEARLY_WHITE = 224
_LEVELS = "sslviz levels "

Levels = tuple[float, float]
"""These values are black and white in a picture of more than 8 bits."""

pi_heif.register_heif_opener()
# Pillow refuses a whole PNG for a colour profile of more than 1 MB, which printers' profiles are.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, 1 << 24)


def thumbnail(content: bytes, name: str, count: int) -> bytes | None:
    """Return one of `count` pictures small and upright, as PNG or JPEG, or None if damaged."""
    side = SIDE if count <= MANY else SIDE_OF_MANY
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
            if picture.width * picture.height > limits.most().pixels:
                raise Image.DecompressionBombError
            picture.draft("RGB", (side, side))
            ImageOps.exif_transpose(picture, in_place=True)
            levels = None
            if picture.mode.startswith(("I", "F")):
                picture, levels = _on_own_scale(np.asarray(picture))
            picture = _opaque(picture)
    except Image.DecompressionBombError as error:
        raise InputError(
            f"{name} has more than {limits.most().pixels:,} pixels, the limit. Shrink or remove it."
        ) from error
    except MemoryError:
        raise
    except Exception:  # Pillow's decoders raise errors of every kind.
        return None
    picture.thumbnail((side, side))
    return _saved(picture, levels)


def suffix_of(content: bytes) -> str | None:
    """Return the usual suffix of a picture's format, or None if it is no picture."""
    try:
        with warnings.catch_warnings(action="ignore"):
            kind = str(Image.open(io.BytesIO(content), formats=FORMATS).format).lower()
    except Image.DecompressionBombError:
        return ".png"  # It is a picture, and `thumbnail` says what is wrong with it.
    except Exception:
        return None
    return ".jpg" if kind in ("jpeg", "mpo") else f".{kind}"


def look_alike(first: bytes, second: bytes) -> bool:
    """Say whether two thumbnails are of one picture, though they may differ in size."""
    opened = (Image.open(io.BytesIO(stored)) for stored in (first, second))
    one, other = (np.asarray(picture.resize((16, 16)), np.int16) for picture in opened)
    return bool(np.abs(one - other).max() <= 8)


def widest_levels(thumbnails: Iterable[bytes]) -> Levels | None:
    levels = [each for each in map(_levels_of, thumbnails) if each]
    return (min(low for low, _ in levels), max(high for _, high in levels)) if levels else None


def on_one_scale(thumbnails: Sequence[bytes], levels: Levels | None = None) -> list[bytes]:
    """Rescale thumbnails, so that a dim picture of more than 8 bits stays dimmer than a bright one.

    Each such thumbnail says what its black and white stand for, so it can be put on the scale of a
    project later, too. Without `levels`, the scale is the narrowest that holds them all.
    """
    levels = levels or widest_levels(thumbnails)
    rescaled = list(thumbnails)
    for index, stored in enumerate(thumbnails):
        if levels and (own := _levels_of(stored)) and own != levels:
            table = _grey(np.linspace(*own, 256), levels).tolist()
            rescaled[index] = _saved(Image.open(io.BytesIO(stored)).point(table * 3), levels)
    return rescaled


def _on_own_scale(values: Array) -> tuple[Image.Image, Levels]:
    is_known = np.abs(values) < 1e30  # NaN and the largest float both stand for "no data".
    known = values[is_known] if is_known.any() else np.zeros(1)
    low, high = float(known.min()), float(known.max())
    levels = (low if values.dtype.kind == "f" else min(low, 0.0), high)
    return Image.fromarray(_grey(np.where(is_known, values, low), levels)), levels


def _grey(values: Array, levels: Levels) -> Array:
    low, high = levels
    shares = (values.astype(np.float32) - low) / ((high - low) or 1.0)
    return (255 * shares).round().clip(0, 255).astype(np.uint8)


def _levels_of(stored: bytes) -> Levels | None:
    if _LEVELS.encode() not in stored[:200]:
        return None
    comment = Image.open(io.BytesIO(stored)).info["comment"]
    low, high = map(float, comment.split()[-2:])
    return low, high


def _opaque(picture: Image.Image) -> Image.Image:
    """Return the picture as 8-bit RGB. Where it was transparent it is white, or else dark.

    It is dark if all that is drawn is nearly white, and would vanish on white.
    """
    if picture.has_transparency_data:
        drawn = picture.convert("RGBA")
        levels = np.array(drawn.convert("L").histogram(mask=drawn.getchannel("A")))
        vanishes = levels[:NEARLY_WHITE].sum() < 0.01 * levels.sum()
        ground = Image.new("RGBA", picture.size, "#404040" if vanishes else "white")
        picture = Image.alpha_composite(ground, drawn)
    return picture.convert("RGB")


def _saved(picture: Image.Image, levels: Levels | None = None) -> bytes:
    """Encode the picture, with none of the original's profile or comments."""
    picture.info, buffer, chunks = {}, io.BytesIO(), PngImagePlugin.PngInfo()
    comment = f"{_LEVELS}{levels[0]!r} {levels[1]!r}" if levels else ""
    if comment:
        chunks.add_text("comment", comment)
    kind = "PNG" if max(picture.size) <= LOSSLESS else "JPEG"
    picture.save(buffer, kind, quality=85, comment=comment, pnginfo=chunks)
    return buffer.getvalue()


MISSING = _saved(Image.new("RGB", (1, 1), (204, 205, 206)))
"""This placeholder is the picture of a table's row that has none. Such a row is empty."""
