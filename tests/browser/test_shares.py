"""An estimate of shares, from the goal's form to the table, the plot and the export."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sslviz.log import actions
from sslviz.project import Project
from tests.browser.reviewing import at_rest, cells, choose, download, visit
from tests.browser.tab import LabelTab
from tests.projects import animals, answer_to_the_end, label, project_of, question


def test_a_person_sets_a_margin_stops_early_and_goes_on(page, server):
    frame, truth = animals(120)
    project = project_of(frame.assign(sent=np.where(truth == "cat", "31/01/2024", "15/02/2024")))
    project.do(actions.Configure({"refit": False}))
    label(project, range(12), truth[:12])
    visit(page, server, project, "Quality")
    page.get_by_text("Estimate the shares", exact=True).click()
    page.get_by_label("Margin, in percentage points").fill("10")
    choose(page, page.get_by_role("combobox", name="Break down by"), "sent")
    page.get_by_role("button", name="Set the goal").click()
    expect(page.get_by_text("Checking at random")).to_be_visible()

    page.goto(server.url("", project.path))
    tab = LabelTab(page)
    expect(page.locator(".proof")).to_contain_text("each share to within ±10 points")
    project = Project(project.path)
    for _ in range(2):
        project.sync()
        row = tab.row()
        assert row == question(project).row
        tab.press(project.ledger.state.by_name[truth[row]].key)

    visit(page, server, project, "Quality")
    expect(page.get_by_text("The shares,")).to_have_count(0)
    page.get_by_role("button", name="Stop early and show the shares").click()
    expect(page.get_by_text("The checks were stopped early").first).to_be_visible()
    expect(cells(page, 0).filter(has_text="2024-01").first).to_be_attached()
    expect(page.get_by_role("button", name="Stop early")).to_have_count(0)

    project.sync()
    answer_to_the_end(project, truth)
    page.goto(server.url("", project.path))
    expect(page.get_by_text("The shares are ready")).to_be_visible()
    visit(page, server, project, "Quality")
    expect(page.get_by_role("combobox", name="Compare")).to_be_visible()
    table = pd.read_csv(download(page, "Download the groups")).set_index(["group", "class"])
    assert table.loc[("2024-01", "cat"), "share"] == 1 > table.loc[("2024-02", "cat"), "high"]

    page.get_by_role("tab", name="Export").click()
    page.get_by_text("Mark the random checks").click()
    at_rest(page)
    rows = pd.read_csv(download(page, "Download 120 rows"))
    assert rows["sslviz_check_weight"].sum().round(6) == 120
