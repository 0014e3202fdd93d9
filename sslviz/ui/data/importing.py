"""This module previews a file: how it was understood, what can be changed, and how to go on."""

from functools import partial

import streamlit as st

from sslviz.data import Dataset
from sslviz.phrases import counted
from sslviz.store.catalog import LONGEST_NAME
from sslviz.ui import access, jobs, workspace
from sslviz.ui.data import import_flow, preview, sources
from sslviz.ui.data.columns import edit_roles
from sslviz.ui.data.features import chosen_model, edit_features, needs_download
from sslviz.ui.data.labels import edit_classes, edit_labels
from sslviz.ui.data.plan import ImportPlan
from sslviz.ui.words import literal


def show_plan(plan: ImportPlan) -> None:
    trial = plan.trial()
    trial.wait(import_flow.MOMENT)
    dataset, error = trial.result, trial.error
    left, right = st.columns([3, 2], gap="large")
    with left:
        rows = counted(
            len(plan.table), "row" if plan.table.media is None else plan.table.medium.noun
        )
        st.subheader(f"{literal(plan.table.name)}: {rows}", anchor=False)
        with st.container():
            preview.show_items(plan.table, dataset)
        sources.edit_reading(plan.source, plan.table, partial(_read_again, plan))
        _columns(plan)
        edit_classes(plan)
    with right:
        _ways_on(plan, blocked=bool(error or plan.class_problem))
        with st.container():
            if error is not None:
                st.error(literal(error), icon=":material/error:")
        with st.container():
            edit_labels(plan, dataset)
        with st.container():
            edit_features(plan, dataset)
        if dataset is not None:
            _report(plan, dataset)
        elif error is None and not trial.cancelled:
            jobs.watch(trial, "trial")


def _read_again(plan: ImportPlan, source: sources.Source) -> None:
    import_flow.start(f"Reading {source.name}", partial(plan.read_again, source), show_plan)


def _columns(plan: ImportPlan) -> None:
    if not plan.roles:
        st.caption("The file holds one array of numbers, and rows are compared by those.")
        return
    roles, rows = st.tabs(["Columns", "First rows"])
    with roles:
        edit_roles(plan)
    with rows:
        preview.show_rows(plan.table)


def _ways_on(plan: ImportPlan, *, blocked: bool) -> None:
    model = chosen_model(plan)
    blocked = blocked or model == ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Project name", max_chars=LONGEST_NAME, **plan.field("name"))
        if size := needs_download(plan):
            label = f"Download {size} and start labeling"
            start = access.agrees_to_download(label, type="primary", disabled=blocked)
        else:
            start = st.button("Start labeling", type="primary", disabled=blocked)
        back = st.button("Back")
    if start and not blocked:
        work = partial(plan.create, model, workspace.current().catalog)
        import_flow.begin(f"Preparing {plan.name}", work)
    if back:
        plan.close()
        import_flow.end()
        st.rerun()


def _report(plan: ImportPlan, dataset: Dataset) -> None:
    st.markdown("**How the data was prepared**")
    preview.show_notes(plan.notes(dataset) or ["Nothing had to be filled in or left out."])
    st.caption("This only affects how rows are compared. An export starts from your own cells.")
