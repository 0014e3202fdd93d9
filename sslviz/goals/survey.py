"""A survey is the random sample from which shares are estimated, as the log has it.

A field is drawn from once, and added rows once more. Undo takes back neither a draw nor a look at
the estimates, and a row that has been read stays in the sample. So nobody can fish for another.
"""

from functools import cached_property

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.data.groups import groups_of
from sslviz.errors import InputError
from sslviz.log import Ledger, actions
from sslviz.log.annotations import SEEN, Kind
from sslviz.log.tagging import Tagging
from sslviz.log.targets import Shares
from sslviz.result import Result
from sslviz.stats import sequential, strata
from sslviz.stats.drawing import NEVER
from sslviz.stats.shares import UNSURE, Sample


class Survey:
    """It needs nothing that the learners infer. It takes only answers as right."""

    def __init__(self, ledger: Ledger, dataset: Dataset | None) -> None:
        self.ledger, self.dataset, self.state = ledger, dataset, ledger.state

    @classmethod
    def of(cls, result: Result) -> "Survey":
        return cls(result.ledger, result.dataset)

    @cached_property
    def targets(self) -> dict[int, Shares]:
        """By entry, these were set, even if they were undone."""
        return {
            number: step.target
            for number, step, *_ in self.ledger.steps
            if isinstance(step, actions.SetGoal) and isinstance(step.target, Shares)
        }

    @property
    def target(self) -> Shares:
        """This is the goal that is set, or else the latest of its kind."""
        now = self.state.target
        return now if isinstance(now, Shares) else self.targets[max(self.targets)]

    @cached_property
    def draws(self) -> list[tuple[int, actions.DrawSample, int]]:
        """Each has its entry, and the number of its rows that are still in the project."""
        draws, covered = [], 0
        for number, step, *_ in self.ledger.steps:
            if not isinstance(step, actions.DrawSample) or step.first != covered:
                continue
            if (kept := self._rows_kept(number)) > covered:
                draws.append((number, step, kept - covered))
                covered = kept
        return draws

    @property
    def size(self) -> int:
        """The draws cover the first so many rows."""
        return sum(count for *_, count in self.draws)

    @cached_property
    def design(self) -> strata.Design:
        kept = ([part[:count] for part in draw.design] for _, draw, count in self.draws)
        return strata.joined([strata.Design(*parts) for parts in kept])

    @cached_property
    def looks(self) -> dict[int, actions.ShowShares]:
        """By entry, these showed estimates about rows that are all still there."""
        return {
            number: look
            for number, look in self._every_look.items()
            if look.size <= self._rows_kept(number)
        }

    @cached_property
    def is_finished(self) -> bool:
        """The checks have ended by themselves, for this target or a stricter one."""
        return any(
            look.finished and look.size == self.state.size and look.target.covers(self.target)
            for look in self.looks.values()
        )

    @cached_property
    def read(self) -> Array:
        """(n,) It says whether a row has ever been answered or skipped."""
        return (self.ledger.first_read([*SEEN, Kind.skip]) < NEVER) | ~self.state.unchecked

    @cached_property
    def answered(self) -> Array:
        """(n,) It says whether a row has an answer that still holds."""
        return self.state.answered & (self.state.agreed["at"] >= self._split_at)

    def wanting_answers(self, rows: Array) -> Array:
        """Return those that lost their answer to an undo, or to a change of the classes or tags."""
        wanted = self.state.unchecked[rows]
        if (outdated := (self.state.answered & ~self.answered)[rows]).any():
            skipped = self.ledger.first_read([Kind.skip], after=int(self._split_at.max())) < NEVER
            wanted |= outdated & ~skipped[rows]
        return rows[wanted][np.argsort(self.design.keys[rows[wanted]], kind="stable")]

    def marks(self, rows: Array) -> Array:
        """Return (l, K) what the answers say of these rows and each of the field's classes."""
        state, ids = self.state, np.array(list(self.state.by_id), np.intp)
        if not isinstance(state, Tagging):
            return np.where(self.answered[rows, None], state.labels[rows, None] == ids, UNSURE)
        pairs, marks = state.pairs, np.full((len(rows), len(ids)), UNSURE, np.int8)
        said = np.where(pairs.seen & ~pairs.disputed, pairs.labels, UNSURE)
        _, places, theirs = np.intersect1d(rows, pairs.rows, True, return_indices=True)
        marks[places] = said[theirs][:, np.searchsorted(state.tags, ids)]
        return marks

    def samples(self, by: str | None, read: Array) -> dict[str, Sample]:
        """Return that of each group, or one of all the rows that `read` covers."""
        parts = {"": np.arange(len(read))}
        if by is not None:
            assert self.dataset
            names, places, _ = groups_of(self.dataset, by)
            places = places[: len(read)]
            parts = {names[place]: np.flatnonzero(places == place) for place in np.unique(places)}
        return {name: Sample(self.design, rows, read, self.marks) for name, rows in parts.items()}

    @cached_property
    def running(self) -> list[Sample]:
        """These are the samples that the margin is about, as they are now."""
        return list(self.samples(self.target.margin_by, self.read[: self.size]).values())

    @cached_property
    def unfinished(self) -> list[tuple[Sample, int]]:
        """These are short of the margin, each by about so many checks. The next comes first."""
        target, alpha = self.target, self._alpha(finished=True)
        left = [(each, each.checks_left(target.share, alpha)) for each in self.running]
        return sorted((pair for pair in left if pair[1]), key=lambda pair: pair[0].cut)

    def next_look(self) -> actions.ShowShares | None:
        """Return the step that shows the estimates now, unless the latest look has them already."""
        if not self.draws or self.is_finished:
            return None
        read = np.flatnonzero(self.read[: self.size])
        finished = self.size == self.state.size and not self.unfinished
        look = actions.ShowShares(self.target, self.size, read, self._alpha(finished), finished)
        if not finished and self.looks:
            latest = self.looks[max(self.looks)]
            if latest.size == look.size and np.array_equal(latest.read, read):
                return None
        return look

    def checked(self) -> "Survey":
        """Return itself, or refuse if its random checks have not begun."""
        if not self.targets:
            raise InputError("No shares are estimated yet. Set that goal first, and answer.")
        if not self.draws:
            raise InputError(
                "No random check has been asked yet, since the first answers teach the "
                "predictions. Go on answering."
            )
        return self

    def _alpha(self, finished: bool) -> float:
        """An end that was planned before any look has all of α. The others share one more α."""
        if finished and self._is_planned:
            return sequential.ALPHA
        earlier = sum(look.alpha < sequential.ALPHA for look in self._every_look.values())
        return sequential.ALPHA / ((earlier + 1) * (earlier + 2))

    @cached_property
    def _is_planned(self) -> bool:
        """To ask for less than at the draw is to stop early."""
        now, first_look = self.target, min(self._every_look, default=NEVER)
        at_draw = self.ledger.schema_at(self.draws[0][0]).target
        assert isinstance(at_draw, Shares)
        blind = (target for number, target in self.targets.items() if number < first_look)
        return now.covers(at_draw) and any(now.covers(t) and t.covers(now) for t in blind)

    @cached_property
    def _every_look(self) -> dict[int, actions.ShowShares]:
        steps = self.ledger.steps
        return {number: step for number, step, *_ in steps if isinstance(step, actions.ShowShares)}

    @cached_property
    def _split_at(self) -> Array:
        """(n,) This entry last split each row's class. An earlier answer could not name a part."""
        times = np.zeros(self.state.size, np.intp)
        for id, number in self.state.split_at.items():
            times[self.state.rows_with(self.state.successor(id))] = number
        return times

    def _rows_kept(self, number: int) -> int:
        """Count the rows that the project had at that entry, and that no undo has taken out."""
        then = self.ledger.schema_at(number)
        gone = (each for each in then.additions if each not in self.state.additions)
        if (added := next(gone, None)) is None:
            return then.size
        action = self.ledger.since(added - 1)[0].action
        assert isinstance(action, actions.AddRows)
        return action.first
