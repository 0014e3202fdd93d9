"""What the browser fetches beside Streamlit's own traffic. None of it is a public interface."""

from importlib import resources

import streamlit as st
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sslviz.errors import InputError, StorageError
from sslviz.ui import cards, workspace
from sslviz.ui.component import ADDRESS, WEB


def _plotly(request: Request) -> Response:
    return FileResponse(str(resources.files("plotly") / "package_data" / "plotly.min.js"))


def _card(request: Request) -> Response:
    space, node = workspace.current(), request.path_params["node"]
    try:
        snapshot = space.opened(space.path_of(request.path_params["project"])).snapshot()
    except (InputError, StorageError) as error:
        raise HTTPException(404, str(error)) from error
    if node >= snapshot.graph.size:
        raise HTTPException(404)
    return JSONResponse(cards.card(snapshot, node))


ROUTES = [
    Mount(
        ADDRESS,
        routes=[
            Route("/web/plotly.min.js", _plotly),
            Mount("/web", StaticFiles(directory=WEB)),
            Route("/{project}/cards/{node:int}", _card),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, st.get_option("server.allowedHosts") or None)
        ],
    )
]
