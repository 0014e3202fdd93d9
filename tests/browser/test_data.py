"""From a file to the first question, and looking after projects."""

import io
import zipfile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from sslviz.project import Project
from sslviz.store import Catalog
from tests.browser.desk import Desk
from tests.projects import animals, given, labeled_project


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def start(page):
    page.get_by_role("button", name="Start labeling").click()


def as_csv(frame):
    return frame.to_csv(index=False, sep=";").encode("utf-16")


def test_a_table_is_previewed_corrected_and_labeled(page, server):
    frame, _ = animals(40)
    frame.insert(0, "id", range(100, 140))
    frame["label"] = [" cat", "cat", "Cat", "<b>dog</b>", *[""] * 36]
    page.goto(server.url("data"))
    upload(page, "zoo.csv", as_csv(frame))
    expect(page.get_by_role("heading", name="40 rows")).to_be_visible()
    page.get_by_role("combobox", name="Role of d", exact=True).click()
    page.get_by_role("option", name="Ignored").click()
    page.get_by_text("Merge them, under").click()
    expect(page.get_by_text("They will be merged")).to_be_visible()
    start(page)
    Desk(page).expect_given(4)
    expect(page.locator(".classes")).to_contain_text("<b>dog</b>")
    path = Catalog().find("zoo")
    assert Project(path).dataset.feature_names == ["a", "b", "c"]
    assert list(given(path).values()) == ["cat", "cat", "cat", "<b>dog</b>"]


def test_two_tabs_import_different_files_at_once(page, server):
    archive, rng = io.BytesIO(), np.random.default_rng(0)
    with zipfile.ZipFile(archive, "w") as zipped:
        for number in range(12):
            with zipped.open(f"{('dark', 'light')[number % 2]}/{number}.png", "w") as file:
                pixels = rng.integers(0, 80, (20, 30, 3), np.uint8) + 170 * (number % 2)
                Image.fromarray(pixels).save(file, "PNG")
    other = page.context.new_page()
    files = {page: ("photos.zip", archive.getvalue()), other: ("herd.csv", as_csv(animals(50)[0]))}
    for tab, file in files.items():
        tab.goto(server.url("data"))
        upload(tab, *file)
    expect(page.get_by_text("The names of the subfolders")).to_be_visible()
    for tab in files:
        start(tab)
    assert [len(Desk(tab).export()) for tab in files] == [12, 50]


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
    Desk(page).expect_given(12)
    assert given(Catalog().find("*Farm*")) == labels
