"""This module gives each visitor to a classroom a private, limited and temporary workspace."""

import shutil
import tempfile
import time
import weakref
from contextlib import ExitStack
from pathlib import Path
from threading import Lock

from sslviz.errors import InputError
from sslviz.hosting.admission import Role, Visitor
from sslviz.hosting.invitations import hashed, new_token
from sslviz.hosting.workspace import Workspace
from sslviz.io.saving import draft_in
from sslviz.store import Catalog
from sslviz.table import limits

MOST_SANDBOXES = 60
IDLE_SECONDS, UNUSED_SECONDS = 2 * 3600, 120
"""A sandbox expires after so long without a request. The second is for one with no project."""
SANDBOX_BYTES = 200_000_000
UPLOAD_MEGABYTES = 5
JOBS_EACH, JOBS_IN_ALL = 2, 30


class Sandbox(Workspace):
    def __init__(self, folder: Path, classroom: "Classroom") -> None:
        super().__init__(Catalog(folder), most_kept=1)
        self.last_seen, self._classroom = time.monotonic(), classroom

    @property
    def expired(self) -> bool:
        idle = time.monotonic() - self.last_seen
        return idle > (IDLE_SECONDS if self.catalog.folder.exists() else UNUSED_SECONDS)

    def check_room(self) -> None:
        if self.running_jobs >= JOBS_EACH:
            raise InputError(f"{JOBS_EACH} things are running already. Wait, or cancel one.")
        if self._classroom.running_jobs >= JOBS_IN_ALL:
            raise InputError("The classroom's server is busy. Try again in a moment.")
        files = self.catalog.folder.glob("*.sslviz")
        if sum(file.stat().st_size for file in files) > SANDBOX_BYTES:
            raise InputError(f"A sandbox holds {SANDBOX_BYTES // 10**6} MB. Delete a project.")


class Classroom:
    """A classroom admits every browser to a sandbox of its own. Nobody is the owner.

    Its folder is removed when the process exits, or after a crash, by the next classroom.
    """

    cookie = "sslviz-classroom"

    def __init__(self) -> None:
        weakref.finalize(self, (cleanup := ExitStack()).close)
        self._folder = cleanup.enter_context(draft_in(Path(tempfile.gettempdir())))
        self._folder.mkdir(0o700)
        self._sandboxes: dict[str, Sandbox] = {}
        self._lock = Lock()

    @staticmethod
    def confine() -> None:
        """Apply a sandbox's limits to the whole process, which then serves nothing else."""
        limits.confine()

    @property
    def running_jobs(self) -> int:
        return sum(sandbox.running_jobs for sandbox in self._sandboxes.copy().values())

    def visitor(self, token: str | None) -> Visitor | None:
        if not (sandbox := self._sandboxes.get(hashed(token or ""))) or sandbox.expired:
            return None
        sandbox.last_seen = time.monotonic()
        return Visitor(Role.student, sandbox)

    def admit(self, link: str | None) -> str | None:
        self.remove_sandboxes()
        with self._lock:
            if len(self._sandboxes) >= MOST_SANDBOXES:
                raise InputError(f"This classroom is full: it has room for {MOST_SANDBOXES}.")
            key = hashed(token := new_token())
            self._sandboxes[key] = Sandbox(self._folder / key[:16], self)
        return token

    def remove_sandboxes(self, *, in_use_too: bool = False) -> None:
        """Stop the work of the sandboxes that have expired, and delete their files."""
        with self._lock:
            keys = [key for key, each in self._sandboxes.items() if in_use_too or each.expired]
            removed = [self._sandboxes.pop(key) for key in keys]
        for sandbox in removed:
            sandbox.stop()
            shutil.rmtree(sandbox.catalog.folder, ignore_errors=True)
