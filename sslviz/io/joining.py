"""This module joins several files of rows into one table, such as the results of two searches."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from pathlib import PurePosixPath

from sslviz.errors import InputError
from sslviz.io import references
from sslviz.io.compression import inner_name
from sslviz.io.file import File
from sslviz.io.files import TABLE_SUFFIXES, TEXT_SUFFIXES, is_hidden
from sslviz.io.references.columns import are_papers, roles_of
from sslviz.phrases import counted, listed
from sslviz.progress import Progress
from sslviz.table import clips, limits, thumbnails
from sslviz.table.cells import texts
from sslviz.table.table import Table

SOURCE = "source_file"
"""This column says which file each row came from."""
MOST_STRAYS = 3
"""A folder of references may also hold this many notes or screenshots."""
_ROWS = (*TABLE_SUFFIXES, ".ndjson", ".xlsm", ".xls", ".parquet", *references.SUFFIXES)
_ITEMS = (*thumbnails.SUFFIXES, *clips.SUFFIXES, *TEXT_SUFFIXES)


def files_of_rows(files: list[File]) -> list[File]:
    """Return the files to be joined, or none if each file is an item, as a picture is."""
    rows, items, has_references = [], [], False
    for file in sorted((f for f in files if not is_hidden(f.path)), key=lambda f: f.path):
        suffix = PurePosixPath(inner_name(file.path)).suffix.lower()
        if suffix in references.SUFFIXES or (suffix == ".txt" and _starts_references(file)):
            rows.append(file)
            has_references = True
        elif suffix in _ROWS:
            rows.append(file)
        elif suffix in _ITEMS:
            items.append(suffix)
        if len(items) > MOST_STRAYS:
            return []
    is_one_note = len(items) <= 1 and set(items) <= set(TEXT_SUFFIXES)
    return rows if has_references or is_one_note else []


def joined(
    chosen: list[File],
    files: list[File],
    name: str,
    read: Callable[[bytes, str], Table],
    progress: Progress,
) -> Table:
    """Read the `chosen` among `files`. They must all be references, or have the same columns."""
    tables: list[Table] = []
    size = rows = 0
    for done, file in enumerate(chosen):
        progress(done / len(chosen), "Reading the files")
        if (content := file.read()) is None:
            raise InputError(f"Cannot read {file.path!r} in {name}. Save it again.")
        tables.append(table := read(content, file.path))
        size += int(table.frame.memory_usage().sum())
        limits.check_bytes(size, f"The files in {name} take")
        limits.check_shape(rows := rows + len(table), table.frame.shape[1])
    whole = replace(tables[0], name=name) if len(tables) == 1 else _stacked(tables, name)
    if others := sorted(
        {f.path for f in files if not is_hidden(f.path)} - {f.path for f in chosen}
    ):
        note = f"Left out {counted(len(others), 'file')} of another kind: {listed(others)}."
        whole = replace(whole, notes=(*whole.notes, note))
    return whole


def _stacked(tables: list[Table], name: str) -> Table:
    first, are_searches = tables[0], all(are_papers(table.frame) for table in tables)
    for table in () if are_searches else tables:
        if odd := set(map(str.casefold, first.frame)) ^ set(map(str.casefold, table.frame)):
            raise InputError(
                f"Only one of {first.name} and {table.name} has the column {min(odd)!r}, so they "
                "cannot be joined. Choose one file, or give them the same columns."
            )
    frame = reduce(Table.followed_by, tables).frame
    if SOURCE not in frame:
        frame[SOURCE] = texts([table.name for table in tables for _ in range(len(table))])
    limits.check_shape(*frame.shape)
    roles = {key: role for table in tables for key, role in table.roles.items()}
    if are_searches:  # What only one database gives would tell the databases apart.
        shared = set.intersection(*({key.casefold() for key in t.frame} for t in tables))
        roles |= roles_of(key for key in frame if key.casefold() not in shared)
    sizes = ", ".join(f"{len(table):,} from {table.name}" for table in tables[:8])
    notes = [f"Joined the rows of {len(tables):,} files: {sizes}{' and more' * (len(tables) > 8)}."]
    notes += [f"{table.name}: {note}" for table in tables for note in table.notes][:20]
    assumptions = {each.option: each for table in tables[::-1] for each in table.assumptions}
    return Table(
        name,
        frame,
        notes=tuple(notes),
        roles=roles | {SOURCE: "ignored"},
        assumptions=tuple(assumptions.values()),
        class_names=first.class_names,
    )


def _starts_references(file: File) -> bool:
    """Look for the tags of references, which are in ASCII whatever the file's encoding."""
    head = (file.read() or b"")[: 2 * references.HEAD].replace(b"\0", b"")
    return references.parser_of(head.decode("ascii", "ignore")) is not None
