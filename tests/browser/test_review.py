"""Auditing, doubting, correcting and exporting."""

import re
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sslviz.data import load, load_sample
from sslviz.log import actions
from sslviz.project import Project, create_project
from tests.browser.data_page import more
from tests.browser.reviewing import at_rest, choose, visit
from tests.data.making import picture
from tests.projects import given, label, labeled_project


def test_an_audit_by_key_survives_a_refresh_and_goes_stale(page, server):
    project, truth = labeled_project(spread=6)
    predicted, keys = (
        project.settled().predictions().label,
        {c.name: c.key for c in project.ledger.state.classes},
    )
    visit(page, server, project, "Quality")
    page.get_by_label("Rows to check").fill("10")
    page.get_by_role("button", name="Start an audit").click()
    expect(page.get_by_role("heading", name="1 of 10")).to_be_visible()
    page.keyboard.press("Space")
    page.keyboard.press("Control+z")

    asked = []
    for number in range(1, 11):
        expect(page.get_by_role("heading", name=f"{number} of 10")).to_be_visible()
        asked.append(int(page.locator(".subject").get_attribute("data-row")))
        page.locator(".sslviz-audit").evaluate("a => a.parentElement.view.answering.pause()")
        page.keyboard.press(keys[truth[asked[-1]]])
        if number == 4:
            page.reload()
    right = (predicted[asked] == truth[asked]).sum()
    expect(page.get_by_text(f"right in {right} and wrong in {10 - right}.")).to_be_visible()
    expect(page.get_by_text("out of date")).to_have_count(0)
    assert given(project.path) == {row: truth[row] for row in [*range(12), *asked]}

    label(project, [0], ["fox"])
    page.reload()
    expect(page.get_by_text("out of date")).to_be_visible()


def test_a_double_click_changes_one_doubtful_label_and_the_export_has_the_latest(page, server):
    project, truth = labeled_project(30, spread=1)
    label(project, [3, 4], ["cat" if truth[row] != "cat" else "dog" for row in (3, 4)])
    visit(page, server, project, "Fix labels")
    change = page.get_by_role("button", name="Change to").first
    change.hover()
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(page.get_by_text("It is settled as")).to_have_count(1)
    assert sum(given(project.path)[row] == truth[row] for row in (3, 4)) == 1
    still_wrong = next(row for row in (3, 4) if given(project.path)[row] != truth[row])

    page.get_by_role("tab", name="Quality").click()
    expect(page.get_by_text("240 rows: 30 with a given label, 210 predicted.")).to_be_visible()

    page.get_by_role("tab", name="Export").click()
    page.get_by_text("Excel", exact=True).click()
    choose(page, page.get_by_role("combobox", name="Source"), "Given in any way")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Download 30 rows")).to_be_visible()
    label(project, [still_wrong], truth[still_wrong])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 30 rows").click()
    exported = pd.read_excel(download.value.path(), engine="openpyxl")
    assert exported.sslviz_label.tolist() == truth[:30].tolist()


def test_a_label_is_corrected_in_the_table(page, server):
    project, truth = labeled_project()
    visit(page, server, project, "Fix labels", "All rows")
    page.get_by_role("textbox", name="Search").fill("#100")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 48})
    other = "cat" if truth[99] != "cat" else "dog"
    page.get_by_label("1 ticked row").fill(other)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Tick rows")).to_be_visible()
    assert given(project.path)[99] == other


def test_undo_takes_back_only_what_it_named_and_says_when_the_project_is_gone(page, server):
    (bystander, _), (project, _) = labeled_project(rows=40), labeled_project(rows=40)
    project.do(actions.MergeClasses([0], 1))
    visit(page, server, project, "Quality")
    undo = page.get_by_role("button", name="Undo")
    expect(page.get_by_text(re.compile(r"Merged \w+ into \w+: \d+ rows")).first).to_be_visible()
    label(project, [20], "fox")
    undo.click()
    expect(page.get_by_text("Something else was done meanwhile")).to_be_visible()
    undo.click()
    expect(page.get_by_text("Undone: Labeled row 21 as fox").first).to_be_visible()

    other = page.context.new_page()
    other.goto(server.url("data"))
    more(other, project.path, "Delete")
    other.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(other.locator(f".st-key-project-{project.id}")).to_have_count(0)
    undo.click()
    expect(page.get_by_text("This project was deleted")).to_be_visible()
    assert len(given(bystander.path)) == 12


def test_a_correction_keeps_the_page_and_the_search_and_may_name_a_new_class(page, server):
    project = Project(create_project(load_sample("digits")))
    project.do(actions.Configure({"refit": False}))
    label(project, range(10), [*"012345678", "not nine"])
    visit(page, server, project, "Fix labels", "All rows")
    page.get_by_role("textbox", name="Search").fill("NOT")
    page.keyboard.press("Enter")
    nines = np.flatnonzero(project.settled().predictions().label == "not nine")
    expect(page.get_by_text(f"{len(nines)} rows", exact=True)).to_be_visible()
    page.get_by_role("button", name="Page 2", exact=True).click()
    box = page.locator(f".st-key-row-{nines[25]}").get_by_label("Change")
    box.click()
    page.keyboard.type("nine")
    page.get_by_role("button", name="New class: nine").click()
    expect(page.get_by_text("a new class").first).to_be_visible()
    assert given(project.path)[nines[25]] == "nine"

    page.get_by_role("tab", name="Quality").click()
    expect(page.get_by_text("Rows in each class")).to_be_visible()
    page.get_by_role("tab", name="Fix labels").click()
    expect(page.get_by_role("textbox", name="Search")).to_have_value("NOT")
    expect(page.get_by_role("button", name="Page 2", exact=True)).to_have_attribute(
        "aria-current", "page"
    )

    project.do(actions.Configure({"refit": True}))
    page.get_by_role("tab", name="Quality").click()
    page.get_by_text("What the predictions rest on").click()
    expect(page.locator(".st-key-weights .legendtext").first).to_have_text("Similar items")
    at_rest(page)
    page.get_by_text("Length scales, a textbook method").click()
    page.get_by_role("button", name="Learn the scales").click()
    expect(page.locator(".heatmaplayer image")).to_be_attached()


def test_photos_are_downloaded_in_class_folders(page, server, tmp_path):
    files = {"warm/a.jpg": "red", "cold/b.jpg": "blue", "warm/c.jpg": "orange"}
    for name, colour in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(picture(colour, (900, 600), "JPEG"))
    project = Project(create_project(load(tmp_path)))
    (tmp_path / "warm/c.jpg").unlink()
    visit(page, server, project, "Export")
    page.get_by_text("Class folders").click()
    expect(page.get_by_text("It holds 2 original files. The others are")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 3 rows").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert set(archive.namelist()) == {*files, "labels.csv"}
        assert archive.read("warm/a.jpg") == (tmp_path / "warm/a.jpg").read_bytes()
