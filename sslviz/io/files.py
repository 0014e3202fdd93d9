"""This module reads a folder or a zip, with a picture, a recording or a text in each file."""

import os
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd

from sslviz import provenance
from sslviz.errors import InputError
from sslviz.io.archive import member_name, open_archive
from sslviz.io.decoding import decode, encoding_notes, readable
from sslviz.io.edited_exports import ExportedField
from sslviz.io.exports import is_export
from sslviz.io.file import File
from sslviz.io.folder_labels import FILE, LABEL, with_folder_labels
from sslviz.io.sounds import with_sounds
from sslviz.phrases import counted, listed
from sslviz.progress import Progress
from sslviz.table import clips, limits, thumbnails
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import as_text, texts, trimmed
from sslviz.table.class_names import means_no_label
from sslviz.table.originals import Original
from sslviz.table.table import Table, frame_of

TEXT_SUFFIXES = (".txt", ".md")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")

ReadTable = Callable[[bytes, str], Table]


def files_in_folder(folder: Path, progress: Progress) -> list[File]:
    files = []
    for parent, subfolders, names in os.walk(folder):
        progress(0.0, "Looking for files")
        subfolders[:] = [sub for sub in subfolders if not sub.startswith(".")]
        for path in filter(Path.is_file, (Path(parent, file) for file in names)):
            within = "/".join(map(readable, path.relative_to(folder).parts))
            files.append(File.on_disk(within, path))
        limits.check_count(len(files), 2 * limits.most().pictures, "files")
    return files


def files_in_zip(file: IO[bytes], name: str, place: Path | None) -> list[File]:
    archive = open_archive(file, name)
    entries = (entry for entry in archive.infolist() if not entry.is_dir())
    return [File(member_name(e), partial(archive.open, e), place, e.filename) for e in entries]


def read_file(path: Path) -> bytes:
    with File.on_disk(path.name, path).open() as file:
        return file.read()


def read_files(
    files: list[File], name: str, options: ReadOptions, progress: Progress, read_table: ReadTable
) -> Table:
    """Make a row of each picture, clip or text. A table among the files may describe them."""
    files = [replace(file, path=unicodedata.normalize("NFC", file.path)) for file in files]
    files = sorted((file for file in files if not is_hidden(file.path)), key=lambda f: f.path)
    pictures, sounds, documents, tables = (
        [file for file in files if file.path.lower().endswith(suffixes)]
        for suffixes in (thumbnails.SUFFIXES, clips.SUFFIXES, TEXT_SUFFIXES, TABLE_SUFFIXES)
    )
    # Pictures and recordings often come with a text file each, and texts with a stray picture.
    # Recordings may come with a spectrogram or a cover each.
    has_sound = False
    if len(documents) > max(1, 10 * len(pictures), 10 * len(sounds)):
        used, table = documents, _texts(documents, name, options, progress)
    elif has_sound := 2 * len(sounds) > len(pictures):
        used, table = sounds, Table(name, pd.DataFrame({FILE: texts([f.path for f in sounds])}))
    else:
        used, table = pictures, _pictures(pictures, name, progress)
    if not len(table):
        inner = f" To read {tables[0].path!r}, choose that file itself." if tables else ""
        raise InputError(
            f"{name} holds no picture that can be read, no sound and no texts. Use "
            f"{', '.join(thumbnails.FORMATS)}, {', '.join(clips.FORMATS).upper()}, "
            f"or a .txt file for each text.{inner}"
        )
    table = with_folder_labels(table, options.folder_level)
    if len(tables) == 1 and (described := _described(table, tables[0], read_table)):
        used, table = used + tables, described
    if others := sorted({file.path for file in files} - {file.path for file in used}):
        note = f"Left out {counted(len(others), 'file')} of another kind: {listed(others)}."
        table = replace(table, notes=(*table.notes, note))
    return with_sounds(table, sounds, options, progress) if has_sound else table


def read_pictures(
    files: list[File | None], progress: Progress
) -> tuple[list[bytes | None], list[Original | None]]:
    """Return the thumbnails, with None for those that cannot be read, and where each came from."""
    limits.check_count(len(files), limits.most().pictures, "pictures")
    pictures: list[bytes | None] = [None] * len(files)
    originals: list[Original | None] = [None] * len(files)
    for row, file in enumerate(files):
        progress(row / len(files), "Reading pictures")
        if file and (content := file.read()):
            pictures[row] = thumbnails.thumbnail(content, file.path, len(files))
            if file.place and pictures[row]:
                originals[row] = Original.of(content, file.place, file.member)
    scaled = thumbnails.on_one_scale([picture or b"" for picture in pictures])
    return [picture or None for picture in scaled], originals


