"""Choosing a class to search for, and what the search has proved."""

import streamlit as st

from sslviz.errors import InputError
from sslviz.loop import Ledger, actions
from sslviz.loop.finding import Finding
from sslviz.loop.goals import Recall
from sslviz.phrases import percent
from sslviz.project import Project, Snapshot
from sslviz.proof.recall import allowed_misses
from sslviz.proof.sequential import ALPHA, fewest_checks
from sslviz.ui import workspace
from sslviz.ui.acting import attempt
from sslviz.ui.goal import USUAL_TARGET, set_goal
from sslviz.ui.words import literal

MISS = "other"
"""The class that is added for the misses, if there is none but the one sought."""


def ask_class(project: Project, snapshot: Snapshot) -> bool:
    """Whether a search was begun or dropped just now."""
    state, key = snapshot.state, f"find-{project.id}"
    goal = state.goal if isinstance(state.goal, Recall) else None
    names = [str(each.name) for each in state.classes]
    name = st.selectbox(
        "The class to find",
        names,
        names.index(str(state.by_id[goal.id].name)) if goal else None,
        key=key,
        placeholder="Choose one, or type a new one",
        accept_new_options=True,
    )
    known = state.classes[names.index(name)] if name in names else None
    # A form sends what was typed along with the click, however soon that follows.
    with st.form(f"form-{key}", border=False):
        st.number_input(
            "Find at least this many per cent of its rows",
            50.0,
            99.99,
            round(100 * (goal.target if goal else USUAL_TARGET), 6),
            1.0,
            format="%g",
            key=f"{key}-target",
        )
        st.caption(_cost())
        if snapshot.dataset.pipeline.text_block:
            st.text_area(
                "Describe it, or paste an example (optional)",
                known.description if known else "",
                key=f"{key}-{name}-description",
                disabled=name is None,
            )
        st.caption("Rows that have this class already are its examples. One is enough to start.")

        def begin() -> None:
            target = round(st.session_state[f"{key}-target"] / 100, 8)
            description = st.session_state.get(f"{key}-{name}-description")
            _begin(project, snapshot, known.id if known else str(name), target, description)

        with st.container(horizontal=True):
            begun = st.form_submit_button(
                "Change the search" if goal else "Start the search",
                type="primary",
                on_click=attempt,
                args=(begin,),
                disabled=name is None,
            )
            dropped = goal is not None and st.form_submit_button(
                "Stop searching", on_click=attempt, args=(set_goal, project, None)
            )
    return begun or dropped


def show_finding(finding: Finding) -> None:
    said = " ".join(filter(None, [finding.standing, finding.note]))
    if not finding.search.proved:
        aim = f"Finding {percent(finding.goal.target)} of “{finding.sought.name}”."
        st.info(f"**{literal(aim)}** {finding.headline}\n\n{said}")
        return
    st.success(f"**{literal(finding.sentence)}**\n\n{said}", icon=":material/verified:")
    st.markdown("**How it was proved**")
    st.markdown("\n".join(f"1. {sentence}" for sentence in finding.method))


def _begin(
    project: Project, seen: Snapshot, sought: int | str, target: float, description: str | None
) -> None:
    """`sought` is a class's ID, or the name of a new one."""
    origin = actions.Origin(who=workspace.person())
    if isinstance(sought, str) and not sought.strip():
        raise InputError("Name the class to find.")

    def plan(ledger: Ledger) -> actions.Find | None:
        name = sought.strip() if isinstance(sought, str) else seen.state.by_id[sought].name
        alone = set(ledger.state.by_name) <= {name}
        ids, new = ledger.class_ids([name, MISS if name != MISS else "rest"] if alone else [name])
        id = ids[0] if isinstance(sought, str) else sought
        return None if ledger.state.goal == Recall(id, target) else actions.Find(id, target, 0, new)

    project.do(plan, origin, seen=seen.position)
    state = project.ledger.state
    if description is not None and isinstance(state.goal, Recall):
        if description.strip() != state.by_id[state.goal.id].description:
            project.do(actions.DescribeClasses([state.goal.id], [description.strip()]), origin)


def _cost() -> str:
    few, some, many = (
        fewest_checks(1000, allowed_misses(hits, USUAL_TARGET), ALPHA) / 1000
        for hits in (20, 60, 200)
    )
    return (
        f"Finding is quick, but proving it is dear when hits are few. For {percent(USUAL_TARGET)}, "
        f"the proof reads {few:.0%} of the remaining rows with 20 hits, {some:.0%} with 60, and "
        f"{many:.0%} with 200."
    )
