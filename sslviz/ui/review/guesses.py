"""This list has the rows on which sslviz disagrees with a column's or a model's guesses."""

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
    who = next(iter(reports))
    if len(reports) > 1:
        who = side.selectbox("Guesses of", list(reports), format_func=lambda each: f"The {each}")
    report, state = reports[who], seen.state
    is_open = ~state.answered[report.disagreements]
    rows, tags = (
        report.disagreements[is_open],
        None if report.tags is None else report.tags[is_open],
    )

    def case_of_tag(view: Snapshot, row: int) -> Case:
        ids = view.row_classes[row], 1 - view.row_classes[row]
        ours, guess = (view.state.by_id[id].name for id in ids)
        said = f"The guess is **{literal(guess)}**. sslviz predicts **{literal(ours)}**."
        return Case(said, {name: f"It is {literal(name)}" for name in (ours, guess)})

    def case_of(_: Snapshot, row: int) -> Case:
        guess, ours = (state.by_id[ids[row]].name for ids in (report.guesses, seen.row_classes))
        said = f"sslviz predicts **{literal(ours)}** ({seen.row_confidence[row]:.0%} sure)."
        if state.labels[row] >= 0:
            said = f"Its given label is **{literal(ours)}**."
        choices = {name: f"It is {literal(name)}" for name in (ours, guess)}
        return Case(f"The guess is **{literal(guess)}**. {said}", choices)

    side.caption(
        f"sslviz expects **{report.trust:.0%}** of the guesses of the {who.kind} "
        f"**{literal(who.name)}** to be right. That is an estimate, which improves as you answer."
    )
    count = counted(len(set(rows)), "unanswered row")
    st.markdown(
        f"sslviz disagrees with this {who.kind} on **{count}**. The clearest cases come first."
        if len(rows)
        else f"sslviz agrees with this {who.kind} on every unanswered row that has a guess."
    )
    with st.expander("How reliable the guesses of each class are"):
        _show_reliability(report)
    case = case_of_tag if state.has_tags else case_of
    show_cases(project, seen, f"guesses-{who}", rows, case, _answer, tags)


def _answer(project: Project, seen: Snapshot, row: int, name: Hashable) -> None:
    correct(project, seen, [row], name)


def _show_reliability(report: GuessReport) -> None:
    table = report.by_class.sort_values("trust").rename_axis("Guess")
    table["trust"] *= 100
    if "instead" in table:
        table["instead"] = table["instead"].fillna("").astype(str)
    st.dataframe(table, column_config=COLUMNS)  # type: ignore[arg-type]
    st.caption("You are mostly asked about hard rows, so the guesses look worse on those.")
