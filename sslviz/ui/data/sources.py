"""The three ways in which data arrives: as a file, as a folder, or by its path."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sslviz.data import Table, limits, read_table, with_embeddings
from sslviz.errors import InputError
from sslviz.progress import Progress
from sslviz.store.catalog import SUFFIX
from sslviz.ui.words import literal

KINDS = "CSV, TSV, Excel, Parquet, JSON Lines, NumPy, text with one item a line, a zip of pictures"


class Source(NamedTuple):
    name: str
    where: Path | bytes

    @property
    def is_project(self) -> bool:
        return self.name.lower().endswith(SUFFIX)

    def read(self, progress: Progress) -> Table:
        name = self.name if isinstance(self.where, bytes) else None
        return read_table(self.where, name=name, progress=progress)

    def content(self) -> bytes:
        try:
            return self.where if isinstance(self.where, bytes) else self.where.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {str(self.where)!r}: {error.strerror}.") from error


def choose(key: str, *, projects: bool = False) -> Source | None:
    """What the user has just chosen, if anything."""
    file, folder, path = st.tabs(["A file", "A folder of pictures", "By its path"])
    with file:
        kinds = f"{KINDS}, or a project file." if projects else f"{KINDS}."
        upload = _once(f"{key}-file", f"Drop a file here: {kinds}")
    with folder:
        uploads = _once(
            f"{key}-folder",
            "Choose a folder. The names of its subfolders are offered as labels. "
            "With thousands of pictures, a zip or the folder's path is quicker.",
            accept_multiple_files="directory",
        )
    form = path.form(f"{key}-path", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("The path of a file or a folder on this computer")
        sent = st.form_submit_button("Read")
    st.caption(
        f"Your data stays on this computer. The limits are {limits.MOST_BYTES / 1e9:g} GB "
        f"(unpacked), {limits.MOST_ROWS:,} rows and {limits.MOST_PICTURES:,} pictures.",
        help=f"A table has at most {limits.MOST_COLUMNS:,} columns and {limits.MOST_CELLS:,} "
        f"cells, and a picture at most {limits.MOST_PIXELS:,} pixels.",
    )
    if upload:
        return Source(upload.name, upload.getvalue())
    if uploads:
        return _zipped(uploads)
    # Windows copies a path with quotes around it.
    if sent and (bare := typed.strip().strip("\"'")):
        return Source(Path(bare).name or bare, _expanded(Path(bare)))
    return None


def choose_embeddings(table: Table, label: str) -> Table | None:
    """`table` with the embeddings that the user has just dropped, if they fit it."""
    if upload := _once("embeddings", label):
        try:
            return with_embeddings(table, read_table(upload.getvalue(), name=upload.name))
        except InputError as error:
            st.error(literal(error))
    return None


def _once(key: str, label: str, **options: Any) -> Any:
    """An upload field that hands over its file once. Only a new key empties such a field."""
    turn = st.session_state.get(f"{key}-turn", 0)
    if upload := st.file_uploader(label, key=f"{key}-{turn}", **options):
        st.session_state[f"{key}-turn"] = turn + 1
    return upload


def _zipped(uploads: Sequence[UploadedFile]) -> Source:
    """A browser sends a folder as files that are named by their paths."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for upload in uploads:
            archive.writestr(upload.name, upload.getvalue())
    folder, slash, _ = uploads[0].name.lstrip("./").partition("/")
    return Source(f"{folder if slash else 'pictures'}.zip", buffer.getvalue())


def _expanded(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:  # It starts with a tilde, but names no user.
        return path
