"""This module turns bytes into text."""

import math
import os
import re

import charset_normalizer

from sslviz.errors import InputError

ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
"""The first encoding that fits is taken. The first two fit only with a byte-order mark."""
_FENCE = re.compile(r"\s*(```+|~~~+)[ \t]*[\w+-]*[ \t]*\r?\n")


def decode(content: bytes, name: str, *, may_be_empty: bool = False) -> tuple[str, tuple[str, ...]]:
    """Return the text, and a note if its encoding had to be assumed.

    The library's statistics are switched off, as they misread short files.
    """
    fitting = charset_normalizer.from_bytes(
        content, 1, 64, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    best = min(fitting, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if best is None or "\0" in (text := str(best)):
        raise InputError(
            f"{name} is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark, or it "
            "holds NUL bytes. Save it again as UTF-8 text."
        )
    if not may_be_empty and (not text or text.isspace()):
        raise InputError(f"{name} is empty. Choose a file with rows in it.")
    if best.encoding == "cp1252":
        return text, ("Read the text as Windows-1252. If letters look wrong, save it as UTF-8.",)
    return text, ()


def as_utf8(content: bytes, name: str) -> tuple[bytes, tuple[str, ...]]:
    """Decode into plain UTF-8 with no code fence.

    Most files are that already, and are not copied.
    """
    text, notes = decode(content, name)
    bare = unfenced(text)
    is_plain = bare is text and not notes and content.startswith(text[:10].encode())
    return content if is_plain else bare.encode(), notes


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
