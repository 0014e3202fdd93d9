"""This module draws the choices about a file's labels and guesses, and the list of classes."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
import streamlit as st

from sslviz import provenance
from sslviz.data import Dataset, Role, parse_classes, read_classes
from sslviz.errors import InputError
from sslviz.io import exports
from sslviz.phrases import counted, listed
from sslviz.table.tag_cells import name_counts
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
    if any(plan.labeled_rows):
        uses = [use for use in USES if use != LabelUse.score or plan.is_complete]
        st.radio(
            "  \n".join(map(literal, _summary(plan))),
            format_func=USES.__getitem__,
            **plan.field("use", uses),
        )
        if plan.use == LabelUse.start and plan.is_complete:
            st.caption(
                "Every row then has a label, so nothing is asked. Review lists doubtful labels."
            )
    else:
        hint = " If a column holds some, give it the role Label or Guess." if plan.roles else ""
        st.caption(f"No row has a label yet.{hint}")
    if len(plan.field_columns) > 1:
        st.caption(
            f"Each of the {len(plan.field_columns)} columns of labels or tags is a field, which is "
            "asked about every item. To do without one, give its column the role Ignored."
        )
    for place, name in enumerate(plan.offered_as_tags[:MOST_GROUPS]):
        st.info(literal(f"The column {name!r} looks like tags, of which a row can have several."))
        button(
            literal(f"Take {name!r} as tags"),
            f"as-tags-{place}",
            partial(plan.set_role, [name], Role.tags),
        )
    if plan.use != LabelUse.leave:
        _no_label(plan)
        _cases(plan)
        if notes := [note for note in plan.label_notes if "differ only by case" not in note]:
            preview.show_notes(notes)
    for field in map(dataset.of_field, dataset.field_ids) if dataset else ():
        _guesses(plan, field)


def _guesses(plan: ImportPlan, field: Dataset) -> None:
    def give(column: str, owner: str) -> None:
        plan.relabel("guess_fields", plan.guess_fields | {column: owner})

    for column, guesses in field.guesses.items():
        names = [name for name, _ in name_counts(guesses).most_common()]
        what, rows = "tags" if field.has_tags else "a class", int(pd.notna(guesses).sum())
        st.markdown(
            literal(
                f"The column {column!r} guesses {what} for {counted(rows, 'row')}: "
                f"{listed(names, 3) or 'none'}. This column is a starting point. "
                "Your answers override it, and show how reliable it is."
            )
        )
        if len(plan.field_columns) > 1:
            key, keep = f"{plan.key}-field-of-{column}", partial(give, column)
            st.selectbox(
                literal(f"The field that {column!r} guesses"),
                **bound(key, field.label_column, keep, among=plan.field_columns),
            )


def edit_classes(plan: ImportPlan) -> None:
    has_tags = plan.roles.get(plan.listing_for or "") == Role.tags
    st.markdown(
        f"**{'Tags' if has_tags else 'Classes'}**, if you know them",
        help="For texts, the names and descriptions give every row a prediction before your first "
        "answer. You can also add classes later.",
    )
    if len(plan.field_columns) > 1:
        key, keep = f"{plan.key}-listing-for", partial(_show_list, plan)
        st.selectbox(
            "The list is for", **bound(key, plan.listing_for, keep, among=plan.field_columns)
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
    if classes := plan.listed:
        described, noun = sum(map(bool, classes.values())), "tag" if has_tags else "class"
        with st.expander(f"{counted(len(classes), noun)}, {described:,} described"):
            table = pd.DataFrame(classes.items(), columns=[noun.title(), "Description"])
            st.dataframe(table, hide_index=True)
    if classes or plan.class_problem:
        button("Remove the list", "no-classes", partial(_paste_classes, plan, ""), type="tertiary")


def _show_list(plan: ImportPlan, column: str) -> None:
    plan.listing_for, plan.pasted_classes, plan.class_problem = column, "", ""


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
        plan.set_listed(classes)


def _no_label(plan: ImportPlan) -> None:
    if not (plan.class_sizes or plan.unlabeled):
        return
    doubts = plan.placeholders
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
    if groups := plan.case_groups:
        names = "; ".join(map(listed, groups[:MOST_GROUPS]))
        more = "; and more" if len(groups) > MOST_GROUPS else ""
        fate = "They will be merged." if plan.merge_cases else "They stay separate classes."
        st.warning(literal(f"Some names differ only by case: {names}{more}. {fate}"))
        st.checkbox("Merge them under one spelling", **plan.field("merge_cases"))


def _summary(plan: ImportPlan) -> Iterator[str]:
    """Yield a sentence for each field."""
    size, is_export = len(plan.table), exports.is_export(plan.table.frame)
    parts = plan.field_columns, plan.fields, plan.field_sizes, plan.labeled_rows
    for column, field, sizes, given in zip(*parts, strict=True):
        classes = [name for name, _ in sizes.most_common()]
        rows = "every row" if given == size else f"{given:,} of {size:,} rows"
        origin = f"The column {column!r} labels"
        if plan.table.in_folders:
            origin = "The names of the subfolders label"
        elif column == provenance.LABEL and is_export:
            origin = "This is an export. Its predictions are left out, and its given labels cover"
        elif field.has_tags:
            origin = f"The column {column!r} gives any number of tags to"
        yield f"{origin} {rows}: {listed(classes, 3 if len(classes) > 6 else 6) or 'none'}."
