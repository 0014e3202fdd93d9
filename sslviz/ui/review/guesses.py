"""This list has the rows on which sslviz disagrees with a column of guesses."""

from collections.abc import Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.doubts import correct
from sslviz.review.guesses import GuessReport, judge_guesses
from sslviz.ui.review.cases import Case, show_cases
from sslviz.ui.words import literal

COLUMNS = {
    "rows": "Rows",
    "trust": st.column_config.ProgressColumn("Probably right", format="%.0f%%", max_value=100),
    "answered": "Have a given label",
    "agreed": "Of those, agree",
    "instead": "If wrong, most often",
}


def show(project: Project, seen: Snapshot, side: DeltaGenerator) -> None:
    if not (reports := judge_guesses(seen)):
        st.info("None of the guesses names a class of this project.")
        return
    column = side.selectbox("Column", list(reports)) if len(reports) > 1 else next(iter(reports))
    report, state = reports[column], seen.state
    rows = report.disagreements[~state.answered[report.disagreements]]

    def case_of(_: Snapshot, row: int) -> Case:
        guess, ours = (state.by_id[ids[row]].name for ids in (report.guesses, seen.row_classes))
        said = f"sslviz predicts **{literal(ours)}** ({seen.row_confidence[row]:.0%} sure)."
        if state.labels[row] >= 0:
            said = f"Its given label is **{literal(ours)}**."
        choices = {name: f"It is {literal(name)}" for name in (ours, guess)}
        return Case(f"The guess is **{literal(guess)}**. {said}", choices)

    side.caption(
        f"sslviz expects **{report.trust:.0%}** of the guesses in the column "
        f"**{literal(column)}** to be right. That is an estimate, which improves as you answer."
    )
    st.markdown(
        f"sslviz disagrees with this column on **{counted(len(rows), 'unanswered row')}**. "
        "The clearest cases come first."
        if len(rows)
        else "sslviz agrees with this column on every unanswered row."
    )
    with st.expander("How reliable the guesses of each class are"):
        _show_reliability(report)
    show_cases(project, seen, f"guesses-{column}", rows, case_of, _answer)


def _answer(project: Project, seen: Snapshot, row: int, name: Hashable) -> None:
    correct(project, seen, [row], name)


def _show_reliability(report: GuessReport) -> None:
    table = report.by_class.sort_values("trust").rename_axis("Guess")
    table["trust"] *= 100
    table["instead"] = table["instead"].fillna("").astype(str)
    st.dataframe(table, column_config=COLUMNS)  # type: ignore[arg-type]
    st.caption("You are mostly asked about hard rows, so the guesses look worse on those.")
