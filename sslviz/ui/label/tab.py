"""This is the server's half of one person's Label page, in a browser's tab or a notebook."""

import secrets
import time
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from threading import Lock
from typing import Any

from sslviz.errors import InputError, StorageError
from sslviz.log.annotations import OWNER
from sslviz.project import Project
from sslviz.ui.exchange import Fields, Inbox
from sslviz.ui.label.events import interpret
from sslviz.ui.label.layers import Layers, Made
from sslviz.ui.label.replies import REPLIES
from sslviz.ui.label.scene import scene
from sslviz.ui.label.solved import Solved, solve

SPREAD_SECONDS = 0.25
"""A scene waits so long for the labels to spread. After that it goes without them."""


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
        self._wanted: tuple[int | None, int | None] = project.field_id, project.tag_id
        solved = solve(project, who)
        self._latest: tuple[Solved, Made] = solved, self._layers.make(solved, ())

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """Return the scene after a message from `web/label/main.js`, which may be empty."""
        with self._answering:
            receipt = self._inbox.take(
                message.get("events", []), partial(interpret, self._latest[0])
            )
            if view := message.get("view"):
                self._wanted = Fields(view).get("field"), Fields(view).get("tag")
            state = self._follow(message.get("wants", ()), message.get("showing"))
            solved, layers = self._latest
            return {
                "ticket": message.get("ticket"),
                **receipt,
                **state,
                "slow": self._is_slow,
                **scene(solved, self.project.log),
                **self._layers.news(layers, message.get("has", {})),
            }

    def reply(self, name: str, request: dict[str, Any]) -> Any:
        """Return JSON for the browser's `ask(name, request)`. It shows an `InputError`."""
        if name not in REPLIES:
            raise InputError("This page is older than the app. Refresh it.")
        return REPLIES[name](self._latest[0], request)

    @property
    def view(self) -> Project:
        """The map is coloured by this field or tag."""
        return self.project.nearest_view(*self._wanted)

    @property
    def _is_slow(self) -> bool:
        return min(self._durations) > SPREAD_SECONDS

    def _follow(self, wants: Collection[str], showing: int | None) -> dict[str, Any]:
        if self._following:
            self._following.cancel()
        then, log = self._latest[0], self.project.log
        hopeless = self._is_slow and then.position != log.position
        following = self._following = self._solver.submit(self._catch_up, wants, showing)
        self._solver.submit(self._expect, showing)
        # The last snapshot is of no use for other rows.
        same_rows = then.snapshot.state.additions == log.ledger().state.additions
        if not wait([following], (0 if hopeless else SPREAD_SECONDS) if same_rows else None).done:
            return {"working": True, "problem": None}
        try:
            following.result()
        except (InputError, StorageError) as error:
            return {"working": False, "problem": str(error)}
        return {"working": False, "problem": None}

    def _catch_up(self, wants: Collection[str], showing: int | None) -> None:
        started, before = time.perf_counter(), self._latest[0]
        solved = solve(self.view, self.who, before, showing)
        self._latest = solved, self._layers.make(solved, wants)
        answered = solved.snapshot.state is not before.snapshot.state
        if answered and solved.snapshot.fit is before.snapshot.fit:
            self._durations = [self._durations[-1], time.perf_counter() - started]

    def _expect(self, showing: int | None) -> None:
        """While the person thinks, do the part of the work that their answer has no bearing on."""
        solved = self._latest[0]
        row = next((each.row for each in solved.questions), None) if showing is None else showing
        if isinstance(row, int) and 0 <= row < solved.snapshot.state.size:
            for id, snapshot in solved.fields.items():
                worker = self.project.nearest_view(id, None, solved.fields).worker
                worker.run(lambda loop: loop.expect(row), snapshot)
