"""Auditing, doubting, correcting and exporting."""

import pandas as pd
from playwright.sync_api import expect

from sslviz.data import load_sample
from sslviz.project import Project, create_project
from tests.projects import given, label, labeled_project


def visit(page, server, project, view):
    page.goto(f"{server.url('review', project.path)}&view={view}")


def choose(page, box, option):
    box.click()
    page.get_by_role("option", name=option, exact=True).click()


def test_an_audit_by_key_survives_a_refresh_and_goes_stale(page, server):
    project, truth = labeled_project(spread=6)
    guesses, keys = (
        project.settled().predictions().label,
        {c.name: c.key for c in project.ledger.state.classes},
    )
    visit(page, server, project, "Audit")
    page.get_by_label("Rows to check").fill("10")
    page.get_by_label("Rows to check").press("Enter")
    page.get_by_role("button", name="Start an audit").click()
    expect(page.get_by_role("heading", name="1 of 10")).to_be_visible()
    page.keyboard.press("Space")
    page.keyboard.press("Control+z")

    asked = []
    for number in range(1, 11):
        expect(page.get_by_role("heading", name=f"{number} of 10")).to_be_visible()
        asked.append(int(page.locator(".subject").get_attribute("data-row")))
        page.keyboard.press(keys[truth[asked[-1]]])
        if number == 4:
            page.reload()
    right = (guesses[asked] == truth[asked]).mean()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{right:.0%}")
    expect(page.get_by_text("out of date")).to_have_count(0)
    assert given(project.path) == {row: truth[row] for row in [*range(12), *asked]}

    label(project, [0], ["fox"])
    page.reload()
    expect(page.get_by_text("out of date")).to_be_visible()


def test_a_doubtful_label_is_changed_and_the_export_has_it(page, server):
    project, truth = labeled_project(30, spread=1)
    label(project, [3], ["cat" if truth[3] != "cat" else "dog"])
    visit(page, server, project, "Doubtful labels")
    page.locator(".st-key-doubt-3").get_by_role("button", name=f"Change to {truth[3]}").click()
    expect(page.locator(".st-key-doubt-3")).to_have_count(0)

    page.get_by_role("tab", name="Progress").click()
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["30", "210", "0"])

    page.get_by_role("tab", name="Export").click()
    page.get_by_text("Excel", exact=True).click()
    choose(page, page.get_by_role("combobox", name="Source"), "Given")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 30 rows").click()
    exported = pd.read_excel(download.value.path(), engine="openpyxl")
    assert exported.sslviz_label.tolist() == truth[:30].tolist()


def test_a_label_is_corrected_in_the_table(page, server):
    project, truth = labeled_project()
    visit(page, server, project, "Rows")
    page.get_by_role("textbox", name="Search").fill("#100")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50})
    other = "cat" if truth[99] != "cat" else "dog"
    choose(page, page.get_by_role("combobox", name="1 ticked row"), other)
    expect(page.get_by_text("Tick rows")).to_be_visible()
    assert given(project.path)[99] == other


def test_a_picture_is_corrected_in_the_gallery_and_the_scales_are_a_picture(page, server):
    project = Project(create_project(load_sample("digits")))
    label(project, list(range(10)), list("0123456789"))
    visit(page, server, project, "Rows")
    choose(page, page.locator(".st-key-row-12").get_by_role("combobox"), "7")
    expect(page.locator(".st-key-row-12")).to_contain_text("7 given")
    assert given(project.path)[12] == "7"

    page.get_by_role("tab", name="Features").click()
    page.get_by_role("button", name="Learn what matters").click()
    expect(page.locator(".heatmaplayer image")).to_be_attached()
