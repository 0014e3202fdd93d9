"""The one check in front of every page, socket, route and download."""

import ipaddress
import re
import socket
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from sslviz.errors import InputError, StorageError
from sslviz.hosting.doors import Classroom, Door, Role, TeamDoor, Visitor
from sslviz.store import Catalog

JOIN, LEAVE, HEALTH = "/join", "/leave", "/_stcore/health"
COOKIE_DAYS = 90
LONGEST_TOKEN = 100

ROLES: list[tuple[str, Collection[Role]]] = [
    (r"/_stcore/upload_file/.*", {Role.owner, Role.student}),
    (r"/_stcore/(stream|host-config|bidi-components/.*)", set(Role)),
    (r"/(_stcore|auth|component)/.*|/oauth2callback", {Role.owner}),
    (r".*", set(Role)),
]
"""The first pattern that matches a path says who may ask for it. The last covers the pages, which
check for themselves, static files, and the media and tabs that only their own tab can name."""

_JOINING = """<script>
const link = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
fetch(location.pathname, { method: "POST", body: link }).then(async (reply) => {
  if (reply.ok) location.replace("/");
  else document.body.textContent = await reply.text();
});
</script>"""
"""A link has its token after the #, which no browser sends, so no proxy can log it."""


@dataclass(frozen=True)
class Site:
    door: Door
    is_public: bool = False
    """Whether other computers are meant to reach it."""
    url: str | None = None
    """The address that people type, where that has a name or goes through a proxy."""
    names: Collection[str | None] = ()

    @classmethod
    def at(cls, address: str, url: str | None = None, *, classroom: bool = False) -> "Site":
        """On loopback with no `url`, whoever comes is the owner. Anywhere else it takes a link."""
        is_public = url is not None or not _is_loopback(address)
        names = {address.lower(), socket.gethostname().lower(), urlsplit(url or "").hostname} - {""}
        door = Classroom() if classroom else TeamDoor(Catalog(), locked=is_public)
        return cls(door, is_public, url, names)

    def knows(self, host: str) -> bool:
        """A web page can point a name of its own at this server, but never a bare IP address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if _is_loopback(name) or (self.is_public and name in self.names):
                return True
            return self.is_public and bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def visitor(self, cookies: Mapping[str, str]) -> Visitor | None:
        return self.door.visitor(cookies.get(self.door.cookie))


def _is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


class Gate:
    """ASGI middleware. What passes has `request.state.visitor`."""

    def __init__(self, app: ASGIApp, site: Callable[[], Site]) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        site, asking = self._site(), HTTPConnection(scope)
        path, visitor = scope["path"], site.visitor(asking.cookies)
        if problem := _misdirected(site, asking):
            reply = _refusal(problem)
        elif scope["type"] == "http" and path in (JOIN, LEAVE):
            reply = await _join_or_leave(site, Request(scope, receive))
        elif scope["type"] == "http" and path == HEALTH:
            return await self._app(scope, receive, send)
        elif visitor is None:
            reply = _stranger(site, asking)
        elif visitor.role not in _roles_for(path):
            reply = _refusal("That is for the owner alone.")
        else:
            scope.setdefault("state", {})["visitor"] = visitor
            return await self._app(scope, _while_invited(site, asking, receive), _unframed(send))
        return await (reply if scope["type"] == "http" else WebSocketClose(1008))(
            scope, receive, send
        )


def _roles_for(path: str) -> Collection[Role]:
    return next(roles for pattern, roles in ROLES if re.fullmatch(pattern, path, re.DOTALL))


def _misdirected(site: Site, asking: HTTPConnection) -> str | None:
    """Why this request may have been made by another site's page, or for another computer."""
    headers = asking.headers
    host, origin = headers.get("host", ""), headers.get("origin")
    if not site.knows(host):
        return "This is not the app's address. To serve it under a name, start it with --url."
    if origin is not None and origin.partition("://")[2] != host and origin != site.url:
        return "Another site may not use this app."
    navigates = headers.get("sec-fetch-dest") == "document" and asking.scope.get("method") == "GET"
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not navigates:
        return "Another site may not use this app."
    if not site.is_public and ("forwarded" in headers or "x-forwarded-for" in headers):
        return "To serve the app through a proxy, start it with --url. It then asks who comes."
    return None


async def _join_or_leave(site: Site, request: Request) -> Response:
    if request.url.path == LEAVE:
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return _refusal("Another site may not use this app.")
        (home := RedirectResponse("/", 303)).delete_cookie(site.door.cookie)
        return home
    if request.method != "POST":
        return HTMLResponse(f"<!doctype html><title>sslviz</title><body>{_JOINING}")
    if not 0 <= int(request.headers.get("content-length", -1)) <= LONGEST_TOKEN:
        return _refusal("That is no invitation.")
    if isinstance(site.door, Classroom) and site.visitor(request.cookies):
        return Response(status_code=204)
    try:
        token = site.door.admit((await request.body()).decode(errors="replace"))
    except (InputError, StorageError) as error:
        return PlainTextResponse(str(error), 503)
    if token is None:
        said = "This link was withdrawn, is cut short, or has been used. Ask for a new one."
        return _refusal(said)
    reply = Response(status_code=204)
    secure = bool(site.url and site.url.startswith("https:"))
    reply.set_cookie(site.door.cookie, token, COOKIE_DAYS * 86400, httponly=True, secure=secure)
    return reply


def _stranger(site: Site, asking: HTTPConnection) -> Response:
    if isinstance(site.door, Classroom) and "text/html" in asking.headers.get("accept", ""):
        return RedirectResponse(JOIN, 303)
    if isinstance(site.door, Classroom):
        return _refusal("Your sandbox has expired. Refresh the page for a new one.")
    if site.door.cookie in asking.cookies:
        return _refusal(f"Your invitation was withdrawn. Ask for a new link, or go to {LEAVE}.")
    return _refusal("This app is by invitation. Open the link that you were sent.")


def _refusal(text: str) -> Response:
    return PlainTextResponse(text, 403, {"X-Refused-By": "sslviz"})


def _while_invited(site: Site, asking: HTTPConnection, receive: Receive) -> Receive:
    """A socket stays open for hours, so each of its messages is checked as a request would be."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] == "websocket.receive" and not site.visitor(asking.cookies):
            return {"type": "websocket.disconnect", "code": 1008}
        return message

    return checked


def _unframed(send: Send) -> Send:
    """No other site may show the app in a frame, and lure clicks onto it."""

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["X-Frame-Options"] = "SAMEORIGIN"
        await send(message)

    return sending
