"""This module reads the MEDLINE format, which PubMed saves as `.nbib` or `.txt`."""

import re
from collections.abc import Iterator

from Bio import Medline

from sslviz.io.references.columns import ABSTRACT, TITLE, Reference
from sslviz.table import limits

START = re.compile(r"^PMID- \d+\s*\n[A-Z ]{4}- ", re.MULTILINE)
_TAGGED = re.compile(r"[A-Z][A-Z0-9 ]{3}-( |$)")
_DOI = re.compile(r"(\S+) \[doi\]")
_COLUMNS = {
    TITLE: ("TI", "BTI", "TT"),
    ABSTRACT: ("AB", "OAB"),
    "authors": ("FAU", "AU"),
    "journal_name": ("JT", "TA"),
    "keywords": ("MH", "OT"),
    "pmid": ("PMID",),
}
"""Each column comes from the first of its tags that a reference has."""


def parse(text: str, name: str) -> list[Reference]:
    limits.check_shape(text.count("PMID-"), 1)
    return list(map(_row, Medline.parse(_lines(text))))


def _lines(text: str) -> Iterator[str]:
    """Yield the lines with a blank one before each reference and nowhere else.

    Files that were joined lack it, and an editor may have added others or taken away an indent.
    """
    for record in re.split(r"(?=PMID- \d)", text)[1:]:
        for line in filter(str.strip, record.split("\n")):
            yield line if _TAGGED.match(line) else f"      {line.strip()}"
        yield "\n"


def _row(record: Medline.Record) -> Reference:
    cells = {tag: v if isinstance(v, str) else "\n".join(v) for tag, v in record.items()}
    row = {}
    for key, tags in _COLUMNS.items():
        if tag := next(filter(cells.get, tags), None):
            row[key] = (
                " ".join(cells.pop(tag).split()) if key in (TITLE, ABSTRACT) else cells.pop(tag)
            )
    if year := re.search(r"\d{4}", cells.get("DP", "")):
        row["year"] = year[0]
    if doi := _DOI.search(f"{cells.get('AID', '')} {cells.get('LID', '')}"):
        row["doi"] = doi[1]
    return row | {f"medline_{tag.lower()}": cell for tag, cell in cells.items()}
