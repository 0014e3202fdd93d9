"""This module says how a field's guesses from language models came about."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.store.replies import ReplyKind, Run, stored_runs

_WORDS = {
    ReplyKind.guess: "with a guess",
    ReplyKind.unreadable: "whose reply named no class",
    ReplyKind.refusal: "refused",
    ReplyKind.failure: "with no reply",
}


class RunRecord(NamedTuple):
    """This is what one model replied to one prompt."""

    model: str
    served_as: str
    """The server gave the model this name, which may hold its version, or be empty."""
    prompt: str
    temperature: float | None
    """It is None where the server chose it."""
    first: datetime
    last: datetime
    kinds: Counter[ReplyKind]
    """So many rows had each kind of reply."""
    with_confidence: int
    tokens: int
    """The server counted so many, in and out."""


def run_records(project: Project) -> list[RunRecord]:
    """Return the runs of the project's field, the latest last. A mere trial is none."""
    runs = stored_runs(project.store, project.field_id, project.log.ledger(project.field_id))
    return [_record(run) for run in runs if run.counts]


def counts_in_words(kinds: Counter[ReplyKind]) -> str:
    """Return a phrase such as "50 rows: 49 with a guess, 1 refused"."""
    parts = ", ".join(f"{kinds[kind]:,} {_WORDS[kind]}" for kind in _WORDS if kinds[kind])
    return f"{counted(kinds.total(), 'row')}: {parts}"


def _record(run: Run) -> RunRecord:
    replies = run.replies.values()
    return RunRecord(
        run.model,
        run.served_as,
        run.prompt,
        run.temperature,
        datetime.fromtimestamp(min(each.time for each in replies)).astimezone(),
        datetime.fromtimestamp(max(each.time for each in replies)).astimezone(),
        Counter(each.kind for each in replies),
        sum(each.confidence is not None for each in replies),
        sum(each.tokens_in + each.tokens_out for each in replies),
    )
