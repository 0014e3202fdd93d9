"""Ask a language model about a project's rows. Its replies become guesses.

Naming the server is the consent to send it the rows. A key goes in SSLVIZ_API_KEY. The same command
resumes a run that was stopped.
"""

import argparse
import sys
import time
from pathlib import Path

from sslviz.cli.flags import add_project, count
from sslviz.errors import InputError
from sslviz.llm.agenda import Agenda, Agreement, check_askable
from sslviz.llm.asking import ask_model, runs_of
from sslviz.llm.prompts import prompt_for, unmentioned
from sslviz.llm.record import counts_in_words
from sslviz.llm.sending import Tally
from sslviz.llm.server import Server
from sslviz.phrases import counted, listed
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.store import Catalog
from sslviz.store.replies import ReplyKind

PROGRESS_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add = parser.add_argument
    add("--url", required=True, help="the server's address, such as http://localhost:11434/v1")
    add("--model", metavar="NAME", required=True, help="the model, as the server calls it")
    add("--rows", metavar="N", type=count, help="ask about N rows in all, and predict the rest")
    add("--field", metavar="NAME", help="the field to ask about; by default the first")
    add("--prompt", metavar="FILE", type=Path, help="use this text, in UTF-8, as the prompt")
    add("--dry-run", action="store_true", help="print the prompt and the cost, and send nothing")


def run(args: argparse.Namespace) -> None:
    server = Server.named(args.url, args.model)
    project = Project(Catalog().find(args.project))
    project = project.field(project.log.find(args.field) if args.field else project.field_id)
    check_askable(snapshot := project.settled())
    runs = runs_of(project, snapshot)
    prompt = _read(args.prompt) if args.prompt else prompt_for(snapshot, runs, server.model)
    agenda = Agenda(snapshot, runs, server.model, prompt, args.rows)
    if args.dry_run:
        print(prompt)
    _announce(agenda, server)
    if args.dry_run or not agenda.count:
        return
    tally = Tally()
    try:
        ask_model(project, server, prompt, args.rows, tally, _now_and_then(), _say_agreement)
    finally:
        _sum_up(tally)
    if tally.failure:
        _say(f"{tally.failure} The same command asks again about the rows with no reply.")
    if tally.kinds.keys() == {ReplyKind.failure}:
        raise InputError("No row got a reply.")


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {str(path)!r} as text in UTF-8: {error}.") from error


def _announce(agenda: Agenda, server: Server) -> None:
    if agenda.replies:
        _say(f"{server.model} was already asked about {counted(len(agenda.replies), 'row')}.")
    if not agenda.count:
        _say("Nothing is left to ask" + (" within that many rows." if agenda.limit else "."))
        return
    if agenda.replies and not agenda.run.replies:
        _say("The prompt is a new one. Those rows keep their replies to the earlier one.")
    if missing := unmentioned(agenda.prompt, agenda.snapshot.state):
        _say(f"The prompt does not mention {listed(missing)}.")
    rows, tokens = counted(agenda.count, "row"), agenda.tokens(agenda.count)
    _say(f"This run sends {rows} to {server.url}, and takes about {tokens:,} tokens.")


def _say_agreement(agreement: Agreement) -> None:
    if rows := len(agreement.rows):
        agreed, of = rows - len(agreement.differing), counted(rows, "labeled row")
        _say(f"The model agrees on {agreed:,} of {of} that are not in the prompt.")


def _sum_up(tally: Tally) -> None:
    if tally.kinds:
        tokens = f" That took {counted(tally.tokens, 'token')}." if tally.tokens else ""
        _say(f"Asked about {counts_in_words(tally.kinds)}.{tokens}")
    if tally.unreadable is not None:
        _say(f"The last reply that named no class was {tally.unreadable!r}.")


def _now_and_then() -> Progress:
    last = time.monotonic()

    def report(share: float, doing: str) -> None:
        nonlocal last
        if time.monotonic() > last + PROGRESS_SECONDS:
            last = time.monotonic()
            _say(doing)

    return report


def _say(text: str) -> None:
    print(text, file=sys.stderr)
