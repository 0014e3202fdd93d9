"""The Compare page draws learning curves, races the query strategies and trains a model."""

from functools import partial

from sslviz.ui import acting, shell, views
from sslviz.ui.compare import curves, race, train

TABS = {"Curves": curves.show, "Race": race.show, "Train": train.show}


def show() -> None:
    project, top = shell.show_title()
    with top:
        view = views.choose(project, key=f"compare-{project.id}")
    acting.show_refusal()
    shell.show_tabs({title: partial(show_tab, view) for title, show_tab in TABS.items()})
