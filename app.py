"""This script assembles the app. Run it with `streamlit run app.py`."""

import streamlit as st

from sslviz.ui import routes, server, shell


def route() -> None:
    shell.show_page()


# A callable, unlike a script, also runs when the server's first visit is a link to an inner page.
app = st.App(
    route,
    routes=routes.ROUTES,
    middleware=routes.MIDDLEWARE,
    lifespan=server.lifespan,
    on_script_error=shell.explain,
)
