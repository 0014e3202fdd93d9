"""This view invites people, shows how well they agree, and settles their disputes."""

from functools import partial

import pandas as pd
import streamlit as st

from sslviz.hosting.admission import Team
from sslviz.hosting.gate import JOIN
from sslviz.hosting.invitations import LONGEST_NAME, Invitations
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.annotations import Kind
from sslviz.phrases import listed
from sslviz.project import Project, Snapshot
from sslviz.review import team
from sslviz.review.doubts import correct
from sslviz.stats.agreement import agreement
from sslviz.ui import server, workspace
from sslviz.ui.acting import attempt
from sslviz.ui.review.items import choose_class, show_item
from sslviz.ui.words import literal

AT_ONCE = 6
PICTURE_WIDTH = 200
SHARES = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0)


def show(project: Project) -> None:
    seen, admission = project.snapshot(), workspace.site().admission
    sharing, work = st.columns([1, 2], gap="large")
    with sharing:
        if isinstance(admission, Team):
            _invite(project, admission.invitations, reachable=admission.needs_link)
            _ask_share(project, seen)
        else:
            st.info("A sandbox is private. Copies of a project can be merged on the Data page.")
    with work:
        if len(seen.state.people) < 2:
            st.info("Once two people have answered, their agreement and disputes show here.")
            return
        _agreement(seen.state)
        _people(seen.ledger)
        _disputes(project, seen)


def _invite(project: Project, invitations: Invitations, *, reachable: bool) -> None:
    def make() -> None:
        name = st.session_state["invited-name"]
        link = f"{server.address()}{JOIN}#{invitations.invite(name, project.id)}"
        st.session_state["invitation"] = project.id, " ".join(name.split()), link

    st.markdown("**Label together.** Each person gets a link to this project's Label page.")
    if not reachable:
        st.caption("For links that work on other computers, start `sslviz app --host 0.0.0.0`.")
    with (
        st.form("invite", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Name", key="invited-name", max_chars=LONGEST_NAME)
        st.form_submit_button("Make a link", on_click=attempt, args=[make])
    for invitation in invitations.to(project.id):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(invitation.who), width="stretch")
            st.button(
                "Withdraw",
                f"withdraw-{invitation.made}",
                "The link stops working at once. The answers stay.",
                on_click=attempt,
                args=[invitations.withdraw, invitation],
                type="tertiary",
            )
        *whose, link = st.session_state.get("invitation", [None])
        if whose == [project.id, invitation.who]:
            st.code(link, None, wrap_lines=True)
            st.caption("Copy it now: it is not stored. Whoever has it answers under this name.")


def _ask_share(project: Project, seen: Snapshot) -> None:
    share = seen.state.settings.second_share
    key = f"second-share-{project.id}-{share}"
    shares = sorted({*SHARES, share})
    st.selectbox(
        "Ask a second person about",
        shares,
        shares.index(share),
        lambda each: f"{each:.0%} of the answered items",
        key,
        "The second person does not see the first answer. That is what agreement is measured on.",
        lambda: attempt(project.do, actions.Configure({"second_share": st.session_state[key]})),
    )


def _agreement(state: Labeling) -> None:
    found = agreement(team.shared_answers(state))
    with st.container(horizontal=True):
        meaning = "Krippendorff's α. 1 is full agreement, and 0 no more than chance."
        st.metric("Agreement", f"{found.alpha:.2f}" if found else "Unknown", help=meaning)
        st.metric("95% interval", f"{found.low:.2f} to {found.high:.2f}" if found else "Unknown")
        st.metric("Answered twice", f"{len(state.consensus.shared):,}")
        st.metric("Disputed", f"{len(state.consensus.disputed):,}")


def _people(ledger: Ledger) -> None:
    people = team.people(ledger)
    for who in people.index[people.stands_out]:
        st.warning(f"**{literal(who)}** differs from the others more often than chance explains.")
    column = st.column_config.NumberColumn
    titles = {
        "answers": column("Answers"),
        "seconds": column("Seconds each", format="%.1f", help="The median, without breaks."),
        "shared": column("Also answered by another"),
        "right": column("Looks right", format="percent", help="Judged by the votes and rulings."),
    }
    st.dataframe(
        people[list(titles)].round(2).rename_axis("Person"), column_config=titles, placeholder=""
    )
    if pairs := [(str(one), str(other), n) for one, other, n in team.confusions(ledger.state)]:
        with st.expander("Classes that people confuse"):
            st.dataframe(pd.DataFrame(pairs, columns=["Class", "Other", "Rows"]), hide_index=True)


def _disputes(project: Project, seen: Snapshot) -> None:
    """A settled row stays until more are asked for, so that nothing moves under the pointer."""
    disputed, key = seen.state.consensus.disputed.tolist(), f"disputes-{project.id}"
    shown = [row for row in st.session_state.get(key, []) if row in seen.state.consensus.shared]
    shown = st.session_state[key] = (
        shown + [r for r in disputed if r not in shown][: AT_ONCE - len(shown)]
    )
    if disputed:
        st.markdown(
            "**Disputes.** Until you rule, the votes decide, and a proof counts the row as wrong."
        )
    for row in shown:
        _dispute(project, seen, row, is_open=row in disputed)
    if set(disputed) - set(shown):
        st.button("Show the next ones", on_click=st.session_state.pop, args=[key, None])


def _dispute(project: Project, seen: Snapshot, row: int, *, is_open: bool) -> None:
    state, key = seen.state, f"{project.id}-{row}"
    rule = partial(correct, project, seen, [row], why="settled", kind=Kind.ruling)
    frame = st.container(border=True, key=f"dispute-{row}")
    item, ruling = frame.columns([3, 2], vertical_alignment="center")
    with item:
        show_item(seen.dataset.item(row), PICTURE_WIDTH)
    with ruling:
        for name, people in sorted(team.votes(state, row).items(), key=lambda vote: str(vote[0])):
            st.button(
                f"**{literal(name)}**, as {literal(listed(people))} said",
                f"rule-{key}-{state.by_name[name].id}",
                on_click=partial(attempt, rule, name),
                disabled=not is_open,
                width="stretch",
            )
        choose_class(state, f"rule-other-{key}", "Another class", rule, disabled=not is_open)
        now = literal(state.names(state.labels[row]))
        st.caption(f"Row {row + 1:,}. {'For now it is' if is_open else 'You ruled:'} **{now}**")
