"""This module stores the tokens that let people in.

Only their hashes are kept, in a file beside the projects, so no download or export can hold one.
"""

import hashlib
import json
import secrets
import time
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from sslviz.errors import InputError
from sslviz.io.saving import replacing
from sslviz.log.annotations import OWNER

LONGEST_NAME = 40


class Invitation(NamedTuple):
    who: str
    project: str | None
    """This is the ID of the one project that it opens. The owner's has None, and opens all."""
    made: float


class Invitations:
    def __init__(self, folder: Path) -> None:
        self._file, self._lock = folder / "invitations.json", Lock()
        self._by_hash: dict[str, Invitation] = {}
        try:
            stored = json.loads(self._file.read_bytes())["invitations"]
            self._by_hash = {digest: Invitation(*each) for digest, each in stored.items()}
        except FileNotFoundError:
            pass
        except (OSError, ValueError, LookupError, TypeError) as error:
            message = f"Cannot read {self._file}. Delete it, and invite everybody again."
            raise InputError(message) from error

    def find(self, token: str) -> Invitation | None:
        return self._by_hash.get(hashed(token))

    def to(self, project: str) -> list[Invitation]:
        return [each for each in self._by_hash.values() if each.project == project]

    def invite(self, name: str, project: str) -> str:
        """Return a new token. Earlier answers under this name count as its holder's."""
        who = " ".join(name.split())
        if not 0 < len(who) <= LONGEST_NAME or who.casefold() == OWNER:
            raise InputError(
                f"Give a name of 1 to {LONGEST_NAME} characters, other than {OWNER!r}."
            )
        with self._lock:
            if any(each.who.casefold() == who.casefold() for each in self.to(project)):
                raise InputError(f"{who} has a link already. Withdraw that to make another.")
            return self._add(Invitation(who, project, time.time()))

    def admit_owner(self) -> str:
        """Return a token for one of the owner's browsers."""
        with self._lock:
            return self._add(Invitation(OWNER, None, time.time()))

    def withdraw(self, invitation: Invitation) -> None:
        with self._lock:
            self._save({key: each for key, each in self._by_hash.items() if each != invitation})

    def _add(self, invitation: Invitation) -> str:
        token = new_token()
        self._save(self._by_hash | {hashed(token): invitation})
        return token

    def _save(self, by_hash: dict[str, Invitation]) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._file) as file:
            file.write(json.dumps({"version": 1, "invitations": by_hash}).encode())
        self._by_hash = by_hash


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hashed(token: str) -> str:
    """Hash a token. It has 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
