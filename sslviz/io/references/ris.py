"""This module reads and writes RIS references. A repeated tag is a cell of several lines."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import rispy

from sslviz.errors import InputError
from sslviz.io.references import screening
from sslviz.io.references.columns import OTHER_NAMES, PROSE, Reference
from sslviz.provenance import CONFIDENCE, FIELD_COLUMNS, LABEL, SOURCE, field_column
from sslviz.table import limits
from sslviz.table.cells import cell_text

_LINE = r"[ \t]*([A-Z][A-Z0-9])[ \xa0]{1,2}[-–—](?:[ \xa0](.*))?"
START = re.compile(rf"^(?=[ \t]*TY){_LINE}\n+{_LINE}$", re.MULTILINE)
_TAGGED = re.compile(_LINE)
_STRICT = re.compile(r"\w\w\s\s")
_JOINED = re.compile(r"^(ER  - ?)(?=TY  - )", re.MULTILINE)
_WRAPPED_TAGS = ("TI", "T1", "AB", "N2")
"""The texts under these tags are long enough to run over several lines."""
_OUR_NOTE = re.compile(rf"({'|'.join(FIELD_COLUMNS)})(?:_(.+?))?: ?(.*)")


class _Writer(rispy.RisWriter):
    def set_header(self, count: int) -> str:
        return ""  # The numbers that it would put between references are no part of RIS.


def parse(text: str, name: str) -> list[Reference]:
    lines = list(_strict_lines(_JOINED.sub("\\1\n", text), name))
    tags = [line[:2] for line in lines if not line.startswith(" ")]
    limits.check_shape(tags.count("TY"), 1)
    mapping = _mapping(tags)
    # As lists no repeated tag is dropped, and with an end the last reference is not.
    references = rispy.loads(
        "\n".join([*lines, "ER  - "]),
        mapping=mapping,
        list_tags=list(mapping),
        delimiter_tags_mapping={},
    )
    return list(map(_row, references))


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
            if lines and name not in screening.FROM_NOTES:
                reference.setdefault(key, []).extend(lines)
        for key, other in OTHER_NAMES.items():
            if reference.get(key) == reference.get(other):  # It goes out under the tag it came in.
                reference.pop(key, None)
        if LABEL in row:
            notes = reference.get("notes", [])
            reference["notes"] = screening.notes_for_asreview(notes, row[LABEL], row.get(SOURCE))
        references.append(reference | {mapping["TY"]: reference.get(mapping["TY"], ["JOUR"])[0]})
    return rispy.dumps(references, implementation=_Writer, mapping=mapping, list_tags=list(mapping))


def _strict_lines(text: str, name: str) -> Iterator[str]:
    """Yield the lines of the references, with tags as the format spells them and others indented.

    Some programs write a tag with one space or another dash. But a wrapped abstract can look the
    same, as in `ER - positive tumours`, so there such a line is text if the reference began
    with a strict tag.
    """
    last, is_strict = "ER", True
    for number, line in enumerate(text.split("\n"), 1):
        tag, value = found.groups("") if (found := _TAGGED.fullmatch(line)) else ("", "")
        is_loose = is_strict and not _STRICT.match(line) and tag not in _WRAPPED_TAGS
        if value.strip() and last in _WRAPPED_TAGS and (is_loose or tag == "ER"):
            tag = ""
        if tag and (tag == "TY") != (last == "ER") and tag != "ER":
            raise InputError(
                f"Each reference in {name} must start with a line 'TY  - ' and end with 'ER  - ', "
                f"and one of these is missing above line {number:,}. Export it again as RIS."
            )
        if tag == "TY":
            is_strict = bool(_STRICT.match(line))
        if tag:
            last = tag
            yield f"{tag}  - {value}"
        elif last != "ER":
            yield f"      {line}"


def _mapping(tags: Iterable[str]) -> dict[str, str]:
    return {tag: f"ris_{tag.lower()}" for tag in tags} | rispy.TAG_KEY_MAPPING


def _row(reference: dict[str, Any]) -> Reference:
    row: Reference = {}
    notes = []
    for note in reference.get("notes", []):
        if ours := _OUR_NOTE.fullmatch(note):
            column, field, cell = ours.groups()
            blanks = {field_column(name, field): "" for name in (LABEL, SOURCE, CONFIDENCE)}
            row |= blanks | row | {field_column(column, field): cell}
        else:
            notes.append(note)
    cells = {
        key: (" " if key in PROSE else "\n").join(filter(None, [v] if isinstance(v, str) else v))
        for key, v in (reference | {"notes": notes}).items()
        if v
    }
    return cells | row
