"""This module checks every request and socket before the app sees it."""

import ipaddress
import re
import socket
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from sslviz.errors import InputError, StorageError
from sslviz.hosting.admission import Admission, Role, Team, Visitor
from sslviz.hosting.classroom import Classroom
from sslviz.store import Catalog

JOIN, LEAVE, HEALTH = "/join", "/leave", "/_stcore/health"
BACK_TO_OWNER = f"{LEAVE}?guest"
"""This address makes a browser forget a guest's link, and never the owner's."""
UPLOADS = "/_stcore/upload_file/"
COOKIE_DAYS = 90
MOST_BODY_BYTES = 4_000_000
"""This limits every request but an upload, which Streamlit limits. See `web/common/outbox.js`."""

ROLES: list[tuple[str, Collection[Role]]] = [
    (f"{UPLOADS}.*", {Role.owner, Role.student}),
    (r"/_stcore/(stream|host-config|bidi-components/.*)", set(Role)),
    (r"/(_stcore|auth|component)/.*|/oauth2callback", {Role.owner}),
    (r".*", set(Role)),
]
"""The first pattern that matches a path says who may ask for it. The last covers the pages, which
check for themselves as a project's media and tabs do, static files, and Streamlit's media, which
only their own tab can name."""

_JOIN_PAGE = """<!doctype html><title>sslviz</title><body><script>
const wanted = new URL(location), link = wanted.hash.slice(1);
wanted.hash = "";
history.replaceState(null, "", wanted);
if (wanted.pathname === "/join") wanted.pathname = "/";
if (wanted.pathname !== "/learn") wanted.searchParams.delete("project");
fetch("/join", { method: "POST", body: link }).then(async (reply) => {
  if (reply.ok) location.replace(wanted);
  else document.body.textContent = await reply.text();
});
</script>"""
"""This page gets a browser its cookie, and then opens the address that it asked for.

A link has its token after the #, which no browser sends, so no proxy can log it. A new sandbox has
no project that an address could name. Only a lesson keeps the name, to see that it is another's.
"""


@dataclass(frozen=True)
class Site:
    """A site is the addresses at which the app answers, with the policy that admits visitors."""

    admission: Admission
    is_public: bool = False
    """This says whether other computers are meant to reach it."""
    url: str | None = None
    """People type this address, if the server has a name or is behind a proxy."""
    host_names: Collection[str | None] = ()

    @classmethod
    def at(cls, address: str, url: str | None = None, *, classroom: bool = False) -> "Site":
        """Describe a server. Only on loopback with no `url` does the owner need no link."""
        is_public = url is not None or not _is_loopback(address)
        names = {address.lower(), socket.gethostname().lower(), urlsplit(url or "").hostname} - {""}
        admission = Classroom() if classroom else Team(Catalog(), needs_link=is_public)
        return cls(admission, is_public, url, names)

    def answers_to(self, host: str) -> bool:
        """Check a Host header. DNS rebinding can point any name here, but not an IP address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if _is_loopback(name) or (self.is_public and name in self.host_names):
                return True
            return self.is_public and bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    @property
    def guest_cookie(self) -> str:
        """A guest's token has its own cookie, so that opening a link leaves the owner's intact."""
        return f"{self.admission.cookie}-guest"

    def visitor(self, cookies: Mapping[str, str], *, as_guest: bool = True) -> Visitor | None:
        """Return who has these cookies. A guest's link comes first, unless `as_guest` is off."""
        guest_token = cookies.get(self.guest_cookie) if as_guest else None
        return self.admission.visitor(guest_token or cookies.get(self.admission.cookie))


def _is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


class Gate:
    """This ASGI middleware refuses a request, or passes it on with `request.state.visitor`."""

    def __init__(self, app: ASGIApp, site: Callable[[], Site]) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handle: ASGIApp = self._app if scope["type"] == "lifespan" else self._check
        if not scope.get("path", "").startswith(UPLOADS):
            handle = RequestBodyLimitMiddleware(handle, MOST_BODY_BYTES)
        with suppress(ClientDisconnect):
            await handle(scope, receive, send)

    async def _check(self, scope: Scope, receive: Receive, send: Send) -> None:
        site, request = self._site(), HTTPConnection(scope)
        path, visitor = scope["path"], site.visitor(request.cookies)
        if problem := _misdirected(site, request):
            reply = _refusal(problem)
        elif scope["type"] == "http" and path == JOIN:
            reply = await _join(site, Request(scope, receive))
        elif path == LEAVE:
            reply = _leave(site, request)
        elif scope["type"] == "http" and path == HEALTH:
            return await self._app(scope, receive, send)
        elif visitor is None:
            reply = _reply_to_stranger(site, request)
        elif visitor.role not in _roles_for(path):
            reply = _refusal("That is for the owner alone.")
        else:
            scope.setdefault("state", {})["visitor"] = visitor
            receive = _while_admitted(site, request, receive)
            return await self._app(scope, receive, _forbidding_frames(send))
        respond = reply if scope["type"] == "http" else WebSocketClose(1008)
        return await respond(scope, receive, send)


