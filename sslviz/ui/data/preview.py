"""This module shows a first look at a table."""

import textwrap
from collections.abc import Iterable, Sequence

import pandas as pd
import streamlit as st

from sslviz.data import Dataset, Item, Table
from sslviz.io.class_folders import find_originals
from sslviz.table import limits, thumbnails
from sslviz.table.cells import as_text, spread
from sslviz.table.media import SOUNDS
from sslviz.ui.review.items import show_item
from sslviz.ui.words import literal

PICTURES, CLIPS, TEXTS = 8, 3, 3
ROWS, COLUMNS = 50, 100
LONGEST_CELL = 300


def show_items(table: Table, dataset: Dataset | None = None) -> None:
    """Show a few pictures, clips or texts, as they will be asked about."""
    rows = spread(len(table), PICTURES)
    if table.media is not None and table.medium == SOUNDS:
        _show_clips(table.media, rows)
        return
    items = [] if dataset is None else [dataset.item(row) for row in rows]
    pictures = [item.picture for item in items if item.picture]
    if table.pictures is not None:
        pictures = [table.pictures[row] for row in rows]
    if pictures:
        st.image(pictures, width=80, alt=[f"Row {row + 1}" for row in rows])
        _say_if_reduced(table)
    elif texts := [item.text for item in items if item.text][:TEXTS]:
        lines = (literal(textwrap.shorten(text, 110, placeholder="…")) for text in texts)
        st.markdown("  \n".join(f"> {line}" for line in lines))


def _show_clips(clips: Sequence[bytes], rows: Iterable[int]) -> None:
    heard = [clip for row in rows if (clip := clips[row])]
    for column, place in zip(st.columns(CLIPS), spread(len(heard), CLIPS), strict=False):
        with column.container(gap="xxsmall"):
            show_item(Item(None, None, [], heard[place]), 0)


def _say_if_reduced(table: Table) -> None:
    rows = spread(len(table), PICTURES).tolist()
    if table.pictures is not None and not find_originals(table, rows)[0]:
        side = thumbnails.SIDE if len(table) <= thumbnails.MANY else thumbnails.SIDE_OF_MANY
        remedy = "" if limits.CONFINED else " To export the originals, use *By path* instead."
        st.caption(
            f"Uploaded pictures are reduced to at most {side} pixels a side, and an export has "
            f"those copies.{remedy}"
        )


def show_rows(table: Table) -> None:
    head = table.frame.iloc[:ROWS, :COLUMNS]
    cells = pd.DataFrame({name: short_cells(head[name]) for name in head})
    st.dataframe(cells, hide_index=True)


def short_cells(column: pd.Series) -> pd.Series:
    """Return the cells as short texts. The bytes of a picture are not shown."""
    if "binary" in str(column.dtype):
        return pd.Series("(bytes)", column.index)
    return as_text(column).str[:LONGEST_CELL]


def show_notes(notes: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {literal(note)}" for note in notes))
