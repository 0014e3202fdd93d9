"""The Team tab says who answered how much and how well people agree, and invites more."""

import pandas as pd
import streamlit as st

from sslviz.hosting.admission import Team
from sslviz.hosting.gate import JOIN
from sslviz.hosting.invitations import LONGEST_NAME, Invitations
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.annotations import OWNER
from sslviz.log.tagging import Tagging
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review import team
from sslviz.stats.agreement import agreement
from sslviz.ui import server, workspace
from sslviz.ui.acting import attempt
from sslviz.ui.review import fix
from sslviz.ui.words import literal

SHARES = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0)


def show(project: Project, seen: Snapshot) -> None:
    work, sharing = st.columns([2, 1], gap="large")
    with work:
        st.markdown("**Who has answered**")
        _people(seen.ledger)
        st.markdown("**How well people agree**")
        _agreement(seen.state)
    with sharing.container(border=True):
        if isinstance(admission := workspace.site().admission, Team):
            _invite(project, admission.invitations, reachable=admission.needs_link)
            _ask_share(project, seen)
        else:
            st.markdown(
                "Nobody can be invited to a sandbox. To work together, let others label copies of "
                "the project, and merge those on the Data page."
            )


def _invite(project: Project, invitations: Invitations, *, reachable: bool) -> None:
    def make() -> None:
        name = st.session_state["invited-name"]
        link = f"{server.address()}{JOIN}#{invitations.invite(name, project.id)}"
        st.session_state["invitation"] = project.id, " ".join(name.split()), link

    st.markdown("**Invite people.** Each gets a link to this project's Label page.")
    if not reachable:
        st.caption(
            "A link works only on this computer, unless you start `sslviz app --host 0.0.0.0`."
        )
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
                "The link stops working at once. This person's answers are kept.",
                on_click=attempt,
                args=[invitations.withdraw, invitation],
                type="tertiary",
            )
        *whose, link = st.session_state.get("invitation", [None])
        if whose == [project.id, invitation.who]:
            st.code(link, None, wrap_lines=True)
            st.caption(
                "Copy the link now, since it cannot be shown later. "
                "Whoever has it answers under this name."
            )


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
        "The second person does not see the first answer. Agreement is measured on these items.",
        lambda: attempt(project.do, actions.Configure({"second_share": st.session_state[key]})),
    )


def _people(ledger: Ledger) -> None:
    if not ledger.state.people or not (people := team.people(ledger)).answers.any():
        st.caption("Nobody has answered yet.")
        return
    for who in people.index[people.stands_out]:
        st.warning(f"**{literal(who)}** differs from the others more often than chance explains.")
    column = st.column_config.NumberColumn
    titles = {
        "answers": column("Answers"),
        "seconds": column("Seconds per answer", format="%.1f", help="The median, without breaks."),
    }
    if people.shared.any():
        about = "This is estimated on the rows that others answered too, and from your rulings."
        about += " It is about single tags, and not whole rows." * ledger.state.has_tags
        titles["shared"] = column("Also answered by another")
        titles["right"] = column("Probably right", format="percent", help=about)
    table = people[list(titles)].round(2).rename(index={OWNER: f"{OWNER} (you)"})
    st.dataframe(table.rename_axis("Person"), column_config=titles, placeholder="")


def _agreement(state: Labeling) -> None:
    shared, disputed = len(state.consensus.shared), len(state.consensus.disputed)
    if not shared:
        st.caption("This can be measured once two people have answered the same rows.")
        return
    found = agreement(team.shared_answers(state))
    with st.container(horizontal=True):
        st.metric("Rows with several answers", f"{shared:,}")
        title = "Agreement on whole rows" if state.has_tags else "Agreement"
        st.metric(title, f"{found.alpha:.2f}" if found else "Unknown")
        st.metric("95% interval", f"{found.low:.2f} to {found.high:.2f}" if found else "Unknown")
    st.caption("Agreement is Krippendorff's α: 1 if people always agree, and 0 if only by chance.")
    if disputed:
        st.button(f"Settle {counted(disputed, 'dispute')}", on_click=fix.open_disputes)
    if isinstance(state, Tagging):
        _agreement_by_tag(state)
    if state.is_about_tags:
        return
    if pairs := [(str(one), str(other), n) for one, other, n in team.confusions(state)]:
        with st.expander("Classes that people confuse"):
            table = pd.DataFrame(pairs, columns=["One said", "Another said", "Rows"])
            st.dataframe(table, hide_index=True)


def _agreement_by_tag(state: Tagging) -> None:
    column = st.column_config.NumberColumn
    titles = {
        "shared": column("Rows with several answers"),
        "differ": column("People differ"),
        "alpha": column("Agreement", format="%.2f", help="It needs an answer that has the tag."),
        "low": column("95% from", format="%.2f"),
        "high": column("to", format="%.2f"),
    }
    table = team.agreement_by_tag(state).rename_axis("Tag")
    st.dataframe(table, column_config=titles, placeholder="")
