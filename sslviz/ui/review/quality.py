"""The Quality tab says how many labels are right, as far as a goal or an audit has shown it."""

import streamlit as st

from sslviz.goals import Claim, Stage
from sslviz.goals.audit import TITLE, under_way
from sslviz.log.targets import Shares
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.tally import rows_by_class
from sslviz.ui import goal, shell, views
from sslviz.ui.review import audit, learners, questions, shares
from sslviz.ui.review.filters import SOURCES, composition


def show(project: Project, seen: Snapshot) -> None:
    if running := under_way(seen.ledger):
        questions.show(project, running)
        return
    claims, rows = seen.goals.claims(), counted(seen.state.size, "row")
    said = f"{rows}: {composition(seen.predictions())}."
    if all(claim.shares for claim in claims):
        said += " **How many are right is not known yet.** A goal or an audit will show it."
    st.markdown(said)
    with st.container():
        for claim in (claim for claim in claims if claim.shares):
            with st.container(border=True):
                shares.show(project, seen, claim)
    left, right = st.columns(2, border=True)
    with left:
        _show_goal(project, seen, [claim for claim in claims if claim.title != TITLE])
    with right:
        audit.show(project, seen)
    title = "Rows with each tag" if seen.state.has_tags else "Rows in each class"
    if (classes := st.expander(title, key="by-class", on_change="rerun")).open:
        with classes:
            _show_classes(seen)
    if (why := st.expander("What the predictions rest on", key="why", on_change="rerun")).open:
        with why:
            learners.show(project, seen)


def _show_goal(project: Project, seen: Snapshot, claims: list[Claim]) -> None:
    st.markdown("**Goal:** answer until a target is proved")
    leading, status = seen.goals.leading, seen.goals.status()
    if not (leading and status):
        _show_claims(claims)
        goal.show_form(project, seen)
        return
    goal.show_state(project, seen)
    if status.stage != Stage.proved and status.remedy != "renew":
        st.page_link(shell.page("label"), label="Go on answering", icon=":material/arrow_forward:")
    if isinstance(seen.state.target, Shares):
        shares.offer_to_stop(project, seen)
    own = leading.claims()
    if status.stage == Stage.proved:
        for claim in own:
            _show_method(claim)
    key = f"change-{views.key_of(project)}-{seen.state.target}"
    if (change := st.expander("Change or drop the goal", key=key, on_change="rerun")).open:
        with change:
            goal.show_form(project, seen)
    if status.stage == Stage.proved or status.so_far:  # The state has already said what they say.
        claims = [
            claim for claim in claims if claim.sentence not in {each.sentence for each in own}
        ]
    _show_claims(claims)


def _show_claims(claims: list[Claim]) -> None:
    for claim in claims:
        goal.show_claim(claim)
        _show_method(claim)


def _show_method(claim: Claim) -> None:
    with st.expander("How this was checked"):
        st.markdown("\n".join(f"1. {sentence}" for sentence in claim.method))


def _show_classes(seen: Snapshot) -> None:
    if (counts := rows_by_class(seen)).empty:
        st.caption(
            "There are no tags yet." if seen.state.has_tags else "The project has no classes yet."
        )
        return
    if counts["inferred"].any():
        st.caption(
            "These are counts of given and predicted labels. Predictions can favour a class, so "
            "the counts may be far from the truth. For shares that hold, set the goal *Estimate "
            "the shares* above."
        )
    total = counts.sum(axis=1)
    table = counts.loc[:, counts.any()].rename(columns=SOURCES).assign(All=total)
    bar = st.column_config.ProgressColumn(format="%d", max_value=max(1, int(total.max())))
    table = table.sort_values("All", ascending=False, kind="stable")
    table = table.rename_axis("Tag" if seen.state.has_tags else "Class")
    st.dataframe(table, column_config={"All": bar}, height="auto")
