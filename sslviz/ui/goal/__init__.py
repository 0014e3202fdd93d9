"""A goal is read and set here, in one way for the Label page's dialog and the Review page."""

from functools import partial

import streamlit as st

from sslviz.goals import Claim, Stage, Status
from sslviz.log import Change, actions
from sslviz.log.targets import AboutTag
from sslviz.project import Project, Snapshot
from sslviz.ui import views, workspace
from sslviz.ui.goal import accuracy, recall, shares
from sslviz.ui.goal.kind import Kind
from sslviz.ui.words import literal


def show_state(project: Project, seen: Snapshot) -> None:
    """Say how the goal stands, if one is set."""
    if not (status := seen.goals.status()):
        return
    lines = [f"**{literal(status.title)}**", *map(literal, _sentences(status))]
    if status.stage == Stage.proved:
        st.success("  \n".join(lines), icon=":material/verified:")
    elif status.stage in (Stage.stale, Stage.blocked):
        st.warning("  \n".join(lines), icon=":material/warning:")
    else:
        st.info("  \n".join(lines), icon=":material/flag:")
    if status.remedy == "renew" and st.button("Renew the proof", type="primary"):
        _do(project, project.change(actions.SetGoal(seen.state.target)))


def show_form(project: Project, seen: Snapshot) -> None:
    """Ask for a goal, starting from the one that is set. Any change runs the page again."""
    target = seen.state.target
    target = target.target if isinstance(target, AboutTag) else target
    kinds = [accuracy.KIND, recall.FOR_TAGS if seen.state.is_about_tags else recall.KIND]
    kinds += [shares.KIND] if project.tag_id is None else []
    current = next((kind for kind in kinds if isinstance(target, kind.target)), None)
    by_title = {kind.title: kind for kind in kinds}
    chosen = st.radio(
        "Kind of goal",
        by_title,
        kinds.index(current) if current else 0,
        key=f"goal-kind-{views.key_of(project)}-{current and current.title}",
        horizontal=True,
        label_visibility="collapsed",
    )
    kind = by_title[chosen]
    st.caption(kind.about)
    if changes := kind.ask(project, seen, partial(_buttons, project, current, kind)):
        _do(project, *changes)


def show_claim(claim: Claim) -> None:
    sentence = literal(claim.sentence)
    if claim.caveat:
        st.warning(f"**{literal(claim.caveat)}**  \n{claim.title}: {sentence}")
    else:
        st.success(f"**{sentence}**  \n{claim.assumption}", icon=":material/verified:")


def _sentences(status: Status) -> list[str]:
    return [each for each in (status.headline, status.so_far, status.note) if each]


def _buttons(project: Project, current: Kind | None, chosen: Kind) -> bool:
    """End a kind's form, and tell whether it was sent. Dropping the goal is done here."""
    schema = project.log.ledger(project.field_id).schema
    is_same = current is chosen
    if chosen is accuracy.KIND and project.tag_id is None and isinstance(schema.target, AboutTag):
        is_same = False
    verb = "Set" if not schema.target else "Change" if is_same else "Replace"
    if verb == "Replace":
        whole = "field" if schema.has_tags or len(project.log.fields) > 1 else "project"
        st.caption(f"A {whole} has one goal at a time, so this ends the present one.")
    with st.container(horizontal=True):
        is_sent = st.form_submit_button(f"{verb} the goal", type="primary")
        if current and st.form_submit_button("Drop the goal", help=current.if_dropped):
            _do(project, project.change(actions.SetGoal(None)))
    return is_sent


def _do(project: Project, *steps: Change) -> None:
    for step in steps:
        project.journal.do(step, actions.Origin(who=workspace.person()))
    st.rerun()
