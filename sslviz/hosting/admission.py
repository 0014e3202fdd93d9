"""This module tells from the token in a browser's cookie who is visiting."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Protocol

from sslviz.hosting.invitations import Invitations, hashed, new_token
from sslviz.hosting.workspace import Workspace
from sslviz.io.saving import remove_abandoned_drafts
from sslviz.log.annotations import OWNER
from sslviz.store import Catalog


class Role(StrEnum):
    owner = auto()
    guest = auto()
    """A guest labels one of the owner's projects."""
    student = auto()
    """A student owns a sandbox, and can reach nothing else on the server."""


@dataclass(frozen=True)
class Visitor:
    role: Role
    workspace: Workspace
    who: str = OWNER
    project: str | None = None
    """This is the ID of the only project that a guest may see."""


class Admission(Protocol):
    """An admission policy hands out tokens and recognizes them."""

    cookie: str
    """This names the cookie. It differs by folder, since all ports of a host share its cookies."""

    def visitor(self, token: str | None) -> Visitor | None:
        """Return the holder of this token, or None for a stranger."""

    def admit(self, link: str | None) -> str | None:
        """Return the token for a browser that opened this link, or None to keep it out."""


class Team:
    """A team is the owner and their guests, who all work in the owner's workspace."""

    def __init__(self, catalog: Catalog, *, needs_link: bool) -> None:
        """Without `needs_link`, a browser that brings no token is the owner's."""
        self.workspace, self.needs_link = Workspace(catalog), needs_link
        self.invitations = Invitations(catalog.folder)
        self.cookie = f"sslviz-{hashed(str(catalog.folder))[:8]}"
        self._owner_links: set[str] = set()
        remove_abandoned_drafts(catalog.folder)

    def owner_link(self) -> str:
        """Return a token that may be printed: it admits one browser, until the server stops."""
        self._owner_links.add(hashed(token := new_token()))
        return token

    def visitor(self, token: str | None) -> Visitor | None:
        if token is None:
            return None if self.needs_link else Visitor(Role.owner, self.workspace)
        if not (invitation := self.invitations.find(token)):
            return None
        role = Role.guest if invitation.project else Role.owner
        return Visitor(role, self.workspace, invitation.who, invitation.project)

    def admit(self, link: str | None) -> str | None:
        if link and hashed(link) in self._owner_links:
            self._owner_links.remove(hashed(link))
            return self.invitations.admit_owner()
        return link if link and self.invitations.find(link) else None
