"""Bytes into text."""

import codecs
import re

from bs4.dammit import UnicodeDammit

from sslviz.errors import InputError

WINDOWS = "windows-1252"
ANY_BYTES = "latin-1"
"""This decodes everything, so to get as far as it is to be no text that we know."""
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_FENCE = re.compile(r"\s*(```+|~~~+)[ \t]*[\w+-]*[ \t]*\r?\n")


def unfenced(text: str) -> str:
    """Without the fence of a code block, which comes along when a chat's answer is copied."""
    opening = _FENCE.match(text)
    return text[opening.end() :].rstrip().removesuffix(opening[1]) if opening else text


def decode(content: bytes, name: str) -> tuple[str, tuple[str, ...]]:
    """The text, and a note if its encoding was a guess among others that look alike.

    The library goes by a byte-order mark, and else takes the first encoding that fits. A
    statistical detector would misread short files, and take a header `BMI` for a bitmap.
    """
    empty = InputError(f"{name} is empty. Choose a file with rows in it.")
    if content in MARKS:
        raise empty
    decoded = UnicodeDammit(content, user_encodings=["utf-8", WINDOWS, ANY_BYTES])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding
    if encoding == ANY_BYTES or "\0" in text:
        raise InputError(
            f"{name} is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark, or it "
            "holds NUL bytes. Save it again as UTF-8 text."
        )
    if not text.strip():
        raise empty
    if encoding == WINDOWS:
        return text, ("Read the text as Windows-1252. If letters look wrong, save it as UTF-8.",)
    return text, ()
