"""This module keeps the Learn page's tabs and controls in step with its URL.

The page keeps no other state, so the URL is always a link to what it shows.
"""

from typing import Any

import streamlit as st

from sslviz.lessons import DEMOS, LESSONS, Choice, Control, Demo, Link, opening
from sslviz.ui.layout import bound


def current() -> Link:
    return Link.read(st.query_params.to_dict())


def go(link: Link) -> None:
    parameters = link.parameters()
    if link.on_project and "project" in st.query_params:
        parameters["project"] = st.query_params["project"]
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)


def lesson_tabs(demo: Demo) -> None:
    titles = {each.demos[0].key: f"{n} {each.title}" for n, each in enumerate(LESSONS, start=1)}
    _tabs("lesson", titles, _siblings(demo)[0])


def demo_tabs(demo: Demo) -> None:
    if len(demos := _siblings(demo)) > 1:
        _tabs("part", {each.key: each.tab for each in demos}, demo)


def controls(link: Link) -> None:
    for control in link.controls():
        _control(control, link)


def _siblings(demo: Demo) -> list[Demo]:
    return next(list(lesson.demos) for lesson in LESSONS if demo in lesson.demos)


def _tabs(name: str, titles: dict[str, str], chosen: Demo) -> None:
    st.segmented_control(
        name.title(),
        titles,
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound(
            f"learn-{name}", chosen.key, lambda key: go(opening(DEMOS[key])), default_is="default"
        ),
    )


def _control(control: Control, link: Link) -> None:
    key, value = f"learn-{link.demo.key}-{control.key}", link.values[control.key]

    def change(new: Any) -> None:
        go(current().but(**{control.key: new}))

    if isinstance(control, Choice):
        titles = control.titles
        shown = bound(key, value, change, titles)
        st.selectbox(control.label, format_func=titles.__getitem__, width=150, **shown)
    else:
        shown = bound(key, min(value, max(control.stops)), change)
        st.select_slider(
            control.label, control.stops, format_func="{:g}".format, help=control.help, **shown
        )
