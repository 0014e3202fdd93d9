"""This part of the goal's form asks for a class to find, and how much of it."""

from collections.abc import Hashable
from functools import cache, partial

import streamlit as st

from sslviz.log import Intent, Ledger, actions
from sslviz.log.targets import Recall
from sslviz.phrases import percent
from sslviz.project import Project, Snapshot
from sslviz.stats.recall import allowed_misses
from sslviz.stats.sequential import ALPHA, fewest_checks
from sslviz.ui.chooser import choose_class
from sslviz.ui.goal.kind import USUAL_SHARE, Buttons, Kind, ask_share
from sslviz.ui.words import literal


def _ask(project: Project, seen: Snapshot, buttons: Buttons) -> list[Intent]:
    state = seen.state
    current = state.target if isinstance(state.target, Recall) else None
    key, start = f"sought-{project.id}-{current}", current.id if current else None
    choice = choose_class("The class to find", seen.ledger, key=key, start=start, adds=True)
    known, description = choice and state.by_name.get(choice.name), None
    with st.container():
        if choice and not known:
            st.caption(f"**{literal(choice.name)}** will be a new class.")
    with st.form(f"recall-{project.id}", border=False):
        sides = st.columns(2 if seen.dataset.pipeline.text_block else 1)
        with sides[0]:
            share = ask_share("Per cent of its rows to find", current)
            st.caption(_cost())
        for side in sides[1:]:
            question = "Describe it, or paste an example"
            now, hint = known.description if known else "", "This is optional."
            description = side.text_area(question, now, placeholder=hint, height="stretch")
        if not buttons():
            return []
    if choice is None:
        st.error("Choose the class to find first.")
        return []
    find: Intent = partial(_find, choice.name, share, project.sampling_seed())
    return [find] if description is None else [find, partial(_describe, description.strip())]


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
    few, many = (
        fewest_checks(1000, allowed_misses(hits, USUAL_SHARE), ALPHA) / 1000 for hits in (20, 200)
    )
    return (
        f"A rare class takes longer. To prove {percent(USUAL_SHARE)}, you check {few:.0%} of the "
        f"other rows if 20 were found, and {many:.0%} if 200 were."
    )


KIND = Kind(
    Recall,
    "Find a class",
    "The Label page asks about the rows that most likely have the class. Random checks then prove "
    "that few were missed.",
    "The usual questions return. The rows that you found keep their labels.",
    _ask,
)
