"""This module writes a frame as a file, with nothing lost and nothing made a formula."""

import csv
import io
import itertools
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sslviz.errors import InputError, check_choice
from sslviz.io import class_folders, label_studio
from sslviz.io.exact_numbers import with_exact_numbers
from sslviz.io.excel_writer import check_fits_excel, workbook_bytes
from sslviz.io.exports import exported_fields, label_columns, with_joined_tags
from sslviz.io.guard import guarded
from sslviz.io.media_columns import named_medium
from sslviz.io.references import ris, screening
from sslviz.io.references.columns import are_references
from sslviz.io.saving import check_place, replacing
from sslviz.phrases import counted
from sslviz.provenance import DECIDED, LABEL, PARTIAL, SOURCE, field_column
from sslviz.table.cells import as_json, as_text, cell_text, texts
from sslviz.table.media import PICTURES, SOUNDS
from sslviz.table.numerals import decimal_mark
from sslviz.table.table import Table

WRITE_SUFFIXES = (".csv", ".xlsx", ".parquet", ".jsonl", ".json", ".ris", ".zip")
WRITE_FORMATS = {suffix[1:]: suffix for suffix in WRITE_SUFFIXES}
WRITE_FORMATS |= {"excel-csv": ".csv", "label-studio": ".json"}
"""This maps each format to the suffix of its files."""
UNTYPED = (".csv", ".tsv", ".txt")
"""In these files, a number is text like any other."""
WITH_LISTS = ("parquet", "jsonl", "json", "label-studio")
"""The other formats join a row's tags into one text."""
CELLS_AT_ONCE = 500_000

Controls = Mapping[str | None, str]
"""By field, as `field_column` takes it, this is the name of its control in Label Studio."""

_encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode


def table_bytes(
    frame: pd.DataFrame, kind: str, *, table: Table | None = None, controls: Controls | None = None
) -> bytes:
    """Return the file that `write_table` would write. `kind` is a format or a suffix."""
    buffer = io.BytesIO()
    try:
        _write(frame, buffer, _known(kind), table, controls)
    except OSError as error:
        raise InputError(f"Cannot make the file: {error.strerror or error}.") from error
    return buffer.getvalue()


def write_table(
    frame: pd.DataFrame,
    path: Path,
    *,
    kind: str | None = None,
    table: Table | None = None,
    controls: Controls | None = None,
) -> list[str]:
    """Write in the format `kind`, or the suffix's. A failure leaves an earlier file as it was.

    `table` is where the rows in the frame's index came from. It has their pictures, and knows
    whether a text may be a number. Return notes about the file.
    """
    kind = check_destination(path, kind)
    if kind == "json" and {label_studio.CONTROL, label_studio.REST} & set(frame):
        kind = "label-studio"
    with replacing(path) as file:
        return _write(frame, file, kind, table, controls) + format_notes(frame, kind)


def check_destination(path: Path, kind: str | None = None) -> str:
    """Return the format. Refuse a path that `write_table` would, before any work is done."""
    if kind is not None:
        check_choice("format", kind, WRITE_FORMATS)
    kind = kind or _known(path.suffix)
    check_place(path)
    return kind


def formats_for(table: Table) -> list[str]:
    """Return the formats in which the table's rows can be written."""
    fits = {"zip": table.media is not None, "ris": are_references(table.frame)}
    return [kind for kind in WRITE_FORMATS if fits.get(kind, True)]


def format_notes(frame: pd.DataFrame, kind: str) -> list[str]:
    """Say so if a file of this format would put an apostrophe before cells, or hide labels."""
    frame = frame if kind in WITH_LISTS else with_joined_tags(frame)
    if kind == "ris" and LABEL in frame:
        return screening.unknown_to_asreview(as_text(frame[LABEL]))
    if kind == "label-studio":
        return _partly_given(frame)
    if kind not in ("csv", "excel-csv", "zip"):
        return []
    cells = (as_text(column) for _, column in frame.items() if column.dtype.kind not in "iufb")
    for text in itertools.chain([texts(list(map(str, frame.columns)))], cells):
        if len(changed := text[guarded(text) != text]):
            example = changed.iloc[0][:30]
            return [
                f"Cells that begin with =, +, - or @, such as {example!r}, get an apostrophe in "
                "front, so that a spreadsheet does not run them as formulas. Excel, Parquet and "
                "JSON files keep them as they are."
            ]
    return []


def _partly_given(frame: pd.DataFrame) -> list[str]:
    sources = frame[[field_column(SOURCE, field) for field in exported_fields(frame)]]
    rows = int(sources.isin([PARTIAL]).any(axis=1).sum())
    note = (
        f"Only some tags are given in {counted(rows, 'row')}. An annotation would decide all, so "
        f"such a task has a prediction, and its meta lists the given tags under {DECIDED!r}."
    )
    return [note] * bool(rows)


def _known(suffix: str) -> str:
    kind = suffix.lower().removeprefix(".")
    if kind not in WRITE_FORMATS:
        raise InputError(
            f"Cannot write a file ending in {suffix!r}. Use one of {', '.join(WRITE_SUFFIXES)}."
        )
    return kind


