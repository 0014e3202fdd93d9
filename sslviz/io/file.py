"""This module defines `File`, which is read alike from a folder, a zip or an upload."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from sslviz.errors import InputError
from sslviz.io.decoding import readable
from sslviz.table import limits
from sslviz.table.originals import Original


@dataclass(frozen=True)
class File:
    path: str  # within the folder or zip
    open: Callable[[], IO[bytes]] = field(compare=False)
    place: Path | None = None  # on the disk: its own, or its zip's
    member: str = ""

    @classmethod
    def on_disk(cls, path: str, place: Path) -> "File":
        return cls(path, partial(_open_within_limit, place), place)

    @classmethod
    def in_memory(cls, path: str, content: bytes) -> "File":
        return cls(path, partial(io.BytesIO, content))

    def read(self) -> bytes | None:
        """Return the content, or None if it cannot be read."""
        try:
            with self.open() as file:
                return file.read()
        except (InputError, MemoryError):
            raise
        except Exception:  # The disk and each of a zip's decoders have errors of their own.
            return None

    def original(self) -> Original | None:
        """Return where an export can find this file again, if it is on the disk."""
        content = self.place and self.read()
        return Original.of(content, self.place, self.member) if self.place and content else None


def _open_within_limit(path: Path) -> IO[bytes]:
    limits.check_bytes(path.stat().st_size, f"{readable(path.name)} is")
    return path.open("rb")
