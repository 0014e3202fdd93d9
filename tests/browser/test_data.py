"""From a file to the first question, and looking after projects."""

import io
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from sslviz.data import prepare, read_table
from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.store import Catalog
from tests.browser.driving import Server, new_page
from tests.browser.tab import LabelTab
from tests.projects import animals, given, id_of, label, labeled_project, table_of

SHADES = ("dark", "light")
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


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def start(page):
    page.get_by_role("button", name="Start labeling").click()


def press(page, name):
    page.get_by_role("button", name=name).click()


def photos(folders):
    """A zip with six pictures in each folder."""
    archive, rng = io.BytesIO(), np.random.default_rng(0)
    with zipfile.ZipFile(archive, "w") as zipped:
        for number, folder in enumerate(list(folders) * 6):
            with zipped.open(f"{folder}/{number}.png", "w") as file:
                pixels = rng.integers(0, 80, (20, 30, 3), np.uint8) + 170 * ("light" in folder)
                Image.fromarray(pixels).save(file, "PNG")
    return archive.getvalue()


def as_csv(frame):
    return frame.to_csv(index=False, sep=";").encode("utf-16")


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
    page.get_by_role("combobox", name="What is an item?").click()
    page.get_by_role("option", name="A row of the table").click()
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


def test_a_project_is_renamed_downloaded_deleted_and_opened_again(page, server):
    path = labeled_project()[0].path
    labels = given(path)
    page.goto(server.url("data"))
    card, dialog = page.locator(f".st-key-project-{path.stem}"), page.get_by_role("dialog")

    def more(choice):
        card.get_by_role("button", name="More").click()
        page.get_by_role("menuitem", name=choice).click()

    more("Rename")
    dialog.get_by_label("New name").fill("*Farm*")
    dialog.get_by_role("button", name="Rename").click()
    expect(card).to_contain_text("*Farm*")
    with page.expect_download() as download:
        card.get_by_role("button", name="Download").click()
    more("Delete")
    dialog.get_by_role("button", name="Delete").click()
    expect(card).to_have_count(0)
    assert path not in [listing.path for listing in Catalog().listings()]

    upload(page, "farm.sslviz", download.value.path().read_bytes())
    LabelTab(page).expect_given(12)
    assert given(Catalog().find("*Farm*")) == labels


def choose(page, control, option):
    page.get_by_role("combobox", name=control).click()
    page.get_by_role("option", name=option).click()


@pytest.fixture(scope="module")
def loaded(browser, server):
    """Loading the app takes longer than these tests do, so they share a window."""
    page = new_page(browser)
    page.goto(server.url("data"))
    yield page
    page.context.close()


@pytest.fixture
def tab(loaded):
    """On the Data page's overview. A test leaves it there."""
    yield loaded
    expect(loaded.get_by_text("Bring your own data")).to_be_visible()
    assert not loaded.get_by_test_id("stException").all_inner_texts()


def test_the_level_of_the_class_folders_is_chosen(tab):
    upload(tab, "nest.zip", photos([f"{kind}/batch{n}" for kind in SHADES for n in (1, 2)]))
    expect(tab.get_by_text("label every row: 'dark', 'light'")).to_be_visible()
    choose(tab, "Which folders are classes", "batch1")
    expect(tab.get_by_text("label every row: 'batch1', 'batch2'")).to_be_visible()
    press(tab, "Back")


def more(tab, path, choice):
    tab.get_by_role("link", name="Data").click()
    tab.locator(f".st-key-project-{path.stem}").get_by_role("button", name="More").click()
    tab.get_by_role("menuitem", name=choice).click()


def preview_addition(tab, path, name, content):
    more(tab, path, "Add rows")
    upload(tab.get_by_role("dialog"), name, content)
    expect(tab.get_by_text("The new rows go at the end")).to_be_visible()


def test_added_rows_follow_a_rename_even_after_the_preview_and_take_one_undo(tab):
    project, _ = labeled_project(rows=60)
    project.do(actions.RenameClass(id_of(project, "cat"), "kitten"))
    before = given(project.path)
    rows = animals(5, seed=1)[0].assign(label=["cat", "Dog", "yak", "?", ""])
    preview_addition(tab, project.path, "more.csv", as_csv(rows))
    expect(tab.get_by_role("row", name="cat 1 kitten")).to_be_visible()
    tab.get_by_text("differ only by case").first.click()
    expect(tab.get_by_role("row", name="Dog 1 dog", exact=True)).to_be_visible()
    tab.get_by_text("as no label").click()
    expect(tab.get_by_role("row", name="? 1 no label")).to_be_visible()

    project.do(actions.RenameClass(id_of(project, "kitten"), "puss"))
    press(tab, "Add 5 rows")
    press(tab, "Preview again")
    expect(tab.get_by_role("row", name="cat 1 puss")).to_be_visible()
    tab.get_by_role("button", name="Add 5 rows").dblclick()
    expect(tab.get_by_role("heading", name="Added 5 rows with 3 labels")).to_be_visible()
    assert list(given(project.path).items())[12:] == [(60, "puss"), (61, "dog"), (62, "yak")]

    tab.get_by_role("button", name="Undo").dblclick()
    expect(tab.get_by_role("heading", name="Undone: Added 5 rows")).to_be_visible()
    state = Project(project.path).ledger.state
    assert (state.size, state.given) == (60, len(before))
    assert set(state.by_name) == {"puss", "dog", "owl"}
    press(tab, "Back")


