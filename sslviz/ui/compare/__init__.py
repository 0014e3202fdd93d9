"""The Compare page trains a model, draws learning curves and races the query strategies."""

from sslviz.ui import shell
from sslviz.ui.compare import train
from sslviz.ui.compare.curves import CURVES
from sslviz.ui.compare.race import RACE


def show() -> None:
    shell.show_views({"Train": train.show, "Curves": CURVES.show, "Race": RACE.show})
