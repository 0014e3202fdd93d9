"""The manual's way of joining the predictions to a frame."""

import re
from pathlib import Path

import sslviz
from tests.projects import animals


def test_the_manuals_join_works_on_a_frame_that_has_a_column_label():
    manual = Path(__file__).parents[2].joinpath("docs", "notebooks.md").read_text("utf-8")
    frame, truth = animals(30, spread=1)
    tickets = frame.assign(label=[*truth[:10], *[None] * 20])
    line = re.search(r"^tickets\.join.*", manual, re.MULTILINE)[0]
    joined = eval(line, {"tickets": tickets, "session": sslviz.open(tickets)})
    assert joined.label.equals(tickets.label) and joined.sslviz_label.tolist() == truth.tolist()
