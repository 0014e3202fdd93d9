"""The log, and all that is derived from it without inferring anything.

Undo takes an edit off the list of those that stand, and the state is whatever that list leads to.
So a replay, a second tab and a person's own undo among other people's work are one mechanism.
"""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.learners import Fit
from sslviz.loop import actions
from sslviz.loop.actions import Entry, NewClass, ProofStep
from sslviz.loop.attempts import Attempts
from sslviz.loop.classes import Classes
from sslviz.loop.labeling import Labeling
from sslviz.loop.settings import Settings

FIRST, GROWTH = 12, 1.4
"""A refit is due at `FIRST` labels, and whenever they have grown by the factor `GROWTH`."""


class Basis(NamedTuple):
    """What the refit that belongs to a state learns from. Equal keys mean an equal fit."""

    points: str
    """A fit applies only to the points that it was learned on, and to those added to them."""
    answers: str
    labels: Array  # (n,)


@dataclass(frozen=True, eq=False)
class Ledger:
    """Never changed once made, so any thread may read it."""

    start: Labeling
    state: Labeling
    entries: tuple[Entry, ...] = ()
    standing: tuple[Entry, ...] = ()
    """The edits that are in force, the earliest first."""
    undone: Mapping[str, tuple[Entry, ...]] = field(default_factory=dict)
    """By person, what redo would bring back, the next last."""
    baseline: int = 0
    """The number of the entry that undo does not pass."""
    refits: tuple[Entry, ...] = ()
    next_id: int = 0
    """The ID of the next new class. That of an undone one is not used again."""
    proof_steps: tuple[Entry, ...] = ()

    @classmethod
    def empty(cls, size: int, settings: Settings) -> "Ledger":
        start = Labeling(size, settings)
        return cls(start, start)

    def __len__(self) -> int:
        return len(self.entries)

    def then(self, *entries: Entry) -> "Ledger":
        """With these at the end. One that cannot be done raises `InputError`."""
        standing, undone, refits = list(self.standing), dict(self.undone), list(self.refits)
        baseline, next_id, kept = self.baseline, self.next_id, len(standing)
        for entry in entries:
            who = entry.origin.who
            match entry.action:
                case actions.Undo() if (place := _latest(standing, who, baseline)) is not None:
                    undone[who] = (*undone.get(who, ()), standing.pop(place))
                    kept = min(kept, place)
                case actions.Redo() if undone.get(who):
                    standing.append(undone[who][-1])
                    undone[who] = undone[who][:-1]
                case actions.Baseline():
                    baseline, undone = entry.number, {}
                case actions.Refit():
                    refits.append(entry)
                case edit if isinstance(edit, actions.Edit):
                    standing.append(entry)
                    undone[who] = ()
                    next_id = max([next_id, *(id + 1 for id, *_ in getattr(edit, "new", ()))])
        if kept < len(self.standing):
            state = _without_undone(self.start, standing)
        else:
            state = self.state.after(standing[kept:]) if standing[kept:] else self.state
        logged = self.entries + entries
        steps = self.proof_steps + tuple(e for e in entries if isinstance(e.action, ProofStep))
        return Ledger(
            self.start,
            state,
            logged,
            tuple(standing),
            undone,
            baseline,
            tuple(refits),
            next_id,
            steps,
        )

    def at(self, position: int) -> "Ledger":
        """As it was when the log had that many entries."""
        if position >= len(self):
            return self
        return Ledger(self.start, self.start).then(*self.entries[:position])

    def to_undo(self, who: str = actions.OWNER) -> Entry | None:
        place = _latest(self.standing, who, self.baseline)
        return None if place is None else self.standing[place]

    def to_redo(self, who: str = actions.OWNER) -> Entry | None:
        return next(reversed(self.undone.get(who, ())), None)

    def because(self, *whys: str) -> Array:
        """(n,) whether the last that was said about each row was said for one of these reasons."""
        chosen = np.zeros(len(self) + 1, bool)
        chosen[[entry.number for entry in self.standing if entry.origin.why in whys]] = True
        return chosen[self.state.agreed.at]

    def acknowledged(self, sender: str) -> int:
        """The highest sequence number that the log holds from `sender`."""
        sent = (entry.origin for entry in reversed(self.entries) if entry.origin.sender == sender)
        return next((origin.sequence for origin in sent), 0)

    @cached_property
    def attempts(self) -> Attempts:
        return Attempts(self.entries, self.proof_steps, self.standing, self.state)

    @cached_property
    def ever_listed(self) -> frozenset[int]:
        """The classes that were added by name or described, and not just typed as an answer."""
        ids: set[int] = set()
        for entry in self.standing:
            if isinstance(entry.action, actions.AddClasses):
                ids.update(each.id for each in entry.action.new)
            elif isinstance(entry.action, actions.DescribeClasses):
                ids.update(entry.action.ids)
        return frozenset(ids)

    @property
    def listed(self) -> Classes:
        return tuple(each for each in self.state.classes if each.id in self.ever_listed)

    @cached_property
    def listing(self) -> str:
        """Equal for states whose listed classes are the same and say the same."""
        said = [(each.id, str(each.name), each.description) for each in self.listed]
        heirs = sorted(pair for pair in self.state.heirs.items() if pair[0] in self.ever_listed)
        return hashlib.sha256(json.dumps([said, heirs]).encode()).hexdigest()[:16] if said else ""

    @cached_property
    def basis(self) -> Basis | None:
        """The answers up to the one that reached the latest threshold. None if no fit belongs here.

        An audit's answers wait for the next ordinary one, so that it measures labels that stay.
        """
        state = self.state
        rows = np.flatnonzero(state.labels >= 0)
        since = state.agreed.since[rows]
        latest = since[~self.because(actions.AUDIT)[rows]].max(initial=0)
        threshold = _threshold(int(np.count_nonzero(since <= latest)))
        if not threshold or not state.settings.refit or state.settings.is_textbook:
            return None
        last = np.partition(since, threshold - 1)[threshold - 1]
        if last < state.reverted:
            return None
        rows = rows[since <= last]
        labels = np.full(state.size, -1, np.int32)
        labels[rows] = state.labels[rows]
        digest = hashlib.sha256(np.array([rows, labels[rows]], "<i8").tobytes()).hexdigest()[:16]
        points = "-".join(map(str, [state.settings.distance, *state.additions]))
        return Basis(points, f"{state.settings.k}-{state.settings.weights}-{digest}", labels)

    @cached_property
    def _candidates(self) -> list[actions.Refit]:
        """The refits that can be applied, the latest first."""
        logged = (e.action for e in reversed(self.refits) if e.number > self.state.reverted)
        points = f"{self.basis.points}-" if self.basis else ""
        return [
            r for r in logged if isinstance(r, actions.Refit) and points.startswith(f"{r.points}-")
        ]

    @cached_property
    def _exact(self) -> actions.Refit | None:
        keys = self.basis and self.basis[:2]
        same = (refit for refit in self._candidates if (refit.points, refit.answers) == keys)
        return next((r for r in same if not r.fit or r.fit.knowledge in (None, self.listing)), None)

    @property
    def due(self) -> Basis | None:
        """What a refit has yet to learn from."""
        return None if self._exact else self.basis

    @property
    def fit(self) -> Fit | None:
        """The one that belongs to this state, or the latest until that has been learned."""
        refit = self._exact or next(iter(self._candidates), None)
        return refit.fit if refit else None

    def class_ids(self, names: Iterable[Hashable]) -> tuple[list[int], list[NewClass]]:
        """Each name's class, and the new classes that this takes."""
        ids = {each.name: each.id for each in self.state.classes}
        names = list(names)
        unknown = [name for name in dict.fromkeys(names) if name not in ids]
        new = [NewClass(id, name) for id, name in enumerate(unknown, self.next_id)]
        ids |= {each.name: each.id for each in new}
        return [ids[name] for name in names], new


