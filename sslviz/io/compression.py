"""This module unpacks a single compressed file, such as `tickets.csv.gz`."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import IO, Any

import pyarrow as pa

from sslviz.table import limits

_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(pa.CompressedInputStream, compression="zstd"),
}
SUFFIXES = tuple(_OPENERS)
BLOCK = 1 << 22


def inner_name(name: str) -> str:
    """Return a file's name without the suffix of its compression, if it has one."""
    return name.rpartition(".")[0] if name.lower().endswith(SUFFIXES) else name


def unpacked(file: IO[bytes], name: str) -> io.BytesIO:
    """Unpack a file, and stop at the limit: such a file does not state its size beforehand."""
    content = io.BytesIO()
    with _OPENERS[PurePath(name).suffix.lower()](file) as stream:
        while content.write(stream.read(BLOCK)):
            limits.check_bytes(content.tell(), f"{name} unpacks to at least")
    content.seek(0)
    return content
