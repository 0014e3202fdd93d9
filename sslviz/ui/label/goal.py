"""This dialog sets a goal: an accuracy to prove, or a class to find."""

from collections.abc import Hashable
from functools import cache, partial

import streamlit as st

from sslviz.log import Ledger, actions
from sslviz.log.targets import Recall
from sslviz.phrases import percent
from sslviz.project import Project, Snapshot
from sslviz.stats.recall import allowed_misses
from sslviz.stats.sequential import ALPHA, fewest_checks
from sslviz.ui import workspace
from sslviz.ui.goal import USUAL_TARGET, ask_target, set_goal

PROVE, FIND = "Prove the labels", "Find a class"


@st.dialog("Goal", on_dismiss="rerun")
def edit_goal(project: Project) -> None:
    snapshot = project.snapshot()
    searching = isinstance(snapshot.state.target, Recall)
    proving, finding = st.tabs([PROVE, FIND], default=FIND if searching else PROVE)
    with proving:
        st.markdown(
            "Keep answering as before. Random checks are mixed in, and the questions stop when "
            "there is a statement that you can pass on."
        )
        ask_target(project, snapshot)
    with finding:
        _ask_class(project, snapshot)


def _ask_class(project: Project, snapshot: Snapshot) -> None:
    state = snapshot.state
    goal = state.target if isinstance(state.target, Recall) else None
    classes = {str(each.name): each for each in state.classes}
    chosen = st.selectbox(
        "The class to find. Rows that have it already are its examples",
        classes,
        list(state.by_id).index(goal.id) if goal else None,
        key=f"sought-{project.id}-{goal}",
        placeholder="Choose one, or type a new one",
        accept_new_options=True,
    )
    name = (chosen or "").strip()
    known = classes.get(chosen or "") or classes.get(name)
    with st.form(f"find-{project.id}", border=False):
        per_cent = st.number_input(
            "Find at least this many per cent of its rows",
            50.0,
            99.99,
            round(100 * (goal.share if goal else USUAL_TARGET), 6),
            1.0,
            format="%g",
        )
        st.caption(_cost())
        description = None
        if snapshot.dataset.pipeline.text_block:
            description = st.text_area(
                "Describe it, or paste an example (optional)",
                known.description if known else "",
                disabled=not name,
            )
        with st.container(horizontal=True):
            begun = st.form_submit_button(
                "Change the search" if goal else "Start the search",
                type="primary",
                disabled=not name,
            )
            dropped = goal is not None and st.form_submit_button("Stop searching")
    if begun and name:
        origin, target = actions.Origin(who=workspace.person()), round(per_cent / 100, 8)
        project.do(
            partial(_find, known.name if known else name, target, project.sampling_seed()), origin
        )
        if description is not None:
            project.do(partial(_describe, description.strip()), origin)
    elif dropped:
        set_goal(project, None)
    if begun or dropped:
        st.rerun()


def _find(name: Hashable, share: float, seed: int, ledger: Ledger) -> actions.SetGoal | None:
    """If there is no other class, the misses get one."""
    alone = set(ledger.state.by_name) <= {name}
    misses = ["rest" if name == "other" else "other"] if alone else []
    (id, *_), new = ledger.class_ids([name, *misses])
    goal = ledger.state.target
    is_set = isinstance(goal, Recall) and (goal.id, goal.share) == (id, share)
    return None if is_set else actions.SetGoal(Recall(share, id, seed), new)


def _describe(description: str, ledger: Ledger) -> actions.DescribeClasses | None:
    goal = ledger.state.target
    if isinstance(goal, Recall) and ledger.state.by_id[goal.id].description != description:
        return actions.DescribeClasses([goal.id], [description])
    return None


@cache
def _cost() -> str:
    few, some, many = (
        fewest_checks(1000, allowed_misses(hits, USUAL_TARGET), ALPHA) / 1000
        for hits in (20, 60, 200)
    )
    return (
        "The likeliest rows come first, and then random checks. These are dear when hits are few: "
        f"proving {percent(USUAL_TARGET)} takes {few:.0%} of the remaining rows with 20 hits, "
        f"{some:.0%} with 60, and {many:.0%} with 200."
    )
