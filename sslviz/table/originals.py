"""This module records where pictures and clips came from, so that an export can copy them."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from sslviz.table import limits


class Original(NamedTuple):
    path: str  # of the file, or of the zip that holds it
    member: str  # its name in that zip
    size: int
    digest: str

    @classmethod
    def of(cls, content: bytes, path: Path, member: str = "") -> "Original":
        return cls(str(path.absolute()), member, len(content), _digest(content))


def fetch(originals: Iterable[Original | None]) -> Iterator[bytes | None]:
    """Yield each original's bytes, or None if it is gone or is no longer the same file."""
    with ExitStack() as stack:
        archives: dict[str, zipfile.ZipFile] = {}

        def read(original: Original) -> bytes:
            path = Path(original.path)
            if limits.CONFINED or not path.is_file():
                return b""
            if original.member and original.path not in archives:
                archives[original.path] = stack.enter_context(zipfile.ZipFile(path))
            archive = archives.get(original.path)
            with archive.open(original.member) if archive else path.open("rb") as file:
                return file.read(original.size + 1)

        for original in originals:
            try:
                content = read(original) if original else b""
            except Exception:  # A zip that was replaced can fail in any of its decoders.
                content = b""
            yield content if original and _digest(content) == original.digest else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
