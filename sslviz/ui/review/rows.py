"""Every row, to search and correct: a table, or a gallery of pictures."""

from collections.abc import Hashable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.project.audit import hidden_rows
from sslviz.project.edits import CORRECTED
from sslviz.project.selection import search
from sslviz.ui.review.filters import SOURCES, ask_selection
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

TABLE_ROWS, GALLERY_ROWS, GALLERY_COLUMNS = 200, 21, 7


def show(project: Project) -> None:
    with project.lock:
        dataset, predictions, hidden = project.dataset, project.predictions(), hidden_rows(project)
    controls, shown = st.columns([1, 4], gap="medium")
    with controls:
        query = st.text_input("Search", placeholder="Words, or #12 for row 12")
        chosen = ask_selection(project, "rows").of(predictions) & search(dataset, query) & ~hidden
        rows = np.flatnonzero(chosen)
        if st.toggle("Least sure first"):
            rows = rows[np.argsort(predictions["confidence"].to_numpy()[rows], kind="stable")]
        if st.button("Undo the last change", disabled=not project.loop.ledger.done):
            project.do(actions.Undo())
            st.rerun()
        if hidden.any():
            st.caption("The rows that the audit will ask about are left out.")
    with shown:
        pictures = dataset.item(0).picture is not None
        page = predictions.iloc[_page(rows, GALLERY_ROWS if pictures else TABLE_ROWS)]
        if len(page):
            (_gallery if pictures else _table)(project, page)


def _page(rows: Array, size: int) -> Array:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(counted(len(rows), "row") if len(rows) else "No row matches.", width="stretch")
        pages = -(-len(rows) // size)
        page = st.pagination(pages, key=f"rows-{len(rows)}") if pages > 1 else 1
    return rows[size * (page - 1) : size * page]


def _gallery(project: Project, page: pd.DataFrame) -> None:
    for start in range(0, len(page), GALLERY_COLUMNS):
        line = page.iloc[start : start + GALLERY_COLUMNS].itertuples()
        for column, (row, name, source, _) in zip(st.columns(GALLERY_COLUMNS), line, strict=False):
            with column.container(gap="xxsmall", key=f"row-{row}"):
                show_item(project.dataset.item(row))
                choose_class(project, f"class-{row}", "Change", partial(_correct, project, [row]))
                word = "inferred" if source == "propagated" else "given"
                label = "unreached" if name is None else f"**{literal(name)}** {word}"
                st.caption(f"\\#{row + 1} {label}")


def _table(project: Project, page: pd.DataFrame) -> None:
    items = [project.dataset.item(row) for row in page.index]
    labels = {
        "Row": page.index + 1,
        "Label": page["label"].astype("str").to_numpy(),
        "Source": [SOURCES.get(source, "Inferred") for source in page["source"]],
        "How sure": page["confidence"].to_numpy(),
    }
    table = pd.DataFrame(labels)
    if items[0].text is not None:
        table["Text"] = [item.text for item in items]
    # The space keeps a column of the user's apart from one of ours with the same name.
    fields = pd.DataFrame([dict(item.fields) for item in items]).add_suffix(" ")
    picked = st.dataframe(
        table.join(fields),
        hide_index=True,
        height=470,
        column_config={"How sure": st.column_config.ProgressColumn(format="%.2f", max_value=1)},
        on_select="rerun",
        key=f"table-{len(project.history)}-{hash(tuple(page.index))}",
    )
    if rows := page.index[picked.selection.rows].tolist():
        prompt = f"Give the {counted(len(rows), 'ticked row')} a class"
        choose_class(project, "table-class", prompt, partial(_correct, project, rows))
    else:
        st.caption("Tick rows at the left to correct their label.")


def _correct(project: Project, rows: list[int], name: Hashable) -> None:
    project.do(actions.Label(rows, [name] * len(rows)), CORRECTED)
