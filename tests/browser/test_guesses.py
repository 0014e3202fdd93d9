"""The Review page's view of a column of guesses."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.projects import animals, given, label, project_of


def test_a_column_that_takes_owls_for_cats_is_shown_up_and_overruled(page, server):
    frame, truth = animals(90, spread=1)
    project = project_of(frame.assign(guess=np.where(truth == "owl", "cat", truth)))
    label(project, range(30), truth[:30])
    page.goto(f"{server.url('review', project.path)}&view=Fix+labels&list=Doubtful+guesses")
    owls = sum(truth[30:] == "owl")
    expect(page.get_by_text(f"this column on {owls} unanswered rows")).to_be_visible()
    page.get_by_role("button", name="It is owl").first.dblclick()
    expect(page.get_by_text(re.compile(r"row \d+ as owl"))).to_be_visible()
    assert len(given(project.path)) == 31