def _pictures(files: list[File], name: str, progress: Progress) -> Table:
    pictures, originals = read_pictures(list(files), progress)
    rows = [row for row, picture in enumerate(pictures) if picture]
    broken = [file.path for file, picture in zip(files, pictures, strict=True) if not picture]
    note = f"Left out {counted(len(broken), 'damaged picture')}: {listed(broken)}."
    return Table(
        name,
        pd.DataFrame({FILE: texts([files[row].path for row in rows])}),
        media=list(filter(None, pictures)),
        originals=[originals[row] for row in rows],
        notes=(note,) * bool(broken),
    )


def _texts(files: list[File], name: str, options: ReadOptions, progress: Progress) -> Table:
    limits.check_count(len(files), limits.most().pictures, "text files")
    rows, broken, size = [], [], 0
    assumptions: tuple[Assumption, ...] = ()
    for done, file in enumerate(files):
        progress(done / len(files), "Reading texts")
        content = file.read()
        limits.check_bytes(size := size + len(content or b""), f"The texts in {name} take")
        limits.check_cell(len(content or b""), repr(file.path))
        try:
            if content is None:
                raise InputError(file.path)
            text, assumed = decode(content, file.path, options.encoding, may_be_empty=True)
        except InputError:
            if content is not None and options.encoding is not None:
                raise
            broken.append(file.path)
        else:
            rows.append((file.path, text.replace("\r\n", "\n").strip()))
            assumptions = assumptions or assumed
    notes = (f"Left out {counted(len(broken), 'file')} with no text: {listed(broken)}.",)
    frame = frame_of([FILE, "text"], (texts([row[i] for row in rows]) for i in (0, 1)), len(rows))
    return Table(
        name,
        frame,
        notes=encoding_notes(assumptions) + notes * bool(broken),
        roles={"text": "text"},
        assumptions=assumptions,
    )


def is_hidden(path: str) -> bool:
    parts = [part for part in PurePosixPath(path).parts if part != ".."]
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db") for part in parts)


def _described(table: Table, file: File, read_table: ReadTable) -> Table | None:
    """Add the columns of a table that names the files, such as an export's or one with labels."""
    try:
        about = read_table(file.read() or b"", file.path).frame
    except InputError:
        return None
    if LABEL in table.frame and not is_export(about):
        return None
    paths = table.frame[FILE]
    for ending in (r"[^/]*$", r"([^/]*/)?[^/]*$"):  # A name may need its folder to be told apart.
        ours = pd.Index(paths.str.extract(f"({ending})")[0])
        for name in about if ours.is_unique else ():
            theirs = trimmed(about[name]).str.replace("\\", "/").str.normalize("NFC")
            keys = theirs.str.extract(f"({ending})")[0]
            if keys.is_unique and keys.isin(ours).mean() >= 0.5:
                rows = pd.Index(keys).get_indexer(ours)
                joined = about.assign(**{name: theirs}).reindex(rows).reset_index(drop=True)
                return _joined(table, joined.pop(name), joined, file.path)
    return None


def _joined(table: Table, listed_paths: pd.Series, about: pd.DataFrame, name: str) -> Table:
    own = table.frame
    if is_export(about) and LABEL in own:  # Moving a file edits its label.
        was = as_text(listed_paths).str.extract(r"([^/]*)/[^/]*$")[0]
        labels, moved = as_text(about[provenance.LABEL]), own[LABEL] != was
        names = dict.fromkeys(filter(means_no_label, own[LABEL]), "") | dict(
            zip(was, labels, strict=True)
        )
        if moved.any():
            about[provenance.PREDICTED] = texts(ExportedField(about, None, tags=False).predicted)
            about[provenance.LABEL] = labels.mask(
                moved, texts([names.get(f, f) for f in own[LABEL]])
            )
        own = own.drop(columns=LABEL)
    columns = [*own.items(), *about.items()]
    frame = frame_of((str(n) for n, _ in columns), (cells for _, cells in columns), len(own))
    notes = (*table.notes, f"Took the columns of {name!r}, which names the files.")
    assumed = tuple(each for each in table.assumptions if each.option == "encoding")
    return replace(table, frame=frame, notes=notes, assumptions=assumed, in_folders=False)
