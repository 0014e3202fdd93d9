"""This view of the Data page asks a language model about a project's rows."""

import os
from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from sslviz.errors import InputError
from sslviz.llm.agenda import TRIAL, Agenda, check_askable
from sslviz.llm.asking import ask_model, forget, runs_of, try_prompt
from sslviz.llm.items import item_message
from sslviz.llm.prompts import new_prompt, prompt_for, unmentioned
from sslviz.llm.record import counts_in_words, run_records
from sslviz.llm.sending import Tally
from sslviz.llm.server import KEY_VARIABLE, Server
from sslviz.log.model_guesses import meaning
from sslviz.log.targets import Accuracy
from sslviz.phrases import counted, listed
from sslviz.project import Project, Snapshot
from sslviz.store.replies import ReplyKind
from sslviz.ui import access, acting, jobs, layout, shell, views, workspace
from sslviz.ui.words import literal


@dataclass
class _Draft:
    """This is what the person has typed, which outlives a refresh. The key is not among it."""

    url: str = ""
    model: str = ""
    prompt: str | None = None
    is_edited: bool = False
    limit: int | None = None


class _Drafts(dict[str, _Draft]):
    """This holds a workspace's drafts, by field."""


def show() -> None:
    access.check_may_ask_model()
    project, top = shell.show_title()
    with top:
        project = views.choose(views.current_in_address(project), with_tags=False)
        st.page_link(shell.page("label"), label="Go on labeling", icon=":material/arrow_forward:")
    st.subheader("Ask a language model", anchor=False)
    st.caption(
        "Its replies are guesses. sslviz starts from them, and your answers override them and show "
        "how reliable they are."
    )
    acting.show_refusal()
    check_askable(seen := project.snapshot())
    runs, key = runs_of(project, seen), views.key_of(project)
    draft = workspace.current().state(_Drafts).setdefault(key, _Draft())
    left, right = st.columns(2, gap="large")
    with left:
        server = _choose_server(draft, key)
        prompt = draft.prompt or prompt_for(seen, runs, draft.model.strip())
        _edit_prompt(seen, draft, prompt, key)
    with right:
        job = jobs.find(_job_key(project))
        with st.container():
            _show_job(job)
        agenda = Agenda(seen, runs, draft.model.strip(), prompt, draft.limit)
        ready = None if layout.is_running(job) else server
        _show_trial(project, agenda, ready)
        _show_run(project, agenda, ready, draft)
        _show_records(project, is_busy=layout.is_running(job))


def _choose_server(draft: _Draft, key: str) -> Server | None:
    url = st.text_input(
        "Server's address",
        placeholder="Such as http://localhost:11434/v1",
        help="Any server that speaks OpenAI's chat API: Ollama, llama.cpp or a hosted one.",
        **layout.bound(f"url-{key}", draft.url, partial(setattr, draft, "url")),
    )
    left, right = st.columns(2)
    bound = layout.bound(f"model-{key}", draft.model, partial(setattr, draft, "model"))
    model = left.text_input("Model", **bound)
    secret = right.text_input(
        "Key",
        key="secret",
        type="password",
        autocomplete="off",
        placeholder=f"That in {KEY_VARIABLE}"
        if os.environ.get(KEY_VARIABLE)
        else "If it needs one",
        help="It is kept in memory while this page is open, and is never saved.",
    )
    with st.container():
        try:
            return Server.named(url, model, secret) if url and model else None
        except InputError as error:
            st.error(literal(error))
            return None


def _edit_prompt(seen: Snapshot, draft: _Draft, prompt: str, key: str) -> None:
    def keep(text: str) -> None:
        draft.prompt, draft.is_edited = text.strip() or new_prompt(seen), bool(text.strip())

    st.text_area("Prompt", height=290, **layout.bound(f"prompt-{key}", prompt, keep))
    if draft.is_edited:
        st.caption("You have edited the prompt, so it no longer follows the classes.")
    if missing := unmentioned(prompt, seen.state):
        st.warning(literal(f"The prompt does not mention {listed(missing)}."))
    st.button(
        "Build the prompt anew",
        help="From the field's question, its classes and a few labeled rows, as they are now.",
        on_click=partial(keep, ""),
        type="tertiary",
    )
    with st.expander("How a row is sent"):
        st.code(item_message(seen.dataset, 0), None, wrap_lines=True)


def _show_job(job: jobs.Job[None] | None) -> None:
    if layout.is_running(job):
        st.caption("You can go on labeling. The replies are saved, and used, as they come.")
    layout.follow(job, "asking", "Cancelled. The replies so far are kept.")
    if job and not job.running:
        tally: Tally = job.interim
        if tally.kinds:
            st.success(f"Asked about {counts_in_words(tally.kinds)}.")
        if tally.unreadable is not None:
            st.caption(literal(f"The last reply that named no class was {tally.unreadable!r}."))
        if tally.failure and not job.error:
            st.warning(literal(f"{tally.failure} The next run asks about those rows again."))


