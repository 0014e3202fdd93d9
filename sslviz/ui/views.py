"""This module chooses the field or tag that a page is about. The choice holds across the pages."""

import re
from typing import Any

import streamlit as st

from sslviz.project import Project
from sslviz.ui import layout

ALL_TAGS = -1


def current(project: Project) -> Project:
    """Return the view that this tab chose last, or the nearest one that is still there."""
    return project.nearest_view(*st.session_state.get(_key(project), (None, None)))


def keep(view: Project) -> None:
    st.session_state[_key(view)] = view.field_id, view.tag_id


def key_of(view: Project) -> str:
    """Return what a widget's or a cache's key needs, so that no other view shares it."""
    return f"{view.id}-{view.field_id}-{view.tag_id}"


def choose(project: Project, *, key: str = "view", with_tags: bool = True) -> Project:
    """Draw the choice, and return the chosen view. A project with one field of classes has none."""
    view, fields = current(project), project.log.fields
    if len(fields) > 1:
        choice = layout.bound(f"{key}-field", view.field_id, lambda id: _keep(project, id), fields)
        titles = {id: ledger.schema.title for id, ledger in fields.items()}
        st.selectbox("Field", format_func=titles.__getitem__, **choice, **_LOOK)
    field = view.field(view.field_id)
    if not (with_tags and field.ledger.schema.has_tags):
        return field
    names = {ALL_TAGS: "All tags"} | {c.id: str(c.name) for c in field.ledger.schema.classes}
    shown = ALL_TAGS if view.tag_id is None else view.tag_id
    choice = layout.bound(f"{key}-tag", shown, lambda id: _keep(project, view.field_id, id), names)
    st.selectbox("Tag", format_func=names.__getitem__, **choice, **_LOOK)
    return view


def current_in_address(project: Project) -> Project:
    """Return the current view, and name it in the page's address, for a refresh to find."""
    if _key(project) not in st.session_state:
        named = (st.query_params.get(name, "") for name in ("field", "tag"))
        field, tag = (int(text) if re.fullmatch("[0-9]{1,9}", text) else None for text in named)
        keep(project.nearest_view(field, tag))
    view = current(project)
    is_usual = view.field_id == 0 and view.tag_id is None
    for name, id in {"field": None if is_usual else view.field_id, "tag": view.tag_id}.items():
        if id is None:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != str(id):
            st.query_params[name] = str(id)
    return view


def _keep(project: Project, field: int, tag: int | None = None) -> None:
    keep(project.nearest_view(field, tag))


def _key(project: Project) -> str:
    return f"view-of-{project.id}"


_LOOK: dict[str, Any] = {"label_visibility": "collapsed", "width": 220}
