"""This module draws the ways to bring data, and the choices for a file that is ambiguous."""

import io
import warnings
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sslviz.data import ReadOptions, Table, read_table, with_embeddings
from sslviz.errors import InputError
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.store.catalog import SUFFIX
from sslviz.table import limits
from sslviz.ui import access
from sslviz.ui.data.import_flow import bound
from sslviz.ui.words import literal

KINDS = (
    "CSV, TSV, Excel, Parquet, JSON, NumPy, RIS, MEDLINE, BibTeX, lines of text, a recording, "
    "a zip of pictures, sound or texts"
)


class Source(NamedTuple):
    name: str
    where: Path | bytes
    options: ReadOptions = ReadOptions()

    @property
    def is_project(self) -> bool:
        return self.name.lower().endswith(SUFFIX)

    def read(self, progress: Progress) -> Table:
        name = self.name if isinstance(self.where, bytes) else None
        return read_table(self.where, name=name, options=self.options, progress=progress)

    def content(self) -> bytes:
        try:
            return self.where if isinstance(self.where, bytes) else self.where.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {str(self.where)!r}: {error.strerror}.") from error


def choose(key: str, *, projects: bool = False) -> Source | None:
    """Draw the ways to bring data, and return what the user has just chosen, if anything."""
    ways = ["A file", "A folder", "Paste", *([] if limits.CONFINED else ["By path"])]
    file, folder, paste, *by_path = st.tabs(ways)
    with file:
        kinds = f"{KINDS}, or a project file." if projects else f"{KINDS}."
        label = f"Drop a file here, or several to be joined: {kinds}"
        dropped = upload_once(f"{key}-file", label, accept_multiple_files=True)
    with folder:
        uploads = upload_once(
            f"{key}-folder",
            "Choose a folder of pictures, recordings or text files. Its subfolders are offered "
            "as labels. With thousands of files, a zip is quicker.",
            accept_multiple_files="directory",
        )
    with paste.form(f"{key}-paste", border=False):
        pasted = st.text_area("Paste a table, or one text on each line")
        is_pasted = st.form_submit_button("Read this")
    path = _typed_path(by_path[0].form(f"{key}-path", border=False)) if by_path else None
    place = "in your own sandbox" if limits.CONFINED else "on this computer"
    st.caption(
        f"Your data stays {place}. It may have up to {limits.most().rows:,} rows, "
        f"{limits.most().pictures:,} pictures or {limits.sound_in_words()} of sound, "
        f"and take up to {limits.size_in_words(limits.most().bytes)} when unpacked.",
        help=f"A table has at most {limits.most().columns:,} columns and {limits.most().cells:,} "
        f"cells, and a picture at most {limits.most().pixels:,} pixels.",
    )
    if len(dropped) == 1:
        return Source(dropped[0].name, dropped[0].getvalue())
    if dropped or uploads:
        return _zipped(dropped or uploads)
    if is_pasted and pasted.strip():
        return Source("pasted.txt", pasted.encode())
    return Source(path.name or str(path), path) if path else None


def edit_reading(source: Source, table: Table, read_again: Callable[[Source], None]) -> None:
    """Draw a control for each thing that was assumed in reading `table`."""

    def answer(option: str, value: Any) -> None:
        # Another sheet, or lines taken another way, have first rows of their own.
        anew = ReadOptions(encoding=source.options.encoding)
        kept = anew if option in ("sheet", "lines") else source.options
        read_again(source._replace(options=replace(kept, **{option: value})))

    with st.container(horizontal=True):
        for option, question, answers, taken in table.assumptions:
            st.selectbox(
                literal(question),
                format_func=answers.__getitem__,
                width=340,
                **bound(f"reading-{option}", taken, partial(answer, option), among=answers),
            )


def choose_embeddings(table: Table, label: str) -> Table | None:
    """Return `table` with the embeddings that the user has just dropped, if they fit it."""
    if upload := upload_once("embeddings", label):
        try:
            return with_embeddings(table, read_table(upload.getvalue(), name=upload.name))
        except InputError as error:
            st.error(literal(error))
    return None


def upload_once(key: str, label: str, **options: Any) -> Any:
    """Draw an upload field that hands over its file once, and keeps no copy.

    Only a new key empties such a field, and Streamlit would hold the bytes until the visit ends.
    """
    turn = st.session_state.get(f"{key}-turn", 0)
    if upload := st.file_uploader(label, key=f"{key}-{turn}", **options):
        st.session_state[f"{key}-turn"] = turn + 1
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)
    return upload


def _typed_path(form: DeltaGenerator) -> Path | None:
    with form.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("The path of a file or a folder on this computer")
        is_sent = st.form_submit_button("Read")
    return access.server_path(typed) if is_sent and typed.strip("\"' ") else None


def _zipped(uploads: Sequence[UploadedFile]) -> Source:
    """Zip several files, or a folder, which a browser sends as files named by their paths."""
    buffer = io.BytesIO()
    # Two databases may give their files one name, which a zip allows.
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings(action="ignore"):
        for upload in uploads:
            archive.writestr(upload.name, upload.getvalue())
    folder, slash, _ = uploads[0].name.lstrip("./").partition("/")
    return Source(f"{folder if slash else counted(len(uploads), 'file')}.zip", buffer.getvalue())
