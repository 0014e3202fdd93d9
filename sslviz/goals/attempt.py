"""An attempt at a proof holds a batch's frozen labels against the answers since the freeze.

All of it follows from the log. Undo takes back an answer, but not that its row was read, and it
never takes back a freeze. So no sequence of actions gives another sample or a share of α twice.
Rows are numbered within the batch here.
"""

import hashlib
from functools import cached_property

import numpy as np

from sslviz.arrays import Array
from sslviz.log import Ledger, actions
from sslviz.log.annotations import LABELS, SEEN, Kind
from sslviz.log.freezes import Frozen
from sslviz.log.targets import Accuracy
from sslviz.stats import sequential
from sslviz.stats.drawing import NEVER, RandomSample, shuffled


class Attempt:
    """It takes only answers as right. `trusts_all` retells a proof that took every given label."""

    def __init__(self, ledger: Ledger, frozen: Frozen, trusts_all: bool = False) -> None:
        self._ledger, self.frozen, self._trusts_all = ledger, frozen, trusts_all
        self.rows, self.alpha = frozen.freeze.rows, sequential.alpha_of(frozen.attempt)
        self._part = slice(self.rows.start, self.rows.stop)
        self.given = ledger.state.labels[self._part]
        self.labels = np.asarray(frozen.freeze.labels, self.given.dtype)

    @cached_property
    def trusted(self) -> Array:
        """(n,) It says whether a row's given label is taken as right."""
        state = self._ledger.state
        trusted = state.labels >= 0 if self._trusts_all else state.answered.copy()
        trusted[state.consensus.disputed] = False
        return trusted[self._part]

    @cached_property
    def sample(self) -> RandomSample:
        number, freeze, attempt, _ = self.frozen
        kinds = *(LABELS if self._trusts_all else SEEN), Kind.skip
        read_at = self._ledger.first_read(kinds, after=number)[self._part]
        read_at[np.asarray(freeze.excluded, np.intp)] = 0
        return RandomSample(shuffled(len(self.rows), freeze.seed, attempt), read_at)

    @cached_property
    def unread(self) -> Array:
        return np.flatnonzero(self.sample.read_at == NEVER)

    @cached_property
    def unknown(self) -> Array:
        """Neither an answer nor the test speaks for these rows, so they count as wrong.

        They were read and are skipped, disputed or taken back, or a bulk label has changed them.
        """
        changed = self._labels_now != self.labels
        return np.flatnonzero(~self.trusted & (changed | (self.sample.read_at < NEVER)))

    @cached_property
    def wanting_answers(self) -> Array:
        """These of the `unknown` rows can be asked about, the earliest first."""
        rows = self.unknown[self._ledger.state.unchecked[self._part][self.unknown]]
        return rows[np.argsort(self.sample.read_at[rows], kind="stable")]

    @cached_property
    def _labels_now(self) -> Array:
        return self._ledger.state.given_over(self.labels, self.rows.start)

    @cached_property
    def _faulty(self) -> Array:
        read_since = (self.sample.read_at > 0) & (self.sample.read_at < NEVER)
        return read_since & ~(self.trusted & (self.given == self.labels))

    @cached_property
    def found(self) -> int:
        """So many frozen labels were read and not confirmed."""
        return int(np.count_nonzero(self._faulty))

    @cached_property
    def draws(self) -> sequential.Draws:
        """Each is aimed at the last target that was set before it was drawn."""
        aims = [(0, self.frozen.freeze.allowed)] + [
            (number, step.target.allowed(len(self.rows)))
            for number, step, *_ in self._ledger.steps
            if number > self.frozen.number
            and isinstance(step, actions.SetGoal)
            and isinstance(step.target, Accuracy)
        ]
        return self.sample.draws(self._faulty, self.sample.aims(aims))

    @cached_property
    def digest(self) -> str:
        """It identifies the batch's labels, as an export would have them."""
        labels = self._labels_now
        are_sets = labels.dtype == object
        content = repr(labels.tolist()).encode() if are_sets else labels.astype("<i4").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def shows(self, target: Accuracy) -> bool:
        """Say whether it proves the target for the batch's labels as they are now."""
        spare = target.allowed(len(self.rows)) - len(self.unknown)
        return spare >= len(self.unread) or (
            spare >= 0 and sequential.rejects(self.draws, self.found + spare + 1, self.alpha)
        )
