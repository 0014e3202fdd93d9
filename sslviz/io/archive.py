"""This module opens zip files, which Excel workbooks and `.npz` files are too."""

import zipfile
from contextlib import suppress
from typing import IO

from sslviz.errors import InputError
from sslviz.table import limits

READABLE = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
UTF8_FLAG = 0x800


def open_archive(file: IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip if its stated size is within the limit. `zipfile` unpacks no more than that."""
    archive = zipfile.ZipFile(file)
    limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), f"{name} unpacks to")
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise InputError(f"{name} is locked with a password. Save it without one.")
    if any(entry.compress_type not in READABLE for entry in archive.infolist()):
        raise InputError(
            f"{name} is packed by a method that cannot be read here, such as the Deflate64 that "
            "Windows uses for large folders. Unpack it, and give the folder."
        )
    return archive


def member_name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. macOS and Linux write UTF-8 without the flag that says so."""
    name = entry.filename
    if not entry.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")
