"""Each column of guesses: how far it can be trusted, and where it and the app disagree."""

from functools import partial

import streamlit as st

from sslviz.arrays import Array
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import correct
from sslviz.review.guesses import judge_guesses
from sslviz.ui.acting import attempt
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

AT_ONCE = 6
PICTURE_WIDTH = 160
COLUMNS = {
    "rows": "Rows",
    "trust": st.column_config.ProgressColumn("Trust", format="%.0f%%", max_value=100),
    "answered": "Answered",
    "agreed": "Agreed",
    "instead": "Else mostly",
}


def applies(project: Project) -> bool:
    return bool(project.dataset.guesses)


def show(project: Project) -> None:
    with st.spinner("Learning from the latest answers"):
        seen = project.settled()
    if not (reports := judge_guesses(seen)):
        st.info("None of the guesses names a class of this project.")
        return
    column = st.selectbox("Column", list(reports)) if len(reports) > 1 else next(iter(reports))
    report = reports[column]
    trust, differences = st.columns(2, gap="medium")
    trust.markdown(
        f"The app expects **{report.trust:.0%}** of the guesses in **{literal(column)}** to be "
        "right. That is an estimate, which your answers improve.",
        help="The answered rows are mostly hard ones, so fewer of them agree.",
    )
    table = report.by_class.sort_values("trust").rename_axis("Guess")
    table["trust"] *= 100
    table["instead"] = table["instead"].fillna("").astype(str)
    trust.dataframe(table, column_config=COLUMNS)  # type: ignore[arg-type]
    rows = report.disagreements
    with differences:
        _show_disagreements(project, seen, report.guesses, rows[~seen.goals.hidden_rows()[rows]])


def _show_disagreements(project: Project, seen: Snapshot, guesses: Array, rows: Array) -> None:
    state = seen.state
    st.markdown(f"It differs from the label of **{counted(len(rows), 'row')}**, the surest first.")
    pages = -(-len(rows) // AT_ONCE)
    page = st.pagination(pages, key=f"guesses-page-{project.id}-{pages}") if pages > 1 else 1
    for row in rows[AT_ONCE * (page - 1) : AT_ONCE * page].tolist():
        theirs, ours = state.names(guesses[row]), state.names(seen.row_classes[row])
        how = "given" if state.labels[row] >= 0 else f"{seen.row_confidence[row]:.0%} sure"
        with st.container(border=True, key=f"guess-{row}"):
            show_item(seen.dataset.item(row), PICTURE_WIDTH)
            st.markdown(
                f"Row {row + 1:,} is **{literal(ours)}** ({how}), guessed **{literal(theirs)}**."
            )
            give, key = partial(correct, project, seen, [row]), f"{project.id}-{row}"
            with st.container(horizontal=True):
                for name in (ours, theirs):
                    then = partial(attempt, give, name)
                    st.button(f"It is {literal(name)}", f"guess-{key}-{name}", on_click=then)
                choose_class(state, f"guess-other-{key}", "Another class", give)
