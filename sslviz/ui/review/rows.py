"""This view shows every row, to search and correct, as a table or a gallery of pictures."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from sslviz.arrays import Array
from sslviz.data import Role
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.project.search import search
from sslviz.review.doubts import correct
from sslviz.table.numerals import as_numbers
from sslviz.ui.review.filters import SOURCES, ask_selection
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

TABLE_ROWS, GALLERY_ROWS, GALLERY_COLUMNS = 200, 21, 7
PICTURE_WIDTH = 128

Correct = Callable[[list[int], str], object]


def show(project: Project) -> None:
    seen, key = project.snapshot(), f"rows-{project.id}"
    dataset, predictions, hidden = seen.dataset, seen.predictions(), seen.goals.hidden_rows()
    controls, shown = st.columns([1, 4], gap="medium")
    with controls:
        query = st.text_input(
            "Search",
            key=f"{key}-search",
            placeholder="Words, a class, or #12 for row 12",
            persist_state="session",
        )
        selection = ask_selection(seen.state, key)(seen.state)
        found = search(dataset, query, predictions["label"])
        rows = np.flatnonzero(selection.of(predictions) & found & ~hidden)
        if by_doubt := st.toggle("Least sure first", key=f"{key}-order", persist_state="session"):
            rows = rows[np.argsort(predictions["confidence"].to_numpy()[rows], kind="stable")]
        if hidden.any():
            st.caption("The rows that random checks will ask about are left out.")
    with shown:
        pictures = dataset.item(0).picture is not None
        body = st.container()
        size, asked = GALLERY_ROWS if pictures else TABLE_ROWS, (query, selection, by_doubt)
        page = predictions.iloc[_page(rows, size, key, repr(asked))]
        if len(page):
            with body:
                (_gallery if pictures else _table)(seen, page, key, partial(correct, project, seen))


def _page(rows: Array, size: int, key: str, asked: str) -> Array:
    """Another search starts at the first page. A correction, which may change the rows, stays."""
    pages, before = max(1, -(-len(rows) // size)), st.session_state.get(f"{key}-place", (asked, 1))
    page = min(before[1], pages) if before[0] == asked else 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(counted(len(rows), "row") if len(rows) else "No row matches.", width="stretch")
        if pages > 1:
            page = st.pagination(pages, default=page, key=f"{key}-page-{pages}-{hash(asked)}")
    st.session_state[f"{key}-place"] = asked, page
    return rows[size * (page - 1) : size * page]


def _gallery(seen: Snapshot, page: pd.DataFrame, key: str, give: Correct) -> None:
    for start in range(0, len(page), GALLERY_COLUMNS):
        line = page.iloc[start : start + GALLERY_COLUMNS].itertuples()
        for column, (row, name, source, _) in zip(st.columns(GALLERY_COLUMNS), line, strict=False):
            with column.container(gap="xxsmall", key=f"row-{row}"):
                show_item(seen.dataset.item(row), PICTURE_WIDTH)
                choose_class(seen.state, f"{key}-class-{row}", "Change", partial(give, [row]))
                word = "inferred" if source == "propagated" else "given"
                label = "unreached" if name is None else f"**{literal(name)}** {word}"
                st.caption(f"\\#{row + 1} {label}")


def _table(seen: Snapshot, page: pd.DataFrame, key: str, give: Correct) -> None:
    dataset = seen.dataset
    items = [dataset.item(row) for row in page.index]
    labels = {
        "Row": page.index + 1,
        "Label": page["label"].fillna("").astype("str").to_numpy(),
        "Source": [SOURCES.get(source, "Inferred") for source in page["source"]],
        "How sure": page["confidence"].to_numpy(),
    }
    table = pd.DataFrame(labels)
    if items[0].text is not None:
        table["Text"] = [item.text for item in items]
    fields = pd.DataFrame([dict(item.fields) for item in items])
    for name in fields:
        if name not in dataset.roles or dataset.roles[name] == Role.number:
            fields[name] = as_numbers(fields[name], dataset.table.decimal)
    # Ticks are places in the table, so they go when other rows take those places.
    edits = seen.position
    picked = st.dataframe(
        # The space keeps a column of the user's apart from one of ours with the same name.
        table.join(fields.add_suffix(" ")),
        hide_index=True,
        height=450,
        column_config={"How sure": st.column_config.ProgressColumn(format="%.2f", max_value=1)},
        on_select="rerun",
        key=f"{key}-table-{edits}-{hash(tuple(page.index))}",
    )
    if rows := page.index[picked.selection.rows].tolist():
        prompt = f"Give the {counted(len(rows), 'ticked row')} a class"
        choose_class(seen.state, f"{key}-ticked-class", prompt, partial(give, rows))
    else:
        st.caption("Tick rows at the left to correct their label.")
