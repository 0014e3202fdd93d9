"""The Compare page: train a model, draw learning curves, and race the query strategies."""

from sslviz.ui import shell
from sslviz.ui.compare import train
from sslviz.ui.compare.curves import CURVES
from sslviz.ui.compare.race import RACE


def show() -> None:
    shell.show_views({"Train": train.show, "Curves": CURVES.show, "Race": RACE.show})
