"""From the token in a browser's cookie to who that is."""

import shutil
import tempfile
import time
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from threading import Lock
from typing import Protocol

from sslviz.errors import InputError
from sslviz.hosting.invitations import Invitations, hashed, new_token
from sslviz.hosting.workspace import Workspace
from sslviz.log.annotations import OWNER
from sslviz.store import Catalog
from sslviz.table import limits


class Role(StrEnum):
    owner = auto()
    guest = auto()
    """Labels one of the owner's projects."""
    student = auto()
    """Owns a sandbox, and nothing of the computer that it is on."""


@dataclass(frozen=True)
class Visitor:
    role: Role
    workspace: Workspace
    who: str = OWNER
    project: str | None = None
    """The only one that a guest may see."""


class Door(Protocol):
    cookie: str
    """Its name. Browsers send a host's cookies to all of its ports, so each folder has its own."""

    def visitor(self, token: str | None) -> Visitor | None: ...

    def admit(self, link: str | None) -> str | None:
        """The token for a browser that brings this from a link, or nothing. None keeps it out."""


class TeamDoor:
    """The owner's own projects. Unless it is `locked`, whoever brings no token is the owner."""

    def __init__(self, catalog: Catalog, *, locked: bool) -> None:
        self.workspace, self.locked = Workspace(catalog), locked
        self.invitations = Invitations(catalog.folder)
        self.cookie = f"sslviz-{hashed(str(catalog.folder))[:8]}"
        self._owner_links: set[str] = set()

    def owner_link(self) -> str:
        """Good for one browser, and only until the server stops, so it may be printed."""
        self._owner_links.add(hashed(token := new_token()))
        return token

    def visitor(self, token: str | None) -> Visitor | None:
        if token is None:
            return None if self.locked else Visitor(Role.owner, self.workspace)
        if not (invitation := self.invitations.find(token)):
            return None
        role = Role.guest if invitation.project else Role.owner
        return Visitor(role, self.workspace, invitation.who, invitation.project)

    def admit(self, link: str | None) -> str | None:
        if link and hashed(link) in self._owner_links:
            self._owner_links.remove(hashed(link))
            return self.invitations.admit_owner()
        return link if link and self.invitations.find(link) else None


MOST_SANDBOXES = 60
IDLE_SECONDS, UNUSED_SECONDS = 2 * 3600, 120
"""A sandbox goes after so long without a request, or the shorter time if it has no project."""
SANDBOX_BYTES = 200_000_000
UPLOAD_MEGABYTES = 5
JOBS_EACH, JOBS_IN_ALL = 2, 30


class Sandbox(Workspace):
    def __init__(self, folder: Path, classroom: "Classroom") -> None:
        super().__init__(Catalog(folder), most_kept=1)
        self.seen, self._classroom = time.monotonic(), classroom

    @property
    def expired(self) -> bool:
        idle = time.monotonic() - self.seen
        return idle > (IDLE_SECONDS if self.catalog.folder.exists() else UNUSED_SECONDS)

    def check_room(self) -> None:
        if self.running_jobs >= JOBS_EACH:
            raise InputError(f"{JOBS_EACH} things are running already. Wait, or cancel one.")
        if self._classroom.running_jobs >= JOBS_IN_ALL:
            raise InputError("The classroom's server is busy. Try again in a moment.")
        if (
            sum(file.stat().st_size for file in self.catalog.folder.glob("*.sslviz"))
            > SANDBOX_BYTES
        ):
            raise InputError(f"A sandbox holds {SANDBOX_BYTES // 10**6} MB. Delete a project.")


class Classroom:
    """Each browser gets a sandbox in a temporary folder. Nobody is the owner."""

    cookie = "sslviz-classroom"

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="sslviz-classroom-")
        self._sandboxes: dict[str, Sandbox] = {}
        self._lock = Lock()

    @staticmethod
    def confine() -> None:
        """For the whole process, which then serves nothing but sandboxes."""
        limits.confine()

    @property
    def running_jobs(self) -> int:
        return sum(sandbox.running_jobs for sandbox in self._sandboxes.copy().values())

    def visitor(self, token: str | None) -> Visitor | None:
        if not (sandbox := self._sandboxes.get(hashed(token or ""))) or sandbox.expired:
            return None
        sandbox.seen = time.monotonic()
        return Visitor(Role.student, sandbox)

    def admit(self, link: str | None) -> str | None:
        self.sweep()
        with self._lock:
            if len(self._sandboxes) >= MOST_SANDBOXES:
                raise InputError(f"This classroom is full: it has room for {MOST_SANDBOXES}.")
            key = hashed(token := new_token())
            self._sandboxes[key] = Sandbox(Path(self._folder.name, key[:16]), self)
        return token

    def sweep(self) -> None:
        """Remove the sandboxes that have expired, with their work and their files."""
        with self._lock:
            expired = [key for key, sandbox in self._sandboxes.items() if sandbox.expired]
            gone = [self._sandboxes.pop(key) for key in expired]
        for sandbox in gone:
            sandbox.stop()
            shutil.rmtree(sandbox.catalog.folder, ignore_errors=True)
