"""The Compare page draws learning curves, races the query strategies and trains a model."""

from sslviz.ui import shell
from sslviz.ui.compare import curves, race, train


def show() -> None:
    shell.show_views({"Curves": curves.show, "Race": race.show, "Train": train.show})
