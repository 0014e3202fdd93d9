"""A case is a row whose label is in doubt, shown with the classes that it may have."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from sslviz.arrays import Array
from sslviz.project import Snapshot
from sslviz.ui.acting import attempt
from sslviz.ui.chooser import give_class
from sslviz.ui.review.items import show_item
from sslviz.ui.words import literal

AT_ONCE = 6
PICTURE_WIDTH = 160


class Case(NamedTuple):
    doubt: str
    """It says, in Markdown, why the row is listed."""
    choices: dict[Hashable, str]
    """Each of these classes has a button with this title."""


def show_cases(
    seen: Snapshot,
    key: str,
    rows: Array,
    case_of: Callable[[int], Case],
    give: Callable[[int, Hashable], object],
) -> None:
    """Show the first of the open `rows`, but none that a random check is waiting for.

    A settled case stays until the next are asked for, so that nothing moves under the pointer.
    """
    hidden = seen.goals.hidden_rows()
    rows, next_key = rows[~hidden[rows]], f"{key}-next"
    # The button has no state if the list was not on screen just now, and then it starts anew too.
    before = {} if st.session_state.get(next_key, True) else st.session_state.get(key, {})
    cases = {row: case for row, case in before.items() if row < len(hidden) and not hidden[row]}
    fresh = rows[~np.isin(rows, list(cases))][: AT_ONCE - len(cases)].tolist()
    open_rows = [row for row in [*cases, *fresh] if row in rows]
    cases = st.session_state[key] = cases | {row: case_of(row) for row in open_rows}
    for row, case in cases.items():
        _show_case(seen, f"{key}-{row}", row, case, partial(give, row), is_open=row in open_rows)
    if cases:
        can_go_on = len(open_rows) < min(len(cases), len(rows))
        st.button("Show the next ones", next_key, disabled=not can_go_on)


def _show_case(
    seen: Snapshot,
    key: str,
    row: int,
    case: Case,
    give: Callable[[Hashable], object],
    *,
    is_open: bool,
) -> None:
    item, ruling = st.container(border=True, key=f"case-{row}").columns([4, 5], gap="medium")
    with item:
        show_item(seen.dataset.item(row), PICTURE_WIDTH)
        st.caption(f"Row {row + 1:,}" if is_open else f"Row {row + 1:,}. {_outcome(seen, row)}")
    ruling.markdown(case.doubt)
    with ruling.container(horizontal=True):
        for name, title in case.choices.items():
            then = partial(attempt, give, name)
            st.button(title, f"{key}-{name}", on_click=then, disabled=not is_open)
    with ruling:
        give_class("Another class", seen.ledger, give, key=f"other-{key}", disabled=not is_open)


def _outcome(seen: Snapshot, row: int) -> str:
    if (id := seen.row_classes[row]) < 0:
        return "It has no label now."
    name = f"**{literal(seen.state.names(id))}**"
    if seen.state.labels[row] < 0:
        return f"It is now predicted as {name}."
    is_ruled = seen.state.is_ruled(np.array([row]))[0]
    return f"You ruled that it is {name}." if is_ruled else f"It is settled as {name}."
