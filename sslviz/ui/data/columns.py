"""This module draws the list in which each column's role is shown and changed."""

from collections import Counter
from functools import partial
from math import ceil

import streamlit as st

from sslviz.data import FIELD_ROLES, Role
from sslviz.table.cells import spread
from sslviz.ui.data.import_flow import bound
from sslviz.ui.data.plan import ImportPlan
from sslviz.ui.data.preview import short_cells
from sslviz.ui.words import literal

ROLES = {
    Role.number: "Number",
    Role.category: "Category",
    Role.text: "Text",
    Role.label: "Label",
    Role.tags: "Tags",
    Role.guess: "Guess",
    Role.confidence: "Confidence",
    Role.group: "Group",
    Role.shown: "Shown only",
    Role.ignored: "Ignored",
}
PAGE = 20
LONGEST_EXAMPLES = 48


def edit_roles(plan: ImportPlan) -> None:
    st.caption(
        "Check each column's role. sslviz compares rows by their *Number*, *Category* and *Text* "
        "columns. A *Label* is a class that you trust, *Tags* are any number of them, and a "
        "*Guess* is from a model or a rule. You see a *Shown only* column while you answer, but "
        "sslviz does not use it. A *Group* column only breaks down an estimate of shares."
    )
    names = list(plan.roles) if len(plan.roles) <= PAGE else _page_of_many(plan)
    places = {name: place for place, name in enumerate(plan.roles)}
    with st.container(gap="xxsmall"):
        for name in names:
            title, examples, choice = st.columns([3, 5, 2.2], vertical_alignment="center")
            called = name[:60] or "(no name)"
            title.markdown(f"**{literal(called)}**")
            examples.caption(literal(_examples(plan, name)))
            choice.selectbox(
                f"Role of {literal(called)}",
                format_func=ROLES.__getitem__,
                label_visibility="collapsed",
                **bound(
                    f"{plan.key}-role-{places[name]}",
                    plan.roles[name],
                    partial(plan.set_role, [name]),
                    among=ROLES,
                ),
            )


def _page_of_many(plan: ImportPlan) -> list[str]:
    """Return a page of columns, rare roles first, so that the label is not behind the pixels."""
    sizes = Counter(plan.detected.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.text_input(
            "Find columns",
            placeholder=f"Find among {len(plan.roles):,} columns",
            label_visibility="collapsed",
        )
        found = [name for name in plan.roles if wanted.strip().casefold() in name.casefold()]
        found.sort(key=lambda name: sizes[plan.detected[name]])
        role = st.menu_button(
            f"Set all {len(found):,}",
            [role for role in ROLES if role not in FIELD_ROLES],
            format_func=ROLES.__getitem__,
            key="set-all",
            help="Give one role to all the columns that were found, except those of labels.",
            disabled=not found,
        )
        page = st.pagination(max(1, ceil(len(found) / PAGE)), max_visible_pages=5)
    if role is not None:
        plan.set_role(set(found) - set(plan.field_columns), role)
        st.rerun()
    if not found:
        st.caption("No column has that in its name.")
    return found[(page - 1) * PAGE : page * PAGE]


def _examples(plan: ImportPlan, name: str) -> str:
    cells = short_cells(plan.table.frame[name].iloc[spread(len(plan.table), 200)]).str.strip()
    line = " · ".join(cells[cells != ""].str[:LONGEST_EXAMPLES].unique()[:8]) or "blank"
    return line if len(line) < LONGEST_EXAMPLES else f"{line[:LONGEST_EXAMPLES]}…"
