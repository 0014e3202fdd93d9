"""The labels that a file brings, and what is to become of them."""

import streamlit as st

from sslviz import provenance
from sslviz.data import case_groups, guard
from sslviz.phrases import listed
from sslviz.ui.data.fields import field
from sslviz.ui.data.plan import Plan, Use
from sslviz.ui.words import literal

USES = {
    Use.start: "Start from these labels",
    Use.score: "Hide them, and score my labeling against them",
    Use.leave: "Leave them out",
}
MOST_GROUPS = 5


def edit_labels(plan: Plan) -> None:
    st.markdown("**Labels**")
    if not plan.class_sizes:
        hint = " If a column holds some, give it the role Label." if plan.roles else ""
        st.caption(f"No row has a label yet. You name the classes as you go.{hint}")
        return
    uses = [use for use in USES if use != Use.score or plan.is_complete]
    st.radio(literal(_summary(plan)), uses, format_func=USES.__getitem__, **field(plan, "use"))
    if plan.use == Use.start and plan.is_complete:
        st.caption("That leaves nothing to ask. The Review page finds the doubtful ones.")
    if plan.use != Use.leave and (groups := case_groups(plan.class_sizes)):
        warn_of_cases(groups, merged=plan.merge_cases)
        st.checkbox("Merge them, under the commonest spelling", **field(plan, "merge_cases"))


def warn_of_cases(groups: list[list[str]], *, merged: bool = False) -> None:
    names = "; ".join(map(listed, groups[:MOST_GROUPS]))
    more = "; and more" if len(groups) > MOST_GROUPS else ""
    fate = "They will be merged." if merged else "They stay separate classes unless you merge them."
    st.warning(literal(f"Some names differ only by case: {names}{more}. {fate}"))


def _summary(plan: Plan) -> str:
    given, classes = plan.class_sizes.total(), [name for name, _ in plan.class_sizes.most_common()]
    rows = "every row" if plan.is_complete else f"{given:,} of {len(plan.table):,} rows"
    origin = f"The column {plan.label_column!r} labels"
    if plan.table.pictures is not None:
        origin = "The names of the subfolders label"
    elif plan.label_column == provenance.LABEL and guard.is_export(plan.table.frame):
        origin = "This is an export. Its given labels, without the inferred ones, cover"
    return f"{origin} {rows}: {listed(classes, 3 if len(classes) > 6 else 6)}."
