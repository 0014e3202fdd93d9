"""This module reads BibTeX, and turns its LaTeX into plain text."""

import logging
import re

import bibtexparser
from bibtexparser.middlewares import RemoveEnclosingMiddleware
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from sslviz.errors import InputError
from sslviz.io.references.columns import ABSTRACT, TITLE, Reference
from sslviz.table import limits

START = re.compile(r"^[ \t]*@\w+\s*\{[^\n,{}]*,\s*[\w-]+\s*=", re.MULTILINE)
_COLUMNS = {key: key for key in (TITLE, ABSTRACT, "year", "doi", "keywords")}
_COLUMNS |= {"author": "authors", "journal": "journal_name", "journaltitle": "journal_name"}
_COLUMNS |= {"booktitle": "secondary_title", "note": "notes", "url": "urls"}
_PRINTED = (TITLE, ABSTRACT, "authors", "keywords", "journal_name", "secondary_title")
"""These columns may hold LaTeX. In an address or a DOI, the same signs mean themselves."""
_BARE_SIGN = re.compile(r"(?<!\\)([%&#]|\$(?=\d))")
"""Databases leave these unescaped, and LaTeX would drop all that follows `50%`."""

for _library in ("bibtexparser", "pylatexenc"):  # What matters of their warnings is raised here.
    logging.getLogger(_library).addHandler(logging.NullHandler())


def parse(text: str, name: str) -> list[Reference]:
    limits.check_shape(text.count("\n@"), 1)
    library, latex, references = bibtexparser.parse_string(text), LatexNodes2Text(), []
    for block in library.blocks:
        if isinstance(block, ParsingFailedBlock):
            # A key that comes twice is an error to LaTeX, but is usual in the results of a search.
            if (whole := block.ignore_error_block) is None:
                raise InputError(
                    f"The entry on line {(block.start_line or 0) + 1:,} of {name} is not valid "
                    "BibTeX. Check its braces and commas, or export it again."
                )
            if isinstance(whole, Entry):
                block = RemoveEnclosingMiddleware().transform_entry(whole, library)
        if isinstance(block, Entry):
            references.append(_row(block, latex))
    return references


def _row(entry: Entry, latex: LatexNodes2Text) -> Reference:
    row = {"id": entry.key, "bibtex_type": entry.entry_type}
    for field in entry.fields:
        key = _COLUMNS.get(field.key.lower(), f"bibtex_{field.key.lower()}")
        value = " ".join(str(field.value).split())
        if key in _PRINTED and ("\\" in value or "{" in value):
            value = latex.latex_to_text(_BARE_SIGN.sub(r"\\\1", value))
        value = value.replace(" and ", "\n") if key == "authors" else value
        row[key] = f"{row[key]}\n{value}" if key in row else value
    return row
