"""An agenda says which rows a language model is still to be asked about, and what that takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.learners.kernel_ridge import shuffled
from sslviz.llm.items import check_readable, item_message, originals
from sslviz.llm.prompts import is_in_prompt, labeled_rows
from sslviz.log.model_guesses import meaning
from sslviz.log.tag_values import members
from sslviz.project import Snapshot
from sslviz.store.replies import Reply, ReplyKind, Run, standing_replies
from sslviz.table.cells import spread

TRIAL = 20
MOST_LABELED, LABELED_SHARE = 200, 0.2
"""So many labeled rows are asked about, or this share of a limit, to judge the model by."""
FIRST_ROUND, GROWTH = 30, 0.4
"""Under a limit, each later round adds this share to the rows that were asked about."""
CHOICE = 2
"""A round is drawn from so many times as many of the least sure rows, which are often alike."""
BYTES_PER_TOKEN, TOKENS_AROUND = 4, 15


class Agreement(NamedTuple):
    rows: list[int]
    """These labeled rows have a reply, and are not in the prompt."""
    differing: list[int]
    """Of those, these have another guess than their label, or none."""


@dataclass(frozen=True, eq=False)
class Agenda:
    """The `limit` counts all rows that this model was ever asked about in this field."""

    snapshot: Snapshot
    runs: Sequence[Run]
    model: str
    prompt: str
    limit: int | None = None

    def __post_init__(self) -> None:
        check_askable(self.snapshot)
        if not self.prompt.strip():
            raise InputError("The prompt is empty.")

    @cached_property
    def run(self) -> Run:
        same = (run for run in self.runs if (run.model, run.prompt) == (self.model, self.prompt))
        return next(same, Run(self.model, self.prompt))

    @cached_property
    def replies(self) -> dict[int, Reply]:
        """These stand by row. The trials of other prompts are left out."""
        own = (run for run in self.runs if run.model == self.model)
        return standing_replies(run for run in own if run.counts or run is self.run)

    @cached_property
    def trial(self) -> list[int]:
        """These rows are still to be asked about to try this prompt. Each prompt gets the same."""
        replied = {row for row, each in self.run.replies.items() if each.kind != ReplyKind.failure}
        return [row for row in self._judging[:TRIAL] if row not in replied]

    @cached_property
    def labeled(self) -> list[int]:
        """A run begins with these."""
        most = min(MOST_LABELED, int(LABELED_SHARE * self.limit)) if self.limit else MOST_LABELED
        had = int(np.count_nonzero(self.snapshot.state.labels[list(self.replies)] >= 0))
        new = [row for row in self._judging if not self._is_asked[row]]
        return new[: max(min(most - had, self._room), 0)] if len(self._unlabeled) else []

    @cached_property
    def failed(self) -> list[int]:
        """A run ends with these, so that a row which is always rejected holds up no other."""
        return [row for row, each in self.replies.items() if each.kind == ReplyKind.failure]

    @property
    def count(self) -> int:
        """A run sends so many rows."""
        return min(len(self.labeled) + len(self._unlabeled), self._room) + len(self.failed)

    def next_round(self) -> list[int]:
        """Choose unlabeled rows: in order at first, and later among the least sure."""
        rows, room = self._unlabeled, self._room
        if len(rows) <= room:
            return rows.tolist()
        size = min(max(FIRST_ROUND, int(GROWTH * len(self.replies))), room)
        if len(self.replies) >= FIRST_ROUND:
            graph, nodes = self.snapshot.graph, self.snapshot.graph.node_of[rows]
            errors = (1 - self.snapshot.beliefs.confidence[nodes]) * graph.counts[nodes]
            rows = rows[np.sort(np.argsort(-errors, kind="stable")[: CHOICE * size])]
        return rows[:size].tolist()

    def tokens(self, count: int) -> int:
        """Estimate what so many rows take, in and out. The server's own counts correct it."""
        replies = self.run.replies
        rows = self._unlabeled if len(self._unlabeled) else np.arange(self.snapshot.state.size)
        each = self._rough_tokens(rows[spread(len(rows), 100)].tolist())
        if some := list(islice((row for row in replies if replies[row].tokens_in), 100)):
            each *= sum(replies[r].tokens_in for r in some) / len(some) / self._rough_tokens(some)
            each += sum(replies[r].tokens_out for r in some) / len(some)
        return int(float(f"{count * each:.2g}"))

    def agreement(self) -> Agreement:
        """Compare this prompt's replies with the labels. Tags must all agree."""
        state, replies = self.snapshot.state, self.run.replies
        rows = [
            row
            for row in labeled_rows(self.snapshot).tolist()
            if row in replies and replies[row].kind != ReplyKind.failure
            if not is_in_prompt(self.snapshot, row, self.prompt)
        ]

        def agrees(row: int) -> bool:
            label, reply = int(state.labels[row]), replies[row]
            given = members(label) if state.has_tags else [label]
            return reply.kind == ReplyKind.guess and meaning(reply.ids, state) == given

        return Agreement(rows, [row for row in rows if not agrees(row)])

    def _rough_tokens(self, rows: list[int]) -> float:
        size = sum(len(item_message(self.snapshot.dataset, row).encode()) for row in rows)
        return (len(self.prompt.encode()) + size / len(rows)) / BYTES_PER_TOKEN + TOKENS_AROUND

    @property
    def _room(self) -> int:
        return max((self.limit or self.snapshot.state.size) - len(self.replies), 0)

    @cached_property
    def _judging(self) -> list[int]:
        rows = labeled_rows(self.snapshot).tolist()
        unseen = (row for row in rows if not is_in_prompt(self.snapshot, row, self.prompt))
        return list(islice(unseen, MOST_LABELED))

    @cached_property
    def _originals(self) -> Array:
        return originals(self.snapshot.dataset, self.snapshot.graph)

    @cached_property
    def _is_asked(self) -> Array:
        return np.isin(self._originals, self._originals[list(self.replies)])

    @cached_property
    def _unlabeled(self) -> Array:
        """These have no reply and no label. Those with most copies lead, and the rest is random."""
        graph, first = self.snapshot.graph, self._originals
        is_labeled = np.isin(first, first[self.snapshot.state.labels >= 0])
        is_open = ~(self._is_asked | is_labeled | graph.empty[graph.node_of])
        rows = np.flatnonzero(is_open & (first == np.arange(len(first))))
        return rows[np.lexsort([shuffled(rows), -np.bincount(first)[rows]])]


def check_askable(snapshot: Snapshot) -> None:
    check_readable(snapshot.dataset)
    if len(snapshot.state.classes) < (1 if snapshot.state.has_tags else 2):
        what = "one tag" if snapshot.state.has_tags else "two classes"
        raise InputError(
            f"The field needs at least {what} for the model to choose from. "
            "List them on the Label page first."
        )
