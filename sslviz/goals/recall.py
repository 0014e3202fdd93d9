"""The goal of recall asks about the likeliest hits until they dry up, and then draws at random.

Nothing is logged but the target and a seed. The draws follow from one shuffled order of the rows
and from the order of reading, so undoing answers or starting over leads to the same sample.
"""

from collections.abc import Callable
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from sslviz.arrays import Array
from sslviz.goals.goal import TEST, Claim, Stage, Status
from sslviz.graph import Graph
from sslviz.learners import Beliefs
from sslviz.log import Intent, Ledger, actions
from sslviz.log.annotations import SEEN, Kind
from sslviz.log.classes import Name
from sslviz.log.targets import Recall
from sslviz.phrases import counted, percent
from sslviz.queries.finding import Ranker, in_order_of, side_views, views_of
from sslviz.result import Question, Result, highest
from sslviz.stats.drawing import NEVER, RandomSample, shuffled
from sslviz.stats.recall import Search
from sslviz.stats.sequential import ALPHA

LIKELIEST = "Of the unread rows, this one is the likeliest to be what you seek."
RANDOM = "It is a random check for hits that the ranking has missed."
SKIPPED = "You skipped this, and it may be a hit. The proof waits for it."

_RANKERS: WeakKeyDictionary[Graph, tuple[tuple[str, ...], Ranker]] = WeakKeyDictionary()


def start_search(name: Name, share: float, seed: int) -> Intent:
    """The class appears if it is new."""

    def intent(ledger: Ledger) -> actions.SetGoal:
        [id], new = ledger.class_ids([name])
        return actions.SetGoal(Recall(share, id, seed), new)

    return intent


