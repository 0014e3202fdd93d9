"""This package reads references to papers, in RIS, MEDLINE and BibTeX, and writes them as RIS.

Every format gives the same columns, so that files from different databases can be joined.
"""

from collections.abc import Callable
from pathlib import Path

from sslviz.errors import InputError
from sslviz.io.references import bibtex, medline, ris
from sslviz.io.references.columns import Reference, table_of
from sslviz.progress import Progress
from sslviz.table.assumptions import ReadOptions
from sslviz.table.table import Table

Parser = Callable[[str, str], list[Reference]]

_BY_SUFFIX: dict[str, Parser] = {".ris": ris.parse, ".nbib": medline.parse, ".bib": bibtex.parse}
_BY_START = {ris.START: ris.parse, medline.START: medline.parse, bibtex.START: bibtex.parse}
SUFFIXES = tuple(_BY_SUFFIX)
HEAD = 2000
"""The first reference of a file starts within this many characters."""


def parser_of(text: str) -> Parser | None:
    """Return the parser for a text that starts with references. Databases save them as `.txt`."""
    head = _plain_lines(text[:HEAD])
    return next((parse for start, parse in _BY_START.items() if start.search(head)), None)


def read_references(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    text = _plain_lines(content.decode())
    parse = parser_of(text) or _BY_SUFFIX[Path(name).suffix.lower()]
    if not (references := parse(text, name)):
        raise InputError(f"{name} holds no reference. Export it again as RIS, MEDLINE or BibTeX.")
    return table_of(references, name)


def _plain_lines(text: str) -> str:
    """End all lines alike. Where files were joined, a byte-order mark is left between them."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
