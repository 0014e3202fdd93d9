"""This module turns bytes into text."""

import codecs
import logging
import os
import re
from typing import NamedTuple

from bs4 import UnicodeDammit

from sslviz.errors import InputError
from sslviz.table.assumptions import Assumption

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
"""These are offered, as spreadsheets save in them. Any other that Python knows can be named."""
_FENCE = re.compile(r"\s*(```+|~~~+)[ \t]*[\w+-]*[ \t]*\r?\n")
_BARE_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
"""Notepad saves an empty file as one of these."""

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its one warning is raised here.


class Decoded(NamedTuple):
    text: str
    assumptions: tuple[Assumption, ...]  # the encoding, unless the bytes leave no doubt


def decode(
    content: bytes, name: str, encoding: str | None = None, *, may_be_empty: bool = False
) -> Decoded:
    """Decode in `encoding`, or else by a byte-order mark, as UTF-8, or as Windows-1252.

    Statistics come last, as they misread short files: they take `Café` for Urdu or Russian.
    """
    content = b"" if content in _BARE_MARKS else content
    if encoding is None and content:
        found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        text, taken = found.unicode_markup or "", found.original_encoding or "utf-8"
        is_lossy = found.contains_replacement_characters
    else:
        taken = encoding or "utf-8"
        text, is_lossy = _decode_as(content, name, taken), False
    if "\0" in text or (text and is_lossy):
        raise InputError(
            f"{name} is not text, or holds NUL bytes, as UTF-16 with no byte-order mark does. "
            "Save it again as UTF-8, or name its encoding, as in --encoding utf-16-le."
        )
    if not may_be_empty and (not text or text.isspace()):
        raise InputError(f"{name} is empty. Choose a file with rows in it.")
    if encoding is None and taken.startswith("utf"):
        return Decoded(text, ())
    answers = ENCODINGS | {taken: ENCODINGS.get(taken, taken)}
    question = "If letters look wrong, which encoding is it?"
    return Decoded(text, (Assumption("encoding", question, answers, taken),))


def _decode_as(content: bytes, name: str, encoding: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise InputError(
            f"There is no encoding {encoding!r}. Use a name such as utf-8, cp1251 or gbk."
        ) from error
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"Line {line:,} of {name} is not in {encoding}. Choose another encoding."
        ) from error


def as_utf8(
    content: bytes, name: str, encoding: str | None
) -> tuple[bytes, tuple[Assumption, ...]]:
    """Decode into plain UTF-8 with no code fence.

    Most files are that already, and are not copied.
    """
    text, assumed = decode(content, name, encoding)
    bare = unfenced(text)
    is_plain = bare is text and not assumed and content.startswith(text[:10].encode())
    return content if is_plain else bare.encode(), assumed


def encoding_notes(assumed: tuple[Assumption, ...]) -> tuple[str, ...]:
    """Return a note of an encoding other than UTF-8, which a project keeps."""
    return tuple(f"Read the text as {each.answers[each.taken]}." for each in assumed)


def unfenced(text: str) -> str:
    """Remove the fence of a code block, which comes along when a chat's answer is copied."""
    opening = _FENCE.match(text)
    return text[opening.end() :].rstrip().removesuffix(opening[1]) if opening else text


def readable(file_name: str) -> str:
    """Return a file's name as text, even if its bytes are not UTF-8, as old archives leave them."""
    raw = os.fsencode(file_name)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")