def _roles_for(path: str) -> Collection[Role]:
    return next(roles for pattern, roles in ROLES if re.fullmatch(pattern, path, re.DOTALL))


def _misdirected(site: Site, request: HTTPConnection) -> str | None:
    """Return a refusal's text if another site made the request, or it is for another host."""
    headers = request.headers
    host, origin = headers.get("host", ""), headers.get("origin")
    if not site.answers_to(host):
        return "This is not the app's address. To serve it under a name, start it with --url."
    if origin is not None and origin.partition("://")[2] != host and origin != site.url:
        return "Another site may not use this app."
    navigates = headers.get("sec-fetch-dest") == "document" and request.scope.get("method") == "GET"
    may_be_linked = navigates and request.scope["path"] != LEAVE
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not may_be_linked:
        return "Another site may not use this app."
    if not site.is_public and ("forwarded" in headers or "x-forwarded-for" in headers):
        return "To serve the app through a proxy, start it with --url. It then asks who comes."
    return None


def _join_page() -> Response:
    return HTMLResponse(_JOIN_PAGE, headers={"Cache-Control": "no-store"})


async def _join(site: Site, request: Request) -> Response:
    if request.method != "POST":
        return _join_page()
    if isinstance(site.admission, Classroom) and site.visitor(request.cookies):
        return Response(status_code=204)
    try:
        token = site.admission.admit((await request.body()).decode(errors="replace"))
    except (InputError, StorageError) as error:
        return PlainTextResponse(str(error), 503)
    if not token or not (visitor := site.admission.visitor(token)):
        return _refusal("This link was withdrawn, is cut short, or has been used. Ask for another.")
    reply, is_guest = Response(status_code=204), visitor.role == Role.guest
    cookie = site.guest_cookie if is_guest else site.admission.cookie
    secure = bool(site.url and site.url.startswith("https:"))
    reply.set_cookie(cookie, token, COOKIE_DAYS * 86400, httponly=True, secure=secure)
    if not is_guest:
        reply.delete_cookie(site.guest_cookie)
    return reply


def _leave(site: Site, request: HTTPConnection) -> Response:
    """Forget the link that the browser is using, which is a guest's if it has one."""
    as_guest = site.guest_cookie in request.cookies or "guest" in request.query_params
    reply = RedirectResponse("/", 303)
    reply.delete_cookie(site.guest_cookie if as_guest else site.admission.cookie)
    return reply


def _reply_to_stranger(site: Site, request: HTTPConnection) -> Response:
    if isinstance(site.admission, Classroom) and "text/html" in request.headers.get("accept", ""):
        return _join_page()
    if isinstance(site.admission, Classroom):
        return _refusal("Your sandbox has expired. Refresh the page for a new one.")
    if request.cookies.keys() & {site.guest_cookie, site.admission.cookie}:
        return _refusal(
            f"Your invitation was withdrawn. Ask for a new link. The owner can go to {LEAVE}."
        )
    return _refusal("This app is by invitation. Open the link that you were sent.")


def _refusal(text: str) -> Response:
    return PlainTextResponse(text, 403, {"X-Refused-By": "sslviz"})


def _while_admitted(site: Site, request: HTTPConnection, receive: Receive) -> Receive:
    """Check each message of a socket as a request is checked, since it stays open for hours."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] == "websocket.receive" and not site.visitor(request.cookies):
            return {"type": "websocket.disconnect", "code": 1008}
        return message

    return checked


def _forbidding_frames(send: Send) -> Send:
    """Add the header that prevents clickjacking: no other site may show the app in a frame."""

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["X-Frame-Options"] = "SAMEORIGIN"
        await send(message)

    return sending