def test_labels_that_were_left_out_stay_out_and_a_deleted_project_says_so(tab):
    frame, truth = animals(40)
    dataset = prepare(table_of(frame.assign(label=truth)))
    path = create_project(replace(dataset, labels=np.full(40, None, object)))
    rows = as_csv(animals(6, seed=1)[0].assign(label="cat"))
    preview_addition(tab, path, "more.csv", rows)
    expect(tab.get_by_role("checkbox", name="Take their 6 labels")).not_to_be_checked()
    press(tab, "Add 6 rows")
    expect(tab.get_by_role("heading", name="Added 6 rows with 0 labels")).to_be_visible()
    assert Project(path).ledger.state.classes == ()

    Catalog().delete(path)
    press(tab, "Undo")
    expect(tab.get_by_text("This project was deleted")).to_be_visible()
    tab.get_by_role("link", name="Choose a project").click()


def test_added_columns_are_mapped_and_the_label_column_is_chosen(tab):
    project, _ = labeled_project(rows=60)
    rows = animals(3, seed=1)[0].rename(columns={"a": "height"}).assign(kind=["cat", "", "yak"])
    more(tab, project.path, "Add rows")
    upload(tab.get_by_role("dialog"), "more.csv", as_csv(rows))
    choose(tab, "Which column is that", "height")
    expect(tab.get_by_text("None of them has a label")).to_be_visible()
    choose(tab, "The column with their labels", "kind")
    expect(tab.get_by_text("Take their 2 labels")).to_be_visible()
    press(tab, "Add 3 rows")
    expect(tab.get_by_role("heading", name="Added 3 rows with 2 labels")).to_be_visible()
    assert list(given(project.path).items())[12:] == [(60, "cat"), (62, "yak")]
    added = Project(project.path).dataset.table.numbers("a")[60:]
    np.testing.assert_allclose(added, rows["height"])
    press(tab, "Back")


def test_a_zip_with_one_class_folder_comes_in_labeled(tab):
    path = create_project(prepare(read_table(photos(SHADES), name="shades.zip")))
    preview_addition(tab, path, "more.zip", photos(["dark"]))
    press(tab, "Add 6 rows")
    expect(tab.get_by_role("heading", name="Added 6 rows with 6 labels")).to_be_visible()
    assert list(given(path).values())[12:] == ["dark"] * 6
    press(tab, "Back")


def test_a_project_that_gained_labels_meanwhile_is_not_deleted_unseen(tab):
    project, _ = labeled_project(rows=60)
    more(tab, project.path, "Delete")
    dialog = tab.get_by_role("dialog")
    expect(dialog).to_contain_text("12 given labels")
    label(project, [20, 21], "cat")
    press(dialog, "Delete")
    expect(dialog).to_contain_text("14 given labels")
    assert project.path.is_file()
    press(dialog, "Keep it")


def test_uploaded_photos_are_said_to_be_reduced_before_any_work(tab):
    upload(tab, "shades.zip", photos(SHADES))
    expect(tab.get_by_text("reduced to at most 512 pixels")).to_be_visible()
    press(tab, "Back")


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


def test_a_project_file_is_listed_and_after_the_last_deletion_none_takes_its_place(page, tmp_path):
    path = create_project(prepare(table_of(animals(40)[0])), catalog=Catalog(tmp_path / "desk"))
    command = sys.executable, "-m", "sslviz", "app", str(path), "--no-browser", "--port"
    with Server(tmp_path / "home", command) as server:
        page.goto(server.url("data"))
        card = page.locator(f".st-key-project-{path.stem}")
        expect(card).to_contain_text(str(path))
        card.get_by_role("button", name="More").click()
        page.get_by_role("menuitem", name="Delete").click()
        expect(page.get_by_role("dialog")).to_contain_text(str(path))
        press(page.get_by_role("dialog"), "Delete")
        expect(page.get_by_text("You have no projects")).to_be_visible()

        page.get_by_role("link", name="Label").click()
        for _ in range(2):
            expect(page.get_by_text("This project was deleted")).to_be_visible()
            page.reload()
        assert not path.exists() and not Catalog(server.home).listings()
