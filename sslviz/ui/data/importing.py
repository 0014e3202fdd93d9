"""The preview of a file: how it was understood, what can be changed, and the button to go on."""

import streamlit as st

from sslviz.data import Dataset
from sslviz.phrases import counted
from sslviz.store.catalog import LONGEST_NAME
from sslviz.ui import jobs
from sslviz.ui.data import errands, preview
from sslviz.ui.data.columns import edit_roles
from sslviz.ui.data.features import edit_features
from sslviz.ui.data.fields import field
from sslviz.ui.data.labels import edit_labels
from sslviz.ui.data.plan import Plan
from sslviz.ui.words import literal


def show_plan(plan: Plan) -> None:
    trial = plan.trial()
    trial.wait(errands.MOMENT)
    dataset, error = trial.result, trial.error
    left, right = st.columns([3, 2], gap="large")
    with left:
        rows = counted(len(plan.table), "row" if plan.table.pictures is None else "picture")
        st.subheader(f"{literal(plan.table.name)}: {rows}", anchor=False)
        with st.container():
            preview.show_items(plan.table, dataset)
        _columns(plan)
    with right:
        _ways_on(plan, blocked=error is not None)
        with st.container():
            if error is not None:
                st.error(literal(error), icon=":material/error:")
        with st.container():
            edit_labels(plan)
        with st.container():
            edit_features(plan, dataset)
        if dataset is not None:
            _report(plan, dataset)
        elif error is None and not trial.cancelled:
            jobs.watch(trial, "trial")


def _columns(plan: Plan) -> None:
    if not plan.roles:
        st.caption("The file holds one array of numbers, and rows are compared by those.")
        return
    roles, rows = st.tabs(["Columns", "First rows"])
    with roles:
        edit_roles(plan)
    with rows:
        preview.show_rows(plan.table)


def _ways_on(plan: Plan, *, blocked: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Project name", max_chars=LONGEST_NAME, **field(plan, "name"))
        start = st.button("Start labeling", type="primary", disabled=blocked)
        back = st.button("Back")
    if start:
        errands.begin(f"Preparing {plan.name}", plan.create)
    if back:
        plan.close()
        errands.end()
        st.rerun()


def _report(plan: Plan, dataset: Dataset) -> None:
    st.markdown("**What was done to the data**")
    preview.show_notes(plan.notes(dataset) or ["Nothing had to be filled in or left out."])
    st.caption("This only affects how rows are compared. An export has your cells unchanged.")
