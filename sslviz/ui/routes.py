"""What the browser fetches beside Streamlit's own traffic. None of it is a public interface."""

import json
from collections.abc import Mapping
from importlib import resources
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sslviz.errors import InputError, StorageError
from sslviz.hosting.doors import Visitor
from sslviz.hosting.gate import Gate
from sslviz.ui import workspace
from sslviz.ui.component import ADDRESS, WEB
from sslviz.ui.exchange import OUTDATED, Fields, packed
from sslviz.ui.label.tab import LabelTab


def _plotly(request: Request) -> Response:
    return FileResponse(str(resources.files("plotly") / "package_data" / "plotly.min.js"))


def address_of(tab: LabelTab) -> str:
    """Where this tab answers, for as long as the one tab that is told so keeps it."""
    workspace.current().tabs[tab.token] = tab
    return f"{ADDRESS}/{quote(tab.project.id)}/tabs/{tab.token}/"


async def _tab(request: Request) -> Response:
    """The scene after a message, or with a `name`, the reply to that kind of request."""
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
    except (TypeError, ValueError) as error:
        raise InputError(OUTDATED) from error


def _find_tab(visitor: Visitor, address: Mapping[str, str]) -> LabelTab:
    """After a restart a tab's server half is made anew, so that keys need not wait for Streamlit."""
    space, project, token = visitor.workspace, address["project"], address["token"]
    if visitor.project not in (None, project):
        raise InputError("Your invitation is to another project. Refresh the page.")
    if not (tab := space.tabs.get(token)):
        tab = space.tabs[token] = LabelTab(space.opened(space.path_of(project)), visitor.who)
        space.stand_ins.append(tab)
    if (tab.project.id, tab.who) != (project, visitor.who):
        raise InputError("This tab was opened by somebody else. Refresh the page.")
    return tab


ROUTES = [
    Mount(
        ADDRESS,
        routes=[
            Route("/web/plotly.min.js", _plotly),
            Mount("/web", StaticFiles(directory=WEB)),
            Route("/{project}/tabs/{token}/{name:path}", _tab, methods=["POST"]),
        ],
    )
]
MIDDLEWARE = [Middleware(Gate, site=workspace.site)]
