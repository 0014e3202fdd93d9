"""From a file to the first question."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from sslviz.project import Project
from sslviz.store import Catalog
from tests.browser.data_page import SHADES, as_csv, choose, photos, start, upload
from tests.browser.driving import Server, press
from tests.browser.tab import LabelTab
from tests.projects import animals, given

UNDER_LOAD = """
import sys, time
from sslviz.cli import main
from sslviz.project import Project
from sslviz.store import Catalog

def slowly(work):
    return lambda *args, **options: time.sleep(1.5) or work(*args, **options)

Catalog.admit, Project.__init__ = slowly(Catalog.admit), slowly(Project.__init__)
main(sys.argv[1:])
"""
"""This is the app, but making and opening a project each take a while."""


def test_several_files_are_joined_and_their_encoding_is_chosen(page, server):
    cases = Path(__file__).parents[1] / "cases" / "exports"
    page.goto(server.url("data"))
    files = [cases / "pubmed.txt", cases / "rayyan.ris", cases / "search.bib"]
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.get_by_role("heading", name="36 rows")).to_be_visible()
    expect(page.get_by_text("Found 24 duplicate references")).to_be_visible()
    press(page, "Back")
    expect(page.get_by_text("Bring your own data")).to_be_visible()
    upload(page, "excel_gbk.csv", (cases / "excel_gbk.csv").read_bytes())
    page.get_by_role("combobox", name="which encoding").click()
    page.keyboard.type("GBK")
    page.get_by_role("option", name="GBK").click()
    expect(page.get_by_text("账单").first).to_be_visible()


def test_tickets_are_shown_clean_with_the_original_a_click_away(page, server):
    frame = pd.read_csv(Path(__file__).parents[1] / "cases" / "exports" / "helpdesk_html.csv")
    page.goto(server.url("data"))
    upload(page, "tickets.csv", as_csv(frame.assign(via=np.resize(["Chat", "Mail"], len(frame)))))
    expect(page.get_by_text("is compared and shown without markup")).to_be_visible()
    page.get_by_text("Shared words", exact=True).click()
    choose(page, "What is an item?", "A row of the table")
    expect(page.get_by_role("combobox", name="What is an item?")).to_have_value(
        "A row of the table"
    )
    start(page)
    item = page.locator(".sslviz-item").first
    expect(item.locator("p")).not_to_contain_text("<")
    item.get_by_text("Original").click()
    expect(item.locator("details div")).to_be_visible()
    expect(item.locator("details div")).to_contain_text("</")
    assert Project(Catalog().listings()[0].path).dataset.side is None


def test_a_table_is_previewed_corrected_and_labeled(page, server):
    frame, truth = animals(40)
    frame.insert(0, "id", range(100, 140))
    frame["label"] = [" cat", "cat", "Cat", "<b>dog</b>", *["-1"] * 36]
    frame["model"] = truth
    page.goto(server.url("data"))
    upload(page, "zoo.csv", as_csv(frame))
    expect(page.get_by_role("heading", name="40 rows")).to_be_visible()
    press(page, "as no label (36 rows)")
    expect(page.get_by_text("labels 4 of 40 rows")).to_be_visible()
    choose(page, "Role of d", "Ignored")
    choose(page, "Role of model", "Guess")
    page.get_by_text("Merge them under").click()
    expect(page.get_by_text("They will be merged")).to_be_visible()
    page.get_by_label("One class on each line. A").fill("owl: hunts at night\nyak: has long hair")
    page.get_by_role("button", name="Start labeling").dblclick()
    LabelTab(page).expect_given(4)
    expect(page.locator(".classes")).to_contain_text("<b>dog</b>")
    path = Catalog().find("zoo")
    project = Project(path)
    assert project.dataset.feature_names == ["a", "b", "c"]
    assert list(project.dataset.guesses) == ["model"]
    assert project.ledger.state.by_name["yak"].description == "has long hair"
    assert "zoo 2" not in [listing.name for listing in Catalog().listings()]
    assert list(given(path).values()) == ["cat", "cat", "cat", "<b>dog</b>"]


def test_two_tabs_import_different_files_at_once(page, server):
    other = page.context.new_page()
    files = {page: ("photos.zip", photos(SHADES)), other: ("herd.csv", as_csv(animals(50)[0]))}
    for tab, file in files.items():
        tab.goto(server.url("data"))
        upload(tab, *file)
    expect(page.get_by_text("The names of the subfolders")).to_be_visible()
    for tab in files:
        start(tab)
    assert [len(LabelTab(tab).export()) for tab in files] == [12, 50]


def test_a_bad_file_gets_a_message(page, server):
    page.goto(server.url("data"))
    for name, content, message in [
        ("junk.csv", bytes(range(256)), "junk"),
        ("x.sslviz", b"?", "damaged"),
    ]:
        upload(page, name, content)
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text(message)


def test_the_level_of_the_class_folders_is_chosen(page, server):
    page.goto(server.url("data"))
    upload(page, "nest.zip", photos([f"{kind}/batch{n}" for kind in SHADES for n in (1, 2)]))
    expect(page.get_by_text("label every row: 'dark', 'light'")).to_be_visible()
    choose(page, "Which folders are classes", "batch1")
    expect(page.get_by_text("label every row: 'batch1', 'batch2'")).to_be_visible()
    press(page, "Back")
    expect(page.get_by_text("Bring your own data")).to_be_visible()


def test_uploaded_photos_are_said_to_be_reduced_before_any_work(page, server):
    page.goto(server.url("data"))
    upload(page, "shades.zip", photos(SHADES))
    expect(page.get_by_text("reduced to at most 512 pixels")).to_be_visible()
    press(page, "Back")
    expect(page.get_by_text("Bring your own data")).to_be_visible()


def test_a_late_request_for_the_progress_does_not_blank_the_label_page(page, tmp_path):
    """A slow browser still asks for the progress bar while the server draws the next pages."""
    asking = []

    def connect(browser):
        app = browser.connect_to_server()

        def to_app(message):
            asking[:] = [message] if BackMsg.FromString(message).rerun_script.is_auto_rerun else []
            app.send(message)

        def to_browser(message):
            run = ForwardMsg.FromString(message)
            if asking and run.HasField("navigation"):
                app.send(asking[0])
            browser.send(message)

        browser.on_message(to_app)
        app.on_message(to_browser)

    page.route_web_socket("**/stream", connect)
    with Server(tmp_path, (sys.executable, "-c", UNDER_LOAD, "--no-browser", "--port")) as server:
        page.goto(server.url("data"))
        upload(page, "herd.csv", as_csv(animals(50)[0]))
        start(page)
        tab = LabelTab(page)
        page.wait_for_timeout(1000)
        assert len(tab.export()) == 50
