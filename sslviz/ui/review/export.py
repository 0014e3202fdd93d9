"""This view downloads the rows with their labels."""

from collections.abc import Callable, Sequence

import streamlit as st

from sslviz.data import WRITE_FORMATS, Table, table_bytes
from sslviz.errors import InputError
from sslviz.io.class_folders import find_originals
from sslviz.io.excel_writer import check_fits_excel
from sslviz.io.write import formats_for
from sslviz.log import Labeling
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.project.export import Selection, export_frame, with_answers
from sslviz.provenance import PREFIX
from sslviz.table import thumbnails
from sslviz.table.cells import as_text
from sslviz.ui import layout
from sslviz.ui.review.filters import ask_selection
from sslviz.ui.review.proof import show_claim

FORMATS = {
    "csv": "CSV",
    "excel-csv": "CSV for Excel",
    "xlsx": "Excel",
    "parquet": "Parquet",
    "jsonl": "JSON Lines",
    "label-studio": "Label Studio",
    "ris": "RIS",
    "zip": "Class folders",
}
ABOUT = {
    "excel-csv": "With the mark by which Excel knows UTF-8, so that accents come out right.",
    "label-studio": "Tasks, with given labels as annotations and inferred ones as predictions.",
    "ris": "The label, its source and its confidence are in each reference's notes.",
}
MOST_ZIP_BYTES = 2_000_000_000
"""A download is made in memory, and the command writes to the disk."""
PREVIEW_ROWS, PREVIEW_COLUMNS, LONGEST_CELL = 10, 12, 500


def show(project: Project) -> None:
    seen = project.snapshot()
    dataset, predictions = seen.dataset, seen.predictions()
    controls, preview = layout.sides()
    with controls:
        kinds = [kind for kind in formats_for(dataset.table) if kind in FORMATS]
        kinds.sort(key=list(FORMATS).index)
        kind = st.radio("Format", kinds, format_func=FORMATS.__getitem__, horizontal=True)
        about = st.empty()
        selection = ask_selection(seen.state, f"export-{project.id}")
        chosen = predictions[selection(seen.state).of(predictions)]
        answers = len(seen.state.people) > 1 and st.checkbox("With each person's answer")
        if answers:
            chosen = with_answers(chosen, seen.state)
        if kind == "xlsx":
            check_fits_excel(export_frame(dataset, chosen))
        if said := _about_zip(dataset.table, chosen.index) if kind == "zip" else ABOUT.get(kind):
            about.caption(said)
        layout.download(
            f"Download {counted(len(chosen), 'row')}",
            lambda: _file(project, selection, kind, answers),
            f"{project.name} labeled{WRITE_FORMATS[kind]}",
            type="primary",
            disabled=chosen.empty,
        )
    with preview:
        for claim in seen.goals.claims():
            show_claim(claim)
        st.markdown(
            "Your rows keep their order and their columns, and gain four: the label, where it "
            "came from, the confidence of an inferred one, and the prediction, by which your later "
            "edits can be told."
        )
        head = export_frame(dataset, chosen.head(PREVIEW_ROWS))
        ours = head.columns.str.startswith(PREFIX)
        head = head[[*head.columns[ours], *head.columns[~ours][:PREVIEW_COLUMNS]]]
        cells = {name: as_text(column).str[:LONGEST_CELL] for name, column in head.items()}
        st.dataframe(cells, hide_index=True, placeholder="")
        st.caption("The first rows. The new columns come first here, and last in the file.")


def _about_zip(table: Table, rows: Sequence[int]) -> str:
    found, size = find_originals(table, rows)
    if size > MOST_ZIP_BYTES:
        raise InputError(
            f"These pictures take {size / 1e9:,.1f} GB, too much for a download. "
            "Run: sslviz export PROJECT -o pictures.zip"
        )
    copies = f"the project's copies, of {thumbnails.SIDE} pixels at most"
    if found == len(rows):
        holds = "It holds the original files, unless they have changed since."
    elif found:
        holds = f"It holds {counted(found, 'original file')}. The others are {copies}."
    else:
        holds = f"The originals were uploaded or have moved, so it holds {copies}."
    return f"A zip with a folder for each class, and labels.csv. {holds}"


def _file(
    project: Project, selection: Callable[[Labeling], Selection], kind: str, answers: bool
) -> bytes:
    """Make it at the click, from the project as it then is."""
    now = project.settled()
    predictions = now.predictions()
    chosen = predictions[selection(now.state).of(predictions)]
    if answers:
        chosen = with_answers(chosen, now.state)
    return table_bytes(export_frame(now.dataset, chosen), kind, table=now.dataset.table)
