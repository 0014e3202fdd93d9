"""The way to a proof of recall: ask about the likeliest hits until they dry up, then draw.

Nothing is logged but the goal. The draws follow from one shuffled order of the rows and from the
order in which they were read, so undoing answers or starting over leads to the same sample.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.graph import Graph
from sslviz.loop import actions
from sslviz.loop.classes import LabelClass
from sslviz.loop.goals import Recall
from sslviz.loop.ledger import Ledger, Plan
from sslviz.loop.proving import Proof
from sslviz.loop.result import Question
from sslviz.loop.said import OPEN
from sslviz.phrases import counted, percent
from sslviz.queries.finding import Ranker, views_of
from sslviz.stats.drawing import NEVER, shuffled
from sslviz.stats.recall import Search
from sslviz.stats.sequential import ALPHA

LIKELIEST = "The likeliest of the unread rows"
RANDOM = "A random check for hits that the ranking has missed"
SKIPPED = "You skipped this, and it may be a hit. The proof waits for it"


@dataclass(frozen=True, eq=False)
class Finding:
    ledger: Ledger
    goal: Recall
    began: int
    """The number of the entry that first made the class a goal."""
    first_read: Array
    """(n,) the number of the first standing edit to answer or skip each row, or `NEVER`."""

    @property
    def sought(self) -> LabelClass:
        return self.ledger.state.by_id[self.goal.id]

    @cached_property
    def search(self) -> Search:
        """A row that has lost its label is unread, until an answer gives it its old place back."""
        state, goal = self.ledger.state, self.goal
        order = shuffled(state.size, goal.seed)
        read_at = np.where(state.marks == OPEN, NEVER, self.first_read)
        hit, answered = state.undisputed == goal.id, state.undisputed >= 0
        return Search(goal.target, order, read_at, hit, answered, self.began)

    def questions(self, ranker: Callable[[], Ranker], count: int) -> list[Question] | None:
        """None leaves the choice to the strategy, for want of a hit or a description."""
        search, state = self.search, self.ledger.state
        if search.proved:
            return []
        if search.hangs_on_undecided or not search.unread:
            rows = search.undecided[state.labels[search.undecided] < 0]
            rows = rows[np.argsort(state.agreed.at[rows], kind="stable")]
            return [Question(int(row), SKIPPED) for row in rows[:count]]
        if not search.patience:
            rows = search.order[search.read_at[search.order] == NEVER][:count]
            return [Question(int(row), RANDOM, blind=True) for row in rows]
        hits, misses = np.flatnonzero(search.hit), np.flatnonzero(search.answered & ~search.hit)
        if (scores := ranker().scores(hits, misses, self.sought.description)) is None:
            return None
        unread = np.flatnonzero(search.read_at == NEVER)
        best = unread[np.argsort(-scores[unread], kind="stable")[:count]]
        return [Question(int(row), LIKELIEST) for row in best]

    def summary(self) -> Proof:
        search, said = self.search, " ".join(filter(None, [self.headline, self.note]))
        return Proof(self.goal.target, search.proved, self.answers_left, said)

    @property
    def answers_left(self) -> int | None:
        """If no further hit turns up. None before the first."""
        return self.search.answers_left if self.search.found else None

    @property
    def headline(self) -> str:
        search = self.search
        if search.proved:
            return self.sentence
        found = f"{search.found:,} found in {counted(len(search.sequence), 'row')} read."
        if (left := self.answers_left) is None:
            return found
        return f"{found} If no more turn up, the proof takes {counted(left, 'more answer')}."

    @property
    def note(self) -> str | None:
        """What the person should know now, if anything."""
        search, target = self.search, self.goal.target
        if search.proved:
            return self.assumption
        if not search.found:
            if not search.unread:
                return "Every row is read, and none was given this class."
            return "The search is quicker once it has an example of the class, or a description."
        if search.hangs_on_undecided or not search.unread:
            if disputed := len(self.ledger.state.consensus.disputed):
                return f"The proof waits for a ruling on {counted(disputed, 'disputed row')}."
            skipped = counted(len(search.undecided), "skipped row")
            return f"A skipped row may be a missed hit, so the proof waits for {skipped}."
        if not search.dear:
            return None
        missed = f"only {search.allowed:,}" if search.allowed else "none"
        return (
            f"With {search.found:,} found, {percent(target)} allows {missed} to be missed, and "
            f"proving that means reading {search.answers_left / search.unread:.0%} of the unread "
            "rows. More hits or a lower goal make it cheaper."
        )

    @property
    def standing(self) -> str | None:
        """What is proved so far, with the estimate beside it. None before the first hit."""
        if not (search := self.search).found:
            return None
        proved = f"Proved: at most {search.most_missed:,} missed"
        if not search.proved:
            proved += f", so at least {percent(self._shown)} found"
        if (left := search.likely_missed) is None:
            return f"{proved}. No estimate until the hits thin out."
        return f"{proved}. Estimated, without proof: about {left:,} missed."

    @property
    def _shown(self) -> float:
        search = self.search
        return self.goal.target if search.proved else int(100 * search.least_recall) / 100

    @property
    def sentence(self) -> str:
        """What is proved: the goal, or before that as much as the draws so far show."""
        return (
            f"At least {percent(self._shown)} of the rows of “{self.sought.name}” are found, "
            f"with {percent(1 - ALPHA)} confidence."
        )

    @property
    def assumption(self) -> str:
        return (
            f"This counts the {counted(self.search.found, 'row')} given this class as found, "
            f"and all {counted(self.ledger.state.given, 'given label')} as right."
        )

    @property
    def method(self) -> list[str]:
        """Sentences for a reader who was not there."""
        search = self.search
        read, drawn, skipped = map(len, (search.sequence, search.checked, search.undecided))
        drawn_hits = int(search.hit[search.checked].sum())
        return [
            f"Of {counted(len(search.order), 'row')}, {read:,} were read and {search.unread:,} "
            "were not.",
            f"{read - drawn:,} were read because a model ranked them first, or by choice. "
            f"They held {counted(search.found - drawn_hits, 'hit')}.",
            f"{drawn:,} were drawn at random from all rows then unread. "
            f"They held {counted(drawn_hits, 'hit')}.",
            *([f"Skipped or disputed rows count as missed: {skipped:,}."] if skipped else []),
            f"That more than {counted(search.most_missed, 'hit')} went unfound was rejected by a "
            "sequential test for sampling without replacement, which holds at whatever moment one "
            "stops (Waudby-Smith and Ramdas 2020). It assumes nothing about the model's ranking.",
        ]


class Finder:
    """What a loop keeps from one answer of a search to the next, for speed alone."""

    def __init__(self, dataset: Dataset | None) -> None:
        self._finding: Finding | None = None
        self._ranker = lru_cache(1)(lambda graph: Ranker(views_of(graph, dataset)))

    def follow(self, ledger: Ledger) -> Finding | None:
        """None unless a search is the goal now."""
        if not isinstance(ledger.state.goal, Recall):
            return None
        self._finding = finding_of(ledger, self._finding)
        return self._finding

    def questions(self, ledger: Ledger, graph: Graph, count: int) -> list[Question] | None:
        finding = self.follow(ledger)
        return finding.questions(lambda: self._ranker(graph), count) if finding else None


def start_finding(name: Hashable, target: float, seed: int = 0) -> Plan:
    """The class appears if it is new."""

    def plan(ledger: Ledger) -> actions.Find:
        [id], new = ledger.class_ids([name])
        return actions.Find(id, target, seed, new)

    return plan


def finding_of(ledger: Ledger, earlier: Finding | None = None) -> Finding | None:
    """The latest search whose class is still there, even if another goal has followed it.

    `earlier` may be that of a beginning of the same log, which saves going through all of it.
    """
    if earlier and earlier.ledger is ledger:
        return earlier
    goals = [
        (number, Recall(action.id, action.target, action.seed))
        for number, action, *_ in ledger.standing
        if isinstance(action, actions.Find)
    ]
    if not goals or (goal := goals[-1][1]).id not in ledger.state.by_id:
        return None
    began = next(number for number, each in goals if each.id == goal.id)
    return Finding(ledger, goal, began, _first_read(ledger, earlier))


def _first_read(ledger: Ledger, earlier: Finding | None) -> Array:
    times, done = np.full(ledger.state.size, NEVER), 0
    if earlier and earlier.ledger.state.size == ledger.state.size:
        edits = earlier.ledger.standing
        if len(edits) <= len(ledger.standing) and ledger.standing[len(edits) - 1] is edits[-1]:
            times, done = earlier.first_read.copy(), len(edits)
    for number, action, *_ in ledger.standing[done:]:
        if isinstance(action, actions.Label | actions.Skip | actions.AddRows | actions.SplitClass):
            rows = np.asarray(action.rows, np.intp)
            times[rows] = np.minimum(times[rows], number)
    return times
