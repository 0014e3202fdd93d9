"""A case is a row whose label is in doubt, shown with the classes that it may have.

Among all tags, a case is one tag of a row, and is shown in the view of that tag.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from sslviz.arrays import Array
from sslviz.project import Project, Snapshot
from sslviz.project.snapshot import TagSnapshot
from sslviz.ui import views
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
    project: Project,
    seen: Snapshot,
    key: str,
    rows: Array,
    case_of: Callable[[Snapshot, int], Case],
    give: Callable[[Project, Snapshot, int, Hashable], object],
    tags: Array | None = None,
) -> None:
    """Show the first of the open `rows`, but none that a random check is waiting for.

    Among all tags, each row is about the one beside it in `tags`, whose view the callbacks get.
    A settled case stays until the next are asked for, so that nothing moves under the pointer.
    """

    def snapshot_of(tag: int) -> Snapshot:
        return seen.view(tag) if isinstance(seen, TagSnapshot) else seen

    hidden, key = seen.goals.hidden_rows(), f"{key}-{views.key_of(project)}"
    tags = np.full(len(rows), -1) if tags is None else tags
    rows, tags, next_key = rows[~hidden[rows]], tags[~hidden[rows]], f"{key}-next"
    known = list(seen.state.by_id) if seen.state.has_tags else [-1]
    # The button has no state if the list was not on screen just now, and then it starts anew too.
    before = {} if st.session_state.get(next_key, True) else st.session_state.get(key, {})
    cases = {
        (row, tag): case
        for (row, tag), case in before.items()
        if row < len(hidden) and not hidden[row] and tag in known
    }
    first = zip(rows[: 2 * AT_ONCE].tolist(), tags[: 2 * AT_ONCE].tolist(), strict=True)
    shown = list(dict.fromkeys([*cases, *first]))[:AT_ONCE]
    open_ = [(row, tag) for row, tag in shown if ((rows == row) & (tags == tag)).any()]
    cases |= {(row, tag): case_of(snapshot_of(tag), row) for row, tag in open_}
    st.session_state[key] = cases
    for (row, tag), case in cases.items():
        view, own = project, f"case-{row}"
        if tag >= 0:
            view, own = project.nearest_view(project.field_id, tag), f"case-{row}-{tag}"
        then, is_open = partial(give, view, snapshot_of(tag), row), (row, tag) in open_
        with st.container(border=True, key=own):
            _show_case(snapshot_of(tag), f"{key}-{own}", row, case, then, is_open=is_open)
    if cases:
        can_go_on = len(open_) < min(len(cases), len(rows))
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
    item, ruling = st.columns([4, 5], gap="medium")
    with item:
        show_item(seen.dataset.item(row), PICTURE_WIDTH)
        st.caption(f"Row {row + 1:,}" if is_open else f"Row {row + 1:,}. {_outcome(seen, row)}")
    ruling.markdown(case.doubt)
    with ruling.container(horizontal=True):
        for name, title in case.choices.items():
            then = partial(attempt, give, name)
            st.button(title, f"{key}-{name}", on_click=then, disabled=not is_open)
    if seen.state.tag is None:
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
