"""This module serves what the browser fetches outside Streamlit. None of it is public."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import resources
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sslviz.errors import InputError, StorageError
from sslviz.hosting.admission import Visitor
from sslviz.hosting.gate import Gate
from sslviz.ui import workspace
from sslviz.ui.component import ADDRESS, WEB
from sslviz.ui.exchange import OUTDATED, Fields, packed
from sslviz.ui.label.tab import LabelTab
from sslviz.ui.media import Content, content_at


@dataclass
class _LabelTabs:
    by_token: WeakValueDictionary[str, LabelTab] = field(default_factory=WeakValueDictionary)
    restored: list[LabelTab] = field(default_factory=list)
    """This keeps alive the latest tabs that no Streamlit session holds."""


def _plotly(request: Request) -> Response:
    return FileResponse(str(resources.files("plotly") / "package_data" / "plotly.min.js"))


def address_of(tab: LabelTab) -> str:
    """Return the address to which the browser posts this tab's messages."""
    workspace.current().state(_LabelTabs).by_token[tab.token] = tab
    return f"{ADDRESS}/{quote(tab.project.id)}/tabs/{tab.token}/"


async def _tab(request: Request) -> Response:
    """Reply to a message with the scene, or to a request that has a `name` with JSON."""
    try:
        name, body = request.path_params["name"], _fields(await request.body())
        tab = await run_in_threadpool(_find_tab, request.state.visitor, request.path_params)
        if name:
            return JSONResponse(await run_in_threadpool(tab.reply, name, body))
        return Response(packed(await run_in_threadpool(tab.answer, body)))
    except (InputError, StorageError) as error:
        return PlainTextResponse(str(error), 409)


def _fields(body: bytes) -> Fields:
    try:
        return Fields(json.loads(body))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(OUTDATED) from error


def _find_tab(visitor: Visitor, address: Mapping[str, str]) -> LabelTab:
    """Return the tab. After a restart it is made anew, so that keys need not wait for Streamlit."""
    space, project, token = visitor.workspace, address["project"], address["token"]
    _check_invitation(visitor, project)
    tabs = space.state(_LabelTabs)
    if not (tab := tabs.by_token.get(token)):
        tab = tabs.by_token[token] = LabelTab(space.opened(space.path_of(project)), visitor.who)
        tabs.restored = [*tabs.restored, tab][-space.most_restored_tabs :]
    if (tab.project.id, tab.who) != (project, visitor.who):
        raise InputError("This tab was opened by somebody else. Refresh the page.")
    return tab


def _check_invitation(visitor: Visitor, project: str) -> None:
    if visitor.project not in (None, project):
        raise InputError("Your invitation is to another project. Refresh the page.")


def _media(request: Request) -> Response:
    """Reply with a row's picture or sound."""
    visitor, address = request.state.visitor, dict(request.path_params)
    space, project = visitor.workspace, address.pop("project")
    try:
        _check_invitation(visitor, project)
        content = content_at(space.opened(space.path_of(project)).dataset, **address)
    except (InputError, StorageError) as error:
        return PlainTextResponse(str(error), 404)
    return _ranged(content, request.headers.get("range", ""))


def _ranged(content: Content, wanted: str) -> Response:
    """Reply with one range of bytes, as a browser needs to seek in sound, or else with all.

    Starlette does this only for files. RFC 9110 lets a server ignore any other kind of range.
    """
    body, size = content.body, len(content.body)
    headers = {
        "Accept-Ranges": "bytes",
        "Cache-Control": "private, max-age=3600, immutable",
        "X-Content-Type-Options": "nosniff",
    }
    asked = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", wanted)
    first, last = asked.groups() if asked else ("", "")
    if not (first or last):
        return Response(body, 200, headers, content.media_type)
    start = int(first) if first else max(size - int(last), 0)
    end = min(int(last) + 1, size) if first and last else size
    if start >= end:
        return Response(None, 416, {"Content-Range": f"bytes */{size}"})
    headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    return Response(body[start:end], 206, headers, content.media_type)


ROUTES = [
    Mount(
        ADDRESS,
        routes=[
            Route("/web/plotly.min.js", _plotly),
            Mount("/web", StaticFiles(directory=WEB)),
            Route("/{project}/tabs/{token}/{name:path}", _tab, methods=["POST"]),
            Route("/{project}/media/{row}/{digest}/{part}", _media),
        ],
    )
]
MIDDLEWARE = [Middleware(Gate, site=workspace.site)]
