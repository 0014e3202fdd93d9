"""This part of the goal's form asks for a class or a tag to find, and how much of it."""

from collections.abc import Hashable
from functools import cache, partial

import streamlit as st

from sslviz.log import Change, Intent, Ledger, actions
from sslviz.log.one_tag import WITH
from sslviz.log.targets import AboutTag, Recall
from sslviz.phrases import percent
from sslviz.project import Project, Snapshot
from sslviz.stats.recall import allowed_misses
from sslviz.stats.sequential import ALPHA, fewest_checks
from sslviz.ui import views
from sslviz.ui.chooser import Choice, choose_class
from sslviz.ui.goal.kind import USUAL_SHARE, Buttons, Kind, ask_share
from sslviz.ui.words import literal


def _ask(project: Project, seen: Snapshot, buttons: Buttons) -> list[Change]:
    state = seen.state
    target = state.target.target if isinstance(state.target, AboutTag) else state.target
    current = target if isinstance(target, Recall) else None
    choice = _choose(project, seen, current)
    known, description = choice and state.by_name.get(choice.name), None
    with st.container():
        if choice and not known:
            st.caption(f"**{literal(choice.name)}** will be a new class.")
    with st.form(f"recall-{views.key_of(project)}", border=False):
        sides = st.columns(2 if seen.dataset.pipeline.text_block else 1)
        with sides[0]:
            share = ask_share("Per cent of its rows to find", current)
            st.caption(_cost("tag" if state.is_about_tags else "class"))
        for side in sides[1:]:
            question = "Describe it, or paste an example"
            now, hint = known.description if known else "", "This is optional."
            description = side.text_area(question, now, placeholder=hint, height="stretch")
        if not buttons():
            return []
    if choice is None or (state.has_tags and not known):
        st.error(f"Choose the {'tag' if state.has_tags else 'class'} to find first.")
        return []
    view = project.nearest_view(project.field_id, choice.id) if state.has_tags else project
    steps: list[Intent] = [partial(_find, choice.name, share, project.sampling_seed())]
    if description is not None:
        steps.append(partial(_describe, description.strip()))
    return [view.change(step) for step in steps]


def _choose(project: Project, seen: Snapshot, current: Recall | None) -> Choice | None:
    state, start = seen.state, current.id if current else None
    key = f"sought-{views.key_of(project)}-{current and state.target}"
    if state.tag is not None:
        return Choice(state.tag, WITH)
    if not state.has_tags:
        return choose_class("The class to find", seen.ledger, key=key, start=start, adds=True)
    st.caption("A search is for one tag. To add a tag, use *Classes* on the Label page.")
    start = state.target.tag if isinstance(state.target, AboutTag) else None
    return choose_class("The tag to find", seen.ledger, key=key, start=start)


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
def _cost(noun: str) -> str:
    few, many = (
        fewest_checks(1000, allowed_misses(hits, USUAL_SHARE), ALPHA) / 1000 for hits in (20, 200)
    )
    return (
        f"A rare {noun} takes longer. To prove {percent(USUAL_SHARE)}, you check {few:.0%} of the "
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
FOR_TAGS = KIND._replace(title="Find a tag", about=KIND.about.replace("class", "tag"))
