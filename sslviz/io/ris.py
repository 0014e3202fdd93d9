"""This module reads and writes RIS references. A repeated tag is a cell of several lines."""

import re
from collections.abc import Iterable
from typing import Any

import rispy

from sslviz.errors import InputError
from sslviz.progress import Progress
from sslviz.provenance import CONFIDENCE, LABEL, PREDICTED, SOURCE
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import cell_text, texts
from sslviz.table.table import Table, frame_of

PROSE = ("title", "primary_title", "abstract", "notes_abstract")
SHOWN = ["authors", "first_authors", "year", "publication_year", "doi", "keywords"]
SHOWN += ["journal_name", "secondary_title"]
ASREVIEW = "asreview_label"
"""ASReview keeps its decisions in the notes, as we do."""

_TAG = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \xa0]{1,2}[-–—](?:[ \xa0]|$)", re.MULTILINE)
_OUR_NOTE = re.compile(rf"({LABEL}|{SOURCE}|{CONFIDENCE}|{PREDICTED}): ?(.*)")
_THEIR_NOTE = re.compile(r"ASReview_((?:ir)?relevant)")


class _Writer(rispy.RisWriter):
    def set_header(self, count: int) -> str:
        return ""  # The numbers that it would put between references are no part of RIS.


def read_ris(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    text = _TAG.sub(r"\1  - ", re.sub("\r\n?", "\n", content.decode()))
    tags = _TAG.findall(text)
    limits.check_shape(tags.count("TY"), 1)
    mapping = _mapping(tags)
    # As lists no repeated tag is dropped, and with an end the last reference is not.
    references = rispy.loads(
        f"{text}\nER  - \n", mapping=mapping, list_tags=list(mapping), delimiter_tags_mapping={}
    )
    if not references or len(references) != tags.count("TY"):
        raise InputError(
            f"Each reference in {name} must start with a line 'TY  - ' and end with 'ER  - '. "
            "Export it again as RIS."
        )
    rows = list(map(_row, references))
    names = sorted({key: None for row in rows for key in row}, key=lambda key: "sslviz_" in key)
    limits.check_shape(len(rows), len(names))
    columns = (texts([row.get(key, "") for row in rows]) for key in names)
    roles = dict.fromkeys((key for key in names if key != LABEL), "ignored")
    roles |= dict.fromkeys(PROSE, "text") | dict.fromkeys(SHOWN, "shown")
    roles |= {} if LABEL in names else {ASREVIEW: "label"}
    return Table(name, frame_of(names, columns, len(rows)), roles=roles)


def are_references(names: Iterable[str]) -> bool:
    return any(name.lower() in PROSE for name in names)


def ris_text(rows: list[dict[str, Any]]) -> str:
    """Return rows as RIS. Columns that have no tag go into the notes, the label among them."""
    names = [name.lower() for name in next(iter(rows), ())]
    mapping = _mapping(name[4:].upper() for name in names if re.fullmatch(r"ris_[a-z]\w", name))
    tagged = set(mapping.values()) - {"end_of_reference", "unknown_tag"}
    references = []
    for row in rows:
        reference: dict[str, Any] = {}
        for name, value in row.items():
            lines, key = cell_text(value).splitlines(), name.lower()
            if key in PROSE or key not in tagged:
                lines = [" ".join(lines)] * bool(lines)
            if key not in tagged:
                key, lines = "notes", [f"{' '.join(name.split())}: {line}" for line in lines]
            if lines and name != ASREVIEW:
                reference.setdefault(key, []).extend(lines)
        references.append(reference | {mapping["TY"]: reference.get(mapping["TY"], ["JOUR"])[0]})
    return rispy.dumps(references, implementation=_Writer, mapping=mapping, list_tags=list(mapping))


def _mapping(tags: Iterable[str]) -> dict[str, str]:
    return {tag: f"ris_{tag.lower()}" for tag in tags} | rispy.TAG_KEY_MAPPING


def _row(reference: dict[str, Any]) -> dict[str, str]:
    row: dict[str, str] = {}
    notes = []
    for note in reference.get("notes", []):
        if ours := _OUR_NOTE.fullmatch(note):
            row |= dict.fromkeys((LABEL, SOURCE, CONFIDENCE), "") | row | {ours[1]: ours[2]}
            continue
        notes.append(note)
        if theirs := _THEIR_NOTE.search(note):
            row[ASREVIEW] = theirs[1]
    cells = {
        key: (" " if key in PROSE else "\n").join(filter(None, [v] if isinstance(v, str) else v))
        for key, v in (reference | {"notes": notes}).items()
        if v
    }
    return cells | row
