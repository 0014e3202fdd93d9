"""The Label page for one person at one project, whether in a tab or in a notebook."""

import secrets
import time
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from threading import Lock
from typing import Any

from sslviz.errors import InputError, StorageError
from sslviz.loop.actions import OWNER
from sslviz.project import Project
from sslviz.ui.exchange import Inbox
from sslviz.ui.label.events import interpret
from sslviz.ui.label.layers import Layers, Made
from sslviz.ui.label.replies import REPLIES
from sslviz.ui.label.scene import scene
from sslviz.ui.label.solved import Solved, solve

PATIENCE = 0.25
"""Seconds that a scene waits for the labels to spread. After that it goes without them."""


class LabelTab:
    """Events are committed at once. The solver follows on a thread, and the scene says if it lags.

    Any thread may call any method.
    """

    def __init__(self, project: Project, who: str = OWNER) -> None:
        self.project, self.who, self.token = project, who, secrets.token_urlsafe()
        self._inbox, self._layers = Inbox(project, who), Layers()
        self._answering = Lock()
        self._solver = ThreadPoolExecutor(1, "sslviz-tab")
        self._following: Future[None] | None = None
        self._durations = [0.0]  # Of the latest solves. One slow one may be chance.
        solved = solve(project, who)
        self._latest: tuple[Solved, Made] = solved, self._layers.make(solved, ())

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """The scene after a message from `web/label/main.js`, or the first after an empty one."""
        with self._answering:
            receipt = self._inbox.take(
                message.get("events", []), partial(interpret, self._latest[0])
            )
            state = self._follow(message.get("wants", ()), message.get("showing"))
            solved, layers = self._latest
            return {
                "ticket": message.get("ticket"),
                **receipt,
                **state,
                "slow": self._is_slow,
                **scene(solved, self.project.ledger),
                **self._layers.news(layers, message.get("has", {})),
            }

    def reply(self, name: str, request: dict[str, Any]) -> Any:
        """JSON for the browser's `ask(name, request)`. The text of an `InputError` is shown."""
        if name not in REPLIES:
            raise InputError("This page is older than the app. Refresh it.")
        return REPLIES[name](self._latest[0], request)

    @property
    def _is_slow(self) -> bool:
        return min(self._durations) > PATIENCE

    def _follow(self, wants: Collection[str], showing: int | None) -> dict[str, Any]:
        if self._following:
            self._following.cancel()
        then, now = self._latest[0].snapshot.ledger, self.project.ledger
        hopeless = self._is_slow and then is not now
        following = self._following = self._solver.submit(self._catch_up, wants, showing)
        self._solver.submit(self._expect, showing)
        # The last snapshot is of no use for other rows.
        same_rows = then.state.additions == now.state.additions
        if not wait([following], (0 if hopeless else PATIENCE) if same_rows else None).done:
            return {"working": True, "problem": None}
        try:
            following.result()
        except (InputError, StorageError) as error:
            return {"working": False, "problem": str(error)}
        return {"working": False, "problem": None}

    def _catch_up(self, wants: Collection[str], showing: int | None) -> None:
        started, before = time.perf_counter(), self._latest[0]
        solved = solve(self.project, self.who, before, showing)
        self._latest = solved, self._layers.make(solved, wants)
        answered = solved.snapshot.state is not before.snapshot.state
        if answered and solved.snapshot.ledger.fit is before.snapshot.ledger.fit:
            self._durations = [self._durations[-1], time.perf_counter() - started]

    def _expect(self, showing: int | None) -> None:
        """While the person thinks, do the part of the work that their answer has no bearing on."""
        solved = self._latest[0]
        row = next((each.row for each in solved.questions), None) if showing is None else showing
        if row is not None and solved.snapshot.ledger is self.project.ledger:
            with solved.solver.solving() as loop:
                if loop.ledger is solved.snapshot.ledger and row < loop.ledger.state.size:
                    loop.expect(row)