def _write(
    frame: pd.DataFrame, file: IO[bytes], kind: str, table: Table | None, controls: Controls | None
) -> list[str]:
    frame = frame if kind in WITH_LISTS else with_joined_tags(frame)
    if kind == "zip":
        return _write_class_folders(frame, file, table)
    if kind == "label-studio":
        _write_tasks(frame, file, controls or {})
        return []
    write, has_types = _WRITERS[kind]
    if has_types and (table is None or table.name.lower().endswith(UNTYPED)):
        frame, decimal = frame.copy(deep=False), decimal_mark(frame)
        for name in frame.columns.drop(label_columns(frame)):
            frame[name] = with_exact_numbers(frame[name], decimal)
    write(frame, file)
    return []


def _blocks(frame: pd.DataFrame) -> Iterator[list[pd.Series]]:
    """Yield the columns of a few rows at a time, since cells are large as Python objects."""
    step = max(1, CELLS_AT_ONCE // max(1, frame.shape[1]))
    for start in range(0, len(frame), step):
        yield [column for _, column in frame.iloc[start : start + step].items()]


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for block in _blocks(frame):
        yield from zip(*map(_values, block), strict=True)


def _values(column: pd.Series) -> list[Any]:
    """Return Python values, with None in the gaps."""
    if column.dtype == object:
        return [None if cell_text(v) == "" and v != "" else v for v in column.where(column.notna())]
    return pa.array(column, from_pandas=True).to_pylist()


def _records(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    names = list(map(str, frame.columns))
    return (dict(zip(names, map(as_json, row), strict=True)) for row in _rows(frame))


def _write_csv(frame: pd.DataFrame, file: IO[bytes], encoding: str = "utf-8") -> None:
    text = io.TextIOWrapper(file, encoding, newline="")
    writer = csv.writer(text)
    writer.writerow(guarded(texts(list(map(str, frame.columns)))))
    for block in _blocks(frame):
        writer.writerows(zip(*(guarded(as_text(cells)).tolist() for cells in block), strict=True))
    text.detach()


def _write_json_lines(frame: pd.DataFrame, file: IO[bytes]) -> None:
    file.writelines(f"{_encode(record)}\n".encode() for record in _records(frame))


def _write_array(items: Iterable[Any], file: IO[bytes]) -> None:
    file.write(b"[")
    file.writelines(f"{',' * bool(at)}\n{_encode(item)}".encode() for at, item in enumerate(items))
    file.write(b"\n]\n")


def _write_tasks(frame: pd.DataFrame, file: IO[bytes], named_controls: Controls) -> None:
    head = frame.head(20)
    named = [named_medium(cells) for _, cells in head.items()]
    shown = "image" if PICTURES in named else "audio" if SOUNDS in named else "text"
    controls: dict[str | None, str] = {}
    # The first field comes last, since only its control may have to give way.
    for field in [*exported_fields(frame)[1:], None]:
        name = named_controls.get(field) or field or label_studio.control_of_labels(frame)
        while name in controls.values():
            name += "_"
        controls[field] = name
    controls = {None: controls.pop(None), **controls}
    _write_array(label_studio.as_tasks(_records(frame), shown, controls), file)


def _write_parquet(frame: pd.DataFrame, file: IO[bytes]) -> None:
    """Write Parquet, which gives each column one type, so a column of mixed types becomes text."""
    columns = [
        pa.array(as_text(cells).where(cells.notna()) if cells.dtype == object else cells)
        for _, cells in frame.items()
    ]
    pq.write_table(pa.table(columns, names=list(map(str, frame.columns))), file)


def _write_excel(frame: pd.DataFrame, file: IO[bytes]) -> None:
    check_fits_excel(frame)
    file.write(workbook_bytes(list(map(str, frame.columns)), _rows(frame)))


def _write_ris(frame: pd.DataFrame, file: IO[bytes]) -> None:
    if not are_references(frame):
        raise InputError("RIS is for references, with a column title or abstract. Use CSV.")
    file.write(ris.ris_text(list(_records(frame))).encode())


def _write_class_folders(frame: pd.DataFrame, file: IO[bytes], table: Table | None) -> list[str]:
    if table is None or table.media is None:
        raise InputError("A zip holds pictures or clips in class folders. These are none. Use CSV.")
    with zipfile.ZipFile(file, "w") as archive:
        listing = class_folders.write_media(frame, table, archive)
        archive.writestr(class_folders.LISTING, table_bytes(listing, "csv"), zipfile.ZIP_DEFLATED)
    copies, medium = listing[class_folders.copy_column(table)].value_counts(), table.medium
    originals = counted(copies.get(class_folders.ORIGINAL, 0), f"original {medium.noun}")
    notes = [f"Copied {originals}."]
    if stored := copies.get(class_folders.STORED):
        notes.append(
            f"For {counted(stored, medium.noun)} no such original was found, so the zip "
            f"has the project's copy, {medium.quality}. See labels.csv."
        )
    return notes


_WRITERS: dict[str, tuple[Callable[[pd.DataFrame, IO[bytes]], None], bool]] = {
    "csv": (_write_csv, False),
    "excel-csv": (partial(_write_csv, encoding="utf-8-sig"), False),
    "xlsx": (_write_excel, True),
    "parquet": (_write_parquet, True),
    "jsonl": (_write_json_lines, True),
    "json": (lambda frame, file: _write_array(_records(frame), file), True),
    "ris": (_write_ris, False),
}
"""This gives each format's writer, and whether the format tells numbers from text."""