def _show_trial(project: Project, agenda: Agenda, server: Server | None) -> None:
    with st.container(border=True):
        st.markdown("**Try it** on rows that have a label")
        (rows, differing), count = agenda.agreement(), len(agenda.trial)
        if rows:
            agreed, of = len(rows) - len(differing), counted(len(rows), "labeled row")
            st.markdown(
                f"It agrees on **{agreed:,} of {of}** ({agreed / len(rows):.0%}) that are not in "
                "the prompt. You are mostly asked about hard rows, so it may do better on the rest."
            )
        if rows and agenda.snapshot.state.has_tags:
            st.caption("A row counts only if all its tags agree.")
        if differing:
            with st.expander("Where it differs"):
                table = _differences(agenda, differing[:TRIAL]).map(literal)
                st.table(table.set_index("Item"))
        if count and not agenda.run.counts:
            work = partial(try_prompt, project, prompt=agenda.prompt)
            _offer(project, agenda, server, count, work, "Try it")
        elif not rows:
            st.caption("Answer a few items first, to see how often the model agrees with you.")


def _show_run(project: Project, agenda: Agenda, server: Server | None, draft: _Draft) -> None:
    with st.container(border=True):
        key = f"limit-{views.key_of(project)}"
        st.number_input(
            "**Ask it** about at most so many rows in all",
            min_value=1,
            step=100,
            placeholder="Every row",
            help="sslviz chooses the rows that teach most, and predicts the rest from them.",
            **layout.bound(key, draft.limit, partial(setattr, draft, "limit")),
        )
        if agenda.snapshot.freezes and isinstance(agenda.snapshot.state.target, Accuracy):
            st.caption("The goal has frozen the labels, so new guesses will not change them.")
        if layout.is_running(jobs.find(_job_key(project))):
            st.caption("The model is being asked.")
        elif agenda.count:
            work = partial(ask_model, project, prompt=agenda.prompt, limit=agenda.limit)
            _offer(project, agenda, server, agenda.count, work, "Ask")
        else:
            st.caption("Nothing is left to ask" + (" within that limit." if agenda.limit else "."))


def _offer(
    project: Project,
    agenda: Agenda,
    server: Server | None,
    count: int,
    work: partial[None],
    verb: str,
) -> None:
    """Say what would leave the machine, beside the button that agrees to it.

    The button is a new one whenever that changes, so a click never agrees to what was not shown.
    """

    def start() -> None:
        access.check_may_ask_model()
        tally = Tally()
        jobs.start(_job_key(project), lambda then: work(server, tally=tally, progress=then), tally)

    rows, where, tokens = counted(count, "row"), "the server", agenda.tokens(count)
    if server:
        where = f"**{literal(server.url.host)}**"
        if server.is_local:
            where += " on this machine"
        elif not server.is_encrypted:
            where += ", unencrypted"
    st.caption(f"This sends the prompt and {rows} to {where}. It takes about {tokens:,} tokens.")
    key = f"{verb}-{hash((server, agenda.prompt, count, views.key_of(project)))}"
    title, kind = f"{verb}: send {rows}", "primary" if verb == "Ask" else "secondary"
    if st.button(title, key, type=kind, disabled=not server):  # type: ignore[arg-type]
        acting.attempt(start)
        st.rerun()


def _differences(agenda: Agenda, rows: list[int]) -> pd.DataFrame:
    seen, state = agenda.snapshot, agenda.snapshot.state

    def guess(row: int) -> str:
        if (reply := agenda.run.replies[row]).kind != ReplyKind.guess:
            return "(no guess)"
        return "; ".join(str(state.by_id[id].name) for id in meaning(reply.ids, state))

    labels = state.names(state.labels[rows])
    texts = (seen.dataset.item(row).text or item_message(seen.dataset, row) for row in rows)
    return pd.DataFrame(
        {
            "Label": [
                "; ".join(map(str, each)) if state.has_tags else str(each) for each in labels
            ],
            "Guess": [guess(row) for row in rows],
            "Item": [text[:200] for text in texts],
        }
    )


def _show_records(project: Project, *, is_busy: bool) -> None:
    records = run_records(project)
    for model in dict.fromkeys(each.model for each in records):
        with st.expander(f"What {literal(model)} has replied"):
            for each in (each for each in records if each.model == model):
                st.caption(f"{each.last.day} {each.last:%b %Y}, {counts_in_words(each.kinds)}.")
                st.code(each.prompt, None, wrap_lines=True, height=120)
            with st.popover("Forget its replies", disabled=is_busy):
                st.markdown("Undo cannot bring them back. The model can then be asked anew.")
                st.button(
                    "Forget them", f"forget-{model}", on_click=partial(_forget, project, model)
                )


def _forget(project: Project, model: str) -> None:
    acting.attempt(forget, project, model)
    jobs.forget(_job_key(project))


def _job_key(project: Project) -> tuple[object, ...]:
    return "asking", project.path, project.field_id