class RecallGoal:
    """It is about the latest search whose class is still there, even if another goal followed."""

    def __init__(self, result: Result) -> None:
        self._result, self._state = result, result.state
        self.leads = isinstance(result.state.target, Recall)

    @cached_property
    def search(self) -> Search:
        """Imported decisions count as read, and bulk labels do not."""
        kinds = [*SEEN, Kind.imported]
        if self._state.agreed["at"].max() <= self._target.trusted_until:
            stored = self._search_trusting([*kinds, Kind.bulk])
            if stored.proved:
                return stored
        return self._search_trusting(kinds)

    def status(self) -> Status | None:
        search, share = self.search, self._target.share
        stage = Stage.learning if search.ranked_left else Stage.checking
        left = search.answers_left if search.found else None
        headline = f"{search.found:,} found in {counted(len(search.sequence), 'row')} read."
        if search.proved:
            stage, headline = Stage.proved, self._sentence
        elif left is not None:
            headline += f" If no more turn up, the proof takes {counted(left, 'more answer')}."
        title, said = f"Find {percent(share)} of “{self._name}”", (headline, self._note)
        return Status(title, share, stage, left, *said, None, self._so_far, search.curve())

    def questions(self, count: int) -> list[Question] | None:
        """Only one random check is open at a time. The likeliest hits follow it, to spare."""
        search, state = self.search, self._state
        if search.proved:
            return []
        if search.hangs_on_undecided or not search.unread:
            rows = np.setdiff1d(search.undecided, state.consensus.disputed)
            rows = rows[np.argsort(state.agreed["at"][rows], kind="stable")]
            return [Question(int(row), SKIPPED) for row in rows[:count]]
        checks = [Question(row, RANDOM, blind=True) for row in self.blind_rows()]
        if len(checks) >= count:
            return checks
        if (scores := self._scores) is None:
            return None
        unread = np.setdiff1d(np.flatnonzero(search.read_at == NEVER), self.blind_rows(), True)
        best = highest(unread, scores[unread], count - len(checks))
        return checks + [Question(row, LIKELIEST) for row in best]

    def beliefs(self) -> Beliefs | None:
        """Return the beliefs in the ranking's order, so that the map and the export follow it."""
        beliefs, graph = self._result.beliefs, self._result.graph
        if self._state.settings.is_textbook or (scores := self._scores) is None:
            return None
        free = np.bincount(graph.node_of[self._state.labels >= 0], minlength=graph.size) == 0
        return in_order_of(beliefs, self._target.id, scores[graph.first_row], free)

    @cached_property
    def _scores(self) -> Array | None:
        search, graph = self.search, self._result.graph
        features = self._result.setup.features
        helpful, ranker = _RANKERS.get(graph, ((), None))
        if ranker is None or helpful != features.helpful:
            ranker = Ranker(views_of(graph, self._result.dataset) + side_views(features))
            _RANKERS[graph] = features.helpful, ranker
        hits, misses = np.flatnonzero(search.hit), np.flatnonzero(search.answered & ~search.hit)
        return ranker.scores(hits, misses, self._state.by_id[self._target.id].description)

    def blind_rows(self) -> list[int]:
        drawing = self.leads and not (self.search.proved or self.search.ranked_left)
        return [row] if drawing and (row := self.search.sample.waiting) is not None else []

    def due_step(self, seed: Callable[[], int]) -> None:
        return None

    def claims(self) -> list[Claim]:
        if not self._latest or not (search := self.search).found:
            return []
        goal = percent(self._target.share)
        short = f"The search is not finished: its goal of {goal} is not proved."
        said = self._sentence, self._assumption, self._method(), None if search.proved else short
        return [Claim(f"Search for a {self._noun}", *said, curve=search.curve())]

    @cached_property
    def _latest(self) -> Recall | None:
        edits = (entry.action for entry in reversed(self._result.ledger.schema_edits))
        targets = (each.target for each in edits if isinstance(each, actions.SetGoal))
        latest = next((each for each in targets if isinstance(each, Recall)), None)
        return latest if latest and latest.id in self._state.by_id else None

    @property
    def _target(self) -> Recall:
        assert self._latest
        return self._latest

    def _search_trusting(self, kinds: list[Kind]) -> Search:
        """A row that has lost its label is unread, until an answer gives it its old place back."""
        ledger, state, id = self._result.ledger, self._state, self._target.id
        history = [
            (number, step.target)
            for number, step, *_ in ledger.steps
            if isinstance(step, actions.SetGoal)
            and isinstance(step.target, Recall)
            and step.target.id == id
        ]
        decided = state.answered | np.isin(state.agreed["kind"], kinds)
        decided[state.consensus.disputed] = False
        read_at = ledger.first_read([*kinds, Kind.skip])
        read_at[state.unchecked & ~decided] = NEVER
        sample = RandomSample(shuffled(state.size, history[0][1].seed), read_at)
        targets = [(number, target.share) for number, target in history]
        return Search(self._target.share, sample, decided & (state.labels == id), decided, targets)

    @property
    def _name(self) -> Name:
        return self._state.by_id[self._target.id].name

    @property
    def _noun(self) -> str:
        return "class" if self._state.tag is None else "tag"

    @property
    def _note(self) -> str | None:
        search = self.search
        if search.proved:
            return self._assumption
        if not search.found:
            if not search.unread:
                return f"Every row is read, and none was given this {self._noun}."
            example = f"an example of the {self._noun}"
            return f"The search is quicker once it has {example}, or a description."
        if search.hangs_on_undecided or not search.unread:
            if disputed := len(self._state.consensus.disputed):
                return f"The proof waits for a ruling on {counted(disputed, 'disputed row')}."
            skipped = counted(len(search.undecided), "skipped row")
            return f"A skipped row may be a missed hit, so the proof waits for {skipped}."
        if not search.is_costly:
            return None
        missed = f"only {search.allowed:,}" if search.allowed else "none"
        return (
            f"With {search.found:,} found, the goal allows {missed} to be missed. To prove that, "
            f"you must read {search.answers_left / search.unread:.0%} of the unread rows. "
            "More hits or a lower goal would take fewer."
        )

    @property
    def _so_far(self) -> str | None:
        if not (search := self.search).found:
            return None
        proved = f"Proved so far: at most {search.most_missed:,} missed"
        if not search.proved:
            proved += f", so at least {percent(self._shown)} found"
        if (left := search.likely_missed) is None:
            return f"{proved}. An estimate follows once hits get rarer."
        return f"{proved}. Estimated, without proof: about {left:,} missed."

    @property
    def _shown(self) -> float:
        search = self.search
        return search.target if search.proved else int(100 * search.least_recall) / 100

    @property
    def _sentence(self) -> str:
        which = "of" if self._state.tag is None else "with the tag"
        return (
            f"At least {percent(self._shown)} of the rows {which} “{self._name}” are found, "
            f"with {percent(1 - ALPHA)} confidence."
        )

    @property
    def _assumption(self) -> str:
        decided: Array = self.search.answered
        unseen = self._state.agreed["kind"][decided & ~self._state.answered]
        counts = {"answered row": int(np.count_nonzero(decided)) - len(unseen)}
        counts["imported decision"] = int(np.count_nonzero(unseen == Kind.imported))
        counts["bulk label"] = len(unseen) - counts["imported decision"]
        trusted = " and ".join(counted(count, what) for what, count in counts.items() if count)
        found = counted(self.search.found, "row")
        return f"The search found {found}. The claim assumes no mistake in the {trusted}."

    def _method(self) -> list[str]:
        search, checked = self.search, self.search.sample.checked
        read, drawn, skipped = map(len, (search.sequence, checked, search.undecided))
        drawn_hits = int(search.hit[checked].sum())
        return [
            f"People read {read:,} of the {counted(len(search.hit), 'row')}. A row that has the "
            f"{self._noun} is called a hit.",
            f"Of the rows read, {read - drawn:,} were suggested by sslviz, chosen by a person or "
            f"imported. They held {counted(search.found - drawn_hits, 'hit')}.",
            f"Random checks of the unread rows covered {counted(drawn, 'row')} and found "
            f"{counted(drawn_hits, 'hit')}.",
            *([f"Skipped or disputed rows count as missed: {skipped:,}."] if skipped else []),
            f"The random checks rule out more than {counted(search.most_missed, 'missed hit')}. "
            f"{TEST}. It does not rely on the suggestions being good.",
        ]