Plan: TypeAlias = Callable[[Ledger], actions.Action | None]
"""An action that depends on the state, which it is shown at the last moment. None does nothing."""


def label_by_name(rows: actions.Numbers, names: Sequence[Hashable], source: str = "human") -> Plan:
    """Give each row the class of the name beside it. Classes appear as they are used."""

    def plan(ledger: Ledger) -> actions.Label:
        ids, new = ledger.class_ids(names)
        return actions.Label(rows, ids, source, new)

    return plan


def add_classes(names: Iterable[Hashable] | Mapping[Any, str]) -> Plan:
    """Those that are no class yet. A mapping gives each a description."""
    described = names if isinstance(names, Mapping) else dict.fromkeys(names, "")

    def plan(ledger: Ledger) -> actions.AddClasses:
        _, new = ledger.class_ids(described)
        if not new:
            raise InputError("None of these classes is new.")
        return actions.AddClasses([each._replace(description=described[each.name]) for each in new])

    return plan


def _without_undone(start: Labeling, standing: Sequence[Entry]) -> Labeling:
    try:
        return start.after(standing)
    except InputError as error:
        raise InputError("That cannot be undone: somebody's later work rests on it.") from error


def _latest(standing: Sequence[Entry], who: str, baseline: int) -> int | None:
    """The place of the edit that this person's undo takes back."""
    for place in reversed(range(len(standing))):
        if standing[place].origin.who == who:
            return place if standing[place].number > baseline else None
    return None


def _threshold(labels: int) -> int:
    """The highest of 12, 17, 24, 33, 47 and so on that `labels` has reached, or 0."""
    if labels < FIRST:
        return 0
    return int(np.ceil(FIRST * GROWTH ** int(np.log(labels / FIRST) / np.log(GROWTH))))
