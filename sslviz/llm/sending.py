"""This module sends rows to a language model, a few at once, and stores each reply as it comes."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from sslviz.errors import InputError
from sslviz.llm.agenda import Agenda
from sslviz.llm.chat import Chat, Completion, NoReply
from sslviz.llm.items import item_message
from sslviz.llm.prompts import basis_of
from sslviz.llm.reading import ReplyReader
from sslviz.llm.server import Server
from sslviz.log.schema import Schema
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project, Snapshot
from sslviz.store.replies import Reply, ReplyKind, Run, keep_replies

AT_ONCE = 4
"""So many rows are under way, which is the most that a killed run asks about again."""
MOST_FAILURES, FIRST_FAILURES = 8, 3
"""A run stops after so many failures in a row, or after fewer if the server has never replied."""
MOST_USELESS = 30
"""It also stops after so many replies in a row that are no guess."""
POLL_SECONDS, LAST_SECONDS = 0.25, 10.0
"""A run looks so often whether it was cancelled, and then waits so long for what is under way."""


@dataclass
class Tally:
    """This is what has come of the rows that one sender has sent."""

    kinds: Counter[ReplyKind] = field(default_factory=Counter)
    tokens: int = 0
    unreadable: str | None = None
    """This is the latest reply that named no class."""
    failure: str | None = None


class Sender:
    """It sends a further row only once the replies so far are in the file."""

    def __init__(
        self,
        project: Project,
        server: Server,
        agenda: Agenda,
        total: int,
        tally: Tally,
        progress: Progress,
    ) -> None:
        schema = agenda.snapshot.state
        self.left = self._total = total
        self._project, self._tally, self._progress = project, tally, progress
        self._chat = Chat(server, agenda.prompt, _longest_reply(schema))
        self._run = Run(agenda.model, agenda.prompt, basis_of(schema))
        self._reader, self._runner = ReplyReader(schema), asyncio.Runner()
        self._latest: deque[ReplyKind] = deque(maxlen=MOST_USELESS)
        self._under_way: dict[asyncio.Task[Completion], int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            for task in self._under_way:
                task.cancel()
            self._runner.run(self._chat.close())

    def send(self, snapshot: Snapshot, rows: Sequence[int], *, is_trial: bool = False) -> None:
        """The first row goes alone, since the server may turn out to be the wrong one."""
        waiting, loop, total = deque(rows), self._runner.get_loop(), self._total
        try:
            while waiting or self._under_way:
                done = total - self.left
                self._progress(done / total, f"Asked about {done:,} of {counted(total, 'row')}")
                while waiting and len(self._under_way) < (AT_ONCE if self._chat.has_replied else 1):
                    item = item_message(snapshot.dataset, row := waiting.popleft())
                    self._under_way[loop.create_task(self._chat.ask(item))] = row
                if error := self._collect(snapshot, is_trial, POLL_SECONDS):
                    raise error
                self._check_worthwhile()
        finally:
            self._chat.is_stopping, end = bool(self._under_way), time.monotonic() + LAST_SECONDS
            while self._under_way and (seconds := end - time.monotonic()) > 0:
                self._collect(snapshot, is_trial, seconds)

    def _collect(self, snapshot: Snapshot, is_trial: bool, seconds: float) -> BaseException | None:
        """Store the replies that have come, and return any error that must end the run."""
        first = asyncio.wait(self._under_way, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        replies, fatal = {}, None
        for task in self._runner.run(first)[0]:
            row = self._under_way.pop(task)
            if task.cancelled():
                continue
            if not (error := task.exception()):
                replies[row] = self._read(task.result())
            elif isinstance(error, NoReply):
                replies[row], self._tally.failure = Reply(ReplyKind.failure), str(error)
            else:
                fatal = error
        if replies:
            stamped = {
                r: e._replace(is_trial=is_trial, time=time.time()) for r, e in replies.items()
            }
            self._keep(snapshot, stamped)
        return fatal

    def _read(self, completion: Completion) -> Reply:
        tokens = completion.tokens_in, completion.tokens_out
        if completion.is_refusal:
            return Reply(ReplyKind.refusal, (), None, *tokens)
        if (ids := self._reader.ids(completion.text)) is None:
            self._tally.unreadable = self._chat.quoted(completion.text)
            return Reply(ReplyKind.unreadable, (), None, *tokens)
        return Reply(ReplyKind.guess, ids, completion.confidence, *tokens)

    def _keep(self, snapshot: Snapshot, replies: dict[int, Reply]) -> None:
        project, chat = self._project, self._chat
        project.journal.sync().ledger(project.field_id)  # The file or the field may be gone.
        run = self._run._replace(served_as=chat.served_as, temperature=chat.temperature)
        keep_replies(
            project.store, project.field_id, snapshot.ledger, run._replace(replies=replies)
        )
        self.left -= len(replies)
        self._latest += [each.kind for each in replies.values()]
        self._tally.kinds.update(each.kind for each in replies.values())
        self._tally.tokens += sum(each.tokens_in + each.tokens_out for each in replies.values())

    def _check_worthwhile(self) -> None:
        latest = list(self._latest)
        most = MOST_FAILURES if self._chat.has_replied else FIRST_FAILURES
        if latest[-most:] == [ReplyKind.failure] * most:
            raise InputError(f"The run stopped after {most} failures. {self._tally.failure}")
        if len(latest) == MOST_USELESS and ReplyKind.guess not in latest:
            raise InputError(
                f"The run stopped, since none of the last {MOST_USELESS} replies named a class. "
                "Change the prompt or the model."
            )


def _longest_reply(schema: Schema) -> int:
    """Allow tokens for the longest name, or for a list of ten. A token has at least one byte."""
    lengths = sorted(len(str(name).encode()) + 3 for name in schema.by_name)
    return 16 + sum(lengths[-10 if schema.has_tags else -1 :])
