"""This module draws the choices about a file's labels and guesses, and the list of classes."""

from functools import partial

import pandas as pd
import streamlit as st

from sslviz import provenance
from sslviz.data import Dataset, case_groups, parse_classes, read_classes
from sslviz.errors import InputError
from sslviz.io import exports
from sslviz.phrases import counted, listed
from sslviz.ui.data import preview, sources
from sslviz.ui.data.import_flow import bound, button
from sslviz.ui.data.plan import ImportPlan, LabelUse
from sslviz.ui.words import literal

USES = {
    LabelUse.start: "Start from these labels",
    LabelUse.score: "Hide them, and score my labeling against them",
    LabelUse.leave: "Leave them out",
}
MOST_GROUPS = 5
MOST_LISTED = 1000


def edit_labels(plan: ImportPlan, dataset: Dataset | None) -> None:
    st.markdown("**Labels**")
    if plan.class_sizes:
        uses = [use for use in USES if use != LabelUse.score or plan.is_complete]
        st.radio(literal(_summary(plan)), format_func=USES.__getitem__, **plan.field("use", uses))
        if plan.use == LabelUse.start and plan.is_complete:
            st.caption(
                "Every row then has a label, so nothing is asked. Review lists doubtful labels."
            )
    else:
        hint = " If a column holds some, give it the role Label or Guess." if plan.roles else ""
        st.caption(f"No row has a label yet.{hint}")
    if plan.use != LabelUse.leave:
        _no_label(plan)
        _cases(plan)
        if notes := [note for note in plan.labels.notes if "differ only by case" not in note]:
            preview.show_notes(notes)
    for column, guesses in dataset.guesses.items() if dataset else ():
        names = pd.Series(guesses).value_counts()
        st.markdown(
            literal(
                f"The column {column!r} guesses a class for {counted(names.sum(), 'row')}: "
                f"{listed(list(names.index), 3) or 'none'}. This column is a starting point. "
                "Your answers override it, and show how reliable it is."
            )
        )


def edit_classes(plan: ImportPlan) -> None:
    st.markdown(
        "**Classes**, if you know them",
        help="For texts, the names and descriptions give every row a prediction before your first "
        "answer. You can also add classes later.",
    )
    paste, drop = st.tabs(["Paste a list", "From a file"])
    with drop:
        label = "A file with one class on each line, or with the columns name and description"
        if upload := sources.upload_once("classes", label):
            _take_classes(plan, partial(read_classes, upload.getvalue(), name=upload.name))
            st.rerun()
    paste.text_area(
        "One class on each line. A description may follow a colon",
        placeholder="refund: wants their money back\ndelivery: asks where an order is",
        **bound(f"{plan.key}-classes", plan.pasted_classes, partial(_paste_classes, plan)),
    )
    if plan.class_problem:
        st.error(literal(plan.class_problem))
    if plan.classes:
        described = sum(map(bool, plan.classes.values()))
        with st.expander(f"{counted(len(plan.classes), 'class')}, {described:,} described"):
            table = pd.DataFrame(plan.classes.items(), columns=["Class", "Description"])
            st.dataframe(table, hide_index=True)
    if plan.classes or plan.class_problem:
        button("Remove the list", "no-classes", partial(_paste_classes, plan, ""), type="tertiary")


def _paste_classes(plan: ImportPlan, text: str) -> None:
    _take_classes(plan, partial(parse_classes, text))
    plan.pasted_classes = text


def _take_classes(plan: ImportPlan, read: partial[dict[str, str]]) -> None:
    try:
        classes, plan.class_problem = read(), ""
    except InputError as error:
        plan.class_problem = str(error)
    else:
        plan.pasted_classes = ""
        plan.relabel("classes", classes)


def _no_label(plan: ImportPlan) -> None:
    if not (plan.class_sizes or plan.unlabeled):
        return
    doubts = plan.labels.placeholders
    for place, (name, rows) in enumerate(list(doubts.items())[:MOST_GROUPS]):
        button(
            literal(f"Take {name!r} as no label ({counted(rows, 'row')})"),
            f"no-label-{place}-{name}",
            partial(plan.relabel, "unlabeled", [*plan.unlabeled, name]),
        )
    commonest = (name for name, _ in plan.class_sizes.most_common(MOST_LISTED))
    st.multiselect(
        "Values that mean no label",
        list(dict.fromkeys([*plan.unlabeled, *commonest])),
        placeholder="Only a blank cell",
        **bound(
            f"{plan.key}-unlabeled",
            plan.unlabeled,
            partial(plan.relabel, "unlabeled"),
            default_is="default",
        ),
    )


def _cases(plan: ImportPlan) -> None:
    if groups := case_groups([*plan.classes, *plan.class_sizes]):
        names = "; ".join(map(listed, groups[:MOST_GROUPS]))
        more = "; and more" if len(groups) > MOST_GROUPS else ""
        fate = "They will be merged." if plan.merge_cases else "They stay separate classes."
        st.warning(literal(f"Some names differ only by case: {names}{more}. {fate}"))
        st.checkbox("Merge them under one spelling", **plan.field("merge_cases"))


def _summary(plan: ImportPlan) -> str:
    given, classes = plan.class_sizes.total(), [name for name, _ in plan.class_sizes.most_common()]
    rows = "every row" if plan.is_complete else f"{given:,} of {len(plan.table):,} rows"
    origin = f"The column {plan.label_column!r} labels"
    if plan.table.in_folders:
        origin = "The names of the subfolders label"
    elif plan.label_column == provenance.LABEL and exports.is_export(plan.table.frame):
        origin = "This is an export. Its predictions are left out, and its given labels cover"
    return f"{origin} {rows}: {listed(classes, 3 if len(classes) > 6 else 6)}."
