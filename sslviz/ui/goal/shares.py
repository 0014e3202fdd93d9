"""This part of the goal's form asks for a margin, and for a column to break the shares down by."""

import streamlit as st

from sslviz.data import Dataset, Role
from sslviz.data.groups import grouping_columns
from sslviz.errors import InputError
from sslviz.goals.forecast import rounded
from sslviz.goals.shares import plain_checks, start_estimate
from sslviz.log import Change
from sslviz.log.targets import Shares
from sslviz.phrases import points
from sslviz.project import Project, Snapshot
from sslviz.ui import views
from sslviz.ui.goal.kind import Buttons, Kind
from sslviz.ui.words import literal

USUAL_MARGIN = 0.03
EXAMPLES = (0.05, 0.03, 0.02)


def choose_column(dataset: Dataset, start: str | None, key: str) -> str | None:
    columns = list(dict.fromkeys([None, *grouping_columns(dataset), start]))
    if len(columns) == 1:
        return None
    return st.selectbox(
        "Break down by",
        columns,
        columns.index(start),
        lambda name: "No column" if name is None else name,
        f"{key}-{start}",
        placeholder="No column",
        help="Each value of the column is a group. Dates are grouped by month.",
    )


def _ask(project: Project, seen: Snapshot, buttons: Buttons) -> list[Change]:
    dataset, target, key = seen.dataset, seen.state.target, f"shares-{views.key_of(project)}"
    if not isinstance(target, Shares):
        target = Shares(USUAL_MARGIN, next(iter(dataset.with_role(Role.group)), None))
    with st.form(key, border=False):
        usual = min(max(round(100 * target.share, 6), 0.1), 25.0)
        margin = st.number_input("Margin, in percentage points", 0.1, 25.0, usual, 1.0, "%g")
        st.caption("  \n".join(_cost(seen, each) for each in EXAMPLES))
        by = choose_column(dataset, target.by, f"{key}-by")
        per_group = bool(grouping_columns(dataset)) and st.checkbox(
            "Reach the margin in each group",
            target.per_group,
            help="Each group then takes about as many checks as a project of its size would.",
        )
        if not buttons():
            return []
    try:
        return [project.change(start_estimate(dataset, round(margin / 100, 8), by, per_group))]
    except InputError as error:
        st.error(literal(error))
        return []


def _cost(seen: Snapshot, margin: float) -> str:
    checks = rounded(plain_checks(seen, Shares(margin)))
    return f"**{points(margin)}** takes up to about {checks:,} checks."


KIND = Kind(
    Shares,
    "Estimate the shares",
    "The Label page asks random checks until each share of the rows is known to within a margin. "
    "Good predictions make that quicker, and bad ones cannot make it wrong.",
    "The usual questions return. If you set this goal again, it goes on with the same sample.",
    _ask,
)
