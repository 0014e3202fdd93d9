"""A worker takes in a language model's replies in batches, so that the keys stay quick."""

import time

from sslviz.log import Ledger
from sslviz.log.model_guesses import NO_MODELS, Models
from sslviz.project.journal import Journal
from sslviz.store.replies import guesses_of, stored_runs

LEAST_PAUSE = 3.0
PAUSE_FACTOR = 10
"""The pause after a batch is so many times as long as the worker took to use it."""
QUIET_SECONDS = 30
"""A run is taken to be over once no reply has come for so long."""


class Intake:
    """It belongs to one field's worker, on whose thread `read` and `used` run."""

    def __init__(self, journal: Journal, field: int) -> None:
        self.models = NO_MODELS
        self._journal, self._field = journal, field
        self._latest: tuple[int, ...] = ()
        self._additions: tuple[int, ...] = ()
        self._begun: float | None = None
        self._due = self._last_reply = 0.0

    @property
    def is_behind(self) -> bool:
        return self._latest != self._journal.latest_replies.get(self._field, ())

    @property
    def expects_more(self) -> bool:
        return self.is_behind or time.time() < self._last_reply + QUIET_SECONDS

    def read(self, ledger: Ledger, *, at_once: bool, is_busy: bool = False) -> Models:
        """Return the guesses about the ledger's rows. New ones wait for a pause and for a refit."""
        is_due = self.is_behind and (at_once or (time.monotonic() >= self._due and not is_busy))
        if is_due or (self._latest and ledger.schema.additions != self._additions):
            self._begun = time.monotonic()
            latest = self._journal.latest_replies.get(self._field, ())
            runs = stored_runs(self._journal.store, self._field, ledger)
            self._latest, self._additions = latest, ledger.schema.additions
            self._last_reply = max(
                (r.time for run in runs for r in run.replies.values()), default=0
            )
            if (models := guesses_of(runs)).key != self.models.key:
                self.models = models
        return self.models

    def used(self) -> None:
        """Start the pause, if the worker has just worked on a new batch."""
        if self._begun is not None:
            now = time.monotonic()
            self._due = now + max(LEAST_PAUSE, PAUSE_FACTOR * (now - self._begun))
            self._begun = None
