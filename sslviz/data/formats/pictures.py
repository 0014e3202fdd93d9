"""A folder or zip of pictures."""

import io
import os
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd
from PIL import Image, ImageOps

from sslviz.data import limits
from sslviz.data.formats.archive import open_archive
from sslviz.data.table import Table
from sslviz.errors import InputError
from sslviz.phrases import counted, listed
from sslviz.progress import Progress

SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".avif")
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
THUMBNAIL = 320
LOSSLESS = 96
"""Pictures no larger than this are kept as PNG: JPEG would blur them, and save nothing."""

Opener = Callable[[], IO[bytes]]


def read_folder(folder: Path, name: str, progress: Progress) -> Table:
    files: dict[str, Opener] = {}
    for parent, subfolders, names in os.walk(folder):
        progress(0.0, "Looking for pictures")
        subfolders[:] = [sub for sub in subfolders if not sub.startswith(".")]
        for path in (Path(parent, file) for file in names):
            if path.is_file():
                files[path.relative_to(folder).as_posix()] = partial(io.FileIO, path)
        limits.check_count(len(files), 2 * limits.MOST_PICTURES, "files")
    return _read(files, name, progress)


def read_zip(file: IO[bytes], name: str, progress: Progress) -> Table:
    archive = open_archive(file, name)
    entries = (entry for entry in archive.infolist() if not entry.is_dir())
    files = {e.filename.replace("\\", "/"): partial(archive.open, e) for e in entries}
    return _read(files, name, progress)


def _read(files: Mapping[str, Opener], name: str, progress: Progress) -> Table:
    visible = sorted(path for path in files if not _is_hidden(path))
    paths = [path for path in visible if path.lower().endswith(SUFFIXES)]
    limits.check_count(len(paths), limits.MOST_PICTURES, "pictures")
    pictures, broken = {}, []
    for done, path in enumerate(paths):
        progress(done / len(paths), "Reading pictures")
        try:
            with files[path]() as file:
                pictures[path] = _thumbnail(file, path)
        except InputError:
            raise
        except Exception:  # Pillow's decoders raise errors of every kind.
            broken.append(path)
    if not pictures:
        raise InputError(
            f"{name} holds no picture that can be read. Use {', '.join(FORMATS)}, "
            "or choose a table's own file."
        )
    notes = []
    if broken:
        notes.append(f"Left out {counted(len(broken), 'damaged picture')}: {listed(broken)}.")
    if others := sorted(set(visible) - set(paths)):
        notes.append(f"Left out {counted(len(others), 'file')} of another kind: {listed(others)}.")
    return Table(name, _frame(list(pictures)), None, list(pictures.values()), tuple(notes))


def _is_hidden(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db") for part in parts)


def _frame(paths: list[str]) -> pd.DataFrame:
    """Each picture's path, and its subfolder as a label. A folder that holds them all is none."""
    folders = [PurePosixPath(path).parent.parts for path in paths]
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    frame = pd.DataFrame({"file": paths})
    if any(len(folder) > shared for folder in folders):
        frame["label"] = [folder[-1] if len(folder) > shared else "" for folder in folders]
    return frame


def _thumbnail(file: IO[bytes], path: str) -> bytes:
    too_large = InputError(
        f"{path} has more than {limits.MOST_PIXELS:,} pixels, the limit. Shrink or remove it."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture: Image.Image = Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise too_large from error
    if picture.width * picture.height > limits.MOST_PIXELS:
        raise too_large
    picture.draft("RGB", (THUMBNAIL, THUMBNAIL))
    ImageOps.exif_transpose(picture, in_place=True)
    picture = _opaque(picture)
    picture.thumbnail((THUMBNAIL, THUMBNAIL))
    buffer = io.BytesIO()
    picture.save(buffer, "PNG" if max(picture.size) <= LOSSLESS else "JPEG", quality=85)
    return buffer.getvalue()


def _opaque(picture: Image.Image) -> Image.Image:
    """As 8-bit RGB, on white where it was transparent."""
    if picture.mode.startswith(("I", "F")):
        picture = picture.convert("F")
        brightest = max(float(picture.getextrema()[1]), 1e-9)  # type: ignore[arg-type]
        picture = picture.point(lambda value: value * (255 / brightest))
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("RGB")
