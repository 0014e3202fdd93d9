"""This list has every row, to search, sort and correct, as a table or a gallery of media."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sslviz.arrays import Array
from sslviz.data import Dataset, Role
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.project.search import search
from sslviz.provenance import PARTIAL
from sslviz.review.doubts import correct, correct_tag
from sslviz.table.cells import as_text
from sslviz.table.numerals import as_numbers
from sslviz.ui import views
from sslviz.ui.chooser import give_class
from sslviz.ui.review.filters import SOURCES, ask_selection
from sslviz.ui.review.items import show_item
from sslviz.ui.words import literal

TABLE_ROWS, GALLERY_ROWS, GALLERY_COLUMNS = 200, 18, 6
PICTURE_WIDTH = 128
NO_TAG = "(no tag)"
ROW, LABEL, SOURCE, SURE, TEXT = "Row", "Label", "Source", "How sure", "Text"

Correct = Callable[[list[int], Hashable], object]


class Order(NamedTuple):
    column: str
    descending: bool


def show(project: Project, seen: Snapshot, side: DeltaGenerator) -> None:
    key, predictions = f"rows-{views.key_of(project)}", seen.predictions()
    labels, item = _label_columns(predictions, seen.state.has_tags), seen.dataset.item(0)
    hidden, noun = seen.goals.hidden_rows(), "tag" if seen.state.has_tags else "class"
    # The space keeps a column of the user's apart from one of ours with the same name.
    own = [f"{name} " for name, _ in item.fields if name in seen.dataset.table.frame]
    columns = [*labels, *([] if item.text is None else [TEXT]), *own]
    with side:
        selection = ask_selection(seen.state, key)(seen.state)
        if hidden.any():
            st.caption("Rows that a random check is about to ask are left out.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = f"Words, a {noun}, or #12 for row 12"
        query = st.text_input("Search", placeholder=hint, **_kept(f"{key}-search"))
        order = Order(
            st.selectbox("Sort by", columns, width=240, **_kept(f"{key}-sort")),
            st.toggle("Descending", **_kept(f"{key}-descending")),
        )
    found = search(seen.dataset, query, labels[LABEL])
    rows = np.flatnonzero(selection.of(predictions) & found & ~hidden)
    line = st.container(horizontal=True, vertical_alignment="center")
    has_media = item.picture is not None or item.sound is not None
    top, size = line.container(), GALLERY_ROWS if has_media else TABLE_ROWS
    with line:
        rows = _sorted(rows, seen.dataset, labels, order)
        page = labels.iloc[_page(rows, size, key, repr((query, selection, order)))]
    gives: dict[str, Correct] = {"Change": partial(correct, project, seen)}
    if seen.state.has_tags:
        gives = {
            "Add a tag": partial(correct_tag, project, seen, applies=True),
            "Remove a tag": partial(correct_tag, project, seen, applies=False),
        }
    if has_media:
        _gallery(seen, page, key, gives)
    elif len(page):
        ticked = _table(seen, page, key, order, columns)
        with top:
            _offer_class(seen, ticked, key, gives)


def _kept(key: str) -> dict[str, Any]:
    """Return the arguments of a widget that keeps its value while another tab is open."""
    return {"key": key, "persist_state": "session"}


def _label_columns(predictions: pd.DataFrame, has_tags: bool) -> pd.DataFrame:
    labels, sources = predictions["label"], SOURCES | {PARTIAL: "Partly given"}
    if has_tags:
        labels = labels.map(lambda tags: "; ".join(map(str, tags)) or NO_TAG, na_action="ignore")
    columns = {
        ROW: predictions.index + 1,
        LABEL: labels.fillna("").astype(str),
        SOURCE: predictions["source"].map(sources).fillna(SOURCES["inferred"]),
        SURE: 100 * predictions["confidence"],
    }
    return pd.DataFrame(columns)


def _sorted(rows: Array, dataset: Dataset, labels: pd.DataFrame, order: Order) -> Array:
    """Sort all the rows, and not only a page. Blanks come last, and equals keep their order."""
    if order.column in labels:
        values = labels[order.column].iloc[rows]
    elif order.column == TEXT:
        values = pd.Series([dataset.item(row).text for row in rows], dtype=str)
    else:
        name = order.column.removesuffix(" ")
        values = _typed(dataset, name, dataset.table.frame[name].iloc[rows])
    if values.dtype.kind not in "if":
        values = values.str.casefold().mask(values == "")
    return (
        values.set_axis(rows)
        .sort_values(ascending=not order.descending, kind="stable")
        .index.to_numpy()
    )


def _typed(dataset: Dataset, name: str, cells: pd.Series) -> pd.Series:
    """Return the cells as numbers if they are compared as such or all are, and else as text."""
    numbers, text = as_numbers(cells, dataset.table.decimal), as_text(cells)
    is_numeric = dataset.roles.get(name) == Role.number or (text[np.isnan(numbers)] == "").all()
    return pd.Series(numbers, cells.index) if is_numeric else text


def _page(rows: Array, size: int, key: str, asked: str) -> Array:
    """Another search starts at the first page. A correction, which may change the rows, stays."""
    pages, before = max(1, -(-len(rows) // size)), st.session_state.get(f"{key}-place", (asked, 1))
    page = min(before[1], pages) if before[0] == asked else 1
    st.markdown(counted(len(rows), "row") if len(rows) else "No row matches.", width="content")
    if pages > 1:
        key_of_pages = f"{key}-page-{pages}-{hash(asked)}"
        page = st.pagination(pages, default=page, max_visible_pages=5, key=key_of_pages)
    st.session_state[f"{key}-place"] = asked, page
    return rows[size * (page - 1) : size * page]


def _gallery(seen: Snapshot, page: pd.DataFrame, key: str, gives: dict[str, Correct]) -> None:
    for start in range(0, len(page), GALLERY_COLUMNS):
        line = page.iloc[start : start + GALLERY_COLUMNS].itertuples()
        for column, (row, _, name, source, _) in zip(
            st.columns(GALLERY_COLUMNS), line, strict=False
        ):
            with column.container(gap="xxsmall", key=f"row-{row}"):
                show_item(seen.dataset.item(row), PICTURE_WIDTH)
                for place, (title, give) in enumerate(gives.items()):
                    own = f"{key}-class-{place}-{row}"
                    give_class(title, seen.ledger, partial(give, [row]), key=own)
                label = f"**{literal(name)}**, " if name else ""
                st.caption(f"{label}{source.lower()} (\\#{row + 1})")


def _table(
    seen: Snapshot, page: pd.DataFrame, key: str, order: Order, sortable: list[str]
) -> list[int]:
    """Return the ticked rows."""
    dataset, items = seen.dataset, [seen.dataset.item(row) for row in page.index]
    if items[0].text is not None:
        page = page.assign(**{TEXT: [item.text for item in items]})
    fields = pd.DataFrame([dict(item.fields) for item in items], page.index)
    for name in fields:
        if dataset.roles.get(name, Role.number) == Role.number:
            fields[name] = as_numbers(fields[name], dataset.table.decimal)
    # Ticks are places in the table, so they go when other rows take those places.
    table_key = f"{key}-table-{seen.position}-{hash((order, *page.index))}"

    def sort_by_clicked_column() -> None:
        for column in set(st.session_state[table_key].selection.columns) & set(sortable):
            st.session_state[f"{key}-descending"] = Order(column, False) == order
            st.session_state[f"{key}-sort"] = column

    picked = st.dataframe(
        page.join(fields.add_suffix(" ")),
        hide_index=True,
        height=345,
        row_height=28,
        column_config={SURE: st.column_config.ProgressColumn(format="%.0f%%", max_value=100)},
        placeholder="",
        # Where columns can be selected, the browser does not sort its own page of the rows.
        selection_mode=["multi-row", "single-column"],
        on_select=sort_by_clicked_column,
        key=table_key,
    )
    return page.index[picked.selection.rows].tolist()


def _offer_class(seen: Snapshot, ticked: list[int], key: str, gives: dict[str, Correct]) -> None:
    has_tags = seen.state.has_tags
    if not ticked:
        what = "add or remove a tag" if has_tags else "give them another class"
        st.caption(f"Tick rows at their left edge to {what}.")
        return
    rows = counted(len(ticked), "ticked row")
    for place, (side, title) in enumerate(zip(st.columns(len(gives)), gives, strict=True)):
        prompt = f"{title}: {rows}" if has_tags else f"Give the {rows} a class"
        with side:
            give = partial(gives[title], ticked)
            give_class(prompt, seen.ledger, give, key=f"{key}-ticked-class-{place}")
